// `karst map`: draws a world from straight above.
#include "input.h"
#include "output.h"
#include "picture_file.h"
#include "placements.h"
#include "progress.h"
#include "values.h"

#include <karst/map.h>
#include <karst/query.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SCALE 256

enum {
    USUAL_SIDE = 1024,  ///< In pixels; and in columns, of an endless world.
    BAND_ROWS = 256,    ///< Of columns, which are all that the map need hold at once.
    BAND_MARGIN = 192,  ///< The map keeps columns in tiles, which reach beyond a band.
    LEAST_RELIEF = 256, ///< From the lowest ground to that which is palest.
};

typedef struct map_job {
    const settings *given;
    karst_scene *scene;
    karst_grid *flattened;
    const karst_grid *grid;
    karst_pool *pool;
    karst_map *map;
    karst_box box;
    uint32_t scale, width, height;
    uint8_t *pixels;
} map_job;

static bool is_turned(const placement *placed) {
    return placed->rotation.x != 0 || placed->rotation.y != 0 || placed->rotation.z != 0;
}

/// A world's own cells if it is endless, or unturned and all that shows; or else the scene at its finest voxel size.
static karst_status choose_grid(map_job *job) {
    placements shown = {0};
    karst_status status = list_placements(job->scene, &shown);
    const placement *chosen = shown.count == 1 && !is_turned(shown.items) ? shown.items : first_endless(&shown);
    double finest = shown.count ? shown.items[0].voxel_size : 1;
    for (size_t i = 1; i < shown.count; i++) finest = fmin(finest, shown.items[i].voxel_size);
    if (status == KARST_OK && !chosen) status = karst_scene_flatten(job->scene, finest, &job->flattened);
    job->grid = chosen ? chosen->grid : job->flattened;
    free(shown.items);
    return status;
}

static void order(int32_t *low, int32_t *high) {
    const int32_t first = *low, second = *high;
    *low = first < second ? first : second;
    *high = first < second ? second : first;
}

static exit_code choose_view(map_job *job, const karst_box *bounds) {
    const settings *given = job->given;
    const karst_box around_origin = {{-USUAL_SIDE / 2, -KARST_COORD_MAX, -USUAL_SIDE / 2},
                                     {USUAL_SIDE / 2 - 1, KARST_COORD_MAX, USUAL_SIDE / 2 - 1}};
    karst_box *box = &job->box;
    *box = given->has_box ? given->box : karst_grid_generator(job->grid) ? around_origin : *bounds;
    if (!given->has_box && box->min.x > box->max.x) return report_failure("%s: it shows no voxels", given->input);
    order(&box->min.x, &box->max.x);
    order(&box->min.z, &box->max.z);
    const int64_t across = (int64_t)box->max.x - box->min.x + 1, down = (int64_t)box->max.z - box->min.z + 1;
    const int64_t longer = across > down ? across : down;
    job->scale = given->scale;
    if (!job->scale)
        job->scale = longer >= USUAL_SIDE ? 1 : longer <= USUAL_SIDE / 64 ? 64 : (uint32_t)(USUAL_SIDE / longer);
    if (longer * job->scale > KARST_PICTURE_MAX_SIDE) {
        return report_usage("map",
                            "the picture would be %lld by %lld pixels, and a side may be up to %d: lower --scale, or "
                            "give a smaller --box",
                            (long long)across * job->scale, (long long)down * job->scale, KARST_PICTURE_MAX_SIDE);
    }
    job->width = (uint32_t)across * job->scale;
    job->height = (uint32_t)down * job->scale;
    return EXIT_DONE;
}

static karst_status make_map(map_job *job, const karst_box *bounds) {
    const settings *given = job->given;
    // An endless world's sea is at 0 unless it was set otherwise, and its bounds are only those of what is loaded.
    const bool has_bounds = bounds->min.x <= bounds->max.x && !karst_grid_generator(job->grid);
    const double low = has_bounds ? bounds->min.y : 0, relief = has_bounds ? bounds->max.y + 1 - low : 0;
    // The ground beside the box shades its edges, so that maps of neighbouring boxes join without a seam.
    const karst_box heights = {{-KARST_COORD_MAX, job->box.min.y, -KARST_COORD_MAX},
                               {KARST_COORD_MAX, job->box.max.y, KARST_COORD_MAX}};
    const uint64_t most_columns = (uint64_t)(job->width / job->scale + BAND_MARGIN) * (BAND_ROWS + BAND_MARGIN);
    karst_status status = karst_pool_create(KARST_DESC(karst_pool_desc, .threads = given->threads), &job->pool);
    if (status != KARST_OK) return status;
    status = karst_map_create(KARST_DESC(karst_map_desc, .extent = &heights, .low_ground = low,
                                         .high_ground = low + (relief > LEAST_RELIEF ? relief : LEAST_RELIEF),
                                         .max_columns = most_columns, .tasks = karst_pool_tasks(job->pool)),
                              &job->map);
    if (status != KARST_OK || !given->has_flood) return status;
    return karst_map_set_flood(job->map, KARST_DESC(karst_flood, .height = given->flood));
}

static karst_status draw_bands(const map_job *job) {
    const uint32_t band = BAND_ROWS * job->scale;
    karst_status status = KARST_OK;
    progress_begin("Mapping");
    for (uint32_t y = 0; y < job->height && status == KARST_OK; y += band) {
        const uint32_t rows_above = y / job->scale;
        progress_update(NULL, (double)y / job->height);
        status = karst_map_draw(job->map, job->grid,
                                KARST_DESC(karst_map_picture, .width = job->width,
                                           .height = job->height - y < band ? job->height - y : band,
                                           .left = job->box.min.x, .top = (double)job->box.min.z + rows_above,
                                           .scale = job->scale, .pixels = job->pixels + (size_t)y * job->width * 4));
    }
    progress_end();
    return status;
}

static exit_code draw_and_save(map_job *job) {
    const settings *given = job->given;
    karst_box bounds;
    karst_status status = choose_grid(job);
    if (status == KARST_OK) status = karst_grid_bounds(job->grid, &bounds);
    if (status != KARST_OK) return report_status(given->input, status);
    const exit_code code = choose_view(job, &bounds);
    if (code != EXIT_DONE) return code;
    job->pixels = allocate_picture(given->output, job->width, job->height);
    if (!job->pixels) return EXIT_FAILED;
    status = make_map(job, &bounds);
    if (status == KARST_OK) status = draw_bands(job);
    if (status != KARST_OK) return report_status(given->input, status);
    return save_picture(given->output, (karst_image){.width = job->width, .height = job->height}, job->pixels);
}

static exit_code map(const settings *given) {
    if (given->output && is_linear_path(given->output))
        return report_usage("map", "%s: a map's name must end in .png, .jpg or .jpeg", given->output);
    map_job job = {.given = given};
    exit_code code = check_picture_path("map", given->output);
    if (code == EXIT_DONE) code = check_output(given->output);
    if (code == EXIT_DONE) code = load_uncut(given, &job.scene);
    if (code == EXIT_DONE) code = draw_and_save(&job);
    free(job.pixels);
    karst_map_destroy(job.map);
    karst_pool_destroy(job.pool);
    karst_grid_destroy(job.flattened);
    karst_scene_destroy(job.scene);
    return code;
}

/// Also takes "x,z:x,z", for all heights.
static bool read_area(const char *value, settings *into) {
    const char *first = strchr(value, ','), *second = first ? strchr(first + 1, ',') : NULL;
    if (!second || strchr(second + 1, ',')) return read_region(value, into);
    char whole[128];
    const int length = snprintf(whole, sizeof whole, "%.*s,%d%.*s,%d%s", (int)(first - value), value, -KARST_COORD_MAX,
                                (int)(second - first), first, KARST_COORD_MAX, second);
    return length < (int)sizeof whole && read_region(whole, into);
}

static bool read_scale(const char *value, settings *into) { return read_whole(value, 1, MOST_SCALE, &into->scale); }

static bool read_flood(const char *value, settings *into) {
    into->has_flood = true;
    return read_finite(value, &into->flood);
}

static const option *const MAP_OPTIONS[] = {
    &(const option){"--output", "-o", "OUT", "The picture to write: .png or .jpg", "a file name", read_output},
    &(const option){"--box", NULL, "x,z:x,z", "The columns to show; " REGION_FORM " also leaves out what is above",
                    "two columns x,z:x,z, or " REGION_EXPECTED, read_area},
    &(const option){"--scale", NULL, "N", "Pixels along a column's side (default: to fill 1,024)",
                    "a whole number from 1 to " TEXT_OF(MOST_SCALE), read_scale},
    &(const option){"--flood", NULL, "H", "Show water over all ground below this height", "a finite number",
                    read_flood},
    INPUT_OPTIONS,
    &THREADS_OPTION,
    NULL,
};

const command MAP_COMMAND = {
    .name = "map",
    .operands = "IN -o OUT.png",
    .summary = "Draw a world from straight above",
    .details = "North, which is -Z, is at the top. Without --box it shows all of a scene, or\n"
               "1,024 columns a side about the origin of an endless world. For example:\n"
               "  karst map land.karstworld -o land.png --box -1024,-1024:1023,1023 --flood 20\n",
    .options = MAP_OPTIONS,
    .run = map,
};
