// Noise, compiled for WebAssembly.
#include "base/lanes.h"
#include "world/noise_lanes.h"

void kst_noise_wasm(const noise_field *field, noise_points points, float *values) {
    sample_noise(field, points, values);
}
