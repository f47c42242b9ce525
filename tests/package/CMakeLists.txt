# A program that uses an unpacked SDK, through each of its libraries.
cmake_minimum_required(VERSION 3.16)
project(host C)
find_package(facett 0.1 CONFIG REQUIRED)

set(CMAKE_C_STANDARD 11)
add_executable(with_shared host.c)
target_link_libraries(with_shared PRIVATE facett::facett)
add_executable(with_static host.c)
target_link_libraries(with_static PRIVATE facett::facett_static)
