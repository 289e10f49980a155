add_executable(hosted_step EXCLUDE_FROM_ALL hosted_step.cpp)
target_link_libraries(hosted_step PRIVATE Footpoint::engine MPI::MPI_CXX)

if(CMAKE_CUDA_COMPILER)
  add_executable(plain_kernel plain_kernel.cu)
  target_include_directories(plain_kernel PRIVATE ${PROJECT_SOURCE_DIR}/backends/cuda_texture)
  target_link_libraries(plain_kernel PRIVATE CUDA::cudart_static)
  target_compile_definitions(hosted_step PRIVATE FOOTPOINT_HAS_CUDA)
  target_link_libraries(hosted_step PRIVATE CUDA::cudart_static)
endif()

# Built on request, for this node, with fused operations allowed.
add_executable(scalar_loop EXCLUDE_FROM_ALL scalar_loop.cpp)
add_executable(openvdb_step EXCLUDE_FROM_ALL openvdb_step.cpp)
target_link_libraries(openvdb_step PRIVATE openvdb tbb)
set_property(TARGET scalar_loop openvdb_step PROPERTY COMPILE_OPTIONS -march=native -ffp-contract=fast -fno-math-errno)
# OpenVDB 10 fails the concepts that TBB checks in C++20.
set_property(TARGET openvdb_step PROPERTY CXX_STANDARD 17)
