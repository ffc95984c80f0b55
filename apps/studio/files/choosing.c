// The dialogs that choose a file: to open, to save as, and to export.
#include "parts.h"

#include "cli/input.h"
#include "cli/output.h"
#include "cli/placements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// How far the region that is first offered for an endless grid reaches from what the camera looks at, in cells.
enum { REGION_REACH = 64 };

static const char *const MESHER_NAMES[] = {[KARST_MESHER_GREEDY] = "As in the scene",
                                           [KARST_MESHER_SIMPLE] = "Simple",
                                           [KARST_MESHER_SMOOTH] = "Smooth",
                                           [KARST_MESHER_HYBRID] = "Hybrid"};

static int32_t cell_of(double coordinate) {
    return (int32_t)fmax(-KARST_COORD_MAX, fmin(KARST_COORD_MAX, floor(coordinate)));
}

static karst_ivec3 cell_near(karst_dvec3 middle, double offset) {
    return (karst_ivec3){cell_of(middle.x + offset), cell_of(middle.y + offset), cell_of(middle.z + offset)};
}

static void offer_region(studio *app) {
    files *state = app->files;
    placements shown;
    studio_check(app, list_placements(document_scene(&app->document), &shown));
    const placement *endless = first_endless(&shown);
    state->is_endless = endless;
    if (endless) {
        const karst_dvec3 seen = app->camera.target, corner = endless->origin;
        const double size = endless->voxel_size;
        const karst_dvec3 middle = {(seen.x - corner.x) / size, (seen.y - corner.y) / size, (seen.z - corner.z) / size};
        state->export.region = (karst_box){cell_near(middle, -REGION_REACH), cell_near(middle, REGION_REACH - 1)};
    }
    free(shown.items);
}

void choose_file(studio *app, dialog which) {
    files *state = app->files;
    const char *path = state->source.path, *name = *path ? name_in(path) : "untitled";
    if (is_builtin(name)) name = strchr(name, ':') + 1;
    karst_format own;
    const bool has_own = state->source.is_own_file && saved_format_of(name, &own);
    state->extension = which == EXPORT_DIALOG ? state->export_extension : has_own ? own.extension : NATIVE_EXTENSION;
    const char *offered =
        which == OPEN_DIALOG ? "" : formatted("%.*s%s", (int)stem_length(name), name, state->extension);
    browser_begin(&state->browser, *path == '/' ? formatted("%.*s", (int)(name_in(path) - path), path) : ".", offered);
    if (which == EXPORT_DIALOG) offer_region(app);
    state->dialog = which;
}

/// The list has what the rest of the dialog leaves of the window.
static float list_height(const studio *app, float other_rows) {
    const float most = 250, least = 50;
    int height = 0;
    SDL_GetWindowSize(app->window.handle, NULL, &height);
    return fmaxf(least, fminf(most, (float)height - other_rows * (gui_row_height() + 4)));
}

void open_dialog(studio *app) {
    files *state = app->files;
    browser *list = &state->browser;
    char path[PATH_MAX];
    bool is_chosen = browser_show(list, list_height(app, 8));
    gui_checkbox("Keep a .vox's objects", &state->keeps_objects);
    gui_tooltip("As entities that can be moved. Otherwise they become one grid, which draws faster.");
    is_chosen |= gui_button("Open");
    gui_same_line();
    if (list->is_minecraft_world) {
        if (gui_button("Open this Minecraft folder")) intend(app, TO_OPEN, list->folder);
        gui_same_line();
    }
    if (wants_to_cancel(app)) dismiss_dialog(state);
    if (!is_chosen) return;
    if (is_builtin(list->name)) {
        intend(app, TO_OPEN, list->name);
    } else if (browser_choose(list, path)) {
        if (file_facts(path).st_mode)
            intend(app, TO_OPEN, path);
        else
            browser_refuse(list, formatted("There is no file %s", path));
    }
}

static const char *title_of(const karst_format *format) {
    return formatted("%s  (%s)", format->name, format->extension);
}

static bool begin_chooser(files *state, const char *label, const char *text) {
    const bool is_open = gui_begin_chooser(label, text);
    state->has_open_chooser |= is_open;
    return is_open;
}

/// The ending of the name decides, so choosing a format changes that.
static void show_formats(files *state, bool is_export) {
    char *name = state->browser.name;
    karst_format format;
    if (saved_format_of(name, &format) && (is_export || is_native(name))) state->extension = format.extension;
    if (!saved_format_of(state->extension, &format) || !begin_chooser(state, "Format", title_of(&format))) return;
    for (size_t i = 0; karst_format_get(i, &format); i++) {
        if (!format.can_save || (!is_export && !is_native(format.extension))) continue;
        if (!gui_choice(title_of(&format), strcmp(format.extension, state->extension) == 0)) continue;
        state->extension = format.extension;
        if (*name) copy_text(name, PATH_MAX, formatted("%.*s%s", (int)stem_length(name), name, format.extension));
    }
    gui_end_popup();
}

static void show_cell(const char *label, karst_ivec3 *cell) {
    double values[] = {cell->x, cell->y, cell->z};
    if (gui_numbers(label, values, 3, 1, "%.0f") & GUI_CHANGED)
        *cell = cell_near((karst_dvec3){values[0], values[1], values[2]}, 0);
}

static void show_mesh_options(files *state) {
    export_options *options = &state->export;
    if (begin_chooser(state, "Mesher", MESHER_NAMES[options->mesher])) {
        for (karst_mesher each = 0; each < (karst_mesher)COUNT_OF(MESHER_NAMES); each++) {
            if (gui_choice(MESHER_NAMES[each], each == options->mesher)) options->mesher = each;
        }
        gui_end_popup();
    }
    gui_checkbox("Watertight", &options->is_watertight);
    gui_tooltip("No T-junctions, so that opaque cubes make a closed surface");
    gui_checkbox("Centred", &options->is_centered);
    gui_tooltip("Moves the middle of the mesh to the origin");
}

static const char *what_it_holds(const char *extension) {
    if (is_native(extension)) return "Holds the whole scene.";
    if (is_mesh_path(extension)) return "Holds surfaces and materials, but no voxels, physics or sky.";
    if (has_extension(extension, ".vox")) return "Holds objects in 255 colours, but no block textures, physics or sky.";
    return "Holds one grid of cells, but no entities, materials, physics or sky.";
}

static void show_export_options(files *state) {
    export_options *options = &state->export;
    gui_wrapped_text(GUI_FAINT, what_it_holds(state->extension));
    state->export_extension = state->extension;
    if (is_mesh_path(state->extension))
        show_mesh_options(state);
    else
        *options = (export_options){.is_flat = options->is_flat, .region = options->region};
    gui_checkbox("Flatten", &options->is_flat);
    gui_tooltip("Merges all that shows into one grid, at the finest voxel size");
    options->has_region = state->is_endless && (options->is_flat || !is_native(state->extension));
    if (!options->has_region) return;
    show_cell("Endless ground from", &options->region.min);
    show_cell("To", &options->region.max);
}

static void write_chosen(studio *app, bool is_export) {
    files *state = app->files;
    char typed[PATH_MAX], path[PATH_MAX];
    karst_format format;
    if (!browser_choose(&state->browser, typed)) return;
    const char *ending = saved_format_of(typed, &format) ? "" : state->extension;
    if (!join_path(path, "", formatted("%s%s", typed, ending)) || !has_extension(path, ending)) {
        browser_refuse(&state->browser, "That path is too long.");
    } else if (!is_export && !is_native(path)) {
        browser_refuse(&state->browser,
                       formatted("A %s file cannot hold the whole scene. File > Export writes one.", format.extension));
    } else if (file_facts(path).st_mode) {
        ask_to_replace(app, path, formatted("There is a file %s already.", path));
    } else {
        state->dialog = NO_DIALOG;
        saving_begin(app, path, is_export ? &state->export : NULL);
    }
}

void save_dialog(studio *app) {
    files *state = app->files;
    const bool is_export = state->dialog == EXPORT_DIALOG;
    bool is_chosen = browser_show(&state->browser, list_height(app, is_export ? 15 : 9));
    show_formats(state, is_export);
    if (is_export) show_export_options(state);
    is_chosen |= gui_button(is_export ? "Export" : "Save");
    gui_same_line();
    if (wants_to_cancel(app)) dismiss_dialog(state);
    if (is_chosen) write_chosen(app, is_export);
}
