set(FOOTPOINT_CUDA AUTO CACHE STRING "Build cuda_texture: AUTO (if nvcc is found), ON or OFF")
if(NOT FOOTPOINT_CUDA)
  set(CMAKE_CUDA_COMPILER "")
  return()
endif()
find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER AND FOOTPOINT_CUDA STREQUAL "AUTO")
  message(STATUS "No nvcc: building the portable backend only")
  return()
elseif(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "FOOTPOINT_CUDA is ${FOOTPOINT_CUDA}, but nvcc is not on the path")
endif()

# Each nvcc refuses a GCC that is newer than itself, so the .cu files may need an older one.
function(footpoint_nvcc_accepts accepted compiler)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${compiler} -std=c++20 -include concepts -E -x cu /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()
if(NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12 g++
               VALIDATOR footpoint_nvcc_accepts)
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} accepts no g++ on the path. Load a newer CUDA, or name an older g++ "
                        "with -DCMAKE_CUDA_HOST_COMPILER, or leave the GPU out with -DFOOTPOINT_CUDA=OFF.")
  endif()
endif()

# Machine code for A100 and H100; any other card compiles the PTX when it first runs.
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-real;90-real" CACHE STRING "CUDA targets")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# Before 13.3, nvcc has no C++23.
set(CMAKE_CUDA_STANDARD 20)
# These hold the host compiler's libstdc++, which may be too old for the other objects.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
