# All but the program and the public interface. The tests link to it too.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(api|cli)/[^/]*$")
add_library(footpoint_internals STATIC ${sources})
footpoint_unite_directories(footpoint_internals)
target_include_directories(footpoint_internals PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(footpoint_internals SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR} ${STB_INCLUDE_DIR}
                                                              ${UDUNITS_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(
  footpoint_internals
  PUBLIC footpoint_numerics MPI::MPI_CXX
  PRIVATE hdf5::hdf5 hdf5::hdf5_hl ${NETCDF_LIBRARY} nlohmann_json::nlohmann_json pugixml::pugixml
          taocpp::pegtl tomlplusplus::tomlplusplus ${UDUNITS_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
add_library(footpoint_engine SHARED ${api_sources})
footpoint_unite_directories(footpoint_engine)
add_library(Footpoint::engine ALIAS footpoint_engine)
target_include_directories(footpoint_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:include>)
# std::format calls helpers that an older libgcc_s lacks, and a Fortran host may link to such a one.
target_link_libraries(footpoint_engine PRIVATE footpoint_internals gcc)
target_compile_features(footpoint_engine INTERFACE cxx_std_17)
target_compile_definitions(footpoint_engine PRIVATE FOOTPOINT_VERSION="${PROJECT_VERSION}")
set_target_properties(
  footpoint_engine
  PROPERTIES OUTPUT_NAME footpoint
             EXPORT_NAME engine
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_target_properties(footpoint_internals footpoint_engine PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(footpoint ${cli_sources} support/text.cpp)
target_link_libraries(footpoint PRIVATE Footpoint::engine footpoint_numerics CLI11::CLI11 hdf5::hdf5
                                        MPI::MPI_CXX)
