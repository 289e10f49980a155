if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Footpoint needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Put GCC 16 first on the path, and remove ${PROJECT_BINARY_DIR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The program finds its library wherever the two are moved, and a site's libraries where they were.
# The build tree has the same path, as CMake would pad another with entries for the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# x86-64-v3 (AVX2 and FMA) suits every x86 cluster node, whichever node does the build.
set(default_cpu "")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckSourceRuns)
  check_source_runs(
    C "int main() { return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")); }"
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
target_compile_features(footpoint_numerics INTERFACE cxx_std_20)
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
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
