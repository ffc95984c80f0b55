// Finds boxes in the world, and fits them in the picture.
#include "framing.h"

#include "branch.h"
#include "canvas.h"

#include "cli/aim.h"
#include <karst/query.h>

#include <math.h>

/// In world units: half of what is shown around an entity that has no voxels.
static const double bare_reach = 8;

/// The picture is not laid out before the first frame.
static extent picture_size(const studio *app) {
    const bool is_known = app->picture.width >= 1 && app->picture.height >= 1;
    return is_known ? (extent){(uint32_t)app->picture.width, (uint32_t)app->picture.height} : (extent){512, 512};
}

static karst_status aim_as_rendered(studio *app, shoot *job) {
    job->scene = document_scene(&app->document);
    job->picture.width = picture_size(app).width;
    job->picture.height = picture_size(app).height;
    karst_status status = list_placements(job->scene, &job->shown);
    karst_dbox bounds = {0};
    if (status == KARST_OK) status = karst_scene_bounds(job->scene, &bounds);
    if (status == KARST_OK && (bounds.min.x <= bounds.max.x || first_endless(&job->shown))) status = aim_camera(job);
    free(job->shown.items);
    return status;
}

static bool has_direction(const karst_camera *camera) {
    karst_ray ray;
    return karst_camera_ray(camera, 1, 1, 0, 0, &ray) == KARST_OK;
}

void frame_new_scene(studio *app, const char *input, bool is_first) {
    settings asked = *app->given;
    asked.input = input ? input : "";
    if (!is_first) asked.eye = asked.target = (karst_dvec3){0};
    shoot job = plan_shoot(&asked);
    if (!is_first || !asked.has_eye) studio_check(app, aim_as_rendered(app, &job));
    app->camera = job.camera;
    if (has_direction(&app->camera)) return;
    // There is nothing to see yet, so look at where it will be built.
    app->camera.eye = (karst_dvec3){40, 30, 40};
    app->camera.target = app->camera.up = (karst_dvec3){0};
}

static void include_point(karst_dbox *box, karst_dvec3 at) {
    box->min = (karst_dvec3){fmin(box->min.x, at.x), fmin(box->min.y, at.y), fmin(box->min.z, at.z)};
    box->max = (karst_dvec3){fmax(box->max.x, at.x), fmax(box->max.y, at.y), fmax(box->max.z, at.z)};
}

/// Endless grids have no bounds, and are only noted.
static karst_status include_entity(const karst_scene *scene, karst_entity entity, karst_dbox *box, placement *endless) {
    const karst_placed_grid shown = grid_shown_by(scene, entity);
    if (!shown.grid.id) return KARST_OK;
    karst_transform world;
    karst_status status = karst_entity_world_transform(scene, entity, &world);
    if (status != KARST_OK) return status;
    const placement placed = {shown.grid, karst_scene_grid(scene, shown.grid), world.position, world.rotation,
                              shown.voxel_size * world.scale.x};
    if (karst_grid_generator(placed.grid)) {
        *endless = placed;
        return KARST_OK;
    }
    karst_box cells;
    status = karst_grid_bounds(placed.grid, &cells);
    for (int i = 0; status == KARST_OK && cells.min.x <= cells.max.x && i < 8; i++) {
        const karst_dvec3 corner = {i & 1 ? cells.max.x + 1.0 : cells.min.x, i & 2 ? cells.max.y + 1.0 : cells.min.y,
                                    i & 4 ? cells.max.z + 1.0 : cells.min.z};
        include_point(box, camera_in_world(&placed, (karst_camera){.eye = corner}).eye);
    }
    return status;
}

/// The library frames cells, so the box is made a number of those about its middle.
static karst_status frame_box(studio *app, karst_dbox box) {
    enum { HALF_CELLS = 1024 };
    const karst_dvec3 half = {(box.max.x - box.min.x) / 2, (box.max.y - box.min.y) / 2, (box.max.z - box.min.z) / 2};
    const placement cells = {.origin = {box.min.x + half.x, box.min.y + half.y, box.min.z + half.z},
                             .rotation.w = 1,
                             .voxel_size = fmax(fmax(half.x, half.y), half.z) / HALF_CELLS};
    const karst_ivec3 reach = {(int32_t)ceil(half.x / cells.voxel_size), (int32_t)ceil(half.y / cells.voxel_size),
                               (int32_t)ceil(half.z / cells.voxel_size)};
    karst_camera camera = app->camera;
    const karst_status status = karst_camera_frame(&camera, (karst_box){{-reach.x, -reach.y, -reach.z}, reach},
                                                   picture_size(app).width, picture_size(app).height);
    if (status == KARST_OK) app->camera = camera_in_world(&cells, camera);
    return status;
}

static karst_status frame_lookout(studio *app, const placement *land) {
    karst_camera camera = app->camera;
    camera.view_height = 0;
    const karst_status status = karst_grid_find_lookout(land->grid, &camera);
    if (status == KARST_OK) app->camera = camera_in_world(land, camera);
    return status;
}

static karst_status frame_subtree(studio *app, const karst_scene *scene, karst_entity top) {
    karst_dbox box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    placement endless = {0};
    branch below = {0};
    karst_status status = top.id ? branch_of(scene, top, &below) : KARST_OK;
    for (size_t i = 0; status == KARST_OK && i < below.count; i++)
        status = include_entity(scene, below.entities[i], &box, &endless);
    free(below.entities);
    for (karst_entity at = {0}; status == KARST_OK && !top.id && (at = karst_scene_next(scene, at)).id;)
        status = include_entity(scene, at, &box, &endless);
    if (status != KARST_OK) return status;
    if (box.min.x < box.max.x) return frame_box(app, box);
    if (endless.grid) return frame_lookout(app, &endless);
    karst_transform world = {0};
    if (top.id) status = karst_entity_world_transform(scene, top, &world);
    const karst_dvec3 at = world.position;
    box = (karst_dbox){{at.x - bare_reach, at.y - bare_reach, at.z - bare_reach},
                       {at.x + bare_reach, at.y + bare_reach, at.z + bare_reach}};
    return status == KARST_OK ? frame_box(app, box) : status;
}

void frame_selection(studio *app) {
    studio_check(app, frame_subtree(app, document_scene(&app->document), app->document.selected));
}
