// The real-time mode on the CPU: plans a picture, and makes its pixels from tiles of samples.
#include "base/failure.h"
#include "base/tasks.h"
#include "render/lit_tile.h"

static lit_layer plan_layer(const stage *set, uint32_t number) {
    const actor *placed = &set->actors.items[number];
    const karst_blocks *blocks = placed->aim.grid->blocks;
    lit_layer made = {
        .actor = number, .voxel_size = placed->size, .has_blocks = blocks && karst_blocks_last_id(blocks)};
    made.has_frame = placed->has_frame;
    made.frame = placed->frame;
    for (uint32_t face = 0; face < 6; face++) {
        const float3 normal = placed->axes[face / 2] * (face % 2 ? 1.0F : -1.0F), sky = sky_ambient(&set->day, normal);
        for (uint32_t c = 0; c < 3; c++) {
            made.normal[c][face + 1] = normal[c];
            made.sky[c][face + 1] = sky[c];
        }
        made.facing[face + 1] = faces_sun(&set->day, normal) ? float3_dot(normal, set->day.to_sun) : 0;
    }
    return made;
}

karst_status kst_lit_prepare(drawing *job) {
    if (job->lit) return KARST_OK;
    TRY(kst_drawing_prepare(job));
    job->lit_bytes = sizeof(lit_plan) + job->layers.layers.count * sizeof(lit_layer);
    job->lit = kst_allocate(job->asked.allocator, job->lit_bytes);
    if (!job->lit) return KARST_ERROR_MEMORY;
    job->lit->lanes = kst_lanes_for(job->asked.tracer);
    for (uint32_t around = 0; around < 1 << 9; around++) {
        for (uint32_t corner = 0; corner < 4; corner++)
            job->lit->corners[around][corner] = corner_openness(around, corner % 2, corner / 2);
    }
    for (size_t i = 0; i < job->cast.count && job->set.actors.count; i++)
        job->lit->layers[i] = plan_layer(&job->set, job->cast.items[i]);
    return KARST_OK;
}

static float sample_depth(const lit_tile *all, uint32_t sample) {
    const float away = all->samples.distances[sample];
    return away < no_end ? away * float3_dot(sample_ray(all, sample).direction, all->job->glass.forward) : INFINITY;
}

/// A tile of pixels is antialias x antialias tiles of samples. Gives the light, which may not be in `means`.
static const tile_planes *light_pixels(lit_tile *all, uint32_t x, uint32_t y, tile_planes *means, float *depths) {
    const camera_view *view = &all->job->view;
    const uint32_t side = all->job->picture.antialias;
    if (side == 1) {
        kst_lit_samples(all, x, y);
        for (uint32_t i = 0; depths && i < TILE_PIXELS; i++) depths[i] = sample_depth(all, i);
        return &all->light;
    }
    const float share = 1 / to_float(side * side);
    uint8_t pixel_of[TILE_SIDE * KARST_ANTIALIAS_MAX] = {0};
    for (uint32_t sample = 0; sample < TILE_SIDE * side; sample++) pixel_of[sample] = (uint8_t)(sample / side);
    memset(means, 0, sizeof *means);
    for (uint32_t i = 0; depths && i < TILE_PIXELS; i++) depths[i] = INFINITY;
    for (uint32_t piece = 0; piece < side * side; piece++) {
        const uint32_t left = piece % side * TILE_SIDE, top = piece / side * TILE_SIDE;
        if (x * side + left >= view->width || y * side + top >= view->height) continue;
        kst_lit_samples(all, x * side + left, y * side + top);
        for (uint32_t i = 0; i < TILE_PIXELS; i++) {
            const uint32_t pixel = (uint32_t)pixel_of[top + i / TILE_SIDE] * TILE_SIDE + pixel_of[left + i % TILE_SIDE];
            for (uint32_t c = 0; c < 3; c++) means->of[c][pixel] += all->light.of[c][i] * share;
            if (depths) depths[pixel] = fminf(depths[pixel], sample_depth(all, i));
        }
    }
    return means;
}

static lit_tile *begin_tiles(const drawing *job) {
    lit_tile *all = kst_allocate(job->asked.allocator, sizeof *all);
    if (!all) return NULL;
    memset(all, 0, offsetof(lit_tile, to_sun.shares));
    if (job->set.has_clear) memset(&all->in_media, 0, sizeof all->in_media);
    all->job = job;
    all->wave.count = 0;
    return all;
}

static void end_tiles(drawing *job, lit_tile *all) {
    atomic_fetch_add(&job->rays, all->ray_count);
    kst_release(job->asked.allocator, all, sizeof *all);
}

karst_status kst_draw_lit_tile(drawing *job, uint32_t x, uint32_t y, float3 light[TILE_PIXELS],
                               float depths[TILE_PIXELS]) {
    lit_tile *all = begin_tiles(job);
    if (!all) return KARST_ERROR_MEMORY;
    tile_planes means;
    const tile_planes *found = light_pixels(all, x, y, &means, depths);
    for (uint32_t i = 0; i < TILE_PIXELS; i++) light[i] = planes_get(found, i);
    end_tiles(job, all);
    return KARST_OK;
}

static void write_pixels(const drawing *job, uint32_t x, uint32_t y, const tile_planes *light) {
    const karst_picture *picture = &job->picture;
    const uint32_t width = MIN(picture->width - x, TILE_SIDE),
                   height = MIN(picture->first_row + picture->row_count - y, TILE_SIDE);
    const size_t stride = picture->width * sizeof(uint32_t);
    for (uint32_t row = 0; picture->radiance && row < height; row++) {
        for (uint32_t column = 0; column < width; column++) {
            const float3 exposed = planes_get(light, row * TILE_SIDE + column) * job->set.day.exposure;
            memcpy(picture->radiance + 3 * ((size_t)(y + row) * picture->width + x + column), &exposed,
                   3 * sizeof(float));
        }
    }
    if (!picture->pixels) return;
    if (width == TILE_SIDE) {
        uint8_t *first = picture->pixels + y * stride + x * sizeof(uint32_t);
        job->lit->lanes->develop(&job->set, light, height, first, stride);
        // No hardware prefetcher follows rows so far apart.
        for (uint32_t row = 0; picture->width - x >= 2 * TILE_SIDE && row < height; row++)
            __builtin_prefetch(first + row * stride + (2 * TILE_SIDE - 1) * sizeof(uint32_t), 1);
        return;
    }
    uint8_t colors[TILE_PIXELS * sizeof(uint32_t)];
    job->lit->lanes->develop(&job->set, light, height, colors, TILE_SIDE * sizeof(uint32_t));
    kst_tile_copy(picture, x, y, colors, picture->pixels + y * stride);
}

typedef struct lit_rows {
    drawing *job;
    uint32_t first;
    shared_failure failure;
} lit_rows;

static void light_row(void *context, uint32_t task) {
    lit_rows *rows = context;
    const karst_picture *picture = &rows->job->picture;
    const uint32_t y = rows->first + task * TILE_SIDE;
    lit_tile *all = begin_tiles(rows->job);
    failure_note(&rows->failure, all ? KARST_OK : KARST_ERROR_MEMORY);
    if (!all) return;
    for (uint32_t x = 0; x < picture->width; x += TILE_SIDE) {
        tile_planes means;
        float depths[TILE_PIXELS];
        write_pixels(rows->job, x, y, light_pixels(all, x, y, &means, picture->depths ? depths : NULL));
        if (picture->depths) kst_tile_copy(picture, x, y, depths, picture->depths + (size_t)y * picture->width);
    }
    end_tiles(rows->job, all);
}

karst_status kst_draw_lit(drawing *job) {
    const karst_picture *picture = &job->picture;
    const uint32_t end = picture->first_row + picture->row_count, step = rows_per_report(picture);
    TRY(kst_lit_prepare(job));
    for (lit_rows rows = {.job = job, .first = picture->first_row}; rows.first < end; rows.first += step) {
        TRY(report_row(job, rows.first));
        run_tasks(&job->asked.tasks, light_row, &rows, tiles_across(MIN(step, end - rows.first)));
        TRY(failure_report(&rows.failure));
    }
    return report_progress(picture->progress, picture->user, 1);
}
