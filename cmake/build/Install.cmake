include(CMakePackageConfigHelpers)

# Under share/, so that a cross build finds the same package: the tool runs on the build host.
set(package_dir share/cmake/CudaPortable)
if(CUDA_PORTABLE_BUILD_TOOL)
  install(TARGETS cli RUNTIME DESTINATION bin)
  include("${CMAKE_CURRENT_LIST_DIR}/ShellFiles.cmake")
  _cuda_portable_install_shell_files(share)
endif()
write_basic_package_version_file(CudaPortableConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
# A project with old policies would be warned of the if("TRUE") in it.
file(READ "${PROJECT_BINARY_DIR}/CudaPortableConfigVersion.cmake" version_check)
string(REPLACE [[if("TRUE")]] "if(1)" version_check "${version_check}")
file(WRITE "${PROJECT_BINARY_DIR}/CudaPortableConfigVersion.cmake" "${version_check}")
configure_file(cmake/build/CudaPortableConfig.cmake.in CudaPortableConfig.cmake @ONLY)
install(
  FILES "${PROJECT_BINARY_DIR}/CudaPortableConfig.cmake" "${PROJECT_BINARY_DIR}/CudaPortableConfigVersion.cmake"
  DESTINATION ${package_dir}
)
install(DIRECTORY cmake/Modules/ DESTINATION ${package_dir})
install(DIRECTORY data include presets schemas DESTINATION ${package_dir})
install(FILES LICENSE README.md DESTINATION share/doc/cuda-portable)
install(DIRECTORY docs DESTINATION share/doc/cuda-portable)
set(CUDA_PORTABLE_LICENSES "" CACHE PATH "A folder with the licences of the libraries that are built into the tool")
if(CUDA_PORTABLE_LICENSES)
  install(DIRECTORY "${CUDA_PORTABLE_LICENSES}/" DESTINATION share/doc/cuda-portable/licenses)
endif()

# A wheel holds all of the above in its Python package. These go to the environment's own share folder.
if(SKBUILD)
  set(wheel_only COMPONENT wheel EXCLUDE_FROM_ALL)
  set(outer_dir "${SKBUILD_DATA_DIR}/${package_dir}")
  install(FILES cmake/build/WheelConfig.cmake DESTINATION "${outer_dir}" RENAME CudaPortableConfig.cmake ${wheel_only})
  install(FILES "${PROJECT_BINARY_DIR}/CudaPortableConfigVersion.cmake" DESTINATION "${outer_dir}" ${wheel_only})
  _cuda_portable_install_shell_files("${SKBUILD_DATA_DIR}/share" ${wheel_only})
endif()

set(CPACK_PACKAGE_NAME cuda-portable)
set(CPACK_PACKAGE_CONTACT "The CudaPortable maintainers")
set(CPACK_GENERATOR TGZ)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${CUDA_PORTABLE_BUILD_TOOL})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), libarchive13 | libarchive13t64, libisal2, squashfs-tools")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
