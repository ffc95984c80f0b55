// Sends rays to the sun as one sheaf through each actor in their way. Only a ray that stops in something clear, shaped
// or cut out is then followed alone, until it is in the open again.
#include "render/lit_tile.h"

typedef struct sun_walk {
    const stage *set;
    const light_kernel *lanes;
    const tile_planes *origins;
    stage_box around; ///< The origins.
    float3 pace;
    pixel_set going;    ///< Nothing has blocked these.
    pixel_set doubtful; ///< What these met may let light through.
} sun_walk;

/// As a sheaf needs it.
static float3 sun_in_actor(const sun_walk *walk, const actor *placed) {
    float3 direction = direction_in_actor(placed, walk->set->day.to_sun);
    for (uint32_t axis = 0; axis < 3; axis++)
        direction[axis] = copysignf(MAX(fabsf(direction[axis]), 2e-6F), direction[axis]);
    return direction;
}

/// For rays that cannot share a walk. They start where a sheaf's would, if there is one.
static void trace_apart(const sun_walk *walk, const actor *placed, const sheaf *together, pixel_set *stopped,
                        karst_voxel *values) {
    const float3 direction = sun_in_actor(walk, placed);
    karst_ray rays[TILE_PIXELS];
    karst_hit hits[TILE_PIXELS];
    uint8_t samples[TILE_PIXELS], blocked[TILE_PIXELS];
    const uint32_t count = pixel_set_list(&walk->going, samples);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t sample = samples[i];
        const dvec3 origin = together ? (dvec3){(double)together->base[0] + together->offsets[0][sample],
                                                (double)together->base[1] + together->offsets[1][sample],
                                                (double)together->base[2] + together->offsets[2][sample]}
                                      : point_in_actor(placed, planes_get(walk->origins, sample));
        rays[i] = (karst_ray){origin, {direction[0], direction[1], direction[2]}, 0};
    }
    trace_target cubes = placed->aim;
    cubes.partial_traits = 0;
    cubes.rough = NOT_ROUGH;
    kst_trace_batch(walk->set->asked->tracer, &cubes,
                    &(ray_batch){rays, count, values ? hits : NULL, values ? NULL : blocked});
    *stopped = (pixel_set){{0}};
    for (uint32_t i = 0; i < count; i++) {
        if (values) values[samples[i]] = hits[i].value;
        pixel_set_add(stopped, samples[i], values ? hits[i].value != KARST_AIR : blocked[i]);
    }
}

/// Sets how far a placed sheaf and its target extend, and tells whether all its origins are near that.
static bool measure_sheaf(const actor *placed, sheaf *rays) {
    bool is_near = true;
    rays->extent = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int64_t base = rays->base[axis] = placed->frame.base[axis];
        is_near &= (double)base + rays->low[axis] - 2 > placed->aim.near_min[axis] &&
                   (double)base + rays->high[axis] + 2 < placed->aim.near_max[axis];
        const int64_t reach = MAX(placed->aim.reach.max[axis] + 1 - base, base - placed->aim.reach.min[axis]);
        rays->extent = MAX(MAX(rays->extent, (float)reach), MAX(-rays->low[axis], rays->high[axis]));
    }
    return is_near;
}

/// As a kernel's trace_sheaf, for any actor.
static void trace_cells(const sun_walk *walk, const actor *placed, pixel_set *stopped, karst_voxel *values) {
    const float3 direction = sun_in_actor(walk, placed);
    const kernel *tracer = walk->set->asked->tracer;
    sheaf rays;
    rays.wanted = walk->going;
    memcpy(rays.direction, &direction, sizeof rays.direction);
    if (placed->has_frame) walk->lanes->place(&placed->frame, walk->origins, &rays);
    const bool is_sheaf = placed->has_frame && measure_sheaf(placed, &rays);
    if (is_sheaf && tracer->trace_sheaf && tracer->trace_sheaf(&placed->aim, &rays, stopped, values)) return;
    trace_apart(walk, placed, is_sheaf ? &rays : NULL, stopped, values);
}

static bool may_pass_light(const actor *placed, karst_voxel value) {
    return is_partial(&placed->aim, value) || kst_render_class(placed->aim.grid->blocks, value) == KARST_TRANSPARENT;
}

/// Not inlined, so that its arrays are on the stack once and not at every level.
__attribute__((noinline)) static void pass_actor(sun_walk *walk, const actor *placed) {
    if (!placed->shown || !placed->aim.tree.root.record) return;
    const bool wants_values = placed->has_clear || placed->aim.partial_traits;
    karst_voxel values[TILE_PIXELS];
    uint8_t samples[TILE_PIXELS];
    pixel_set stopped;
    trace_cells(walk, placed, &stopped, wants_values ? values : NULL);
    for (uint32_t i = 0, count = wants_values ? pixel_set_list(&stopped, samples) : 0; i < count; i++) {
        const karst_voxel value = values[samples[i]];
        if (voxel_material(value) == KARST_MATTE || !may_pass_light(placed, value)) continue;
        pixel_set_add(&walk->doubtful, samples[i], 1);
        stopped.rows[samples[i] / TILE_SIDE] ^= (uint16_t)(1U << samples[i] % TILE_SIDE);
    }
    walk->going = pixel_set_without(walk->going, &stopped);
}

/// When the box around the origins, on its way to the sun, first touches another. Or no_end.
static float box_entry(const sun_walk *walk, const stage_box *box) {
    const float3 from = (box->min - walk->around.max) * walk->pace, to = (box->max - walk->around.min) * walk->pace;
    const float enters = MAX(float3_largest(-float3_max(-from, -to)), 0.0F);
    return enters <= -float3_largest(-float3_max(from, to)) * 1.00001F ? enters : no_end;
}

static void pass_box(sun_walk *walk, uint32_t number) {
    const bvh_node *at = &walk->set->asked->among.boxes.nodes.items[number];
    if (at->height == 0) {
        pass_actor(walk, &walk->set->actors.items[bvh_item(at)]);
        return;
    }
    const stage_box *boxes = walk->set->boxes.items;
    const float entries[2] = {box_entry(walk, &boxes[at->children[0]]), box_entry(walk, &boxes[at->children[1]])};
    for (uint32_t turn = 0, child = entries[1] < entries[0]; turn < 2; turn++, child ^= 1) {
        if (entries[child] < no_end && pixel_set_count(&walk->going)) pass_box(walk, at->children[child]);
    }
}

/// Gives the rays that meet nothing, and in `doubtful` those that meet only what may let light through.
static pixel_set trace_together(lit_tile *all, const tile_planes *origins, const pixel_set *wanted,
                                pixel_set *doubtful) {
    const stage *set = &all->job->set;
    const bvh *boxes = &set->asked->among.boxes;
    const uint32_t count = pixel_set_count(wanted);
    sun_walk walk = {set, all->job->lit->lanes, origins, .pace = 1 / (set->day.to_sun + 1e-25F), .going = *wanted};
    all->ray_count += count;
    if (count && boxes->root) {
        if (boxes->nodes.items[boxes->root].height) walk.around = walk.lanes->bound(origins, wanted);
        pass_box(&walk, boxes->root);
    }
    const pixel_set open = pixel_set_without(walk.going, &walk.doubtful);
    *doubtful = pixel_set_without(walk.going, &open);
    return open;
}

/// Follows the listed rays until they end or have come out of a medium, and gives the latter.
static pixel_set follow_alone(lit_tile *all) {
    sun_rays *rays = &all->to_sun;
    stage_ray traced[TILE_PIXELS];
    pixel_set emerged = {{0}};
    while (rays->alone_count) {
        const uint32_t count = rays->alone_count;
        for (uint32_t i = 0; i < count; i++)
            traced[i] = (stage_ray){rays->alone[i].origin, rays->alone[i].direction, &rays->alone[i].inside, no_end};
        meet_in_tile(all, traced, count, rays->met);
        rays->alone_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t sample = rays->owners[i];
            shadow_ray *shadow = &rays->alone[i];
            rays->shares[sample] = shadow_advance(shadow, &rays->met[i]);
            if (shadow->length == 0) pixel_set_add(&rays->dimmed, sample, 1);
            if (shadow->length == 0 || float3_largest(shadow->light) < least_weight) continue;
            if (shadow->inside.value) {
                sun_rays_add_alone(rays, sample, shadow);
                continue;
            }
            rays->shares[sample] = shadow->light;
            planes_set(&rays->exits, sample, shadow->origin);
            pixel_set_add(&emerged, sample, 1);
        }
    }
    return emerged;
}

void kst_sun_rays_trace(lit_tile *all) {
    sun_rays *rays = &all->to_sun;
    pixel_set doubtful;
    rays->open = trace_together(all, &rays->origins, &rays->wanted, &doubtful);
    rays->dimmed = (pixel_set){{0}};
    for (uint32_t crossed = 0; crossed < MOST_SHADOW_CROSSINGS / 2; crossed++) {
        uint8_t samples[TILE_PIXELS];
        for (uint32_t i = 0, count = pixel_set_list(&doubtful, samples); i < count; i++) {
            const float3 origin = planes_get(crossed ? &rays->exits : &rays->origins, samples[i]);
            shadow_ray shadow = ray_to_sun(&all->job->set.day, origin, open_air(), no_end);
            if (crossed) shadow.light = rays->shares[samples[i]];
            sun_rays_add_alone(rays, samples[i], &shadow);
        }
        if (rays->alone_count == 0) return;
        const pixel_set emerged = follow_alone(all), arrived = trace_together(all, &rays->exits, &emerged, &doubtful);
        for (uint32_t row = 0; row < TILE_SIDE; row++) rays->dimmed.rows[row] |= arrived.rows[row];
    }
}
