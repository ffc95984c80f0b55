# One bin/karst.dll from the objects of the core and the codecs, with an import library and a list of its exports.

set(dll_folder ${PROJECT_BINARY_DIR}/bin)
file(CONFIGURE OUTPUT dll_exports.map CONTENT "{ global: karst_*; local: *; };\n")

add_library(karst-dll SHARED $<TARGET_OBJECTS:karst> $<TARGET_OBJECTS:karst-codec>)
add_library(karst::dll ALIAS karst-dll)
set_target_properties(karst-dll PROPERTIES OUTPUT_NAME karst PREFIX "" LINKER_LANGUAGE C
  RUNTIME_OUTPUT_DIRECTORY ${dll_folder} ARCHIVE_OUTPUT_DIRECTORY ${dll_folder})
target_include_directories(karst-dll INTERFACE ${PROJECT_SOURCE_DIR}/include)
# MinGW's own libraries go inside, so that it needs no other DLL than those of Windows.
target_link_options(karst-dll PRIVATE -static -pthread
  LINKER:--version-script=${PROJECT_BINARY_DIR}/dll_exports.map,--output-def=${dll_folder}/karst.def)
