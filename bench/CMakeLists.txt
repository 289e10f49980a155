add_executable(plain_kernel plain_kernel.cu)
target_include_directories(plain_kernel PRIVATE ${PROJECT_SOURCE_DIR}/backends/cuda_texture)
target_link_libraries(plain_kernel PRIVATE CUDA::cudart_static)
