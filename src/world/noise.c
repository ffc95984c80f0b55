// Lays out a field's octaves, and chooses the code that samples it.
#include "world/noise.h"

#include "base/desc.h"
#include "base/error.h"
#include "trace/kernel.h"

enum { USUAL_WAVELENGTH = 64, SHORTEST_WAVELENGTH = 2 };

noise_field kst_noise_field(uint64_t seed, uint32_t wavelength, uint32_t octaves, uint32_t squash) {
    // The sides of right triangles give turns with no sines.
    static const uint32_t triangles[][3] = {{24, 7, 25}, {4, 3, 5}, {5, 12, 13}, {15, 8, 17}, {20, 21, 29}};
    noise_field field = {.octave_count = MIN(octaves, highest_bit(MAX(wavelength, SHORTEST_WAVELENGTH)))};
    const float strengths = 2 - 2 / (float)(1U << field.octave_count);
    for (uint32_t i = 0; i < field.octave_count; i++) {
        const uint32_t *sides = triangles[(seed = scrambled(seed)) % (sizeof triangles / sizeof *triangles)];
        const uint64_t step = ((uint64_t)1 << (NOISE_FRACTION_BITS + i + 8)) / MAX(wavelength, SHORTEST_WAVELENGTH);
        const uint64_t first = scrambled(seed + 1), second = scrambled(seed + 2);
        field.octaves[i] = (noise_octave){.along = (uint32_t)((step * sides[0] / sides[2] + 128) >> 8),
                                          .across = (uint32_t)((step * sides[1] / sides[2] + 128) >> 8),
                                          .up = (uint32_t)((step * squash + 128) >> 8),
                                          .starts = {(uint32_t)first, (uint32_t)(first >> 32), (uint32_t)second},
                                          .seed = (uint32_t)(second >> 32),
                                          .strength = 1 / (float)(1U << i) / strengths};
    }
    return field;
}

karst_status kst_noise_kernel_find(karst_kernel choice, noise_kernel **found) {
    const kernel *tracer;
    TRY(kst_kernel_find(choice, &tracer));
    *found = kst_noise_plain;
#if defined(__x86_64__)
    if (tracer == &kst_kernel_sse41) *found = kst_noise_sse41;
    if (tracer == &kst_kernel_avx2) *found = kst_noise_avx2;
    if (tracer == &kst_kernel_avx512) *found = kst_noise_avx512;
#elif defined(__aarch64__)
    if (tracer == &kst_kernel_neon) *found = kst_noise_neon;
#elif defined(__wasm_simd128__)
    if (tracer == &kst_kernel_wasm) *found = kst_noise_wasm;
#endif
    return KARST_OK;
}

karst_status karst_noise(const karst_noise_desc *desc, const int32_t *x, const int32_t *y, const int32_t *z,
                         size_t count, float *values) {
    karst_noise_desc options;
    noise_kernel *sample;
    TRY(DESC_READ(karst_noise_desc, &options, desc));
    TRY(kst_noise_kernel_find(options.kernel, &sample));
    const uint32_t wavelength = options.wavelength ? options.wavelength : USUAL_WAVELENGTH;
    if (wavelength < SHORTEST_WAVELENGTH || wavelength > LONGEST_WAVELENGTH) {
        return FAIL(KARST_ERROR_ARGUMENT, "the wavelength is %u; it must be from %d to %d", wavelength,
                    SHORTEST_WAVELENGTH, LONGEST_WAVELENGTH);
    }
    if (count && (!x || !z || !values)) return FAIL(KARST_ERROR_ARGUMENT, "the array of x, of z or of values is NULL");
    const noise_field field = kst_noise_field(options.seed, wavelength, MAX(options.octaves, 1), 1);
    sample(&field, (noise_points){x, y, z, count}, values);
    return KARST_OK;
}
