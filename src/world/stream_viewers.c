// A stream's viewers: checks them, and takes them from the world into the grid's voxels.
#include "base/camera.h"
#include "base/desc.h"
#include "base/error.h"
#include "base/transform.h"
#include "world/stream.h"

#include <inttypes.h>

static const double usual_radius = 256, usual_slack = 1.25;

/// The ground in the middle of the picture is sought in cells of about this part of the load radius, so far off.
enum { CELLS_PER_RADIUS = 32, FARTHEST_SIGHT_CELLS = 4096 };

enum { MOST_LAG_CELLS = 8 };

static karst_status read_reach(const char *load_name, const char *evict_name, double size, double *load,
                               double *evict) {
    const double most = KARST_VIEWER_MAX_REACH * size;
    if (!(*load > 0 && *load <= most)) {
        return FAIL(KARST_ERROR_ARGUMENT, "%s is %g; it must be above 0 and at most %g, which is %d voxels", load_name,
                    *load, most, KARST_VIEWER_MAX_REACH);
    }
    if (*evict == 0) *evict = MIN(*load * usual_slack, most);
    if (!(*evict >= *load && *evict <= most))
        return FAIL(KARST_ERROR_ARGUMENT, "%s is %g; it must be from %s, %g, to %g", evict_name, *evict, load_name,
                    *load, most);
    *load /= size;
    *evict /= size;
    return KARST_OK;
}

static karst_status measure_viewer(viewer *seer, double size) {
    const karst_viewer_desc *about = &seer->about;
    seer->load_radius = about->load_radius != 0 ? about->load_radius : usual_radius * size;
    seer->load_height = about->load_height != 0 ? about->load_height : seer->load_radius;
    seer->evict_radius = about->evict_radius;
    seer->evict_height = about->evict_height;
    TRY(read_reach("load_radius", "evict_radius", size, &seer->load_radius, &seer->evict_radius));
    return read_reach("load_height", "evict_height", size, &seer->load_height, &seer->evict_height);
}

static karst_status read_viewer(const karst_stream *stream, const karst_viewer_desc *desc, viewer *seer) {
    const karst_viewer_desc *about = &seer->about;
    TRY(DESC_READ(karst_viewer_desc, &seer->about, desc));
    if (about->follow < KARST_FOLLOW_NONE || about->follow > KARST_FOLLOW_GROUND)
        return FAIL(KARST_ERROR_ARGUMENT, "follow is %d; use KARST_FOLLOW_NONE, _CAMERA or _GROUND", about->follow);
    if (about->follow != KARST_FOLLOW_NONE && !about->camera)
        return FAIL(KARST_ERROR_ARGUMENT, "the viewer follows a camera, but camera is NULL");
    if (!dvec3_is_finite(about->position)) {
        return FAIL(KARST_ERROR_ARGUMENT, "position is (%g, %g, %g); it must be finite", about->position.x,
                    about->position.y, about->position.z);
    }
    seer->position = (dvec3){NAN, NAN, NAN};
    for (uint32_t level = 0; level <= KARST_LEVEL_MAX; level++) seer->planned[level] = seer->position;
    return measure_viewer(seer, stream->placement.scale.x);
}

karst_status karst_stream_add_viewer(karst_stream *stream, const karst_viewer_desc *desc, karst_viewer *id) {
    REQUIRE(stream);
    viewer added = {.id = stream->viewer_serial + 1};
    TRY(read_viewer(stream, desc, &added));
    TRY(ARRAY_PUSH(stream->allocator, &stream->viewers, added));
    stream->viewer_serial++;
    if (id) id->id = added.id;
    return KARST_OK;
}

static karst_status find_viewer(const karst_stream *stream, karst_viewer id, viewer **found) {
    REQUIRE(stream);
    for (size_t i = 0; i < stream->viewers.count; i++) {
        *found = &stream->viewers.items[i];
        if ((*found)->id == id.id) return KARST_OK;
    }
    return FAIL(KARST_ERROR_ARGUMENT, "the stream has no viewer %" PRIu64 ": the id is stale, or is of another stream",
                id.id);
}

karst_status karst_stream_set_viewer(karst_stream *stream, karst_viewer id, const karst_viewer_desc *desc) {
    viewer *found, changed = {.id = id.id};
    TRY(find_viewer(stream, id, &found));
    TRY(read_viewer(stream, desc, &changed));
    if (changed.load_radius == found->load_radius && changed.evict_radius == found->evict_radius &&
        changed.load_height == found->load_height && changed.evict_height == found->evict_height)
        memcpy(changed.planned, found->planned, sizeof changed.planned);
    changed.position = found->position;
    *found = changed;
    return KARST_OK;
}

karst_status karst_stream_remove_viewer(karst_stream *stream, karst_viewer id) {
    viewer *found;
    TRY(find_viewer(stream, id, &found));
    *found = stream->viewers.items[--stream->viewers.count];
    stream_replan(stream, UINT32_MAX);
    return KARST_OK;
}

karst_status karst_stream_set_transform(karst_stream *stream, const karst_transform *transform, double voxel_size) {
    REQUIRE(stream);
    karst_transform placement = IDENTITY_TRANSFORM;
    if (transform) TRY(kst_transform_read(&placement, transform));
    const dvec3 scale = placement.scale;
    const double size = scale.x * voxel_size;
    if (!kst_scale_is_uniform(scale))
        return FAIL(KARST_ERROR_ARGUMENT, "the scale is (%g, %g, %g); it must be uniform and positive", scale.x,
                    scale.y, scale.z);
    if (!(isfinite(size) && size > 0))
        return FAIL(KARST_ERROR_ARGUMENT, "the voxel size is %g; it must be finite and positive", voxel_size);
    for (size_t i = 0; i < stream->viewers.count; i++)
        TRY(measure_viewer(&(viewer){.about = stream->viewers.items[i].about}, size));
    for (size_t i = 0; i < stream->viewers.count; i++) TRY(measure_viewer(&stream->viewers.items[i], size));
    if (size != stream->placement.scale.x) stream_replan(stream, UINT32_MAX);
    stream->placement = placement;
    stream->placement.scale = (dvec3){size, size, size};
    return KARST_OK;
}

static dvec3 point_in_grid(const karst_transform *placement, dvec3 point) {
    return dvec3_scale(quat_rotate(quat_inverse(placement->rotation), dvec3_sub(point, placement->position)),
                       1 / placement->scale.x);
}

/// Moves a point along a camera's axis to the ground. That is coarse ground, so it costs little however far it is.
static karst_status find_ground(const karst_stream *stream, const viewer *seer, dvec3 forward, dvec3 *point) {
    const karst_grid *grid = stream->grid;
    const uint32_t level = grid->endless ? bit_width((uint32_t)seer->load_radius / CELLS_PER_RADIUS / 2) : 0;
    const dvec3 along = quat_rotate(quat_inverse(stream->placement.rotation), forward);
    const bool looks_down = along.y < -0.25; // Such a ray soon lands, from however high.
    const karst_ray ray = {dvec3_scale(*point, 1.0 / (1 << level)),
                           {(float)along.x, (float)along.y, (float)along.z},
                           looks_down || !grid->endless ? 0 : FARTHEST_SIGHT_CELLS};
    karst_hit hit = {0};
    const karst_status status =
        level ? kst_land_coarse_raycast(grid, level, &ray, &hit) : karst_grid_raycast(grid, &ray, &hit);
    if (status == KARST_OK && hit.value) *point = dvec3_along(*point, along, hit.distance * (1 << level));
    return status == KARST_ERROR_LIMIT ? KARST_OK : status;
}

static karst_status locate(const karst_stream *stream, const viewer *seer, dvec3 *position) {
    const karst_viewer_desc *about = &seer->about;
    camera_view view = {.eye = about->position};
    if (about->follow != KARST_FOLLOW_NONE) TRY(kst_camera_view(about->camera, 1, 1, &view));
    *position = point_in_grid(&stream->placement, view.eye);
    if (!dvec3_is_finite(*position)) return FAIL(KARST_ERROR_ARGUMENT, "a viewer is too far from the grid for f64");
    return about->follow == KARST_FOLLOW_GROUND ? find_ground(stream, seer, view.forward, position) : KARST_OK;
}

/// A level reaches twice as far as the last, so such a lag leaves no chunk without its parent.
static bool has_moved_on(const viewer *seer, uint32_t level, bool is_exact) {
    const double lag = is_exact || level == 0 ? 0 : MIN(MOST_LAG_CELLS, MIN(seer->load_radius, seer->load_height) / 8);
    const dvec3 moved = dvec3_sub(seer->position, seer->planned[level]);
    return !(dvec3_length(moved) <= lag * (1 << level));
}

void kst_stream_locate(karst_stream *stream, bool is_exact) {
    for (size_t i = 0; i < stream->viewers.count; i++) {
        viewer *seer = &stream->viewers.items[i];
        dvec3 now = {0, 0, 0};
        const karst_status status = locate(stream, seer, &now);
        failure_note(&stream->trouble, status); // It then stays where it was.
        if (status == KARST_OK) seer->position = now;
        for (uint32_t level = 0; level < stream->shown.count && dvec3_is_finite(seer->position); level++) {
            if (has_moved_on(seer, level, is_exact)) stream_replan(stream, 1U << level);
        }
    }
}
