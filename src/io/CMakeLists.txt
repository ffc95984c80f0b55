# karst-codec turns bytes into grids and scenes and back with no other library.
# karst-io adds files, compression, JSON, world files and pictures.

file(GLOB codec_sources CONFIGURE_DEPENDS native_*.c vox_*.c)
karst_add_library(karst-codec ${codec_sources} flat.c foreign.c loading.c)
target_link_libraries(karst-codec PUBLIC karst)

if(NOT KARST_BUILD_IO)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT KARST_INSTALL_RULES)
    set_property(TARGET karst-codec PROPERTY EXCLUDE_FROM_ALL ON) # A parent asks for it by linking it.
  endif()
  return()
endif()

find_package(PkgConfig REQUIRED)
set(KARST_IO_MODULES jansson libdeflate libzstd liblzma>=5.4 spng liblz4 libturbojpeg sqlite3>=3.31 CACHE INTERNAL "")
pkg_check_modules(KARST_IO_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL ${KARST_IO_MODULES})

file(GLOB format_sources CONFIGURE_DEPENDS block_file*.c export*.c image*.c import_*.c json_*.c mc_*.c
  texture.c voxelise*.c world_*.c)
karst_add_library(karst-io ${format_sources} compression.c csv.c losses.c formats.c input.c load.c output.c png.c save.c)
target_compile_definitions(karst-io PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(karst-io PUBLIC karst-codec PRIVATE PkgConfig::KARST_IO_LIBRARIES)

# Only Assimp's headers are needed here: the library is loaded when the first mesh is read.
if(KARST_WITH_ASSIMP)
  pkg_check_modules(KARST_ASSIMP assimp>=5.2)
endif()
if(KARST_WITH_ASSIMP AND KARST_ASSIMP_FOUND)
  string(REGEX MATCH "^[0-9]+" assimp_major ${KARST_ASSIMP_VERSION})
  set(assimp_library $<IF:$<PLATFORM_ID:Darwin>,libassimp.${assimp_major}.dylib,libassimp.so.${assimp_major}>)
  file(GLOB assimp_sources CONFIGURE_DEPENDS assimp_*.c)
  target_sources(karst-io PRIVATE ${assimp_sources})
  set_property(SOURCE assimp_library.c PROPERTY COMPILE_DEFINITIONS KARST_ASSIMP_LIBRARY="${assimp_library}")
  set_property(SOURCE import_mesh.c PROPERTY COMPILE_DEFINITIONS KARST_HAS_ASSIMP)
  target_include_directories(karst-io SYSTEM PRIVATE ${KARST_ASSIMP_INCLUDE_DIRS})
  target_link_libraries(karst-io PRIVATE ${CMAKE_DL_LIBS})
  if(KARST_SANITIZE MATCHES "address")
    # ASan aborts at an exception unless the C++ runtime was there when the program started.
    target_link_options(karst-io INTERFACE LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
  endif()
else()
  message(STATUS "Without Assimp, karst-io will not read glTF or OBJ")
endif()
