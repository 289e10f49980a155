find_package(Kokkos REQUIRED)
footpoint_add_backend(portable plugin.cpp)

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
endif()
if(FOOTPOINT_CPU)
  target_compile_options(footpoint_backend_portable PRIVATE -march=${FOOTPOINT_CPU})
endif()
