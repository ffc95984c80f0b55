// Value noise: chance at the points of a lattice, blended smoothly between them.
#include "noise.h"

static int32_t round_down(float value) { return (int32_t)value - (value < (float)(int32_t)value); }

float noise(float x, float y, float z) {
    const karst_ivec3 low = {round_down(x), round_down(y), round_down(z)};
    const karst_vec3 share = {ramp(0, 1, x - (float)low.x), ramp(0, 1, y - (float)low.y), ramp(0, 1, z - (float)low.z)};
    float edges[4];
    for (int i = 0; i < 4; i++) {
        const int32_t edge_y = low.y + i % 2;
        const int32_t edge_z = low.z + i / 2;
        edges[i] = blend(chance(low.x, edge_y, edge_z), chance(low.x + 1, edge_y, edge_z), share.x);
    }
    return 2 * blend(blend(edges[0], edges[1], share.y), blend(edges[2], edges[3], share.y), share.z) - 1;
}
