# What the libraries have in common. Each is compiled once, as a static library; the shared one links the same objects.

# Adds a static library, named karst or karst-PART, with the alias karst::karst or karst::PART.
function(karst_add_library target)
  string(REPLACE "karst-" "" part ${target})
  add_library(${target} STATIC ${ARGN})
  add_library(karst::${part} ALIAS ${target})
  karst_target_options(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${part})
  set_property(GLOBAL APPEND PROPERTY KARST_LIBRARIES ${target})

  if(NOT WIN32 AND NOT EMSCRIPTEN)
    # A host's plug-in may link the static library too. As no function can be replaced from outside, calls and inlining
    # are as in a program's code, and a program's linker makes the thread-local message as cheap as well.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_compile_options(${target} PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
  endif()
endfunction()

# Lists the libraries of Karst that one links, directly or not, from the top down, and its other direct dependencies.
function(karst_dependencies target lower_out others_out)
  get_property(libraries GLOBAL PROPERTY KARST_LIBRARIES)
  get_target_property(links ${target} LINK_LIBRARIES)
  set(lower "")
  set(others "")
  foreach(link IN LISTS links)
    if(link IN_LIST libraries)
      karst_dependencies(${link} beneath unused)
      list(APPEND lower ${link} ${beneath})
    else()
      list(APPEND others ${link})
    endif()
  endforeach()
  set(${lower_out} ${lower} PARENT_SCOPE)
  set(${others_out} ${others} PARENT_SCOPE)
endfunction()
