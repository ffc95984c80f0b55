// The SIMD tracers, compiled for WebAssembly.
#include "trace/simd_batch.h"
#include "trace/simd_fan.h"

const kernel kst_kernel_wasm = {trace_batch, trace_courses, trace_tile, trace_sheaf, trace_fan};
