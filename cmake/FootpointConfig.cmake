# Footpoint::engine is the library, and footpoint_add_backend() builds a backend.
include(CMakeFindDependencyMacro)
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
find_dependency(MPI)
include(${CMAKE_CURRENT_LIST_DIR}/FootpointTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Backend.cmake)
target_link_libraries(Footpoint::engine INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX> $<TARGET_NAME_IF_EXISTS:MPI::MPI_C>)
get_filename_component(Footpoint_FORTRAN_MODULE ${CMAKE_CURRENT_LIST_DIR}/../../../include/footpoint/footpoint.f90 ABSOLUTE)
