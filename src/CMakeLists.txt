# The core library, which links only libc, libm and threads.

find_package(Threads REQUIRED)
find_file(KARST_XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT KARST_XXHASH_HEADER)
  message(FATAL_ERROR "Karst needs the header xxhash.h, and nothing else of xxHash. Install libxxhash-dev (Debian, "
    "Ubuntu), xxhash-devel (Fedora) or xxhash (Arch, Homebrew), or take the file from "
    "https://github.com/Cyan4973/xxHash and pass -DKARST_XXHASH_HEADER=/path/to/xxhash.h")
endif()
# A copy, so that a cross compiler sees this header and nothing else of the host's.
configure_file(${KARST_XXHASH_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/xxhash/xxhash.h COPYONLY)

file(GLOB core_sources CONFIGURE_DEPENDS
  base/*.c voxel/*.c trace/*.c mesh/*.c plane/*.c world/*.c scene/*.c physics/*.c nav/*.c render/*.c catalog/*.c)
list(FILTER core_sources EXCLUDE REGEX "kernel_(sse41|avx2|avx512|neon|wasm)")
# Adds the kernels for an instruction set, compiled with the options that follow.
macro(karst_add_kernels name)
  foreach(folder trace world render)
    list(APPEND core_sources ${folder}/kernel_${name}.c)
    set_source_files_properties(${folder}/kernel_${name}.c PROPERTIES COMPILE_OPTIONS "${ARGN}")
  endforeach()
endmacro()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  karst_add_kernels(sse41 -msse4.1)
  karst_add_kernels(avx2 -mavx2 -mbmi -mbmi2)
  karst_add_kernels(avx512 -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Left alone, GCC rebuilds each vector constant from a register within the loop, and orders nothing to spare
    # registers. With only sixteen of those, that costs the tracer a fifteenth of its speed.
    set_property(SOURCE trace/kernel_avx2.c APPEND PROPERTY COMPILE_OPTIONS
      -mtune-ctrl=^inter_unit_moves_to_vec -fschedule-insns -fsched-pressure)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  karst_add_kernels(neon)
elseif(EMSCRIPTEN)
  karst_add_kernels(wasm)
endif()

karst_add_library(karst ${core_sources})
target_include_directories(karst PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(karst SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
target_link_libraries(karst PUBLIC Threads::Threads m)
