// Gradient noise in batches. Positions stay integers until they are within a lattice cell, so it is exact anywhere.
#ifndef KARST_WORLD_NOISE_H
#define KARST_WORLD_NOISE_H

#include <karst/generate.h>

enum {
    NOISE_FRACTION_BITS = 18, ///< The other 14 count cells, so one octave repeats, but the octaves not together.
    LONGEST_WAVELENGTH = 1 << 15,
    MOST_OCTAVES = 15,
};

/// From voxels to a lattice that is turned about Y, so that the octaves' axes do not line up.
typedef struct noise_octave {
    uint32_t along, across, up;
    uint32_t starts[3];
    uint32_t seed;
    float strength;
} noise_octave;

typedef struct noise_field {
    uint32_t octave_count;
    noise_octave octaves[MOST_OCTAVES];
} noise_field;

/// `squash` divides the wavelength along Y.
noise_field kst_noise_field(uint64_t seed, uint32_t wavelength, uint32_t octaves, uint32_t squash);

typedef struct noise_points {
    const int32_t *x, *y, *z; ///< `y` is NULL for flat noise.
    size_t count;
} noise_points;

typedef void noise_kernel(const noise_field *field, noise_points points, float *values);

noise_kernel kst_noise_plain, kst_noise_sse41, kst_noise_avx2, kst_noise_avx512, kst_noise_neon, kst_noise_wasm;

karst_status kst_noise_kernel_find(karst_kernel choice, noise_kernel **found);

/// SplitMix64's mix, which turns any numbers into unrelated ones.
static inline uint64_t scrambled(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/// Random bits for a place on the map.
static inline uint64_t lot_at(uint64_t seed, int32_t x, int32_t z) {
    return scrambled(seed + ((uint64_t)(uint32_t)x << 32 | (uint32_t)z));
}

#endif
