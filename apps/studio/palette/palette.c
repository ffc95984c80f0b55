// Keeps what is chosen, and which grid is on offer.
#include "editor.h"
#include "state.h"

#include <karst/component.h>
#include <stdlib.h>

#define FIRST_COLOR KARST_RGB(255, 0, 0)

static const karst_grid_id no_grid = {0};

static karst_status make_parts(palette *state) {
    karst_status status = icons_create(&state->icons);
    if (status == KARST_OK) status = editor_create(&state->editor);
    if (status == KARST_OK) status = karst_blocks_create(NULL, &state->builtin);
    if (status == KARST_OK) status = karst_blocks_add_builtin(state->builtin);
    return status == KARST_OK ? pick_take(&state->chosen, NULL, FIRST_COLOR, no_grid) : status;
}

exit_code palette_start(studio *app) {
    app->palette = calloc(1, sizeof *app->palette);
    if (!app->palette || make_parts(app->palette) != KARST_OK) return report_failure("out of memory");
    app->palette->channels[0] = 1;
    return EXIT_DONE;
}

void palette_stop(studio *app) {
    palette *state = app->palette;
    if (!state) return;
    palette_leave_scene(app);
    pick_clear(&state->chosen);
    shelf_free(&state->own_blocks);
    shelf_free(&state->offered_blocks);
    editor_destroy(state->editor);
    karst_blocks_destroy(state->builtin);
    icons_destroy(state->icons);
    free(state);
    app->palette = NULL;
}

void palette_leave_scene(studio *app) {
    palette *state = app->palette;
    if (!state) return;
    state->grid = state->chosen.origin = state->common.grid = no_grid;
    state->has_chosen = state->shows_hotbar = false;
    state->filter[0] = 0;
    state->slot = 0;
    for (size_t i = 0; i < HOTBAR_SLOTS; i++) pick_clear(&state->slots[i]);
    editor_leave_scene(state->editor);
}

karst_blocks *palette_blocks(const studio *app) {
    const karst_grid *grid = karst_scene_grid(document_scene(&app->document), app->palette->grid);
    return grid ? karst_grid_blocks(grid) : NULL;
}

static karst_grid_id grid_to_offer(const document *open) {
    const karst_scene *scene = document_scene(open);
    const void *placed = NULL;
    if (open->selected.id && karst_component_get(scene, open->selected, KARST_PLACED_GRID, &placed) == KARST_OK &&
        placed && ((const karst_placed_grid *)placed)->grid.id)
        return ((const karst_placed_grid *)placed)->grid;
    return karst_scene_next_grid(scene, no_grid);
}

/// Starts a world of blocks with its first block, and any other with a colour.
static void suit_the_grid(studio *app) {
    palette *state = app->palette;
    karst_blocks *blocks = palette_blocks(app);
    const karst_voxel first = stock_nearest((stock){blocks, STOCK_BLOCKS}, 1);
    state->shows_colors = state->grid.id && !first;
    if (first) {
        studio_check(app, pick_take(&state->chosen, blocks, first, state->grid));
    } else if (!material_of(state->chosen.value)) {
        studio_check(app, pick_take(&state->chosen, NULL, FIRST_COLOR, no_grid));
    }
}

static void follow_the_scene(studio *app) {
    palette *state = app->palette;
    const karst_grid_id before = state->grid;
    state->grid = grid_to_offer(&app->document);
    if (state->grid.id != before.id && !state->has_chosen) suit_the_grid(app);
    const karst_scene *scene = document_scene(&app->document);
    studio_check(app, pick_follow(&state->chosen, scene));
    for (size_t i = 0; i < HOTBAR_SLOTS; i++) studio_check(app, pick_follow(&state->slots[i], scene));
}

void palette_update(studio *app) {
    if (!app->is_playing) app->palette->shows_hotbar = false;
    follow_the_scene(app);
    editor_show(app);
}

void palette_take(studio *app, const karst_blocks *blocks, karst_voxel value, karst_grid_id origin) {
    app->palette->has_chosen |= studio_check(app, pick_take(&app->palette->chosen, blocks, value, origin));
}

const char *palette_name(const pick *named) {
    const uint32_t material = material_of(named->value), rgb = rgb_of(named->value);
    if (!material) return stock_name((stock){named->blocks, STOCK_BLOCKS}, named->value);
    if (material == KARST_MATTE) return formatted("#%06X", rgb);
    return formatted("#%06X, %s", rgb, material_word(named->blocks, material));
}

karst_status palette_value(studio *app, karst_grid *grid, karst_voxel *value) {
    const pick *chosen = &app->palette->chosen;
    app->palette->has_chosen = true;
    if (material_of(chosen->value)) colors_remember(app->palette, chosen->value);
    return karst_blocks_translate(karst_grid_blocks(grid), chosen->blocks, chosen->value, value);
}

static karst_grid_id grid_with_set(const karst_scene *scene, const karst_blocks *blocks) {
    karst_grid_id id = karst_scene_next_grid(scene, no_grid);
    while (id.id && karst_grid_blocks(karst_scene_grid(scene, id)) != blocks) id = karst_scene_next_grid(scene, id);
    return id;
}

void palette_choose(studio *app, const karst_grid *grid, karst_voxel value) {
    if (value == KARST_AIR) return;
    palette *state = app->palette;
    const karst_blocks *blocks = karst_grid_blocks(grid);
    palette_take(app, blocks, value, grid_with_set(document_scene(&app->document), blocks));
    state->shows_colors = material_of(state->chosen.value) != 0;
    state->reveals_chosen = true;
    if (state->shows_colors) colors_remember(state, state->chosen.value);
    if (state->shows_hotbar) hotbar_hold_chosen(app);
}
