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

# The man page and the shells' completions, which karst-describe prints from the tables of commands and options.
if(KARST_INSTALL_RULES AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  file(GLOB describe_sources CONFIGURE_DEPENDS describe/*.c)
  add_executable(karst-describe ${describe_sources})
  karst_target_options(karst-describe)
  target_include_directories(karst-describe PRIVATE .)
  target_link_libraries(karst-describe PRIVATE cli-parts)

  foreach(kind man bash zsh fish)
    set(file ${PROJECT_BINARY_DIR}/share/karst.${kind})
    add_custom_command(OUTPUT ${file} COMMAND karst-describe ${kind} > ${file} DEPENDS karst-describe VERBATIM)
    list(APPEND descriptions ${file})
  endforeach()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
  add_custom_target(karst-descriptions ALL DEPENDS ${descriptions})
endif()
