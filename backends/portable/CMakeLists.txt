find_package(Kokkos REQUIRED)
# plugin.cpp must run on any processor, so it is linked first: its copies of inline functions win.
footpoint_add_backend(portable plugin.cpp float32.cpp float64.cpp)

if(Kokkos_VERSION VERSION_GREATER_EQUAL 4 AND Kokkos_VERSION VERSION_LESS 13)
  target_link_libraries(footpoint_backend_portable PRIVATE Kokkos::kokkos)
else()
  # Debian's Kokkos 3 carries the version of Trilinos, and its target names a missing directory.
  target_include_directories(footpoint_backend_portable SYSTEM PRIVATE ${Kokkos_INCLUDE_DIRS})
  find_library(KOKKOS_CORE_LIBRARY NAMES trilinos_kokkoscore kokkoscore HINTS ${Kokkos_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(footpoint_backend_portable PRIVATE ${KOKKOS_CORE_LIBRARY})
endif()

if(Kokkos_ENABLE_CUDA)
  target_compile_options(footpoint_backend_portable PRIVATE --fmad=false)
  set_target_properties(footpoint_backend_portable PROPERTIES CXX_STANDARD 20)
endif()
if(FOOTPOINT_CPU)
  set_source_files_properties(float32.cpp float64.cpp PROPERTIES COMPILE_OPTIONS -march=${FOOTPOINT_CPU})
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # Scope checks would keep every pack in memory. The mock of CUDA runs the same kernels with them.
  target_compile_options(footpoint_backend_portable PRIVATE -fno-sanitize-address-use-after-scope)
endif()
