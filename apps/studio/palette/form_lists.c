// The fields for a block's lists: its boxes, its variants and its tags.
#include "form_block.h"

#include <math.h>
#include <string.h>

enum { SIXTEENTHS = 16, MOST_WEIGHT = 65535 };

static const struct shape {
    const char *name;
    uint32_t count;
    karst_block_box boxes[2];
} SHAPES[] = {
    {"Cube", 0, {{{0}, {0}}}},
    {"Slab", 1, {{{0, 0, 0}, {16, 8, 16}}}},
    {"Top slab", 1, {{{0, 8, 0}, {16, 16, 16}}}},
    {"Layer", 1, {{{0, 0, 0}, {16, 2, 16}}}},
    {"Post", 1, {{{6, 0, 6}, {10, 16, 10}}}},
    {"Stairs", 2, {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 8}}}},
};

static void erase(void *items, size_t size, uint32_t *count, uint32_t index) {
    uint8_t *gone = (uint8_t *)items + index * size;
    memmove(gone, gone + size, (--*count - index) * size);
}

static bool add_button(const char *label, uint32_t count) {
    gui_begin_disabled(count == KARST_BLOCK_MAX_PARTS);
    const bool is_clicked = gui_button(label);
    gui_end_disabled();
    return is_clicked;
}

/// Shows each item under a heading that can remove it.
static bool item_fields(studio *app, draft *changed, const char *noun, void *items, size_t size, uint32_t *count,
                        bool (*fields)(studio *app, draft *changed, uint32_t index)) {
    bool has_changed = false;
    uint32_t removed = UINT32_MAX;
    for (uint32_t i = 0; i < *count; i++) {
        char label[32];
        (void)SDL_snprintf(label, sizeof label, "%s %u", noun, i + 1);
        bool is_kept = true;
        if (gui_section(label, true, &is_kept)) {
            gui_push_name(label);
            has_changed |= fields(app, changed, i);
            gui_pop_name();
        }
        if (!is_kept) removed = i;
    }
    if (removed != UINT32_MAX) erase(items, size, count, removed);
    return has_changed || removed != UINT32_MAX;
}

/// Dragging stops a sixteenth from the other corner. A typed number is left for the library to judge.
static bool corner_field(studio *app, const char *label, karst_block_box *box, bool is_max) {
    uint8_t *corner = is_max ? box->max : box->min;
    double values[3] = {corner[0], corner[1], corner[2]};
    const bool has_changed = editor_field(editor_of(app), gui_numbers(label, values, 3, 0.1, "%.0f"));
    for (size_t axis = 0; has_changed && axis < 3; axis++) {
        double least = 0, most = UINT8_MAX;
        if (app->input.buttons[MOUSE_LEFT]) {
            least = is_max ? box->min[axis] + 1 : 0;
            most = is_max ? SIXTEENTHS : box->max[axis] - 1;
        }
        corner[axis] = (uint8_t)fmin(fmax(round(values[axis]), least), most);
    }
    return has_changed;
}

static bool one_box(studio *app, draft *changed, uint32_t index) {
    const bool has_changed = corner_field(app, "From", &changed->boxes[index], false);
    return corner_field(app, "To", &changed->boxes[index], true) || has_changed;
}

static bool shape_chooser(draft *changed) {
    const struct shape *held = NULL, *clicked = NULL;
    for (const struct shape *each = SHAPES; each < SHAPES + COUNT_OF(SHAPES); each++) {
        if (each->count == changed->block.box_count &&
            memcmp(each->boxes, changed->boxes, each->count * sizeof *each->boxes) == 0)
            held = each;
    }
    if (!gui_begin_chooser("Preset", held ? held->name : "Its own")) return false;
    for (const struct shape *each = SHAPES; each < SHAPES + COUNT_OF(SHAPES); each++) {
        if (gui_choice(each->name, each == held)) clicked = each;
    }
    gui_end_popup();
    if (!clicked) return false;
    changed->block.box_count = clicked->count;
    memcpy(changed->boxes, clicked->boxes, sizeof clicked->boxes);
    return true;
}

bool box_fields(studio *app, draft *changed) {
    uint32_t *count = &changed->block.box_count;
    bool has_changed = shape_chooser(changed);
    has_changed |= item_fields(app, changed, "Box", changed->boxes, sizeof *changed->boxes, count, one_box);
    const bool adds = add_button("Add a box", *count);
    gui_tooltip("A shape is made of boxes, in sixteenths of its cell. With none it is the whole cell.");
    if (adds) changed->boxes[(*count)++] = (karst_block_box){{4, 0, 4}, {12, 12, 12}};
    return has_changed || adds;
}

static bool one_variant(studio *app, draft *changed, uint32_t index) {
    karst_block_variant *variant = &changed->variants[index];
    double weight = variant->weight;
    bool has_changed = editor_field(editor_of(app), gui_numbers("Weight", &weight, 1, 0.1, "%.0f"));
    variant->weight = (uint32_t)fmin(fmax(round(weight), 1), MOST_WEIGHT);
    karst_voxel look = variant->look ? variant->look : changed->block.look;
    if (color_field(editor_of(app), &look)) {
        variant->look = look;
        has_changed = true;
    }
    return face_fields(app, changed->blocks, variant->textures, "The block's") || has_changed;
}

bool variant_fields(studio *app, draft *changed) {
    uint32_t *count = &changed->block.variant_count;
    const bool has_changed =
        item_fields(app, changed, "Variant", changed->variants, sizeof *changed->variants, count, one_variant);
    const bool adds = add_button("Add a variant", *count);
    gui_tooltip("Each cell shows one of the variants, by their weights");
    if (adds) changed->variants[(*count)++] = (karst_block_variant){0};
    return has_changed || adds;
}

bool tag_fields(studio *app, draft *changed) {
    editor *edits = editor_of(app);
    uint32_t *count = &changed->block.tag_count, removed = UINT32_MAX;
    for (uint32_t i = 0; i < *count; i++) {
        gui_push_name(formatted("Tag %u", i + 1));
        if (gui_button("Remove")) removed = i;
        gui_same_line();
        gui_text(GUI_PLAIN, changed->tags[i]);
        gui_pop_name();
    }
    if (removed != UINT32_MAX) erase((void *)changed->tags, sizeof *changed->tags, count, removed);
    if (*count == KARST_BLOCK_MAX_PARTS) return false;

    const unsigned result = gui_text_field("New tag", edits->new_tag, sizeof edits->new_tag, "Type, and press Enter");
    const bool adds = result & GUI_ENTERED && edits->new_tag[0] &&
                      !karst_blocks_has_tag(changed->blocks, changed->id, edits->new_tag);
    if (adds) changed->tags[(*count)++] = memcpy(changed->new_tag, edits->new_tag, sizeof changed->new_tag);
    if (result & GUI_ENTERED) edits->new_tag[0] = 0;
    return adds || removed != UINT32_MAX;
}
