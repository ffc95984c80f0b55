// Chooses a grid for the map as `karst map` does, and moves over it.
#include "chart.h"

#include "ground.h"
#include "lens.h"

/// The map holds more than the most in view, as it keeps whole tiles of them.
enum { COLUMNS_A_FRAME = 1 << 17, MOST_COLUMNS_IN_VIEW = 2048 * 2048, MOST_FLATTENED_SIDE = 2048, LEAST_RELIEF = 256 };

static const double zoom_a_notch = 1.25, largest_scale = 64, flood_step = 4;
static const float marker_size = 11, legend_margin = 8;

void chart_release(chart *plan) {
    karst_map_destroy(plan->map);
    karst_grid_destroy(plan->flattened);
    free(plan->sheet.pixels);
    plan->map = NULL;
    plan->flattened = plan->placed.grid = NULL;
    plan->sheet = (canvas){0};
    plan->revision = 0;
    plan->busy_until = 0;
}

static karst_status flatten(chart *plan, const karst_scene *scene, const placements *shown) {
    karst_dbox bounds;
    karst_status status = karst_scene_bounds(scene, &bounds);
    if (status != KARST_OK) return status;
    double size = INFINITY;
    for (size_t i = 0; i < shown->count; i++) size = fmin(size, shown->items[i].voxel_size);
    while (fmax(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) / size > 2 * MOST_FLATTENED_SIDE) size *= 2;
    const double start = studio_clock();
    status = karst_scene_flatten(scene, size, &plan->flattened);
    plan->busy_until = start + 10 * (studio_clock() - start);
    plan->placed = (placement){.grid = plan->flattened, .rotation.w = 1, .voxel_size = size};
    return status;
}

static karst_status choose_grid(chart *plan, const karst_scene *scene) {
    karst_grid_destroy(plan->flattened);
    plan->flattened = NULL;
    plan->placed = (placement){.rotation.w = 1, .voxel_size = 1};
    placements shown = {0};
    karst_status status = list_placements(scene, &shown);
    const bool is_plain = shown.count == 1 && fabs(shown.items->rotation.w) == 1;
    const placement *chosen = is_plain ? shown.items : first_endless(&shown);
    if (chosen) plan->placed = *chosen;
    if (status == KARST_OK && !chosen && shown.count) status = flatten(plan, scene, &shown);
    free(shown.items);
    return status;
}

/// Empty for an endless grid.
static karst_box bounds_of(const karst_grid *grid) {
    karst_box bounds = {.min.x = 1};
    if (grid && !karst_grid_generator(grid)) (void)karst_grid_bounds(grid, &bounds);
    return bounds;
}

static karst_status make_map(chart *plan, const studio *app) {
    const karst_box bounds = bounds_of(plan->placed.grid);
    const double relief = fmax((double)bounds.max.y + 1 - bounds.min.y, LEAST_RELIEF);
    return karst_map_create(KARST_DESC(karst_map_desc, .low_ground = bounds.min.y, .high_ground = bounds.min.y + relief,
                                       .tasks = karst_pool_tasks(app->pool)),
                            &plan->map);
}

static void aim(chart *plan, rect picture, vector eye) {
    const karst_box bounds = bounds_of(plan->placed.grid);
    const bool has_bounds = bounds.min.x <= bounds.max.x;
    const double across = (double)bounds.max.x + 1 - bounds.min.x, down = (double)bounds.max.z + 1 - bounds.min.z;
    plan->x = has_bounds ? bounds.min.x + across / 2 : eye.x;
    plan->z = has_bounds ? bounds.min.z + down / 2 : eye.z;
    plan->scale = has_bounds ? 0.9 * fmin(picture.width / across, picture.height / down) : 1;
    if (!plan->floods) plan->flood_height = has_bounds ? floor(bounds.min.y * 0.75 + bounds.max.y * 0.25) : 16;
}

static point from_middle(rect picture, point at) {
    return (point){at.x - picture.x - picture.width / 2, at.y - picture.y - picture.height / 2};
}

static void answer_mouse(chart *plan, const studio *app) {
    const controls *input = &app->input;
    if (plan->is_dragged) {
        plan->x -= input->now.motion.x / plan->scale;
        plan->z -= input->now.motion.y / plan->scale;
    }
    bool is_held = false;
    for (mouse_button button = 0; button < MOUSE_BUTTONS; button++) {
        is_held |= input->buttons[button];
        plan->is_dragged |= input->now.pressed[button] && !app->is_playing && studio_points_at_picture(app);
    }
    plan->is_dragged &= is_held;

    const double notches = app->is_playing || studio_points_at_picture(app) ? input->now.wheel : 0;
    const double least = sqrt((double)app->picture.width * app->picture.height / MOST_COLUMNS_IN_VIEW);
    const double scale = fmin(fmax(plan->scale * pow(zoom_a_notch, notches), least), largest_scale);
    const point fixed = notches != 0 ? from_middle(app->picture, input->pointer) : (point){0, 0};
    plan->x += fixed.x / plan->scale - fixed.x / scale;
    plan->z += fixed.y / plan->scale - fixed.y / scale;
    plan->scale = scale;
}

/// An arrow, which stays at the picture's edge if the camera is beyond that.
static void draw_marker(const chart *plan, rect picture, const karst_camera *camera) {
    const double most_x = picture.width / 2 - marker_size, most_y = picture.height / 2 - marker_size;
    const point at = {
        picture.x + picture.width / 2 + (float)fmin(fmax((camera->eye.x - plan->x) * plan->scale, -most_x), most_x),
        picture.y + picture.height / 2 + (float)fmin(fmax((camera->eye.z - plan->z) * plan->scale, -most_y), most_y)};
    const vector right = lens_axes_of(camera).right;
    const point side = {(float)right.x * marker_size, (float)right.z * marker_size}, ahead = {side.y, -side.x};
    const point corners[] = {{at.x + ahead.x, at.y + ahead.y},
                             {at.x + (side.x - ahead.x) * 0.6F, at.y + (side.y - ahead.y) * 0.6F},
                             {at.x - (side.x + ahead.x) * 0.6F, at.y - (side.y + ahead.y) * 0.6F}};
    gui_draw_circle(at, marker_size, 0xE0FFFFFFU, 0);
    gui_draw_polygon(corners, COUNT_OF(corners), 0xFFD02820U);
    gui_mark("Map marker", "", (rect){at.x - marker_size, at.y - marker_size, 2 * marker_size, 2 * marker_size});
}

static const char *describe_column(const chart *plan, const studio *app) {
    const bool is_pointed = !app->is_playing && studio_points_at_picture(app);
    const point offset = is_pointed ? from_middle(app->picture, app->input.pointer) : (point){0, 0};
    const double x = floor(plan->x + offset.x / plan->scale), z = floor(plan->z + offset.y / plan->scale);
    karst_column column = {0};
    if (plan->placed.grid && fmax(fabs(x), fabs(z)) <= KARST_COORD_MAX)
        (void)karst_map_column(plan->map, plan->placed.grid, (int32_t)x, (int32_t)z, &column, NULL);
    return column.surface ? formatted("x %.0f, z %.0f, height %g", x, z, column.height)
                          : formatted("x %.0f, z %.0f", x, z);
}

static void show_legend(chart *plan, const studio *app) {
    const SDL_Keycode key = gui_wants_keys() ? 0 : app->input.now.key.sym;
    if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN) {
        if (plan->floods) plan->flood_height += key == SDLK_PAGEUP ? flood_step : -flood_step;
        plan->floods = true;
    }
    gui_begin_overlay("Map", (point){app->picture.x + legend_margin, app->picture.y + legend_margin}, (point){0, 0},
                      !app->is_playing);
    gui_fact("Column", describe_column(plan, app), 60);
    gui_checkbox("Flood", &plan->floods);
    gui_same_line();
    gui_next_width(70);
    plan->floods |= gui_numbers("##Height", &plan->flood_height, 1, 0.25, "%.1f") & GUI_CHANGED;
    gui_tooltip("Page Up and Page Down also move it.");
    gui_end_panel();
}

karst_status chart_update(chart *plan, studio *app) {
    const chart before = *plan;
    karst_status status = KARST_OK;
    const bool may_wait = plan->flattened && app->is_playing && app->now < plan->busy_until;
    if (plan->revision != app->document.revision && !may_wait) {
        plan->revision = app->document.revision;
        status = choose_grid(plan, document_scene(&app->document));
    }
    if (status == KARST_OK && !plan->map) status = make_map(plan, app);
    const karst_camera camera = camera_in_grid(&plan->placed, app->camera);
    if (plan->scale == 0 || app->action == ACTION_FRAME) aim(plan, app->picture, camera.eye);
    answer_mouse(plan, app);
    if (app->is_playing) {
        plan->x = camera.eye.x;
        plan->z = camera.eye.z;
    }
    draw_marker(plan, app->picture, &camera);
    show_legend(plan, app);
    plan->is_stale |= plan->revision != before.revision || plan->x != before.x || plan->z != before.z ||
                      plan->scale != before.scale || plan->floods != before.floods ||
                      plan->flood_height != before.flood_height;
    return status;
}

karst_status chart_draw(chart *plan, extent size, rect picture, bool waits) {
    plan->is_stale = plan->is_partial = false;
    karst_status status = canvas_resize(&plan->sheet, size);
    if (status != KARST_OK) return status;
    if (!plan->placed.grid || !plan->map) {
        SDL_memset(plan->sheet.pixels, 0, plan->sheet.capacity);
        return KARST_OK;
    }
    status =
        karst_map_set_flood(plan->map, plan->floods ? KARST_DESC(karst_flood, .height = plan->flood_height) : NULL);
    if (status != KARST_OK) return status;
    status = karst_map_draw(
        plan->map, plan->placed.grid,
        KARST_DESC(karst_map_picture, .width = size.width, .height = size.height, .budget = waits ? 0 : COLUMNS_A_FRAME,
                   .left = plan->x - picture.width / 2 / plan->scale, .top = plan->z - picture.height / 2 / plan->scale,
                   .scale = plan->scale * size.width / picture.width, .pixels = plan->sheet.pixels));
    karst_map_stats stats = {.struct_size = sizeof stats};
    plan->is_partial = status == KARST_OK && karst_map_measure(plan->map, &stats) == KARST_OK && stats.pending > 0;
    return status;
}
