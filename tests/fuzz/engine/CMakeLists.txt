# karst-fuzz, the targets under libFuzzer. Any build compiles its sources, so that warnings and clang-tidy see them.

add_library(fuzz-engine OBJECT main.c mutate_json.c mutate_number.c)
karst_target_options(fuzz-engine)
target_include_directories(fuzz-engine PRIVATE ..)
target_link_libraries(fuzz-engine PUBLIC tests-fuzz-helpers)

if(KARST_SANITIZE MATCHES "fuzzer")
  add_executable(karst-fuzz)
  target_link_libraries(karst-fuzz PRIVATE fuzz-engine)
  target_link_options(karst-fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(karst-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
