// Draws on the CPU: traces and shades a tile at a time, so that hits never leave the cache.
#include "render/drawing.h"

#include "base/error.h"
#include "base/map.h"

/// Spreads the depth mode's greys over the distances at which the layers' bounds lie, or over at least a voxel.
static karst_status find_depth_range(drawing *job) {
    double nearest = INFINITY, farthest = 0, voxel = INFINITY;
    for (size_t i = 0; i < job->layers.layers.count; i++) {
        const layer *seen = &job->layers.layers.items[i];
        region cells;
        TRY(grid_bounds(seen->grid, &cells));
        const aabb box = aabb_of_region(&cells);
        const interval depths = kst_view_depths(&seen->taken.view, &box);
        nearest = fmin(nearest, depths.low * seen->scale);
        farthest = fmax(farthest, depths.high * seen->scale);
        voxel = fmin(voxel, seen->scale);
    }
    job->how.nearest = (float)nearest;
    job->how.depth_span = (float)fmax(farthest - job->how.nearest, voxel);
    return KARST_OK;
}

static bool is_one_whole_grid(const drawing *job) { return job->asked.among.lone && !job->asked.among.allocator; }

static void prepare_grid(drawing *job) {
    job->lone_layer = kst_layer_of(instance_target(job->asked.among.lone), &job->view, job->asked.tracer);
    job->layers = (composite){.layers = {.items = &job->lone_layer, .count = 1}};
    job->lone_surface = kst_surface_of(&job->lone_layer, (dvec3[]){world_axis(0), world_axis(1), world_axis(2)});
    job->how.surfaces = &job->lone_surface;
}

static karst_status prepare_layers(drawing *job) {
    TRY(kst_scene_composite(&job->asked, &job->view, &job->layers));
    TRY(ARRAY_RESERVE(job->asked.allocator, &job->surfaces, job->layers.layers.count));
    for (; job->surfaces.count < job->layers.layers.count; job->surfaces.count++) {
        const layer *seen = &job->layers.layers.items[job->surfaces.count];
        job->surfaces.items[job->surfaces.count] = kst_surface_of(seen, instance_of(seen)->axes);
    }
    job->how.surfaces = job->surfaces.items;
    return KARST_OK;
}

/// A lone layer names no instance, and is actor 0.
static karst_status find_cast(drawing *job, hash_map *numbers) {
    const stage *set = &job->set;
    TRY(ARRAY_RESERVE(job->asked.allocator, &job->cast, job->layers.layers.count));
    for (uint32_t number = 0; number < set->actors.count; number++) {
        const instance *shown = set->actors.items[number].shown;
        if (shown) TRY(kst_map_add(job->asked.allocator, numbers, (uintptr_t)shown, number));
    }
    for (; job->cast.count < job->layers.layers.count; job->cast.count++) {
        uint32_t *number = &job->cast.items[job->cast.count];
        if (!map_get(numbers, (uintptr_t)instance_of(&job->layers.layers.items[job->cast.count]), number)) *number = 0;
    }
    return KARST_OK;
}

karst_status kst_drawing_prepare(drawing *job) {
    if (job->prepared) return KARST_OK;
    job->prepared = true;
    if (is_one_whole_grid(job)) {
        prepare_grid(job);
    } else {
        TRY(prepare_layers(job));
    }
    for (size_t i = 0; i < job->layers.layers.count; i++) {
        trace_target *aim = &job->layers.layers.items[i].taken.aim;
        const uint32_t traits = kst_blocks_traits(aim->grid->blocks);
        if (!job->layers.layers.items[i].is_far)
            target_for_picture(aim, job->picture.flags & KARST_PICTURE_ROUGH ? ROUGH_WITH_PLANTS : NOT_ROUGH);
        aim->milliseconds = job->how.milliseconds;
        job->how.has_details |= (traits & DRAWN_TRAITS) != 0;
    }
    if (job->picture.mode == KARST_RENDER_DEPTH) return find_depth_range(job);
    hash_map numbers = {0};
    const karst_status status = mode_has_light(job->picture.mode) ? find_cast(job, &numbers) : KARST_OK;
    kst_map_free(job->asked.allocator, &numbers);
    return status;
}

void kst_drawing_free(drawing *job) {
    if (job->lit) kst_release(job->asked.allocator, job->lit, job->lit_bytes);
    kst_stage_free(&job->set);
    ARRAY_FREE(job->asked.allocator, &job->cast);
    kst_roster_free(&job->asked.among);
    if (is_one_whole_grid(job) || !job->prepared) return;
    ARRAY_FREE(job->asked.allocator, &job->surfaces);
    kst_composite_free(&job->layers);
}

static void trace_samples(const drawing *job, uint32_t x, uint32_t y, bool with_depths, tile_samples *samples) {
    static const uint32_t extras[] = {[KARST_RENDER_SHADED] = WITH_FACES,
                                      [KARST_RENDER_NORMAL] = WITH_FACES,
                                      [KARST_RENDER_DEPTH] = WITH_DISTANCES,
                                      [KARST_RENDER_HEAT] = WITH_READS};
    const uint32_t more = job->how.has_details ? WITH_DISTANCES | WITH_FACES : with_depths ? WITH_DISTANCES : 0U;
    kst_composite_trace(&job->layers, x, y, extras[job->picture.mode] | more, samples);
}

/// A sample's distance along the camera's axis, where (x, y) is its tile's first.
static float sample_depth(const drawing *job, const tile_samples *samples, uint32_t x, uint32_t y, uint32_t i) {
    if (job->view.parallel) return samples->distances[i];
    const uint32_t row = i / TILE_SIDE, column = i % TILE_SIDE;
    const dvec3 offset = view_offset(&job->view, x + column + 0.5, y + row + 0.5);
    return (float)(samples->distances[i] / sqrt(1 + dvec3_dot(offset, offset)));
}

/// A tile of pixels is antialias x antialias tiles of samples.
static void draw_shaded_tile(const drawing *job, uint32_t x, uint32_t y, bool with_depths, drawn_tile *drawn) {
    const uint32_t side = job->picture.antialias;
    uint8_t pixel_of[TILE_SIDE * KARST_ANTIALIAS_MAX] = {0};
    for (uint32_t sample = 0; sample < TILE_SIDE * side; sample++) pixel_of[sample] = (uint8_t)(sample / side);
    float sums[TILE_PIXELS][3] = {{0}}, light[TILE_PIXELS][3];
    for (uint32_t i = 0; with_depths && i < TILE_PIXELS; i++) drawn->depths[i] = INFINITY;
    for (uint32_t top = 0; top < TILE_SIDE * side && y * side + top < job->view.height; top += TILE_SIDE) {
        for (uint32_t left = 0; left < TILE_SIDE * side && x * side + left < job->view.width; left += TILE_SIDE) {
            trace_samples(job, x * side + left, y * side + top, with_depths, &drawn->samples);
            kst_shade_fixed(&job->how, &drawn->samples, x * side + left, y * side + top, light);
            for (uint32_t i = 0; i < TILE_PIXELS; i++) {
                const uint32_t pixel =
                    (uint32_t)pixel_of[top + i / TILE_SIDE] * TILE_SIDE + pixel_of[left + i % TILE_SIDE];
                for (uint32_t c = 0; c < 3; c++) sums[pixel][c] += light[i][c];
                if (!with_depths) continue;
                const float depth = sample_depth(job, &drawn->samples, x * side + left, y * side + top, i);
                drawn->depths[pixel] = MIN(drawn->depths[pixel], depth);
            }
        }
    }
    for (uint32_t i = 0; i < TILE_PIXELS; i++)
        drawn->colors[i] = encode_light(job->how.light, sums[i], 1.0F / (float)(side * side));
}

void kst_draw_tile(const drawing *job, uint32_t x, uint32_t y, bool with_depths, drawn_tile *drawn) {
    if (job->picture.mode == KARST_RENDER_SHADED) {
        draw_shaded_tile(job, x, y, with_depths, drawn);
        return;
    }
    trace_samples(job, x, y, with_depths, &drawn->samples);
    kst_shade_plain(&job->how, &drawn->samples, x, y, drawn->colors);
    for (uint32_t i = 0; with_depths && i < TILE_PIXELS; i++)
        drawn->depths[i] = sample_depth(job, &drawn->samples, x, y, i);
}

void kst_tile_copy(const karst_picture *picture, uint32_t x, uint32_t y, const void *tile_plane, void *row) {
    const size_t size = sizeof(uint32_t);
    for (size_t below = 0; below < MIN(picture->first_row + picture->row_count - y, TILE_SIDE); below++) {
        memcpy((uint8_t *)row + (below * picture->width + x) * size,
               (const uint8_t *)tile_plane + below * TILE_SIDE * size, MIN(picture->width - x, TILE_SIDE) * size);
    }
}
