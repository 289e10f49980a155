# footpoint_add_backend(NAME SOURCES...) makes the module footpoint_backend_NAME, in lib/footpoint
# of the build tree.
function(footpoint_add_backend name)
  set(target footpoint_backend_${name})
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE Footpoint::numerics)
  set_target_properties(
    ${target}
    PROPERTIES PREFIX ""
               CXX_SCAN_FOR_MODULES OFF
               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/footpoint
               CXX_VISIBILITY_PRESET hidden
               CUDA_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON)
endfunction()
