# Cross-compiles for WebAssembly with Emscripten, without threads, and runs the tests under Node.

find_file(KARST_EMSCRIPTEN_TOOLCHAIN cmake/Modules/Platform/Emscripten.cmake
  PATHS ENV EMSCRIPTEN $ENV{EMSDK}/upstream/emscripten /usr/share/emscripten /usr/lib/emscripten
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)

set(EMSCRIPTEN_SYSTEM_PROCESSOR wasm32)
# Where Node has fetch, Emscripten 3.1.6 hands it a file's path.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch)
include(${KARST_EMSCRIPTEN_TOOLCHAIN})

# Every engine that has SIMD has the other two as well.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mnontrapping-fptoint -msign-ext")

# emcc takes longer to start than most files take to compile, so its clang is called directly, with its flags.
if(NOT KARST_EMSCRIPTEN_CLANG)
  execute_process(COMMAND em-config LLVM_ROOT
    OUTPUT_VARIABLE llvm_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND emcc --cflags
    OUTPUT_VARIABLE clang_flags OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[0-9]+" clang_major ${CMAKE_C_COMPILER_VERSION})
  find_program(clang NAMES clang-${clang_major} clang PATHS ${llvm_folder} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  set(KARST_EMSCRIPTEN_CLANG "${clang} ${clang_flags}" CACHE INTERNAL "")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KARST_EMSCRIPTEN_TOOLCHAIN KARST_EMSCRIPTEN_CLANG)
set(CMAKE_C_COMPILE_OBJECT "${KARST_EMSCRIPTEN_CLANG} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
