# karst-script: the table of operations, and the Lua and JSON ways to call them.

find_package(PkgConfig REQUIRED)
pkg_check_modules(KARST_SCRIPT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_search_module(KARST_LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4 lua-5.4 lua54 lua>=5.4)

file(GLOB script_sources CONFIGURE_DEPENDS *.c)
karst_add_library(karst-script ${script_sources})
target_compile_definitions(karst-script PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
# Reading one cell takes a dozen calls of Lua's library.
set_source_files_properties(lua_call.c PROPERTIES COMPILE_OPTIONS -fno-plt)
target_link_libraries(karst-script PUBLIC karst-io PRIVATE PkgConfig::KARST_SCRIPT_LIBRARIES PkgConfig::KARST_LUA)

# Prints the references from the table, for scripts/generate-reference and the test of their freshness.
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.c)
add_executable(karst-reference EXCLUDE_FROM_ALL ${reference_sources})
karst_target_options(karst-reference)
set_target_properties(karst-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(karst-reference PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(karst-reference PRIVATE karst-script PkgConfig::KARST_SCRIPT_LIBRARIES)

# An interpreter that was built without the sanitizers cannot load a module that was built with them.
if(KARST_BUILD_APPS AND NOT KARST_SANITIZE)
  add_subdirectory(module)
endif()
