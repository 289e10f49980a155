file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/[^/]*$")
add_library(footpoint_engine STATIC ${sources})
target_include_directories(footpoint_engine SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR} ${UDUNITS_INCLUDE_DIR}
                                                           ${XXHASH_INCLUDE_DIR})
target_link_libraries(
  footpoint_engine
  PUBLIC footpoint_numerics fmt::fmt MPI::MPI_CXX
  PRIVATE hdf5::hdf5 hdf5::hdf5_hl ${NETCDF_LIBRARY} nlohmann_json::nlohmann_json pugixml::pugixml
          taocpp::pegtl tomlplusplus::tomlplusplus ${UDUNITS_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

add_executable(footpoint cli/commands.cpp cli/console.cpp cli/main.cpp cli/signals.cpp)
target_link_libraries(footpoint PRIVATE footpoint_engine CLI11::CLI11)
target_compile_definitions(footpoint PRIVATE FOOTPOINT_VERSION="${PROJECT_VERSION}")
