// The SIMD tracers, compiled for NEON.
#include "trace/simd_batch.h"
#include "trace/simd_fan.h"

const kernel kst_kernel_neon = {trace_batch, trace_courses, trace_tile, trace_sheaf, trace_fan};
