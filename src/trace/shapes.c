// Blocks that do not stop every ray that enters their cell: shapes, and in a picture cutouts. A batch tests them as
// it goes. A tile takes each for a cube, and the few pixels that stop in one are then settled here, unless
// the picture is rough.
#include "trace/kernel.h"

/// Rounded as it is to time planes, which is all that a ray in flight keeps.
HOT double as_timed(const trace_target *aim, double number) { return aim->vast ? number : (float)number; }

static cell_ray ray_in_cell(const trace_target *aim, const course *ray, const landing *landed, crossing entry) {
    cell_ray inside = {.starts_here = entry.time <= 0, .face = NO_FACE, .milliseconds = aim->milliseconds};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool mirrored = is_mirrored(ray->mirror, axis), is_still = ray->pace[axis] >= STILL_PACE / 2;
        const double speed = is_still ? 0 : 1 / as_timed(aim, ray->pace[axis]);
        const double near_side = (double)(ray->corner[axis] + landed->position[axis]) +
                                 (is_still ? ray->true_gap[axis] : as_timed(aim, ray->gap[axis]));
        const double depth =
            axis == entry.axis && entry.time >= 0 ? 0 : MIN(MAX(MAX(entry.time, 0) * speed - near_side, 0), 1);
        inside.from[axis] = (float)(mirrored ? 1 - depth : is_still ? MIN(depth, ALMOST_ONE) : depth);
        inside.along[axis] = (float)(mirrored ? -speed : speed);
    }
    return inside;
}

bool kst_course_strike(const trace_target *aim, const course *ray, karst_voxel value, landing *landed,
                       crossing *entry) {
    const uint32_t traits = block_traits(kst_block_def(aim->grid->blocks, value));
    if (!(traits & aim->partial_traits)) return true;
    if (aim->rough == ROUGH_WITHOUT_PLANTS && is_plant(traits)) return false;
    const karst_ivec3 cell = landing_cell(aim, ray->mirror, landed);
    cell_ray inside = ray_in_cell(aim, ray, landed, *entry);
    inside.sees_holes = aim->rough ? is_plant(traits) : traits & aim->partial_traits & TRAIT_CUTOUT;
    const karst_face face = entry_face(*entry, ray->mirror);
    if (face != KARST_FACE_NONE) inside.face = (uint32_t)face - 1;
    if (face != KARST_FACE_NONE && traits & TRAIT_HIDES_ITSELF) {
        const karst_ivec3 back = karst_face_normal(face), before = {cell.x + back.x, cell.y + back.y, cell.z + back.z};
        if (tree_get(&aim->tree, before) == value) inside.face = NO_FACE;
    }
    const strike struck = kst_strike_block(aim->grid, value, cell, &inside);
    if (!struck.hits) return false;
    landed->inset = struck.inset;
    *entry =
        struck.face == NO_FACE ? (crossing){-1, 0} : (crossing){MAX(entry->time, 0) + struck.time, struck.face / 2};
    return true;
}

bool kst_trace_batch(const kernel *chosen, const trace_target *aim, const ray_batch *batch) {
    // With fewer rays the lanes would be so empty that the single tracer is faster.
    enum { FEWEST_SIMD_RAYS = 4 };
    if (aim->vast || !aim->tree.root.record || batch->count < FEWEST_SIMD_RAYS) chosen = &kst_kernel_plain;
    return chosen->trace_batch(aim, batch);
}

/// Works out the cell in which a pixel's ray stopped, from its distance and face, and proves it by the course's rule.
static bool find_landing(const course *ray, karst_face face, float distance, float length, landing *landed,
                         crossing *entry) {
    const double time = (double)distance / length;
    double times[3];
    if (face == KARST_FACE_NONE) return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double plane = time / ray->pace[axis] - ray->gap[axis];
        const int64_t near = whole_below(axis == (uint32_t)(face - 1) / 2 ? plane + 0.5 : plane);
        landed->position[axis] = near - ray->corner[axis];
        times[axis] = course_time(ray, axis, near, false);
    }
    *entry = last_crossing(times);
    bool is_proved = entry_face(*entry, ray->mirror) == face && (float)entry->time * length == distance;
    for (uint32_t axis = 0; axis < 3; axis++)
        is_proved &=
            !crossed_by(*entry, axis, course_time(ray, axis, ray->corner[axis] + landed->position[axis] + 1, false));
    return is_proved;
}

/// Most rays that enter such a block hit it, and need no walk. The others go on from there.
static void settle_pixel(const trace_target *aim, const tile *pixels, uint32_t x, uint32_t y, size_t index) {
    const karst_hit_planes *planes = pixels->planes;
    float length;
    course ray = kst_pixel_course(aim, pixels, x, y, &length);
    landing landed = {0};
    crossing entry;
    if (planes->distances && planes->faces &&
        find_landing(&ray, planes->faces[index], planes->distances[index], length, &landed, &entry)) {
        ray.start = entry.time * 0.999999;
        if (kst_course_strike(aim, &ray, planes->values[index], &landed, &entry)) {
            const karst_hit hit = pixel_hit(aim, &ray, length, planes->values[index], &landed, entry);
            tile_store(pixels, x, y, &hit);
            return;
        }
    }
    const karst_hit hit = kst_trace_pixel(aim, &ray, length);
    tile_store(pixels, x, y, &hit);
}

bool kst_trace_tile(const kernel *chosen, const trace_target *aim, const tile *pixels) {
    const karst_hit_planes *planes = pixels->planes;
    if ((aim->partial_traits && !planes->values) || !chosen->trace_tile(aim, pixels)) return false;
    const bool is_settled = !aim->partial_traits || aim->rough || chosen == &kst_kernel_plain;
    for (uint32_t y = 0; !is_settled && y < pixels->height; y++) {
        const size_t row = pixels->first + (size_t)y * planes->width;
        for (uint32_t x = 0; x < pixels->width; x++) {
            if (is_partial(aim, planes->values[row + x]) && tile_wants(pixels, x, y))
                settle_pixel(aim, pixels, x, y, row + x);
        }
    }
    return true;
}
