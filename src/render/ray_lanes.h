// A tile's samples and their rays, in lanes. The includer has included lanes.h, or has defined the like.
#ifndef KARST_RENDER_RAY_LANES_H
#define KARST_RENDER_RAY_LANES_H

#include "base/lane_tables.h"
#include "render/lit_tile.h"

typedef struct vfloat3 {
    vfloat of[3];
} vfloat3;

HOT vfloat3 vfloat3_of(float3 a) { return (vfloat3){{vfloat_of(a[0]), vfloat_of(a[1]), vfloat_of(a[2])}}; }

HOT vfloat3 planes_load(const tile_planes *planes, uint32_t first) {
    return (vfloat3){
        {vfloat_load(planes->of[0] + first), vfloat_load(planes->of[1] + first), vfloat_load(planes->of[2] + first)}};
}

HOT void store_chosen(float *target, vmask chosen, vfloat values) {
    vfloat_store(target, vfloat_select(chosen, values, vfloat_load(target)));
}

HOT uint32_t lanes_in(const pixel_set *set, uint32_t first) {
    return set->rows[first / TILE_SIDE] >> first % TILE_SIDE & ((1U << LANES) - 1);
}

HOT vfloat largest_part(vfloat a, vfloat b, vfloat c) { return vfloat_max(a, vfloat_max(b, c)); }

/// For numbers that are not negative.
HOT vmask is_more(vfloat a, float b) { return vint_greater((vint)a, (vint)vfloat_of(b)); }

HOT vfloat vfloat3_dot(const vfloat3 *a, const vfloat3 *b) {
    return a->of[0] * b->of[0] + a->of[1] * b->of[1] + a->of[2] * b->of[2];
}

/// As sane_light.
HOT vfloat sane_part(vfloat light) {
    return vfloat_min((vfloat)((vint)light & (vint)(light > 0)), vfloat_of(brightest));
}

typedef struct vray {
    vfloat3 origin, direction;
} vray;

/// As sample_ray.
HOT vray rays_of_samples(const lit_tile *all, const lens *glass, uint32_t first) {
    if (all->shows_mirrors)
        return (vray){planes_load(&all->polished.origins, first), planes_load(&all->polished.directions, first)};
    const vfloat x = vint_to_float(lane_numbers() + (int32_t)(all->x + first % TILE_SIDE)) + 0.5F - glass->middle_x;
    const float y = to_float(all->y + first / TILE_SIDE) + 0.5F - glass->middle_y;
    vray rays;
    for (uint32_t axis = 0; axis < 3; axis++) {
        rays.origin.of[axis] = glass->right[axis] * x + glass->down[axis] * y;
        rays.direction.of[axis] = vfloat_of(glass->forward[axis]);
    }
    if (glass->is_parallel) return rays;
    vfloat *along = rays.direction.of;
    for (uint32_t axis = 0; axis < 3; axis++) along[axis] += rays.origin.of[axis];
    const vfloat scale = 1 / vfloat_sqrt(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        along[axis] *= scale;
        rays.origin.of[axis] = vfloat_of(0);
    }
    return rays;
}

/// One part of the ambient light of surveyed samples.
HOT vfloat ambient_of(const lit_tile *all, const lit_layer *seen, vint faces, uint32_t first, uint32_t c) {
    return all->job->cache ? vfloat_load(all->ambient.of[c] + first)
                           : vfloat_pick(seen->sky[c], faces) * vfloat_load(all->openness + first);
}

#endif
