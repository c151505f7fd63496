# The kernels are in a static library, and the program is plain C++. -DOTHER is somebody else's library.
cmake_minimum_required(VERSION 3.25)
project(p LANGUAGES CXX CUDA)
find_package(CudaPortable REQUIRED)
enable_testing()
cuda_portable_project(GPUS T4 H100 DRIVER 580)

add_library(own STATIC solve.cu)
target_compile_options(own PRIVATE -Xfatbin=-compress-all)
add_executable(app host.cpp)
set_target_properties(app PROPERTIES OUTPUT_NAME "my app")
target_link_libraries(app own)
if(OTHER)
  target_link_libraries(
    app
    -Wl,--no-as-needed,--allow-shlib-undefined,--whole-archive
    "${OTHER}"
    -Wl,--no-whole-archive
  )
endif()
if(OWN_OBJECT)
  target_sources(own PRIVATE "${OWN_OBJECT}")
  target_link_options(app PRIVATE -Wl,--undefined=_Z12launch_otherv)
  cuda_verify_fatbin(own ${OWN_CHECK})
endif()
if(VERIFY)
  cuda_verify_fatbin(app)
  cuda_install_tests(app DESTINATION tests)
endif()
