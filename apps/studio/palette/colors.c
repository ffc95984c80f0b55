// The palette's colours: the picker, the recent ones, and those of the grid.
#include "census.h"
#include "state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_COLUMNS = 3 };

static const float recent_side = 22, swatch_side = 19;

void colors_remember(palette *state, karst_voxel color) {
    color = colored(KARST_MATTE, color);
    size_t at = 0;
    while (at < state->recent_count && state->recent[at] != color) at++;
    if (at == MOST_RECENT) at--;
    if (at == state->recent_count) state->recent_count++;
    memmove(state->recent + 1, state->recent, at * sizeof color);
    state->recent[0] = color;
}

const swatches *colors_of_grid(studio *app, bool recounts) {
    swatches *common = &app->palette->common;
    const karst_grid_id id = app->palette->grid;
    const karst_grid *grid = karst_scene_grid(document_scene(&app->document), id);
    if (!grid) *common = (swatches){0};
    if (!grid || (common->grid.id == id.id && (!recounts || common->version == karst_grid_version(grid))))
        return common;

    *common = (swatches){.grid = id, .version = karst_grid_version(grid)};
    const census taken = census_take(grid);
    for (size_t i = 0; i < taken.count && common->count < MOST_SWATCHES; i++) {
        if (material_of(taken.values[i].value)) common->values[common->count++] = taken.values[i].value;
    }
    free(taken.values);
    return common;
}

/// Gives the colour that was clicked, or air. `slots` may be more than there are colours.
static karst_voxel show_swatches(studio *app, const char *label, const karst_voxel *values, size_t count, size_t slots,
                                 size_t columns, float side) {
    const size_t rows = (slots + columns - 1) / columns;
    const gui_area area = gui_make_area(label, "", (point){(float)columns * side, (float)rows * side});
    karst_voxel pointed = KARST_AIR;
    gui_push_name(label);
    for (size_t i = 0; i < slots; i++) {
        const size_t row = i / columns;
        const rect cell = {area.place.x + (float)(i % columns) * side, area.place.y + (float)row * side, side, side};
        const rect inner = {cell.x + 2, cell.y + 2, side - 4, side - 4};
        gui_draw_rect(inner, i < count ? colored(KARST_MATTE, values[i]) : GUI_FIELD, 2);
        if (i >= count) continue;
        gui_mark(formatted("%zu", i), formatted("#%06X", rgb_of(values[i])), cell);
        if (area.is_hovered && rect_holds(cell, app->input.pointer)) pointed = values[i];
        if (pick_is(&app->palette->chosen, palette_blocks(app), values[i])) gui_draw_frame(cell, GUI_INK, 3, 1);
    }
    gui_pop_name();
    const char *word = material_word(palette_blocks(app), material_of(pointed));
    if (pointed) gui_tooltip(formatted("#%06X, %s", rgb_of(pointed), word));
    if (!pointed && !count) gui_tooltip("The colours that you use show here.");
    return area.is_clicked ? pointed : KARST_AIR;
}

/// A colour keeps its material.
static void choose_rgb(studio *app, uint32_t rgb) {
    pick *chosen = &app->palette->chosen;
    if (!material_of(chosen->value)) {
        palette_take(app, NULL, colored(KARST_MATTE, rgb), (karst_grid_id){0});
        return;
    }
    chosen->value = colored(material_of(chosen->value), rgb);
    chosen->origin_value = colored(material_of(chosen->origin_value), rgb);
    app->palette->has_chosen = true;
}

/// Six digits or three, with or without a "#".
static bool read_hex(const char *text, uint32_t *rgb) {
    text += strspn(text, " #");
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if ((digits != 3 && digits != 6) || text[digits + strspn(text + digits, " ")]) return false;
    *rgb = (uint32_t)strtoul(text, NULL, 16);
    if (digits == 3) *rgb = ((*rgb & 0xF00) << 8 | (*rgb & 0xF0) << 4 | (*rgb & 0xF)) * 0x11;
    return true;
}

static void show_hex(studio *app) {
    palette *state = app->palette;
    uint32_t rgb = rgb_of_channels(state->channels);
    if (!state->is_typing_hex) (void)snprintf(state->hex, sizeof state->hex, "#%06X", rgb);
    const unsigned result = gui_text_field("Hex", state->hex, sizeof state->hex, "#RRGGBB");
    state->is_typing_hex = result & GUI_ACTIVE;
    if (!(result & (GUI_DONE | GUI_ENTERED))) return;
    if (read_hex(state->hex, &rgb)) {
        choose_rgb(app, rgb);
        colors_remember(state, rgb);
    } else {
        studio_notify(app, GUI_BAD,
                      formatted("\"%s\" is not a colour. Write six hexadecimal digits, as in #C08020.", state->hex));
    }
}

static void show_material(studio *app) {
    const palette *state = app->palette;
    karst_blocks *blocks = palette_blocks(app);
    const uint32_t held = material_of(state->chosen.value) ? material_of(state->chosen.value) : KARST_MATTE;
    const bool is_of_set = held == KARST_MATTE || (karst_blocks_material(blocks, held, NULL) &&
                                                   pick_is(&state->chosen, blocks, state->chosen.value));
    const char *text = is_of_set ? material_title(blocks, held) : material_word(state->chosen.blocks, held);
    const uint32_t clicked = material_chooser(blocks, text, is_of_set ? held : 0);
    if (clicked) palette_take(app, blocks, colored(clicked, rgb_of_channels(state->channels)), state->grid);
}

static void show_common(studio *app) {
    // Counting takes a while in a large grid, so it waits until the user has left off working in the picture.
    const bool is_at_work = rect_holds(app->picture, app->input.pointer) || app->input.buttons[MOUSE_LEFT];
    const swatches *common = colors_of_grid(app, !is_at_work);
    if (!common->count) return;
    gui_text(GUI_FAINT, "In this grid");
    gui_begin_scroll("Swatches", fmaxf(gui_room().y, swatch_side));
    const size_t columns = (size_t)fmaxf(1, gui_room().x / swatch_side);
    const karst_voxel clicked =
        show_swatches(app, "Common", common->values, common->count, common->count, columns, swatch_side);
    gui_end_scroll();
    if (clicked) palette_take(app, palette_blocks(app), clicked, app->palette->grid);
}

void colors_show(studio *app) {
    palette *state = app->palette;
    const karst_voxel chosen = state->chosen.value;
    if (material_of(chosen) && rgb_of(chosen) != rgb_of_channels(state->channels))
        channels_of_rgb(chosen, state->channels);

    const float picker_width = fmaxf(60, gui_room().x - RECENT_COLUMNS * recent_side - 8);
    const unsigned result = gui_color_picker("Picker", state->channels, picker_width);
    if (result & GUI_CHANGED) choose_rgb(app, rgb_of_channels(state->channels));
    gui_same_line();
    const karst_voxel recent =
        show_swatches(app, "Recent", state->recent, state->recent_count, MOST_RECENT, RECENT_COLUMNS, recent_side);
    if (recent) choose_rgb(app, recent);
    show_hex(app);
    show_material(app);
    show_common(app);
}
