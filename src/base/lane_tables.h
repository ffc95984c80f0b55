// Moves words between tables and lanes. The includer has included lanes.h, or has defined the like.
#ifndef KARST_BASE_LANE_TABLES_H
#define KARST_BASE_LANE_TABLES_H

#include "base/bits.h"

HOT vint vint_load_bytes(const uint8_t *source) {
#if LANES == 16
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)source));
#elif LANES == 8
    return (vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)source));
#else
    return (vint){source[0], source[1], source[2], source[3]};
#endif
}

// Unoptimised, GCC's gathers are macros, which hand their unsigned mask to a built-in that takes a signed one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

HOT vfloat vfloat_gather(const float *table, vint indices) {
#if LANES == 16
    return _mm512_mask_i32gather_ps(vfloat_of(0), UINT16_MAX, (native_int)indices, table, sizeof *table);
#elif LANES == 8
    return _mm256_i32gather_ps(table, (native_int)indices, sizeof *table);
#else
    return (vfloat){table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
#endif
}

/// It may read three bytes past an entry.
HOT vint vint_gather_bytes(const uint8_t *table, vint indices) {
#if LANES == 16
    return (vint)_mm512_mask_i32gather_epi32((native_int)vint_of(0), UINT16_MAX, (native_int)indices, table, 1) & 0xFF;
#elif LANES == 8
    return (vint)_mm256_i32gather_epi32((const void *)table, (native_int)indices, 1) & 0xFF;
#else
    return (vint){table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
#endif
}

#pragma GCC diagnostic pop

HOT vfloat vfloat_pick(const float table[8], vint indices) {
#if LANES == 16
    return _mm512_permutexvar_ps((native_int)indices, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
#elif LANES == 8
    return _mm256_permutevar8x32_ps(vfloat_load(table), (native_int)indices);
#else
    return vfloat_gather(table, indices);
#endif
}

/// Interleaves the first or the last two lanes of each four.
HOT vfloat vfloat_zip(vfloat a, vfloat b, uint32_t half) {
#if LANES > 4
    return half ? X86(unpackhi_ps)(a, b) : X86(unpacklo_ps)(a, b);
#else
    return half ? __builtin_shufflevector(a, b, 2, 6, 3, 7) : __builtin_shufflevector(a, b, 0, 4, 1, 5);
#endif
}

/// Each lane's four words, from so many bytes into a table. This is far faster than four gathers.
HOT void vfloat_gather_four(const void *table, const uint32_t offsets[LANES], vfloat words[4]) {
    vfloat records[4];
    for (size_t i = 0; i < 4; i++) {
        const void *quads[LANES / 4];
        for (size_t quad = 0; quad < LANES / 4; quad++) quads[quad] = (const uint8_t *)table + offsets[4 * quad + i];
        records[i] = vfloat_of_quads(quads);
    }
    for (uint32_t i = 0; i < 4; i++)
        words[i] =
            vfloat_zip(vfloat_zip(records[0], records[2], i / 2), vfloat_zip(records[1], records[3], i / 2), i % 2);
}

/// The reverse. Lanes that share an offset must have the same words.
HOT void vfloat_scatter_four(void *table, const uint32_t offsets[LANES], const vfloat words[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        const vfloat records =
            vfloat_zip(vfloat_zip(words[0], words[2], i / 2), vfloat_zip(words[1], words[3], i / 2), i % 2);
        for (size_t quad = 0; quad < LANES / 4; quad++)
            memcpy((uint8_t *)table + offsets[4 * quad + i], (const float *)&records + 4 * quad, 4 * sizeof(float));
    }
}

#endif
