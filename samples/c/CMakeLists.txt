# cmake -B build -DCMAKE_PREFIX_PATH=/path/to/sdk [-DFACETT_STATIC=ON] && cmake --build build

cmake_minimum_required(VERSION 3.21)
project(facett_c_samples LANGUAGES C)

option(FACETT_STATIC "Link the static library" OFF)
find_package(facett CONFIG REQUIRED)

foreach(sample descend server)
  add_executable(${sample} ${sample}.c)
  target_compile_features(${sample} PRIVATE c_std_11)
  if(FACETT_STATIC)
    target_link_libraries(${sample} PRIVATE facett::facett_static)
  else()
    target_link_libraries(${sample} PRIVATE facett::facett)
    if(WIN32)
      add_custom_command(TARGET ${sample} POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:facett::facett> $<TARGET_FILE_DIR:${sample}>)
    endif()
  endif()
endforeach()
