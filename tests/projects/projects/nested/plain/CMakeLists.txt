project(plain LANGUAGES CXX)
add_library(plain ../host.cpp)
