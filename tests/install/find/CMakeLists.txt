# A project that uses an installed Karst. EXTRA is one more component to ask for.
cmake_minimum_required(VERSION 3.21)
project(game C)

find_package(karst 0.1 REQUIRED COMPONENTS io gpu script ${EXTRA})

add_executable(draw ../../../examples/ten_lines/main.c)
target_link_libraries(draw PRIVATE karst::io)
add_executable(script ../../../examples/script.c)
target_link_libraries(script PRIVATE karst::script karst::gpu)
