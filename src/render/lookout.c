// Tries views of a coarse model of the land, and keeps the one whose thumbnail is the most varied.
#include "base/error.h"

#include <karst/vista.h>

#include <math.h>
#include <stdlib.h>

enum { MODEL_LEVEL = 4, MODEL_CELL = 1 << MODEL_LEVEL, MODEL_REACH = 128 }; ///< The reach is in its cells.
enum { THUMB_WIDTH = 48, THUMB_HEIGHT = 27, THUMB_PIXELS = THUMB_WIDTH * THUMB_HEIGHT };
enum { SPOTS_A_SIDE = 7, SPOT_SPACING = 192, EYE_HEIGHT = 72, TARGET_DISTANCE = 384, TARGET_DROP = 72 };

/// All look away from the sun, so that the slopes in view are lit.
static const karst_dvec3 HEADINGS[] = {{-1, 0, 0}, {-0.8, 0, 0.6}, {-0.8, 0, -0.6}};

static karst_dvec3 target_from(karst_dvec3 eye, karst_dvec3 heading) {
    return (karst_dvec3){eye.x + heading.x * TARGET_DISTANCE, eye.y - TARGET_DROP, eye.z + heading.z * TARGET_DISTANCE};
}

static karst_dvec3 in_model(karst_dvec3 point) {
    return (karst_dvec3){point.x / MODEL_CELL, point.y / MODEL_CELL, point.z / MODEL_CELL};
}

static int by_value(const void *first, const void *second) {
    const karst_voxel a = *(const karst_voxel *)first, b = *(const karst_voxel *)second;
    return (a > b) - (a < b);
}

/// Many kinds of ground count for a view, each by the root of its share. Ground right before the eye counts against it.
static double score_of(karst_voxel values[THUMB_PIXELS], const float distances[THUMB_PIXELS]) {
    double score = 0;
    for (int i = 0; i < THUMB_PIXELS; i++) {
        const double too_near = i < THUMB_PIXELS / 2 ? TARGET_DISTANCE : EYE_HEIGHT;
        if (distances[i] * MODEL_CELL < too_near) score -= 0.25;
    }
    qsort(values, THUMB_PIXELS, sizeof *values, by_value);
    for (int i = 0, run = 1; i < THUMB_PIXELS; i++, run++) {
        if (i + 1 < THUMB_PIXELS && values[i + 1] == values[i]) continue;
        score += sqrt(run);
        run = 0;
    }
    return score;
}

typedef struct lookout {
    karst_dvec3 eye, heading;
    double score;
} lookout;

static karst_status try_spot(const karst_grid *model, int32_t x, int32_t z, lookout *best) {
    karst_ground ground = {.struct_size = sizeof ground};
    karst_status status =
        karst_grid_ground(model, (karst_ivec3){x / MODEL_CELL, KARST_COORD_MAX, z / MODEL_CELL}, &ground);
    const karst_dvec3 eye = {x + 0.5, (ground.top ? (ground.top_y + 1.0) * MODEL_CELL : 0) + EYE_HEIGHT, z + 0.5};
    for (size_t i = 0; status == KARST_OK && i < sizeof HEADINGS / sizeof *HEADINGS; i++) {
        karst_voxel values[THUMB_PIXELS];
        float distances[THUMB_PIXELS];
        status = karst_grid_trace_camera(
            model, KARST_DESC(karst_camera, .eye = in_model(eye), .target = in_model(target_from(eye, HEADINGS[i]))),
            KARST_DESC(karst_hit_planes, .width = THUMB_WIDTH, .height = THUMB_HEIGHT, .values = values,
                       .distances = distances),
            NULL);
        const double score = status == KARST_OK ? score_of(values, distances) : -INFINITY;
        if (score > best->score) *best = (lookout){eye, HEADINGS[i], score};
    }
    return status;
}

/// The model has no edits and no single trees, so the eye may have to rise above those.
static karst_status rise_clear(const karst_grid *grid, karst_dvec3 *eye) {
    karst_ground ground = {.struct_size = sizeof ground};
    const karst_ivec3 sky = {(int32_t)floor(eye->x), KARST_COORD_MAX, (int32_t)floor(eye->z)};
    const karst_status status = karst_grid_ground(grid, sky, &ground);
    if (ground.top) eye->y = fmax(eye->y, ground.top_y + EYE_HEIGHT / 2.0);
    return status;
}

karst_status karst_grid_find_lookout(const karst_grid *grid, karst_camera *camera) {
    REQUIRE(grid);
    REQUIRE(camera);
    if (!karst_grid_generator(grid)) return FAIL(KARST_ERROR_ARGUMENT, "the grid is not endless; frame it instead");
    const int32_t tallest = KARST_COORD_MAX / MODEL_CELL - 1;
    const karst_box cells = {{-MODEL_REACH, -tallest, -MODEL_REACH}, {MODEL_REACH - 1, tallest, MODEL_REACH - 1}};
    karst_grid *model = NULL;
    lookout best = {.score = -INFINITY};
    karst_status status = karst_grid_generate(karst_grid_generator(grid), cells,
                                              KARST_DESC(karst_level_desc, .level = MODEL_LEVEL), &model);
    for (int32_t i = 0; status == KARST_OK && i < SPOTS_A_SIDE * SPOTS_A_SIDE; i++) {
        status = try_spot(model, (i % SPOTS_A_SIDE - SPOTS_A_SIDE / 2) * SPOT_SPACING,
                          (i / SPOTS_A_SIDE - SPOTS_A_SIDE / 2) * SPOT_SPACING, &best);
    }
    karst_grid_destroy(model);
    if (status == KARST_OK) status = rise_clear(grid, &best.eye);
    TRY(status);
    camera->eye = best.eye;
    camera->target = target_from(best.eye, best.heading);
    camera->up = (karst_dvec3){0, 1, 0};
    return KARST_OK;
}
