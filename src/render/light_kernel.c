// Chooses the lanes that light runs in.
#include "render/light_kernel.h"

const light_kernel *kst_lanes_for(const kernel *tracer) {
#if defined(__x86_64__)
    if (tracer == &kst_kernel_sse41) return &kst_light_sse41;
    if (tracer == &kst_kernel_avx2) return &kst_light_avx2;
    if (tracer == &kst_kernel_avx512) return &kst_light_avx512;
#elif defined(__aarch64__)
    if (tracer == &kst_kernel_neon) return &kst_light_neon;
#elif defined(__wasm_simd128__)
    if (tracer == &kst_kernel_wasm) return &kst_light_wasm;
#endif
    (void)tracer;
    return &kst_light_plain;
}
