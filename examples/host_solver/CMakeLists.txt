cmake_minimum_required(VERSION 3.25)
project(HostSolver LANGUAGES C CXX)
find_package(Footpoint 0.1 REQUIRED)

add_executable(vortices vortices.cpp)
target_link_libraries(vortices PRIVATE Footpoint::engine)

add_executable(drift_c drift.c)
target_link_libraries(drift_c PRIVATE Footpoint::engine)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  find_package(MPI REQUIRED COMPONENTS Fortran)
  add_executable(drift_fortran drift.f90 ${Footpoint_FORTRAN_MODULE})
  target_link_libraries(drift_fortran PRIVATE Footpoint::engine MPI::MPI_Fortran)
endif()
