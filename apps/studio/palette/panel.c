// The Palette panel: what is chosen, and the menu of blocks.
#include "state.h"

static const float chosen_side = 40, text_height = 17;

static void show_chosen(palette *state) {
    const pick *chosen = &state->chosen;
    const char *name = palette_name(chosen);
    const rect at = gui_make_area("Chosen", name, (point){0, chosen_side}).place;
    const float left = at.x + chosen_side + 8;
    if (left + gui_text_width(name) > at.x + at.width) gui_tooltip(name);
    icon_of_value(state->icons, chosen->blocks, chosen->value, (rect){at.x, at.y, chosen_side, chosen_side});
    gui_draw_text((point){left, at.y + 3}, GUI_FAINT_INK, "Building with");
    gui_draw_text((point){left, at.y + 3 + text_height}, GUI_INK, name);
}

static void show_shelf(studio *app, const shelf *row, karst_grid_id origin) {
    const palette *state = app->palette;
    const char *name = stock_name((stock){state->chosen.blocks, STOCK_BLOCKS}, state->chosen.value);
    const karst_voxel clicked =
        shelf_show(row, state->icons, karst_blocks_find(row->from.blocks, name), state->reveals_chosen);
    if (clicked) palette_take(app, row->from.blocks, clicked, origin);
}

static void show_blocks(studio *app) {
    palette *state = app->palette;
    karst_blocks *blocks = palette_blocks(app);
    gui_text_field("##Filter", state->filter, sizeof state->filter, "Filter by name");
    shelf_fill(&state->own_blocks, (shelf_query){.from = {blocks, STOCK_BLOCKS}, .filter = state->filter});
    shelf_fill(&state->offered_blocks,
               (shelf_query){.from = {state->builtin, STOCK_BLOCKS}, .filter = state->filter, .except = blocks});
    gui_begin_scroll("Shelf", 0);
    show_shelf(app, &state->own_blocks, state->grid);
    if (state->offered_blocks.count) {
        gui_text(GUI_FAINT, "Built in, added when used");
        gui_push_name("Built in");
        show_shelf(app, &state->offered_blocks, (karst_grid_id){0});
        gui_pop_name();
    } else if (!state->own_blocks.count) {
        gui_wrapped_text(GUI_FAINT, "No block has such a name.");
    }
    gui_end_scroll();
    state->reveals_chosen = false;
}

void palette_panel(studio *app) {
    palette *state = app->palette;
    show_chosen(state);
    if (gui_toggle("Blocks", !state->shows_colors)) state->shows_colors = false;
    gui_same_line();
    if (gui_toggle("Colour", state->shows_colors)) state->shows_colors = true;
    gui_same_line();
    if (gui_button("Edit set")) studio_ask(app, ACTION_BLOCK_EDITOR);
    const action_info *editing = describe_action(ACTION_BLOCK_EDITOR);
    gui_tooltip(formatted("%s (%s)", editing->label, editing->keys));
    if (state->shows_colors) {
        colors_show(app);
    } else {
        show_blocks(app);
    }
}
