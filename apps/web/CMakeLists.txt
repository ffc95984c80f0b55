# The web page: karst.wasm and its loader, which `make web` puts beside the files of page/. It uses only public headers.

file(GLOB web_sources CONFIGURE_DEPENDS *.c)
add_library(web-parts OBJECT EXCLUDE_FROM_ALL ${web_sources})
karst_target_options(web-parts)
target_compile_definitions(web-parts PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(web-parts PUBLIC .. ${PROJECT_SOURCE_DIR}/examples/gl_host)
target_link_libraries(web-parts PUBLIC karst-codec)
if(NOT EMSCRIPTEN)
  return() # A native build only gives clang-tidy the flags.
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS web.h)
file(READ web.h declarations)
string(REGEX MATCHALL "web_[a-z_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "(.+)\\(" "_\\1")
list(JOIN exports , exports)

file(GLOB shared_sources CONFIGURE_DEPENDS ../demo/*.c ${PROJECT_SOURCE_DIR}/examples/gl_host/painter/*.c)
add_executable(karst-web EXCLUDE_FROM_ALL ${shared_sources} ../cli/placements.c)
karst_target_options(karst-web)
target_link_libraries(karst-web PRIVATE web-parts)
set_target_properties(karst-web PROPERTIES OUTPUT_NAME karst SUFFIX .js)
target_link_options(karst-web PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0
  -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=2GB -sMIN_WEBGL_VERSION=2
  -sMAX_WEBGL_VERSION=2 -sEXPORTED_FUNCTIONS=${exports},_malloc,_free -sEXPORTED_RUNTIME_METHODS=GL,UTF8ToString)
