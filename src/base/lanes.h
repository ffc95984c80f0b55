// SIMD lanes of 32 bits, as wide as the including file is compiled for: AVX-512, AVX2, SSE4.1, NEON or WebAssembly.
//
// Arithmetic uses the compiler's vector operators. This header adds what they lack. Every operation is exactly rounded,
// so results do not depend on the width.
#ifndef KARST_BASE_LANES_H
#define KARST_BASE_LANES_H

#include "base/bits.h"

#include <stdbool.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 16
#define X86(operation) _mm512_##operation
typedef __m512i native_int;
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#define X86(operation) _mm256_##operation
typedef __m256i native_int;
#elif defined(__SSE4_1__)
#include <smmintrin.h>
#define LANES 4
#define X86(operation) _mm_##operation
typedef __m128i native_int;
#elif defined(__aarch64__)
#include <arm_neon.h>
#define LANES 4
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define LANES 4
#else
#error "lanes.h needs a vector instruction set"
#endif

typedef float vfloat __attribute__((vector_size(LANES * 4)));
typedef int32_t vint __attribute__((vector_size(LANES * 4)));
typedef uint32_t vuint __attribute__((vector_size(LANES * 4)));
typedef double vdouble __attribute__((vector_size(LANES * 4))); ///< For half of the lanes.
typedef uint8_t vbytes __attribute__((vector_size(LANES * 4)));

/// A yes or no for each lane. Combine them with & and |.
#if LANES == 16
typedef __mmask16 vmask;
#else
typedef vint vmask;
#endif

HOT vint vint_of(int32_t value) { return (vint){0} + value; }

HOT vfloat vfloat_of(float value) { return value - (vfloat){0}; }

HOT vfloat vint_to_float(vint values) { return __builtin_convertvector(values, vfloat); }

HOT vint vfloat_to_int(vfloat values) { return __builtin_convertvector(values, vint); }

HOT vint vint_load(const void *source) {
    vint values;
    memcpy(&values, source, sizeof values);
    return values;
}

HOT vfloat vfloat_load(const float *source) { return (vfloat)vint_load(source); }

HOT void vint_store(void *target, vint values) { memcpy(target, &values, sizeof values); }

HOT void vfloat_store(float *target, vfloat values) { memcpy(target, &values, sizeof values); }

/// 0, 1, 2...
HOT vint lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vint_load(numbers);
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are lists of constants.
#if LANES == 16
#define ALL_LANES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define EVERY_OTHER(n)                                                                                                 \
    n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14, n + 16, n + 18, n + 20, n + 22, n + 24, n + 26, n + 28,     \
        n + 30
#define ZIPPED(n)                                                                                                      \
    n, n + 16, n + 1, n + 17, n + 2, n + 18, n + 3, n + 19, n + 4, n + 20, n + 5, n + 21, n + 6, n + 22, n + 7, n + 23
#elif LANES == 8
#define ALL_LANES 0, 1, 2, 3, 4, 5, 6, 7
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14
#define ZIPPED(n) n, n + 8, n + 1, n + 9, n + 2, n + 10, n + 3, n + 11
#else
#define ALL_LANES 0, 1, 2, 3
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6
#define ZIPPED(n) n, n + 4, n + 1, n + 5
#endif
// NOLINTEND(bugprone-macro-parentheses)

/// 64 bits for each lane, in two halves.
typedef struct vwide {
    vint low, high;
} vwide;

/// From 64-bit numbers: those of the first half of the lanes, and of the second.
HOT vwide vwide_of_halves(vint first, vint second) {
    return (vwide){__builtin_shufflevector(first, second, EVERY_OTHER(0)),
                   __builtin_shufflevector(first, second, EVERY_OTHER(1))};
}

HOT vwide vwide_load(const uint64_t *source) {
#if LANES == 8
    // Loading by halves spares the shuffles that cross them, which are slow.
    const __m256 first = _mm256_loadu2_m128((const float *)(source + 4), (const float *)source);
    const __m256 second = _mm256_loadu2_m128((const float *)(source + 6), (const float *)(source + 2));
    return (vwide){(vint)_mm256_shuffle_ps(first, second, 0x88), (vint)_mm256_shuffle_ps(first, second, 0xDD)};
#else
    return vwide_of_halves(vint_load(source), vint_load(source + LANES / 2));
#endif
}

HOT void vwide_store(uint64_t *target, vwide values) {
    vint_store(target, __builtin_shufflevector(values.low, values.high, ZIPPED(0)));
    vint_store(target + LANES / 2, __builtin_shufflevector(values.low, values.high, ZIPPED(LANES / 2)));
}

/// For powers of two.
HOT vint vint_log2(vint powers) { return ((vint)vint_to_float(powers) >> 23) - 127; }

HOT vfloat vfloat_abs(vfloat a) { return (vfloat)((vint)a & INT32_MAX); }

HOT vdouble vdouble_abs(vdouble a) {
    typedef int64_t vlong __attribute__((vector_size(LANES * 4)));
    return (vdouble)((vlong)a & INT64_MAX);
}

HOT vfloat vfloat_of_halves(const vdouble halves[2]) {
    typedef float vhalf __attribute__((vector_size(LANES * 2)));
    return __builtin_shufflevector(__builtin_convertvector(halves[0], vhalf), __builtin_convertvector(halves[1], vhalf),
                                   ALL_LANES);
}

#ifdef X86
HOT vint vint_min(vint a, vint b) { return (vint)X86(min_epi32)((native_int)a, (native_int)b); }
HOT vint vint_max(vint a, vint b) { return (vint)X86(max_epi32)((native_int)a, (native_int)b); }
HOT vfloat vfloat_min(vfloat a, vfloat b) { return X86(min_ps)(a, b); }
HOT vfloat vfloat_max(vfloat a, vfloat b) { return X86(max_ps)(a, b); }
HOT vfloat vfloat_sqrt(vfloat a) { return X86(sqrt_ps)(a); }

/// Looks up each byte, from 0 to 15, in its own 16 bytes of the table.
HOT vbytes vbytes_look_up(vbytes table, vbytes indices) {
    return (vbytes)X86(shuffle_epi8)((native_int)table, (native_int)indices);
}
#elif defined(__wasm_simd128__)
HOT vint vint_min(vint a, vint b) { return wasm_i32x4_min(a, b); }
HOT vint vint_max(vint a, vint b) { return wasm_i32x4_max(a, b); }
// With the operands swapped these are x86's, which are one instruction there. The true minimum takes eight.
HOT vfloat vfloat_min(vfloat a, vfloat b) { return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
HOT vfloat vfloat_max(vfloat a, vfloat b) { return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
HOT vfloat vfloat_sqrt(vfloat a) { return (vfloat)wasm_f32x4_sqrt((v128_t)a); }
HOT vbytes vbytes_look_up(vbytes table, vbytes indices) {
    return (vbytes)wasm_i8x16_swizzle((v128_t)table, (v128_t)indices);
}
#else
HOT vint vint_min(vint a, vint b) { return vminq_s32(a, b); }
HOT vint vint_max(vint a, vint b) { return vmaxq_s32(a, b); }
HOT vfloat vfloat_min(vfloat a, vfloat b) { return vminq_f32(a, b); }
HOT vfloat vfloat_max(vfloat a, vfloat b) { return vmaxq_f32(a, b); }
HOT vfloat vfloat_sqrt(vfloat a) { return vsqrtq_f32(a); }
HOT vbytes vbytes_look_up(vbytes table, vbytes indices) { return vqtbl1q_u8(table, indices); }
#endif

/// Rounds towards zero. Each lane must fit 32 bits.
HOT vfloat vfloat_whole(vfloat a) {
#ifdef __wasm_simd128__
    return (vfloat)wasm_f32x4_trunc((v128_t)a); // Its conversion to integers saturates, which takes many instructions.
#else
    return vint_to_float(vfloat_to_int(a));
#endif
}

/// A table for vbytes_look_up: the same 16 bytes, given as two numbers, throughout.
HOT vbytes vbytes_table(uint64_t low, uint64_t high) {
    typedef uint64_t vlong __attribute__((vector_size(LANES * 4)));
#if LANES == 16
    return (vbytes)(vlong){low, high, low, high, low, high, low, high};
#elif LANES == 8
    return (vbytes)(vlong){low, high, low, high};
#else
    return (vbytes)(vlong){low, high};
#endif
}

#if LANES == 16

HOT vmask vint_greater(vint a, vint b) { return _mm512_cmpgt_epi32_mask((native_int)a, (native_int)b); }
HOT vmask vfloat_greater(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
HOT vmask vint_equal(vint a, vint b) { return _mm512_cmpeq_epi32_mask((native_int)a, (native_int)b); }
HOT vmask vmask_without(vmask a, vmask b) { return _kandn_mask16(b, a); }
HOT uint32_t vmask_bits(vmask mask) { return mask; }
HOT vmask vmask_none(void) { return 0; }

HOT vint vint_select(vmask mask, vint yes, vint no) {
    return (vint)_mm512_mask_blend_epi32(mask, (native_int)no, (native_int)yes);
}

HOT vint vint_add_where(vmask mask, vint a, vint b) {
    return (vint)_mm512_mask_add_epi32((native_int)a, mask, (native_int)a, (native_int)b);
}

HOT vfloat vfloat_add_where(vmask mask, vfloat a, vfloat b) { return _mm512_mask_add_ps(a, mask, a, b); }

HOT vint vint_clear_where(vmask mask, vint a, vint bits) {
    return (vint)_mm512_mask_andnot_epi32((native_int)a, mask, (native_int)bits, (native_int)a);
}

HOT vint vint_count_where(vmask mask, vint count) { return vint_add_where(mask, count, vint_of(1)); }

#else

HOT vmask vint_greater(vint a, vint b) { return a > b; }
HOT vmask vfloat_greater(vfloat a, vfloat b) { return a > b; }
HOT vmask vint_equal(vint a, vint b) { return a == b; }
HOT vmask vmask_without(vmask a, vmask b) { return a & ~b; }
HOT vmask vmask_none(void) { return (vint){0}; }

#ifdef X86
HOT uint32_t vmask_bits(vmask mask) { return (uint32_t)X86(movemask_ps)((vfloat)mask); }
HOT vint vint_select(vmask mask, vint yes, vint no) {
    return (vint)X86(blendv_ps)((vfloat)no, (vfloat)yes, (vfloat)mask);
}
#elif defined(__wasm_simd128__)
HOT uint32_t vmask_bits(vmask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }
HOT vint vint_select(vmask mask, vint yes, vint no) { return wasm_v128_bitselect(yes, no, mask); }
#else
HOT uint32_t vmask_bits(vmask mask) { return (uint32_t)vaddvq_s32(mask & (vint){1, 2, 4, 8}); }
HOT vint vint_select(vmask mask, vint yes, vint no) { return vbslq_s32((vuint)mask, yes, no); }
#endif

HOT vint vint_add_where(vmask mask, vint a, vint b) { return a + (mask & b); }

HOT vfloat vfloat_add_where(vmask mask, vfloat a, vfloat b) { return a + (vfloat)(mask & (vint)b); }

HOT vint vint_clear_where(vmask mask, vint a, vint bits) { return a & ~(mask & bits); }

/// One more in some lanes.
HOT vint vint_count_where(vmask mask, vint count) { return count - mask; }

#endif

HOT vint vint_keep_where(vmask mask, vint a) { return vint_add_where(mask, vint_of(0), a); }

HOT bool vmask_any(vmask mask) { return vmask_bits(mask) != 0; }

HOT vfloat vfloat_select(vmask mask, vfloat yes, vfloat no) { return (vfloat)vint_select(mask, (vint)yes, (vint)no); }

// Vectors of four hold one ray's x, y and z, whatever the width of the lanes.
typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

#ifdef X86
HOT uint32_t int4_signs(int4 a) { return (uint32_t)_mm_movemask_ps((float4)a); }
HOT int4 int4_select(int4 mask, int4 yes, int4 no) {
    return (int4)_mm_blendv_ps((float4)no, (float4)yes, (float4)mask);
}
HOT float4 float4_min(float4 a, float4 b) { return _mm_min_ps(a, b); }
/// Sixteen numbers from 0 to 127, as bytes.
HOT int4 int4_pack_bytes(int4 a, int4 b, int4 c, int4 d) {
    return (int4)_mm_packs_epi16(_mm_packs_epi32((__m128i)a, (__m128i)b), _mm_packs_epi32((__m128i)c, (__m128i)d));
}
#elif defined(__wasm_simd128__)
HOT uint32_t int4_signs(int4 a) { return vmask_bits(a); }
HOT int4 int4_select(int4 mask, int4 yes, int4 no) { return vint_select(mask, yes, no); }
HOT float4 float4_min(float4 a, float4 b) { return vfloat_min(a, b); }
HOT int4 int4_pack_bytes(int4 a, int4 b, int4 c, int4 d) {
    return wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(a, b), wasm_i16x8_narrow_i32x4(c, d));
}
#else
HOT uint32_t int4_signs(int4 a) { return vmask_bits(a >> 31); }
HOT int4 int4_select(int4 mask, int4 yes, int4 no) { return vint_select(mask, yes, no); }
HOT float4 float4_min(float4 a, float4 b) { return vminq_f32(a, b); }
HOT int4 int4_pack_bytes(int4 a, int4 b, int4 c, int4 d) {
    return (int4)vuzp1q_s8((int8x16_t)vuzp1q_s16((int16x8_t)a, (int16x8_t)b),
                           (int8x16_t)vuzp1q_s16((int16x8_t)c, (int16x8_t)d));
}
#endif

/// Four lanes from each of LANES / 4 places.
HOT vfloat vfloat_of_quads(const void *const quads[LANES / 4]) {
#if LANES == 16
    const vfloat low = _mm512_insertf32x4(_mm512_castps128_ps512(_mm_loadu_ps(quads[0])), _mm_loadu_ps(quads[1]), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, _mm_loadu_ps(quads[2]), 2), _mm_loadu_ps(quads[3]), 3);
#elif LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(quads[0])), _mm_loadu_ps(quads[1]), 1);
#else
    return (vfloat)vint_load(quads[0]);
#endif
}

/// The lanes whose bits are set.
HOT vmask vmask_of_bits(uint32_t bits) {
#if LANES == 16
    return (vmask)bits;
#else
    static const int32_t powers[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vint_equal(vint_of((int32_t)bits) & vint_load(powers), vint_load(powers));
#endif
}

/// The lanes whose index, from 0 to 63, is that of a set bit. Other indices give anything.
HOT vmask vint_in_set(vint indices, uint64_t set) {
#if LANES > 4
    // These shifts give 0 for a count outside 0 to 31.
    const vint low = (vint)X86(srlv_epi32)((native_int)vint_of((int32_t)set), (native_int)indices);
    const vint high = (vint)X86(srlv_epi32)((native_int)vint_of((int32_t)(set >> 32)), (native_int)(indices - 32));
    return vint_greater((low | high) & 1, vint_of(0));
#else
    const vbytes byte = vbytes_look_up(vbytes_table(set, 0), (vbytes)(indices >> 3 & 7));
    const vbytes bit_in_byte = vbytes_look_up(vbytes_table(0x8040201008040201U, 0), (vbytes)(indices & 7));
    return vint_greater((vint)(byte & bit_in_byte) & 0xFF, vint_of(0));
#endif
}

#endif
