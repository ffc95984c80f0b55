# The compiler settings that every target of the project shares.

if(KARST_SANITIZE)
  add_compile_options(-fsanitize=${KARST_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(KARST_CHECK_INVARIANTS)
  add_link_options(-fsanitize=${KARST_SANITIZE})
endif()

function(karst_target_options target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  # No fused multiply-adds: results must not depend on the instruction set.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off -fno-math-errno
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${KARST_WERROR}>:-Werror>)
  if(MINGW)
    # Its isnan and isfinite hand a double to the float version, in a branch that is never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Every step down the tree counts bits.
    target_compile_options(${target} PRIVATE -mpopcnt)
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
      # GCC aligns a Windows stack to 16 bytes only, yet spills AVX registers with instructions that need 32.
      target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
  endif()
endfunction()
