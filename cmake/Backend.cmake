# footpoint_add_backend(NAME SOURCES...) makes the module footpoint_backend_NAME, where the program
# looks for it.
function(footpoint_add_backend name)
  set(target footpoint_backend_${name})
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE footpoint_numerics)
  set_target_properties(
    ${target}
    PROPERTIES PREFIX ""
               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/footpoint
               CXX_VISIBILITY_PRESET hidden
               CUDA_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON)
endfunction()
