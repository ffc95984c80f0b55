// The strip of blocks and colours at the foot of the picture in play.
#include "state.h"

#include <math.h>

static const float slot_side = 48, slot_margin = 5, strip_margin = 3, foot_gap = 6, name_height = 21;
static const uint32_t backdrop = 0xC0000000U | (GUI_PAPER & 0xFFFFFFU);

static const char *const FAVOURITES[HOTBAR_SLOTS] = {"stone",  "dirt",  "grass", "planks", "oak_log",
                                                     "bricks", "glass", "sand",  "lamp"};

/// HOTBAR_SLOTS if none has it.
static size_t slot_with(const palette *state, const karst_blocks *blocks, karst_voxel value) {
    size_t slot = 0;
    while (slot < HOTBAR_SLOTS && !pick_is(&state->slots[slot], blocks, value)) slot++;
    return slot;
}

static void offer(studio *app, size_t *filled, const karst_blocks *blocks, karst_voxel value, karst_grid_id origin) {
    palette *state = app->palette;
    if (*filled == HOTBAR_SLOTS || !value || slot_with(state, blocks, value) < HOTBAR_SLOTS) return;
    if (studio_check(app, pick_take(&state->slots[*filled], blocks, value, origin))) ++*filled;
}

/// After the choice, it takes what the world is made of, and then built-in blocks.
static void fill_slots(studio *app) {
    palette *state = app->palette;
    const karst_blocks *blocks = palette_blocks(app);
    size_t filled = studio_check(app, pick_copy(&state->slots[0], &state->chosen));
    for (size_t i = 0; i < HOTBAR_SLOTS; i++)
        offer(app, &filled, blocks, karst_blocks_find(blocks, FAVOURITES[i]), state->grid);
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks) && filled < HOTBAR_SLOTS; id++) {
        if (karst_blocks_get(blocks, id, NULL)) offer(app, &filled, blocks, id, state->grid);
    }
    const swatches *common = filled < HOTBAR_SLOTS ? colors_of_grid(app, true) : NULL;
    for (size_t i = 0; common && i < common->count; i++) offer(app, &filled, blocks, common->values[i], state->grid);
    for (size_t i = 0; i < HOTBAR_SLOTS; i++)
        offer(app, &filled, state->builtin, karst_blocks_find(state->builtin, FAVOURITES[i]), (karst_grid_id){0});
}

void hotbar_hold_chosen(studio *app) {
    palette *state = app->palette;
    const size_t holder = slot_with(state, state->chosen.blocks, state->chosen.value);
    if (holder < HOTBAR_SLOTS) state->slot = holder;
    studio_check(app, pick_copy(&state->slots[state->slot], &state->chosen));
}

static size_t slot_asked_for(const controls *input, size_t slot) {
    const SDL_Scancode key = input->now.key.scancode;
    if (!gui_wants_keys() && key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) return (size_t)(key - SDL_SCANCODE_1);
    if (gui_wants_mouse() || input->now.wheel == 0) return slot;
    return (slot + (input->now.wheel < 0 ? 1 : HOTBAR_SLOTS - 1)) % HOTBAR_SLOTS;
}

static void draw_slot(const palette *state, size_t slot, rect at) {
    const pick *held = &state->slots[slot];
    if (!held->value) return;
    gui_mark(formatted("Hotbar/%zu", slot + 1), palette_name(held), at);
    if (slot == state->slot) {
        gui_draw_rect(at, GUI_ACCENT, 4);
        gui_draw_frame(at, GUI_INK, 4, 1);
    }
    const float side = at.width - 2 * slot_margin;
    icon_of_value(state->icons, held->blocks, held->value, (rect){at.x + slot_margin, at.y + slot_margin, side, side});
    gui_draw_text((point){at.x + 2, at.y}, slot == state->slot ? GUI_INK : GUI_FAINT_INK, formatted("%zu", slot + 1));
}

static void draw_name(const char *name, point foot) {
    const float width = gui_text_width(name) + 12;
    const rect plate = {floorf(foot.x - width / 2), foot.y - name_height, width, name_height};
    gui_draw_rect(plate, backdrop, 4);
    gui_draw_text((point){plate.x + 6, plate.y + 3}, GUI_INK, name);
    gui_mark("Hotbar/Name", name, plate);
}

static void draw_strip(const palette *state, rect picture) {
    const float side = floorf(fminf(slot_side, (picture.width - 2 * strip_margin) / HOTBAR_SLOTS));
    const float width = side * HOTBAR_SLOTS + 2 * strip_margin, height = side + 2 * strip_margin;
    const float middle = picture.x + picture.width / 2;
    const rect strip = {floorf(middle - width / 2), picture.y + picture.height - foot_gap - height, width, height};
    gui_draw_rect(strip, backdrop, 6);
    for (size_t i = 0; i < HOTBAR_SLOTS; i++)
        draw_slot(state, i, (rect){strip.x + strip_margin + (float)i * side, strip.y + strip_margin, side, side});
    draw_name(palette_name(&state->chosen), (point){middle, strip.y - strip_margin});
}

void palette_hotbar(studio *app) {
    palette *state = app->palette;
    if (!state->shows_hotbar) {
        if (!state->slots[0].value) fill_slots(app);
        hotbar_hold_chosen(app);
        state->shows_hotbar = true;
    }
    const size_t wanted = slot_asked_for(&app->input, state->slot);
    if (wanted != state->slot && state->slots[wanted].value &&
        studio_check(app, pick_copy(&state->chosen, &state->slots[wanted]))) {
        state->slot = wanted;
        state->has_chosen = true;
    }
    draw_strip(state, app->picture);
}
