if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The program finds its library wherever the two are moved, and a site's libraries where they were.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(FOOTPOINT_CUDA AUTO CACHE STRING "Build cuda_texture: AUTO (if nvcc is found), ON or OFF")
if(FOOTPOINT_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
elseif(NOT FOOTPOINT_CUDA)
  set(CMAKE_CUDA_COMPILER "")
endif()
if(CMAKE_CUDA_COMPILER OR (FOOTPOINT_CUDA AND NOT FOOTPOINT_CUDA STREQUAL "AUTO"))
  # Machine code for A100 and H100; any other card compiles the PTX when it first runs.
  if(NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-real;90-real" CACHE STRING "CUDA targets")
  endif()
  enable_language(CUDA)
  # CMake 3.25.1 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  find_package(CUDAToolkit 12 REQUIRED)
else()
  message(STATUS "No nvcc: building the portable backend only")
endif()

# x86-64-v3 (AVX2 and FMA) suits every x86 cluster node, whichever node does the build.
set(default_cpu "")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCSourceRuns)
  check_c_source_runs(
    "int main(void) { return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")); }"
    FOOTPOINT_HAS_AVX2)
  if(FOOTPOINT_HAS_AVX2)
    set(default_cpu x86-64-v3)
  endif()
endif()
set(FOOTPOINT_CPU "${default_cpu}" CACHE STRING "-march for the portable backend; empty for none")

# What all code is compiled with. Implicit fusing would make rounding depend on a cell's place in
# a loop, and so on the rank count.
add_library(footpoint_numerics INTERFACE)
add_library(Footpoint::numerics ALIAS footpoint_numerics)
set_target_properties(footpoint_numerics PROPERTIES EXPORT_NAME numerics)
target_include_directories(footpoint_numerics INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine>
                                                        $<INSTALL_INTERFACE:include/footpoint/kit>)
target_compile_options(
  footpoint_numerics
  INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd>"
            "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-missing-braces>"
            "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false>")

# Compiles the sources of each directory as one unit. Reading the headers is most of the work, for the
# linter too, so this halves both. Local names must then differ within a directory.
function(footpoint_unite_directories target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(directory ${source} DIRECTORY)
    get_filename_component(group ${directory} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
