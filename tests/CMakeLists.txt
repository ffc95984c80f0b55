# One cmocka program for each tests/FOLDER/test_*.c. The folder's other sources are its helpers.

find_package(PkgConfig)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support_sources})
karst_target_options(test-support)
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test-support
  PUBLIC _POSIX_C_SOURCE=200809L
  PRIVATE KARST_DEFAULT_CORPUS="${PROJECT_SOURCE_DIR}/../shared/corpus")
target_link_libraries(test-support PUBLIC karst)

if(CMAKE_CROSSCOMPILING)
  target_sources(test-support PRIVATE support/cross/cmocka.c)
  target_include_directories(test-support PUBLIC support/cross)
else()
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  target_link_libraries(test-support PUBLIC PkgConfig::cmocka)
endif()

# An emulator can be twenty times slower.
set(test_seconds 300)
if(CMAKE_CROSSCOMPILING)
  set(test_seconds 1800)
endif()

# Adds a folder's tests, named FOLDER/TOPIC. They take their usage requirements from the target tests-FOLDER.
function(karst_add_tests folder)
  add_library(tests-${folder} INTERFACE)
  target_link_libraries(tests-${folder} INTERFACE test-support ${ARGN})

  file(GLOB programs CONFIGURE_DEPENDS ${folder}/test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  set(library tests-${folder})
  if(helpers)
    set(library tests-${folder}-helpers)
    add_library(${library} STATIC ${helpers})
    karst_target_options(${library})
    target_link_libraries(${library} PUBLIC tests-${folder})
  endif()

  foreach(source IN LISTS programs)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "^test_" "" topic ${stem})
    set(target test-${folder}-${topic})
    add_executable(${target} ${source})
    karst_target_options(${target})
    # Each runs once, so full optimisation would cost more time than it saves.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    target_link_libraries(${target} PRIVATE ${library})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${topic} RUNTIME_OUTPUT_DIRECTORY ${folder})
    add_test(NAME ${folder}/${topic} COMMAND ${target})
    set_tests_properties(${folder}/${topic} PROPERTIES TIMEOUT ${test_seconds})
  endforeach()
endfunction()

# The tests of the core and of the codecs need nothing that a bare cross compiler lacks.
karst_add_tests(codec karst-codec)
karst_add_tests(core karst-codec)
target_include_directories(tests-core SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/src/xxhash)
# Built-in component types have no public calls of their own.
target_include_directories(test-core-lists PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(TARGET karst-dll)
  add_subdirectory(windows)
endif()
if(EMSCRIPTEN)
  add_subdirectory(wasm)
endif()

if(KARST_BUILD_IO)
  pkg_check_modules(input_makers REQUIRED IMPORTED_TARGET jansson libdeflate liblz4 liblzma libzstd spng sqlite3 stb)
  foreach(folder io cli)
    karst_add_tests(${folder} karst-io PkgConfig::input_makers)
    target_compile_definitions(tests-${folder} INTERFACE KARST_PROGRAM="$<TARGET_FILE:karst-cli>")
    add_dependencies(tests-${folder} karst-cli)
  endforeach()

  target_link_libraries(tests-io INTERFACE tests-codec-helpers)
  target_sources(test-cli-minecraft PRIVATE io/mc_writer.c)

  # Other programs judge the exports. The validator is put there by scripts/install-judges.
  pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
  target_link_libraries(test-io-export PRIVATE PkgConfig::assimp)
  target_compile_definitions(test-io-export_files PRIVATE
    KARST_VALIDATE_GLTF="${CMAKE_CURRENT_SOURCE_DIR}/io/validate_gltf.cjs"
    KARST_GLTF_VALIDATOR="${PROJECT_BINARY_DIR}/tools/node_modules/gltf-validator")

  # The corpus gives a mesh's triangles, which no public call does.
  target_include_directories(test-io-mesh_import PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(NOT KARST_WITH_ASSIMP)
    set_tests_properties(io/mesh_import io/voxelise PROPERTIES DISABLED ON)
  endif()

  add_subdirectory(cli/shim)

  # Another physics engine judges the collision boxes.
  pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)
  karst_add_tests(ode tests-core-helpers PkgConfig::ode)

  # Each example checks its own results.
  get_directory_property(examples DIRECTORY ${PROJECT_SOURCE_DIR}/examples BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS examples)
    string(REPLACE "example-" "examples/" name ${target})
    add_test(NAME ${name} COMMAND ${target})
  endforeach()
endif()

if(TARGET karst-script)
  karst_add_tests(script karst-script PkgConfig::input_makers)
  target_link_libraries(test-script-tool_commands PRIVATE tests-cli-helpers)
  karst_add_tests(stress karst-script tests-core-helpers tests-io-helpers tests-cli-helpers)
  if(NOT KARST_WITH_ASSIMP)
    set_tests_properties(stress/limits PROPERTIES DISABLED ON)
  endif()

  # The official client judges the MCP server. It is put there by scripts/install-judges.
  find_program(KARST_NODE node)
  if(KARST_NODE)
    add_test(NAME script/mcp_client
      COMMAND ${KARST_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/script/mcp_client.cjs ${PROJECT_BINARY_DIR}/tools
        $<TARGET_FILE:karst-cli> ${PROJECT_SOURCE_DIR}/examples/lua/toolbox script/mcp_pictures)
  else()
    add_test(NAME script/mcp_client COMMAND sh -c "echo node is missing; test \"$CI\" != true || exit 1; exit 77")
  endif()
  set_tests_properties(script/mcp_client PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)

  # Each Lua example asserts its own results, and writes its files in a folder that is removed afterwards.
  file(GLOB lua_examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/lua/*.lua)
  set(in_scratch [[scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch" &&
    cp "$1" example.lua && cp "$2" . && "$0" run with_thumbnails.lua]])
  foreach(example IN LISTS lua_examples)
    cmake_path(GET example STEM name)
    add_test(NAME examples/lua/${name} COMMAND sh -c "${in_scratch}" $<TARGET_FILE:karst-cli> ${example}
      ${CMAKE_CURRENT_SOURCE_DIR}/script/with_thumbnails.lua)
  endforeach()
endif()

if(TARGET karst-script AND TARGET cli-parts)
  karst_add_tests(fuzz cli-parts PkgConfig::input_makers)
  add_subdirectory(fuzz/engine)
  # The builders of other folders, without all else that their libraries would bring to an instrumented build.
  target_sources(tests-fuzz-helpers PRIVATE codec/vox_writer.c io/mc_writer.c io/pack_writer.c script/workbench.c)
  target_include_directories(tests-fuzz INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps/cli)
  target_compile_definitions(tests-fuzz INTERFACE KARST_FUZZ_CASES="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/cases"
    $<$<BOOL:${KARST_WITH_ASSIMP}>:KARST_HAS_ASSIMP>)
endif()

if(TARGET karst-lua)
  find_program(KARST_LUA_PROGRAM NAMES lua5.4 lua54 lua REQUIRED)
  add_test(NAME script/module
    COMMAND ${KARST_LUA_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/script/module.lua $<TARGET_FILE:karst-lua>)
elseif(TARGET karst-cli AND NOT TARGET karst-script)
  set_tests_properties(cli/run PROPERTIES DISABLED ON)
endif()

if(KARST_BUILD_GPU AND KARST_BUILD_IO)
  # Some of these play a host, which links the Vulkan loader itself.
  pkg_check_modules(vulkan_loader REQUIRED IMPORTED_TARGET vulkan)
  karst_add_tests(gpu karst-gpu karst-io tests-core-helpers PkgConfig::vulkan_loader ${CMAKE_DL_LIBS})
endif()

# The pins are of a build that has every library.
if(TARGET karst-script AND TARGET karst-gpu AND TARGET karst-cli AND KARST_WITH_ASSIMP)
  add_subdirectory(compat)
endif()

if(TARGET example-gl_host)
  karst_add_tests(gl_host gl-host-parts PkgConfig::input_makers)
  target_compile_definitions(tests-gl_host INTERFACE KARST_GL_HOST="$<TARGET_FILE:example-gl_host>")
  add_dependencies(test-gl_host-program example-gl_host)
elseif(KARST_BUILD_IO)
  add_test(NAME gl_host/left_out COMMAND sh -c "echo SDL2 or OpenGL ES is missing; test \"$CI\" != true || exit 1; exit 77")
  set_tests_properties(gl_host/left_out PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(TARGET karst-studio)
  pkg_check_modules(fake_input REQUIRED IMPORTED_TARGET x11 xtst)
  karst_add_tests(studio karst-io PkgConfig::fake_input)
  target_compile_definitions(tests-studio INTERFACE KARST_PROGRAM="$<TARGET_FILE:karst-cli>")
  add_dependencies(tests-studio karst-cli karst-studio)
  target_link_libraries(test-studio-view PRIVATE PkgConfig::input_makers)
  set(play_folder ${PROJECT_SOURCE_DIR}/apps/studio/play)
  target_sources(test-studio-play_sound PRIVATE ${play_folder}/low_pass.c ${play_folder}/synth.c)
  target_include_directories(test-studio-play_sound PRIVATE ${play_folder})
endif()

if(TARGET karst-reference)
  set_target_properties(karst-reference PROPERTIES EXCLUDE_FROM_ALL OFF)
  set(is_fresh "\"$0\" $1 | diff -u \"$2\" - || ! echo Run scripts/generate-reference")
  add_test(NAME script/fresh_reference
    COMMAND sh -c ${is_fresh} $<TARGET_FILE:karst-reference> markdown ${PROJECT_SOURCE_DIR}/docs/operations.md)
  add_test(NAME script/fresh_annotations
    COMMAND sh -c ${is_fresh} $<TARGET_FILE:karst-reference> annotations ${PROJECT_SOURCE_DIR}/docs/annotations/karst.lua)
endif()
