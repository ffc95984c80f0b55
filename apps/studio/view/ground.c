// Gives each endless grid a stream, with viewers for every entity that shows it.
#include "ground.h"

#include "painter/vector.h"

#include <stdlib.h>

/// In voxels. A still picture can afford twice as much of each.
enum { WINDOW_DETAIL = KARST_VISTA_DETAIL / 2, WINDOW_DISTANCE = KARST_VISTA_DISTANCE / 2, MOST_WORKERS = 4 };

/// What follows the camera for one entity.
typedef struct outlook {
    placement placed;
    karst_stream *stream; ///< The first outlook on a grid owns it.
    karst_camera camera;  ///< In the grid's cells.
    karst_viewer eye, middle;
} outlook;

ground ground_plan(const studio *app) {
    const uint32_t distance = app->given->distance ? app->given->distance : WINDOW_DISTANCE;
    const uint32_t least_detail = ((distance - 1) >> KARST_LEVEL_MAX) + 1;
    const uint32_t detail =
        app->given->detail ? app->given->detail : SDL_max(SDL_min(WINDOW_DETAIL, distance), least_detail);
    ground land = {.workers = SDL_clamp(karst_pool_threads(app->pool) / 2, 1, MOST_WORKERS)};
    while (detail << land.far_levels < distance) land.far_levels++;
    land.reach = *KARST_DESC(karst_vista_desc, .detail = detail, .distance = detail << land.far_levels);
    return land;
}

static bool owns_stream(const outlook *all, size_t index) {
    return index == 0 || all[index].placed.grid != all[index - 1].placed.grid;
}

static karst_stream *stream_of(const outlook *all, size_t count, const karst_grid *grid) {
    for (size_t i = 0; i < count; i++) {
        if (all[i].placed.grid == grid) return all[i].stream;
    }
    return NULL;
}

static void remove_viewer(const outlook *from, karst_viewer *viewer) {
    if (viewer->id) (void)karst_stream_remove_viewer(from->stream, *viewer);
    viewer->id = 0;
}

/// Streams that the new outlooks use stay loaded.
static void replace_outlooks(ground *land, outlook *fresh, size_t count) {
    for (size_t i = land->count; i-- > 0;) {
        outlook *old = &land->outlooks[i];
        remove_viewer(old, &old->eye);
        remove_viewer(old, &old->middle);
        if (owns_stream(land->outlooks, i) && !stream_of(fresh, count, old->placed.grid))
            karst_stream_destroy(old->stream);
    }
    free(land->outlooks);
    land->outlooks = fresh;
    land->count = count;
    land->total = (karst_stream_stats){0};
    land->revision++;
}

void ground_release(ground *land) { replace_outlooks(land, NULL, 0); }

static bool has_endless_grid(const karst_scene *scene) {
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(scene, id)).id;) {
        if (karst_grid_generator(karst_scene_grid(scene, id))) return true;
    }
    return false;
}

static karst_status list_endless(const karst_scene *scene, placements *endless) {
    const karst_status status = has_endless_grid(scene) ? list_placements(scene, endless) : KARST_OK;
    size_t kept = 0;
    for (size_t i = 0; i < endless->count; i++) {
        if (karst_grid_generator(endless->items[i].grid)) endless->items[kept++] = endless->items[i];
    }
    endless->count = kept;
    return status;
}

/// A grid that cannot be streamed is left out, and the first such failure is returned.
static karst_status regroup(ground *land, const placements *endless) {
    outlook *fresh = calloc(endless->count + 1, sizeof *fresh);
    if (!fresh) return KARST_ERROR_MEMORY;
    const karst_stream_desc *desc =
        KARST_DESC(karst_stream_desc, .far_levels = land->far_levels, .workers = land->workers);
    karst_status status = KARST_OK;
    size_t count = 0;
    for (size_t i = 0; i < endless->count; i++) {
        const placement *placed = &endless->items[i];
        karst_stream *stream = stream_of(fresh, count, placed->grid);
        if (!stream) stream = stream_of(land->outlooks, land->count, placed->grid);
        if (!stream && status == KARST_OK) status = karst_stream_create(placed->grid, desc, &stream);
        if (stream) fresh[count++] = (outlook){.placed = *placed, .stream = stream};
    }
    replace_outlooks(land, fresh, count);
    return status;
}

karst_status ground_follow(ground *land, const karst_scene *scene) {
    placements endless = {0};
    karst_status status = list_endless(scene, &endless);
    bool has_same_grids = endless.count == land->count;
    for (size_t i = 0; has_same_grids && i < land->count; i++) {
        has_same_grids = land->outlooks[i].placed.grid == endless.items[i].grid;
        if (has_same_grids) land->outlooks[i].placed = endless.items[i];
    }
    if (status == KARST_OK && !has_same_grids) status = regroup(land, &endless);
    free(endless.items);
    return status;
}

karst_camera camera_in_grid(const placement *placed, karst_camera camera) {
    const karst_quat turn = placed->rotation, back = {-turn.x, -turn.y, -turn.z, turn.w};
    camera.eye = scaled(turned(minus(camera.eye, placed->origin), back), 1 / placed->voxel_size);
    camera.target = scaled(turned(minus(camera.target, placed->origin), back), 1 / placed->voxel_size);
    camera.up = turned(camera.up, back);
    camera.view_height /= placed->voxel_size;
    return camera;
}

static int32_t cell_of(double coordinate) {
    return (int32_t)fmin(fmax(floor(coordinate), -KARST_COORD_MAX), KARST_COORD_MAX);
}

/// From high up little is near the eye, and with parallel rays nearness does not show.
static bool looks_from_afar(const outlook *from, double radius) {
    const vector eye = from->camera.eye;
    const karst_ivec3 cell = {cell_of(eye.x), cell_of(eye.y), cell_of(eye.z)};
    karst_ground below = {.struct_size = sizeof below};
    return from->camera.projection == KARST_ORTHOGRAPHIC ||
           karst_grid_ground(from->placed.grid, cell, &below) != KARST_OK || below.top == KARST_AIR ||
           eye.y - below.top_y > radius / 2;
}

static karst_status place_viewers(outlook *from, const karst_camera *camera, double radius) {
    from->camera = camera_in_grid(&from->placed, *camera);
    karst_viewer_desc viewer = {
        .struct_size = sizeof viewer, .follow = KARST_FOLLOW_CAMERA, .camera = &from->camera, .load_radius = radius};
    const karst_status status = from->eye.id ? KARST_OK : karst_stream_add_viewer(from->stream, &viewer, &from->eye);
    if (status != KARST_OK || !looks_from_afar(from, radius)) {
        remove_viewer(from, &from->middle);
        return status;
    }
    viewer.follow = KARST_FOLLOW_GROUND;
    return from->middle.id ? KARST_OK : karst_stream_add_viewer(from->stream, &viewer, &from->middle);
}

static void add_stats(karst_stream_stats *total, const karst_stream *stream) {
    karst_stream_stats own = {.struct_size = sizeof own};
    (void)karst_stream_measure(stream, &own);
    total->bytes += own.bytes;
    total->waiting += own.waiting;
    total->jobs += own.jobs;
    total->loaded += own.loaded;
    total->evicted += own.evicted;
}

karst_status ground_pump(ground *land, const karst_camera *camera, bool waits) {
    karst_status status = KARST_OK;
    for (size_t i = 0; i < land->count && status == KARST_OK; i++)
        status = place_viewers(&land->outlooks[i], camera, land->reach.detail);
    const karst_stream_stats before = land->total;
    land->total = (karst_stream_stats){0};
    for (size_t i = 0; i < land->count; i++) {
        if (!owns_stream(land->outlooks, i)) continue;
        karst_stream *stream = land->outlooks[i].stream;
        const karst_status pumped = waits ? karst_stream_flush(stream) : karst_stream_pump(stream, NULL);
        if (status == KARST_OK) status = pumped;
        add_stats(&land->total, stream);
    }
    const karst_stream_stats *now = &land->total;
    land->revision += now->jobs != before.jobs || now->loaded != before.loaded || now->evicted != before.evicted;
    return status;
}

double ground_voxel_size(const ground *land) { return land->count ? land->outlooks->placed.voxel_size : 0; }
