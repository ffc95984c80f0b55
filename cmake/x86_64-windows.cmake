# Cross-compiles for 64-bit Windows with Debian's MinGW-w64, and runs the tests under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# The compiler's own libraries go inside, so that a program or a DLL needs nothing beside it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
# A program built by MSVC has a stack of 1 MiB, so the tests get no more.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,1048576")

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
