// The View menu, and the actions that choose what the picture is.
#include "state.h"
#include "view.h"

static const struct mode_info {
    karst_render_mode mode;
    const char *label, *hint;
} MODES[] = {
    {KARST_RENDER_LIT, "Lit", "Materials, shadows, fog and bounce light, as a game has them"},
    {KARST_RENDER_PATH, "Path traced", "The reference. It gathers paths while the camera rests."},
    {KARST_RENDER_SHADED, "Shaded", "Colours under a fixed light, without shadows"},
    {KARST_RENDER_FLAT, "Flat", "Each voxel's exact colour"},
    {KARST_RENDER_NORMAL, "Normals", "Each face's direction"},
    {KARST_RENDER_DEPTH, "Depth", "White for near and dark for far"},
    {KARST_RENDER_HEAT, "Heat map", "Memory reads per ray, from black through red and yellow to white"},
};

static size_t index_of(karst_render_mode mode) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(MODES) && MODES[index].mode != mode) index++;
    return index;
}

const char *mode_label(karst_render_mode mode) { return MODES[index_of(mode)].label; }

void menu_update(studio *app) {
    view *seen = app->view;
    if (app->action == ACTION_NEXT_MODE) {
        seen->mode = MODES[(index_of(seen->mode) + 1) % COUNT_OF(MODES)].mode;
        studio_notify(app, GUI_PLAIN, formatted("Mode: %s", mode_label(seen->mode)));
    }
    if (app->action == ACTION_COUNTERS) seen->count.are_shown = !seen->count.are_shown;
    if (app->action == ACTION_MAP) {
        seen->plan.is_shown = !seen->plan.is_shown;
        seen->hands.held = NO_GRIP;
        chart_release(&seen->plan);
        seen->plan.scale = 0;
    }
}

static void camera_items(studio *app) {
    view *seen = app->view;
    studio_menu_item(app, ACTION_FRAME, false, true);
    studio_menu_item(app, ACTION_SWITCH_CAMERA, seen->hands.flies, !seen->plan.is_shown);
    studio_menu_item(app, ACTION_ORTHOGRAPHIC, app->camera.projection == KARST_ORTHOGRAPHIC, !seen->plan.is_shown);
    float degrees = (float)field_of_view(&app->camera);
    gui_next_width(130);
    if (gui_slider("Field of view", &degrees, 10, 120, "%.0f", false) & GUI_CHANGED)
        app->camera.fov_degrees = SDL_clamp(degrees, 1, 179);
}

static void method_items(view *seen) {
    const bool has_gpu = seen->rays.used.gpu != NULL;
    for (int on_gpu = 1; on_gpu >= 0; on_gpu--) {
        const bool is_used = !seen->wants_meshes && on_gpu == has_gpu;
        if (!gui_menu_item(on_gpu ? "Trace on the GPU" : "Trace on the CPU", "", is_used, true)) continue;
        tracer_switch(&seen->rays, on_gpu);
        if (on_gpu == (seen->rays.used.gpu != NULL)) seen->wants_meshes = false;
    }
    if (gui_menu_item("Rasterise meshes", "", seen->wants_meshes, true)) seen->wants_meshes = !seen->wants_meshes;
    gui_tooltip("For lit, shaded and flat. The other modes need rays.");
}

void view_menu(studio *app) {
    view *seen = app->view;
    camera_items(app);
    gui_separator();
    for (const struct mode_info *each = MODES; each < MODES + COUNT_OF(MODES); each++) {
        if (gui_menu_item(each->label, "", each->mode == seen->mode, true)) seen->mode = each->mode;
        gui_tooltip(each->hint);
    }
    studio_menu_item(app, ACTION_NEXT_MODE, false, true);
    gui_separator();
    method_items(seen);
    gui_separator();
    studio_menu_item(app, ACTION_MAP, seen->plan.is_shown, true);
    studio_menu_item(app, ACTION_COUNTERS, seen->count.are_shown, true);
    studio_menu_item(app, ACTION_SCREENSHOT, false, true);
}
