find_package(GTest REQUIRED)

add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC footpoint_internals GTest::gtest GTest::gmock)

file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.cpp)
add_executable(footpoint_conformance ${conformance_sources})
footpoint_unite_directories(footpoint_conformance)
target_link_libraries(footpoint_conformance PRIVATE test_support)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/footpoint)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/inputs ${PROJECT_BINARY_DIR}/share/footpoint/inputs SYMBOLIC)
if(NOT FOOTPOINT_TESTS)
  return()
endif()

find_package(rapidcheck REQUIRED)
find_program(FOOTPOINT_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin REQUIRED)

add_executable(footpoint_embedding_tests embedding/engine_test.cpp)
target_link_libraries(footpoint_embedding_tests PRIVATE Footpoint::engine GTest::gtest GTest::gmock MPI::MPI_CXX)
if(CMAKE_CUDA_COMPILER)
  target_compile_definitions(footpoint_embedding_tests PRIVATE FOOTPOINT_HAS_CUDA)
  target_link_libraries(footpoint_embedding_tests PRIVATE CUDA::cudart_static)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(footpoint_unit_tests ${unit_sources})
footpoint_unite_directories(footpoint_unit_tests)
target_link_libraries(footpoint_unit_tests PRIVATE test_support rapidcheck hdf5::hdf5)
target_compile_definitions(footpoint_unit_tests PRIVATE FOOTPOINT_FORMATS="${CMAKE_CURRENT_SOURCE_DIR}/formats")

footpoint_add_backend(faulty support/faulty_backend.cpp)
target_link_libraries(footpoint_backend_faulty PRIVATE ${CMAKE_DL_LIBS})

# The sources of cuda_texture, compiled for the host against a mock of CUDA.
file(GLOB cuda_sources ${PROJECT_SOURCE_DIR}/backends/cuda_texture/*.cu ${PROJECT_SOURCE_DIR}/backends/cuda_texture/*.cpp)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
footpoint_add_backend(simulated_gpu ${cuda_sources})
target_include_directories(footpoint_backend_simulated_gpu PRIVATE . simulated_gpu)
target_compile_options(footpoint_backend_simulated_gpu PRIVATE -O1 -fno-strict-aliasing)
target_compile_definitions(footpoint_backend_simulated_gpu PRIVATE FOOTPOINT_SMALL_CODE)

set_target_properties(footpoint_backend_faulty footpoint_backend_simulated_gpu
                      PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test_backends)

add_library(no_fallocate MODULE support/no_fallocate.cpp)
set_target_properties(no_fallocate PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test_backends)

add_test(NAME unit COMMAND footpoint_unit_tests --gtest_brief=1)
add_test(NAME conformance COMMAND footpoint_conformance)
# The long cases would take the mock many minutes.
add_test(NAME conformance_simulated COMMAND footpoint_conformance
         --gtest_filter=*simulated_gpu_float32-*Drifts*:*Keeps*:*Basilisk*:*TakesInflow*)
add_test(NAME conformance_on_2_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2
                                             $<TARGET_FILE:footpoint_conformance>)
set_tests_properties(conformance_on_2_ranks PROPERTIES PROCESSORS 2)

add_test(NAME embedding COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4
                                $<TARGET_FILE:footpoint_embedding_tests> --gtest_brief=1)

file(GLOB program_tests CONFIGURE_DEPENDS program/test_*.py)
foreach(file ${program_tests})
  cmake_path(GET file STEM name)
  string(REPLACE "test_" "program_" name ${name})
  add_test(NAME ${name} COMMAND ${FOOTPOINT_PYTHON} -m pytest -q -rs -p no:cacheprovider ${file})
endforeach()

add_test(NAME kills COMMAND ${FOOTPOINT_PYTHON} ${PROJECT_SOURCE_DIR}/tools/kill_test.py --kills 6
                            --build ${PROJECT_BINARY_DIR})

set(FOOTPOINT_TEST_SLOWDOWN 1 CACHE STRING "Multiplies the time limits that catch a hanging test")
math(EXPR time_limit "1200 * ${FOOTPOINT_TEST_SLOWDOWN}")
get_property(all_tests DIRECTORY PROPERTY TESTS)
set(environment
    FOOTPOINT_BUILD=${PROJECT_BINARY_DIR} FOOTPOINT_MPIEXEC=${MPIEXEC_EXECUTABLE}
    FOOTPOINT_TEST_SLOWDOWN=${FOOTPOINT_TEST_SLOWDOWN}
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
    # The ranks share a node, and the search for networks and devices would outlast most tests.
    OMPI_MCA_pml=ob1 HWLOC_COMPONENTS=-opencl,-gl,-pci,-linuxio)
set_tests_properties(${all_tests} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${time_limit})
# In a shared session directory, an mpirun that ends can remove it under one that starts.
foreach(test ${all_tests})
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/mpi/${test})
endforeach()
set_property(TEST conformance_simulated embedding APPEND PROPERTY ENVIRONMENT
                                                        FOOTPOINT_BACKEND_PATH=${PROJECT_BINARY_DIR}/lib/test_backends)
