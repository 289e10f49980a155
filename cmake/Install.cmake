# The parts find one another by these relative paths, so only the prefix may be chosen.
install(TARGETS footpoint RUNTIME DESTINATION bin)
install(TARGETS footpoint_engine footpoint_numerics EXPORT FootpointTargets LIBRARY DESTINATION lib)
foreach(backend portable cuda_texture)
  if(TARGET footpoint_backend_${backend})
    install(TARGETS footpoint_backend_${backend} LIBRARY DESTINATION lib/footpoint)
  endif()
endforeach()
if(TARGET footpoint_conformance)
  install(TARGETS footpoint_conformance RUNTIME DESTINATION bin)
endif()

install(DIRECTORY include/footpoint DESTINATION include)
install(DIRECTORY engine/numerics DESTINATION include/footpoint/kit)
install(FILES engine/backend/backend.hpp engine/backend/buffer.hpp DESTINATION include/footpoint/kit/backend)
install(DIRECTORY inputs examples docs DESTINATION share/footpoint)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/footpoint)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(FootpointConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT FootpointTargets NAMESPACE Footpoint:: DESTINATION lib/cmake/Footpoint)
install(FILES cmake/FootpointConfig.cmake cmake/Backend.cmake ${PROJECT_BINARY_DIR}/FootpointConfigVersion.cmake
        DESTINATION lib/cmake/Footpoint)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME footpoint)
set(CPACK_STRIP_FILES ON)
include(CPack)
