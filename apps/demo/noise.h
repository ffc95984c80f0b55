// Noise and easing for the island.
#ifndef KARST_DEMO_NOISE_H
#define KARST_DEMO_NOISE_H

#include <karst/base.h>

#include <math.h>

static inline float saturate(float value) {
    if (value < 0) return 0;
    return value > 1 ? 1 : value;
}

static inline float blend(float from, float to, float share) { return from + (to - from) * share; }

/// Rises smoothly from 0 at `start` to 1 at `end`, which may be the lesser.
static inline float ramp(float start, float end, float value) {
    const float share = saturate((value - start) / (end - start));
    return share * share * (3 - 2 * share);
}

static inline float length_of(float x, float y) { return sqrtf(x * x + y * y); }

/// From 0 up to 1, and unrelated to its value for any other arguments.
static inline float chance(int32_t x, int32_t y, int32_t z) {
    uint32_t bits = (uint32_t)x * 0x9E3779B1U ^ (uint32_t)y * 0x85EBCA77U ^ (uint32_t)z * 0xC2B2AE3DU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 13) * 0x297A2D39U;
    return (float)(bits >> 8) / (1 << 24);
}

/// Smooth value noise from -1 to 1, with features about 1 across.
float noise(float x, float y, float z);

#endif
