set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
find_package(MPI REQUIRED COMPONENTS C CXX)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_ENABLE_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial; set HDF5_ROOT to a parallel one")
endif()

# netCDF must use that same HDF5. Debian keeps such a build apart, with package files that name the
# wrong headers, so the header and library are searched for directly.
set(debian_netcdf /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/netcdf/mpi)
find_path(NETCDF_INCLUDE_DIR netcdf.h HINTS ${debian_netcdf}/include REQUIRED)
find_library(NETCDF_LIBRARY netcdf HINTS ${debian_netcdf} REQUIRED)

find_path(UDUNITS_INCLUDE_DIR udunits2.h PATH_SUFFIXES udunits2 REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pegtl 3 REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
