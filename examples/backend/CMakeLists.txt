cmake_minimum_required(VERSION 3.25)
project(LoopsBackend LANGUAGES CXX)
find_package(Footpoint 0.1 REQUIRED)

footpoint_add_backend(loops loops.cpp)
# Leaves inlining and unrolling to the compiler: a far shorter build, and slower kernels.
target_compile_definitions(footpoint_backend_loops PRIVATE FOOTPOINT_SMALL_CODE)
target_compile_options(footpoint_backend_loops PRIVATE -O1)
