# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(heat C)

find_package(Yoke 0.1 REQUIRED)

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE Yoke::yoke)
