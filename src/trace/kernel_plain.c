// The kernel for any processor: each ray goes through the single tracer.
#include "trace/kernel.h"

bool kst_trace_ray(const trace_target *aim, const karst_ray *ray, karst_hit *hit) {
    course plotted;
    landing landed;
    crossing entry;
    uint32_t reads = 0;
    const ray_fate fate = kst_course_plot(&plotted, aim, ray);
    const bool lands = fate == RAY_TRACED && kst_trace_single(aim, &plotted, &landed, &entry, &reads);
    *hit = lands ? hit_at(aim, ray, &landed, entry, plotted.mirror) : miss();
    return fate != RAY_INVALID;
}

static bool trace_batch(const trace_target *aim, const ray_batch *batch) {
    bool all_valid = true;
    for (size_t index = 0; index < batch->count; index++) {
        karst_hit hit;
        all_valid &= kst_trace_ray(aim, &batch->rays[index], &hit);
        batch_answer(batch, index, hit);
    }
    return all_valid;
}

course kst_pixel_course(const trace_target *aim, const tile *pixels, uint32_t x, uint32_t y, float *length) {
    course ray = {.limit = INFINITY};
    float length_squared = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float direction = tile_direction(pixels, axis, (float)x, (float)y),
                    moved = tile_move(pixels, axis, (float)x, (float)y);
        const bool mirrored = direction < 0;
        course_start(&ray, aim, axis, pixels->origin[axis], mirrored);
        ray.true_gap[axis] = ray.gap[axis] = (float)ray.gap[axis] - (mirrored ? -moved : moved);
        if (direction == 0 && ray.gap[axis] == floor(ray.gap[axis])) ray.gap[axis] = (float)ray.gap[axis] - STILL_GAP;
        ray.pace[axis] = 1 / MAX(fabsf(direction), 1 / STILL_PACE);
        ray.mirror |= mirrored ? 3U << 2 * axis : 0;
        length_squared += direction * direction;
    }
    *length = sqrtf(length_squared);
    return ray;
}

karst_hit kst_trace_pixel(const trace_target *aim, const course *ray, float length) {
    landing landed;
    crossing entry;
    uint32_t reads = 0;
    if (!kst_trace_single(aim, ray, &landed, &entry, &reads)) return miss();
    return pixel_hit(aim, ray, length, leaf_value(landed.leaf, landed.cell), &landed, entry);
}

static void trace_courses(const trace_target *aim, const course *rays, size_t count, karst_hit *hits) {
    for (size_t i = 0; i < count; i++) hits[i] = kst_trace_pixel(aim, &rays[i], 1);
}

void kst_trace_tile_apart(const kernel *chosen, const trace_target *aim, const tile *pixels) {
    course rays[TILE_PIXELS];
    karst_hit hits[TILE_PIXELS];
    float lengths[TILE_PIXELS];
    uint8_t places[TILE_PIXELS];
    size_t count = 0;
    for (uint32_t y = 0; y < pixels->height; y++) {
        for (uint32_t x = 0; x < pixels->width; x++) {
            if (!tile_wants(pixels, x, y)) continue;
            rays[count] = kst_pixel_course(aim, pixels, x, y, &lengths[count]);
            places[count++] = (uint8_t)(y * TILE_SIDE + x);
        }
    }
    if (count == 0) return;
    chosen->trace_courses(aim, rays, count, hits);
    for (size_t i = 0; i < count; i++) {
        hits[i].distance = (float)hits[i].distance * lengths[i];
        tile_store(pixels, places[i] % TILE_SIDE, places[i] / TILE_SIDE, &hits[i]);
    }
}

static bool trace_tile(const trace_target *aim, const tile *pixels) {
    kst_trace_tile_apart(&kst_kernel_plain, aim, pixels);
    return true;
}

const kernel kst_kernel_plain = {trace_batch, trace_courses, trace_tile, NULL, NULL};
