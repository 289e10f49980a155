footpoint_add_backend(cuda_texture float32.cu float64.cu plugin.cpp texture_array.cpp)
# The static runtime looks for the driver only when asked, so the module loads on a login node.
target_link_libraries(footpoint_backend_cuda_texture PRIVATE CUDA::cudart_static)
