cmake_minimum_required(VERSION 4.4)
project(Footpoint VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerSettings)
include(Cuda)
include(Dependencies)
include(Backend)

option(FOOTPOINT_TESTS "Build the tests" OFF)
option(FOOTPOINT_CONFORMANCE "Build the suite that judges backends, even without the other tests" OFF)

add_subdirectory(engine)
add_subdirectory(backends/portable)
if(CMAKE_CUDA_COMPILER)
  add_subdirectory(backends/cuda_texture)
endif()
add_subdirectory(bench)

if(FOOTPOINT_TESTS OR FOOTPOINT_CONFORMANCE)
  enable_testing()
  add_subdirectory(tests)
endif()
include(Install)
