cmake_minimum_required(VERSION 3.21)
project(facett_viewer LANGUAGES CXX)

find_package(facett CONFIG REQUIRED)
find_package(glfw3 3.3 CONFIG REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(viewer viewer.cpp)
target_compile_features(viewer PRIVATE cxx_std_17)
target_compile_definitions(viewer PRIVATE FACETT_SHADER_DIR="${facett_SHADER_DIR}")
target_link_libraries(viewer PRIVATE facett::facett glfw OpenGL::GL)

if(WIN32)
  # opengl32.dll stops at OpenGL 1.1, and Windows looks for DLLs beside the program.
  find_package(GLEW REQUIRED)
  target_link_libraries(viewer PRIVATE GLEW::GLEW)
  add_custom_command(TARGET viewer POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_RUNTIME_DLLS:viewer> $<TARGET_FILE_DIR:viewer>)
endif()
