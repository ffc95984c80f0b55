# The program `karst`, which uses only the public headers. cli-parts is all but its main, which the studio shares.

find_package(PkgConfig REQUIRED)
pkg_check_modules(KARST_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB cli_sources CONFIGURE_DEPENDS *.c ../demo/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(cli-parts STATIC ${cli_sources})
karst_target_options(cli-parts)
target_include_directories(cli-parts PRIVATE ..)
target_compile_definitions(cli-parts PUBLIC _XOPEN_SOURCE=700 KARST_CLI_HAS_GPU=$<TARGET_EXISTS:karst-gpu>
  KARST_CLI_HAS_SCRIPT=$<TARGET_EXISTS:karst-script>)
target_link_libraries(cli-parts PUBLIC karst-io $<TARGET_NAME_IF_EXISTS:karst-gpu> PkgConfig::KARST_JANSSON)

if(TARGET karst-script)
  file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.c)
  target_sources(cli-parts PRIVATE ${tool_sources})
  target_include_directories(cli-parts PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(cli-parts PUBLIC karst-script)
endif()

add_executable(karst-cli main.c)
karst_target_options(karst-cli)
set_target_properties(karst-cli PROPERTIES OUTPUT_NAME karst RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(karst-cli PRIVATE cli-parts)
