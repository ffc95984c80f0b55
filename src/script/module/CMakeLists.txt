# lua/karst.so, the module for the stock interpreter. It is linked from the same archives as the program.

add_library(karst-lua MODULE module.c)
karst_target_options(karst-lua)
set_target_properties(karst-lua PROPERTIES PREFIX "" OUTPUT_NAME karst LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lua)
target_compile_definitions(karst-lua PRIVATE _XOPEN_SOURCE=700)
target_include_directories(karst-lua PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(karst-lua SYSTEM PRIVATE ${KARST_LUA_INCLUDE_DIRS})
target_link_options(karst-lua PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The archive by its file, so that Lua itself is not linked: the interpreter supplies it.
target_link_libraries(karst-lua PRIVATE $<TARGET_FILE:karst-script> karst-io PkgConfig::KARST_SCRIPT_LIBRARIES)
add_dependencies(karst-lua karst-script)
