// The operation that aims a camera and draws the scene.
#include "base/camera.h"
#include "base/quaternion.h"
#include "scene/scene.h"
#include "script/pictures.h"
#include "script/toolbox.h"

#include <karst/query.h>
#include <karst/render.h>
#include <karst/vista.h>

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, CACHE_FRAMES = 16, RAYS_A_PIXEL = 4, THUMBNAIL_PIXELS = 256 * 256 };

/// A long lens: in a wide one, the nearest corner of a scene takes most of the picture.
enum { FRAMING_FOV_DEGREES = 25 };

/// The path tracer looks at the time limit only between strips, whose cost follows this.
enum { MOST_SAMPLES = 1024 };

enum { PATH, SIZE, EYE, TARGET, SUBJECT, DIRECTION, FOV, ORTHO, MODE, SAMPLES, DISTANCE, DETAIL };

static karst_status plan_picture(const operation_call *call, karst_picture *picture) {
    const argument *given = call->given;
    const dvec3 size = given[SIZE].is_given ? given[SIZE].point : (dvec3){USUAL_WIDTH, USUAL_HEIGHT, 0};
    if (fmin(size.x, size.y) < 1 || fmax(size.x, size.y) > MOST_PICTURE_SIDE || size.x != floor(size.x) ||
        size.y != floor(size.y))
        return FAIL(KARST_ERROR_ARGUMENT, "size: each side must be a whole number from 1 to %d", MOST_PICTURE_SIDE);
    const karst_render_mode mode = (karst_render_mode)given[MODE].integer;
    const bool is_lit = mode == KARST_RENDER_LIT;
    if (given[SAMPLES].is_given && !is_lit && mode != KARST_RENDER_PATH)
        return FAIL(KARST_ERROR_ARGUMENT, "samples are for the modes \"lit\" and \"path\"");
    const uint32_t pixels = (uint32_t)(size.x * size.y);
    *picture =
        (karst_picture){.struct_size = sizeof *picture,
                        .mode = mode,
                        .width = (uint32_t)size.x,
                        .height = (uint32_t)size.y,
                        .antialias = is_lit || mode == KARST_RENDER_SHADED ? 2 : 1,
                        .samples = given[SAMPLES].is_given || !is_lit ? (uint32_t)given[SAMPLES].integer : CACHE_FRAMES,
                        .light_rays = pixels < THUMBNAIL_PIXELS ? RAYS_A_PIXEL * pixels : 0,
                        .progress = kst_toolbox_progress,
                        .user = call->toolbox};
    return KARST_OK;
}

/// The first enabled entity that shows an endless grid, or SCENE_SLOT.
static uint32_t find_land(const karst_scene *scene) {
    uint32_t slot = SCENE_SLOT;
    while ((slot = slot_after(scene, slot, SCENE_SLOT))) {
        const karst_placed_grid *placed = placed_at(scene, slot);
        if (placed && karst_grid_generator(karst_scene_grid(scene, placed->grid)) && slot_is_enabled(scene, slot))
            break;
    }
    return slot;
}

static karst_status look_over_land(const karst_scene *scene, uint32_t slot, karst_camera *camera) {
    const karst_transform world = kst_slot_world(scene, slot);
    const double size = placed_at(scene, slot)->voxel_size * world.scale.x;
    TRY(karst_grid_find_lookout(karst_scene_grid(scene, placed_at(scene, slot)->grid), camera));
    camera->eye = dvec3_along(world.position, quat_rotate(world.rotation, camera->eye), size);
    camera->target = dvec3_along(world.position, quat_rotate(world.rotation, camera->target), size);
    camera->up = quat_rotate(world.rotation, camera->up);
    return KARST_OK;
}

static karst_status bounds_to_frame(const operation_call *call, karst_dbox *box) {
    const argument *subject = &call->given[SUBJECT];
    if (!subject->is_given) return karst_scene_bounds(call->scene, box);
    karst_box cells;
    TRY(karst_grid_bounds(subject->grid, &cells));
    if (cells.min.x > cells.max.x)
        return FAIL(KARST_ERROR_ARGUMENT, "subject: it is empty, so there is nothing to frame");
    return kst_cells_in_world(call->scene, subject->entity, cells, box);
}

static karst_status aim(const operation_call *call, const karst_picture *picture, karst_camera *camera) {
    const argument *given = call->given;
    *camera = (karst_camera){.struct_size = sizeof *camera,
                             .projection = given[ORTHO].flag ? KARST_ORTHOGRAPHIC : KARST_PERSPECTIVE,
                             .eye = given[EYE].point,
                             .target = given[TARGET].point,
                             .fov_degrees = given[FOV].number};
    if (given[EYE].is_given != given[TARGET].is_given) return FAIL(KARST_ERROR_ARGUMENT, "eye and target go together");
    if (given[EYE].is_given && (given[SUBJECT].is_given || given[DIRECTION].is_given))
        return FAIL(KARST_ERROR_ARGUMENT, "subject and direction are for framing, so they do not go with eye");
    if (given[EYE].is_given) return KARST_OK;

    const uint32_t land = find_land(call->scene);
    if (given[SUBJECT].is_given ? karst_grid_generator(given[SUBJECT].grid) != NULL : land != SCENE_SLOT) {
        if (given[DIRECTION].is_given)
            return FAIL(KARST_ERROR_ARGUMENT, "an endless world cannot be framed; give eye and target");
        return look_over_land(
            call->scene, given[SUBJECT].is_given ? (uint32_t)karst_entity_index(given[SUBJECT].entity) : land, camera);
    }
    karst_dbox box;
    TRY(bounds_to_frame(call, &box));
    if (box.min.x > box.max.x) {
        camera->eye.z = 1; // Level, so that the picture is of the sky and its horizon.
        return KARST_OK;
    }
    camera->target = given[DIRECTION].point;
    camera->fov_degrees = number_or(&given[FOV], FRAMING_FOV_DEGREES);
    if (!given[SUBJECT].is_given) return karst_scene_frame(call->scene, camera, picture->width, picture->height);
    return kst_camera_frame(camera, box.min, box.max, picture->width, picture->height);
}

/// The renderer is new, so that no picture depends on those before.
static karst_status draw(const operation_call *call, const karst_camera *camera, karst_picture picture) {
    karst_toolbox *toolbox = call->toolbox;
    const karst_vista_desc *reach =
        KARST_DESC(karst_vista_desc, .detail = (uint32_t)call->given[DETAIL].integer,
                   .distance = (uint32_t)call->given[DISTANCE].integer, .tasks = &toolbox->tasks,
                   .progress = kst_toolbox_progress, .user = toolbox);
    karst_environment light = {.struct_size = sizeof light};
    karst_vista *vista;
    karst_renderer *renderer = NULL;
    picture.environment = &light;
    TRY(karst_vista_environment(call->scene, reach, &light));
    TRY(karst_vista_create(call->scene, reach, &vista));
    karst_status status = karst_vista_load(vista, camera);
    if (status == KARST_OK)
        status = karst_renderer_create(
            KARST_DESC(karst_renderer_desc, .tasks = &toolbox->tasks, .allocator = &toolbox->allocator), &renderer);
    if (status == KARST_OK) status = karst_renderer_draw_scene(renderer, call->scene, camera, &picture);
    karst_renderer_destroy(renderer);
    karst_vista_destroy(vista);
    return status;
}

static karst_status render(operation_call *call) {
    karst_picture picture;
    karst_camera camera;
    camera_view view;
    byte_array pixels = {0};
    TRY(plan_picture(call, &picture));
    TRY(aim(call, &picture, &camera));
    TRY(kst_camera_view(&camera, picture.width, picture.height, &view));
    TRY(reply(call, json_pack("{so so sf}", "eye", kst_json_point(camera.eye), "target", kst_json_point(camera.target),
                              "fov", camera.fov_degrees > 0 ? camera.fov_degrees : 60.0)));
    TRY(kst_picture_begin(call, &call->given[PATH], picture.width, picture.height, &pixels));
    picture.pixels = pixels.items;
    karst_status status = draw(call, &camera, picture);
    if (status == KARST_OK)
        status = kst_picture_deliver(call, &call->given[PATH], picture.width, picture.height, &pixels);
    ARRAY_FREE(&call->toolbox->allocator, &pixels);
    return status;
}

static const operation render_operation = {
    .name = "render",
    .summary =
        "Draws the scene. With no eye it frames all of it, or finds a view of an endless world, which is streamed in "
        "around the camera.",
    .returns = "The camera that it used: `eye`, `target` and `fov`.",
    .result_type = "table",
    .params =
        (const param[]){
            PICTURE_PATH,
            {"size", PARAM_PAIR, .is_optional = true,
             .help = "Width and height in pixels, up to 8192. Default: 1280 by 720."},
            {"eye", PARAM_POINT, .is_optional = true, .help = "Where the camera is, in world units; it needs target."},
            {"target", PARAM_POINT, .is_optional = true, .help = "The point in the middle of the picture."},
            {"subject", PARAM_GRID, .is_optional = true,
             .help = "Frames only this world or shape; the rest is still drawn."},
            {"direction", PARAM_POINT, .is_optional = true,
             .help = "Which way a framing camera looks. Default: down from the +X +Z corner."},
            {"fov", PARAM_NUMBER, .is_optional = true, .least = 0.01, .most = 179,
             .help = "Vertical, in degrees. Default: 25 for framing, and otherwise 60."},
            {"ortho", PARAM_BOOL, .is_optional = true, .help = "Parallel rays. Default: false."},
            {"mode", PARAM_CHOICE, .is_optional = true,
             .choices = (const char *const[]){"lit", "flat", "normal", "depth", "heat", "shaded", "path", NULL},
             .help = "\"shaded\" is quick and has no shadows, \"path\" is path traced, and \"flat\" has exact colours. "
                     "Default: \"lit\"."},
            {"samples", PARAM_INTEGER, .is_optional = true, .least = 1, .most = MOST_SAMPLES,
             .help = "Paths a pixel in \"path\" (default: 64), or rounds of bounce light in \"lit\" (16)."},
            {"distance", PARAM_INTEGER, .is_optional = true, .least = 16, .most = 1 << 20,
             .help = "How far an endless world is drawn, in cells. Default: 16384."},
            {"detail", PARAM_INTEGER, .is_optional = true, .least = 16, .most = 2048,
             .help = "How far it has full detail, in cells; less is quicker. Default: 512."},
            {0}},
    .run = render,
};

const operation_group kst_render_operations = {"Pictures", (const operation *const[]){&render_operation, NULL}};
