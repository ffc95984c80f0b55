// The steps of light_kernel.h, for any processor: the compiler makes of these lanes what it can.
#include "base/bits.h"

#include <math.h>

#define LANES 4
typedef float vfloat __attribute__((vector_size(16)));
typedef int32_t vint __attribute__((vector_size(16)));
typedef uint32_t vuint __attribute__((vector_size(16)));
typedef vint vmask;

HOT vint vint_of(int32_t a) { return (vint){a, a, a, a}; }
HOT vfloat vfloat_of(float a) { return (vfloat){a, a, a, a}; }
HOT vint lane_numbers(void) { return (vint){0, 1, 2, 3}; }
HOT vfloat vint_to_float(vint a) { return __builtin_convertvector(a, vfloat); }
HOT vint vfloat_to_int(vfloat a) { return __builtin_convertvector(a, vint); }
HOT vint vint_load(const void *source) { return *(vint *)memcpy(&(vint){0}, source, sizeof(vint)); }
HOT vfloat vfloat_load(const float *source) { return (vfloat)vint_load(source); }
HOT vfloat vfloat_of_quads(const void *const quads[1]) { return (vfloat)vint_load(quads[0]); }
HOT void vint_store(void *target, vint a) { memcpy(target, &a, sizeof a); }
HOT void vfloat_store(float *target, vfloat a) { memcpy(target, &a, sizeof a); }
HOT vmask vint_greater(vint a, vint b) { return a > b; }
HOT vmask vfloat_greater(vfloat a, vfloat b) { return a > b; }
HOT vmask vint_equal(vint a, vint b) { return a == b; }
HOT vmask vmask_of_bits(uint32_t bits) { return (vint_of((int32_t)bits) & (vint){1, 2, 4, 8}) != 0; }
HOT uint32_t vmask_bits(vmask mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
HOT vint vint_select(vmask mask, vint yes, vint no) { return (yes & mask) | (no & ~mask); }
HOT vfloat vfloat_select(vmask mask, vfloat yes, vfloat no) { return (vfloat)vint_select(mask, (vint)yes, (vint)no); }
HOT vfloat vfloat_min(vfloat a, vfloat b) { return vfloat_select(a < b, a, b); }
HOT vfloat vfloat_max(vfloat a, vfloat b) { return vfloat_select(a > b, a, b); }
HOT vfloat vfloat_abs(vfloat a) { return (vfloat)((vint)a & INT32_MAX); }
HOT vfloat vfloat_sqrt(vfloat a) { return (vfloat){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }

#include "render/lit_lanes.h"
#include "render/path_wave.h"

/// Its paths take the shared step, which the others are tested against.
const light_kernel kst_light_plain = LIGHT_KERNEL(kst_advance_paths, kst_advance_paths);
