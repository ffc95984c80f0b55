// Gives each grid a stream, with viewers for every entity that shows it, and pumps that until all is loaded.
#include "base/array.h"
#include "base/bits.h"
#include "base/desc.h"
#include "base/error.h"
#include "base/map.h"
#include "base/quaternion.h"
#include "scene/scene.h"
#include "voxel/grid.h"

#include <karst/vista.h>
#include <math.h>

enum {
    JOBS_PER_PUMP = 256, ///< Enough to keep many threads busy, and few enough that progress is heard.
    FOG_LENGTHS_TO_EDGE = 3,
};

/// What follows the camera for one entity.
typedef struct watch {
    karst_stream *stream;
    const karst_grid *grid;
    karst_transform world;
    double voxel_size;   ///< In world units.
    karst_camera camera; ///< In the grid's space.
    karst_viewer eye, ground;
} watch;

typedef struct held_stream {
    karst_stream *stream;
} held_stream;

struct karst_vista {
    karst_allocator allocator;
    karst_vista_desc options;
    ARRAY(held_stream) streams;
    ARRAY(watch) watches;
};

static karst_status read_options(const karst_vista_desc *desc, karst_vista_desc *options, uint32_t *far_levels) {
    TRY(DESC_READ(karst_vista_desc, options, desc));
    if (options->flags & ~(uint32_t)KARST_VISTA_COARSEN_ALL)
        return FAIL(KARST_ERROR_ARGUMENT, "the flags are %#x; only KARST_VISTA_COARSEN_ALL is known", options->flags);
    const uint64_t distance = options->distance ? options->distance : KARST_VISTA_DISTANCE;
    if (!options->detail) options->detail = (uint32_t)MIN(distance, KARST_VISTA_DETAIL);
    for (*far_levels = 0; (uint64_t)options->detail << *far_levels < distance;) ++*far_levels;
    if (options->detail <= KARST_VIEWER_MAX_REACH && *far_levels <= KARST_LEVEL_MAX) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the detail is %u; it must be up to %d, and at least 1/%d of the distance",
                options->detail, KARST_VIEWER_MAX_REACH, 1 << KARST_LEVEL_MAX);
}

/// The first slot after this one that shows a grid which would be streamed, or SCENE_SLOT.
static uint32_t next_streamed(const karst_scene *scene, uint32_t slot, uint32_t flags) {
    for (slot = slot_after(scene, slot, SCENE_SLOT); slot != SCENE_SLOT;) {
        const bool is_disabled = entity_at(scene, slot)->disabled;
        const karst_placed_grid *placed = is_disabled ? NULL : placed_at(scene, slot);
        if (placed && (flags & KARST_VISTA_COARSEN_ALL || karst_grid_generator(karst_scene_grid(scene, placed->grid))))
            break;
        slot = is_disabled ? slot_after_subtree(scene, slot, SCENE_SLOT) : slot_after(scene, slot, SCENE_SLOT);
    }
    return slot;
}

static karst_status add_watch(karst_vista *vista, const karst_scene *scene, uint32_t slot, uint32_t far_levels,
                              hash_map *stream_of_grid) {
    const karst_placed_grid *placed = placed_at(scene, slot);
    karst_grid *grid = karst_scene_grid(scene, placed->grid);
    uint32_t index = (uint32_t)vista->streams.count;
    if (!map_get(stream_of_grid, placed->grid.id, &index)) {
        if (grid->streamed) return KARST_OK;
        TRY(ARRAY_RESERVE(&vista->allocator, &vista->streams, 1));
        TRY(kst_map_add(&vista->allocator, stream_of_grid, placed->grid.id, index));
        TRY(karst_stream_create(grid,
                                KARST_DESC(karst_stream_desc, .far_levels = far_levels, .tasks = vista->options.tasks),
                                &vista->streams.items[index].stream));
        vista->streams.count++;
    }
    const karst_transform world = kst_slot_world(scene, slot);
    return ARRAY_PUSH(
        &vista->allocator, &vista->watches,
        (watch){vista->streams.items[index].stream, grid, world, .voxel_size = placed->voxel_size * world.scale.x});
}

karst_status karst_vista_create(karst_scene *scene, const karst_vista_desc *desc, karst_vista **vista) {
    REQUIRE(vista);
    karst_vista_desc options;
    uint32_t far_levels;
    TRY(kst_scene_check_editable(scene));
    TRY(read_options(desc, &options, &far_levels));
    karst_vista *made = kst_allocate(&scene->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = (karst_vista){.allocator = scene->allocator, .options = options};
    hash_map stream_of_grid = {0};
    karst_status status = KARST_OK;
    for (uint32_t slot = SCENE_SLOT; status == KARST_OK && (slot = next_streamed(scene, slot, options.flags));)
        status = add_watch(made, scene, slot, far_levels, &stream_of_grid);
    kst_map_free(&made->allocator, &stream_of_grid);
    if (status != KARST_OK) karst_vista_destroy(made);
    if (status == KARST_OK) *vista = made;
    return status;
}

void karst_vista_destroy(karst_vista *vista) {
    if (!vista) return;
    for (size_t i = 0; i < vista->streams.count; i++) karst_stream_destroy(vista->streams.items[i].stream);
    ARRAY_FREE(&vista->allocator, &vista->streams);
    ARRAY_FREE(&vista->allocator, &vista->watches);
    kst_release(&vista->allocator, vista, sizeof *vista);
}

static karst_camera camera_in_grid(const watch *watching, karst_camera camera) {
    const karst_quat back = quat_inverse(watching->world.rotation);
    const double scale = 1 / watching->voxel_size;
    camera.eye = dvec3_scale(quat_rotate(back, dvec3_sub(camera.eye, watching->world.position)), scale);
    camera.target = dvec3_scale(quat_rotate(back, dvec3_sub(camera.target, watching->world.position)), scale);
    camera.up = quat_rotate(back, camera.up);
    camera.view_height *= scale;
    return camera;
}

static int32_t cell_of(double coordinate) {
    return (int32_t)fmin(fmax(floor(coordinate), -KARST_COORD_MAX), KARST_COORD_MAX);
}

/// They evict all that they would not load, so what shows does not depend on where the camera has been.
static karst_status place_viewers(watch *watching, double radius) {
    karst_viewer_desc viewer = {.struct_size = sizeof viewer,
                                .follow = KARST_FOLLOW_CAMERA,
                                .camera = &watching->camera,
                                .load_radius = radius,
                                .evict_radius = radius,
                                .evict_height = radius};
    const dvec3 eye = watching->camera.eye;
    karst_ground below = {.struct_size = sizeof below};
    if (watching->ground.id) TRY(karst_stream_remove_viewer(watching->stream, watching->ground));
    watching->ground.id = 0;
    if (!watching->eye.id) TRY(karst_stream_add_viewer(watching->stream, &viewer, &watching->eye));
    TRY(karst_grid_ground(watching->grid, (karst_ivec3){cell_of(eye.x), cell_of(eye.y), cell_of(eye.z)}, &below));

    // From high up little is near the eye, and with parallel rays nearness does not show.
    const bool is_low = below.top != KARST_AIR && eye.y - below.top_y < radius / 2;
    if (is_low && watching->camera.projection == KARST_PERSPECTIVE) return KARST_OK;
    viewer.follow = KARST_FOLLOW_GROUND;
    return karst_stream_add_viewer(watching->stream, &viewer, &watching->ground);
}

static karst_status load_all(const karst_vista *vista, size_t index) {
    karst_stream *stream = vista->streams.items[index].stream;
    karst_stream_stats stats = {.struct_size = sizeof stats};
    do {
        TRY(karst_stream_pump(stream, KARST_DESC(karst_pump_desc, .max_jobs = JOBS_PER_PUMP)));
        TRY(karst_stream_measure(stream, &stats));
        const double share = (double)stats.jobs / (double)(stats.jobs + stats.waiting + 1);
        TRY(report_progress(vista->options.progress, vista->options.user,
                            ((double)index + share) / (double)vista->streams.count));
    } while (stats.waiting > 0);
    return karst_stream_flush(stream);
}

karst_status karst_vista_load(karst_vista *vista, const karst_camera *camera) {
    REQUIRE(vista);
    REQUIRE(camera);
    karst_camera view;
    TRY(DESC_READ(karst_camera, &view, camera));
    view.struct_size = sizeof view;
    for (size_t i = 0; i < vista->watches.count; i++) {
        watch *watching = &vista->watches.items[i];
        watching->camera = camera_in_grid(watching, view);
        TRY(place_viewers(watching, vista->options.detail));
    }
    for (size_t i = 0; i < vista->streams.count; i++) TRY(load_all(vista, i));
    return KARST_OK;
}

static bool has_environment(const karst_scene *scene) {
    const karst_component type = karst_component_find(scene, "karst.environment");
    const void *data = NULL;
    return type.id && karst_component_get(scene, KARST_SCENE_SETTINGS, type, &data) == KARST_OK && data;
}

karst_status karst_vista_environment(const karst_scene *scene, const karst_vista_desc *desc,
                                     karst_environment *environment) {
    karst_vista_desc options;
    uint32_t far_levels;
    TRY(read_options(desc, &options, &far_levels));
    TRY(karst_scene_environment(scene, environment));
    const uint32_t land = next_streamed(scene, SCENE_SLOT, 0);
    if (land == SCENE_SLOT || has_environment(scene)) return KARST_OK;
    const double voxel_size = placed_at(scene, land)->voxel_size * kst_slot_world(scene, land).scale.x;
    environment->fog_distance =
        (float)fmin(ldexp(options.detail, (int)far_levels) * voxel_size / FOG_LENGTHS_TO_EDGE, 1e15);
    return KARST_OK;
}
