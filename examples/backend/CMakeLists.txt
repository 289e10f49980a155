cmake_minimum_required(VERSION 4.4)
project(LoopsBackend LANGUAGES CXX)
find_package(Footpoint 0.1 REQUIRED)
set(CMAKE_CXX_STANDARD 23)

footpoint_add_backend(loops loops.cpp)
# Leaves inlining and unrolling to the compiler: a far shorter build, and slower kernels.
target_compile_definitions(footpoint_backend_loops PRIVATE FOOTPOINT_SMALL_CODE)
target_compile_options(footpoint_backend_loops PRIVATE -O1)
