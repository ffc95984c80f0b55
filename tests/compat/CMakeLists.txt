# Checks today's build against the pins of every release. See docs/compatibility.md.

find_program(KARST_PYTHON python3 REQUIRED)
set(python ${KARST_PYTHON} -B)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

# Runs a command in a folder that starts as a copy of another, and is removed afterwards.
function(add_test_in_copy name folder command)
  add_test(NAME compat/${name} COMMAND sh -c
    "scratch=$(mktemp -d) && trap 'rm -rf \"$scratch\"' EXIT && cd \"$scratch\" && cp -R \"$0\"/. . && ${command}"
    ${folder} ${ARGN})
endfunction()

file(GLOB sample_sources CONFIGURE_DEPENDS samples/*.c)
add_executable(compat-samples ${sample_sources})
karst_target_options(compat-samples)
target_compile_options(compat-samples PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(compat-samples PRIVATE KARST_SAMPLE_SCRIPT="${here}/samples/scene.lua")
target_include_directories(compat-samples PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(compat-samples PRIVATE karst-script)
add_test_in_copy(samples ${here}/samples [["$1" write]] $<TARGET_FILE:compat-samples>)

set(libraries karst-script karst-gpu)
set(loaded_libraries ${libraries})
if(TARGET karst-shared)
  list(TRANSFORM loaded_libraries APPEND -shared)
  add_custom_target(compat-tools DEPENDS compat-samples karst-cli ${loaded_libraries})
  add_test(NAME compat/guards COMMAND ${python} ${here}/test_guards.py)
endif()

# A release's client cannot be mended, so it is spared the warnings of later compilers.
function(add_client release name)
  cmake_path(GET release FILENAME version)
  set(target compat-${version}-${name})
  file(GLOB sources ${release}/client/*.c)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES C_STANDARD 11)
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${ARGN} m)
  add_test_in_copy(${version}/${name} ${release}/client [["$1"]] $<TARGET_FILE:${target}>)
  if(KARST_SANITIZE)
    # A Vulkan driver seems to leak once it is unloaded, so these run with none.
    set_tests_properties(compat/${version}/${name} PROPERTIES ENVIRONMENT VK_ICD_FILENAMES=none)
  endif()
endfunction()

file(GLOB releases CONFIGURE_DEPENDS releases/*)
foreach(release IN LISTS releases)
  cmake_path(GET release FILENAME version)
  add_test(NAME compat/${version}/untouched COMMAND sha256sum --check --quiet SHA256SUMS WORKING_DIRECTORY ${release})
  add_test_in_copy(${version}/stored ${release}/stored [["$1" read <list.txt]] $<TARGET_FILE:compat-samples>)
  add_test(NAME compat/${version}/surface
    COMMAND ${python} ${here}/surface.py check ${release} $<TARGET_FILE:karst-cli>)
  if(TARGET karst-shared)
    add_test(NAME compat/${version}/api COMMAND ${python} ${here}/api.py check ${release} ${PROJECT_SOURCE_DIR}/include
      $<TARGET_FILE_DIR:karst-shared>)
  endif()

  add_test_in_copy(${version}/scripts ${release}/client [[sh client.sh "$1" "$0/../stored"]] $<TARGET_FILE:karst-cli>)
  add_client(${release} rebuilt ${libraries})
  add_client(${release} old_binary ${loaded_libraries})
  target_include_directories(compat-${version}-old_binary BEFORE PRIVATE ${release}/include)
endforeach()
