# What only a Windows build can get wrong: the DLL, and the alignment of AVX spills.

# A misaligned spill crashes only by chance, and only on a processor with that kernel. So the code itself is read.
add_test(NAME windows/avx_spills
  COMMAND sh -c [["$0" -d --no-show-raw-insn "$1" | awk -f "$2"]]
    ${CMAKE_OBJDUMP} $<TARGET_FILE:karst> ${CMAKE_CURRENT_SOURCE_DIR}/avx_spills.awk)

add_test(NAME windows/dll_symbols
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/dll_symbols.sh ${CMAKE_OBJDUMP} $<TARGET_FILE:karst-dll>
    ${PROJECT_SOURCE_DIR}/include/karst)

# Each example checks its own results. Windows finds a DLL beside the program.
add_custom_target(test-windows-dll)
foreach(name bodies generate rays)
  add_executable(dll-${name} ${PROJECT_SOURCE_DIR}/examples/${name}.c)
  karst_target_options(dll-${name})
  target_link_libraries(dll-${name} PRIVATE karst-dll)
  set_target_properties(dll-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:karst-dll>)
  add_dependencies(test-windows-dll dll-${name})
  add_test(NAME windows/dll_${name} COMMAND dll-${name})
  set_tests_properties(windows/dll_${name} PROPERTIES TIMEOUT 300)
endforeach()
