# karst-studio, the window that `karst view` starts. It uses only the public headers.

find_package(PkgConfig)
pkg_check_modules(KARST_IMGUI QUIET IMPORTED_TARGET GLOBAL imgui)
if(NOT KARST_IMGUI_FOUND OR NOT TARGET gl-painter)
  message(NOTICE "Leaving out the studio, which needs SDL2, OpenGL ES and Dear ImGui (libimgui-dev).")
  return()
endif()

file(GLOB_RECURSE studio_sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(karst-studio ${studio_sources})
karst_target_options(karst-studio)
set_target_properties(karst-studio PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(karst-studio PRIVATE . ..)
target_link_libraries(karst-studio PRIVATE cli-parts gl-painter PkgConfig::KARST_IMGUI PkgConfig::sdl)
if(KARST_SANITIZE MATCHES address)
  target_compile_definitions(karst-studio PRIVATE CHECK_LEAKS)
endif()
