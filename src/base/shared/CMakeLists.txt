# A shared library, TARGET-shared, from the objects of each static one. See bridge.h for how they call each other.

# The ABI only grows, so the SONAME is for good, whatever the version.
set(abi_version 0)

find_package(Threads REQUIRED)
get_property(libraries GLOBAL PROPERTY KARST_LIBRARIES)
foreach(library IN LISTS libraries)
  karst_dependencies(${library} lower others)
  list(TRANSFORM lower APPEND -shared OUTPUT_VARIABLE lower_shared)
  add_custom_command(OUTPUT ${library}-bridge.c
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DNAME=${library} -DARCHIVE=$<TARGET_FILE:${library}> "-DLOWER=${lower}"
            -DABI_VERSION=${abi_version} -P ${CMAKE_CURRENT_SOURCE_DIR}/bridge.cmake
    DEPENDS ${library} ${lower_shared} bridge.cmake
    VERBATIM)

  set(shared ${library}-shared)
  get_target_property(part ${library} EXPORT_NAME)
  add_library(${shared} SHARED $<TARGET_OBJECTS:${library}> ${library}-bridge.c offer.c $<$<BOOL:${lower}>:bind.c>)
  add_library(karst::${part}-shared ALIAS ${shared})
  karst_target_options(${shared})
  set_target_properties(${shared} PROPERTIES
    OUTPUT_NAME ${library} EXPORT_NAME ${part} VERSION ${PROJECT_VERSION} SOVERSION ${abi_version}
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  target_include_directories(${shared} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${shared} PUBLIC ${lower_shared} PRIVATE ${others} $<$<BOOL:${lower}>:${CMAKE_DL_LIBS}> m)
  target_link_options(${shared} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--entry=kst_bridge_offer
    LINKER:-Bsymbolic-functions,--no-undefined,--as-needed)
endforeach()
