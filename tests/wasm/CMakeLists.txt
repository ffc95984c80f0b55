# How the tests are linked for Node, and the program that times the kernels there.

# The libraries are optimised already, and doing it again while linking takes longer than a test runs.
# The stack is as small as a worker's on other systems, and is checked for overflow.
target_link_options(test-support PUBLIC -O0 -sWASM_BIGINT -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH
  -sTOTAL_STACK=1MB -sSTACK_OVERFLOW_CHECK=1)

add_executable(time-rays EXCLUDE_FROM_ALL time_rays.c)
karst_target_options(time-rays)
target_link_libraries(time-rays PRIVATE test-support)
