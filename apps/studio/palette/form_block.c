// The editor's fields for a block.
#include "form_block.h"

#include "set_edits.h"
#include "state.h"

enum { MOST_GLOW = 1000 };

static const char *const RENDER_CLASSES[] = {"Opaque", "Cutout", "Transparent"};
static const char *const HIDINGS[] = {"As its class does", "All neighbours' faces", "Only those of its like", "None"};

static const struct switch_field {
    const char *label;
    uint32_t flag;
    bool is_inverted;
} SWITCHES[] = {
    {"Collides", KARST_BLOCK_NO_COLLISION, true}, {"Supports", KARST_BLOCK_NO_SUPPORT, true},
    {"Walkable", KARST_BLOCK_NO_WALKING, true},   {"Liquid", KARST_BLOCK_LIQUID, false},
    {"Smooth", KARST_BLOCK_SMOOTH, false},
};

static void read_draft(draft *read, karst_blocks *blocks, karst_voxel id) {
    *read = (draft){.blocks = blocks, .id = id, .block.struct_size = sizeof read->block};
    karst_block *block = &read->block;
    karst_blocks_get(blocks, id, block);
    for (uint32_t i = 0; i < block->tag_count; i++) read->tags[i] = block->tags[i];
    for (uint32_t i = 0; i < block->box_count; i++) read->boxes[i] = block->boxes[i];
    for (uint32_t i = 0; i < block->variant_count; i++) read->variants[i] = block->variants[i];
    block->tags = read->tags;
    block->boxes = read->boxes;
    block->variants = read->variants;
}

static void apply(studio *app, const draft *changed, const char *label) {
    editor_change(app, karst_blocks_set(changed->blocks, changed->id, &changed->block), label);
}

/// A generator's settings go by name, and would be left naming nothing.
static void rename_block(studio *app, draft *changed, const char *name) {
    const char *user = generator_naming(document_scene(&app->document), changed->blocks, changed->block.name);
    if (user) {
        editor_refuse(editor_of(app), formatted("block \"%.80s\" cannot be renamed: %s", changed->block.name, user));
        return;
    }
    changed->block.name = name;
    apply(app, changed, "rename block");
}

/// As in a block file, glass makes an opaque block transparent.
static void set_material(draft *changed, uint32_t id) {
    karst_block *block = &changed->block;
    karst_material material = {.struct_size = sizeof material};
    karst_blocks_material(changed->blocks, id, &material);
    block->look = colored(id, block->look);
    if (material.transparency == 0 || block->render_class != KARST_OPAQUE) return;
    block->render_class = KARST_TRANSPARENT;
    block->hides = KARST_HIDES_DEFAULT;
}

static void show_head(studio *app, karst_blocks *blocks, uint32_t id) {
    draft changed;
    read_draft(&changed, blocks, id);
    const char *name = editor_name_field(editor_of(app), changed.block.name);
    const karst_voxel look = changed.block.look;
    editor_beside_preview();
    color_field(editor_of(app), &changed.block.look);
    editor_beside_preview();
    const uint32_t material = material_chooser(blocks, material_title(blocks, material_of(look)), material_of(look));
    if (material) set_material(&changed, material);
    if (gui_button("Build with it")) {
        palette_take(app, blocks, id, app->palette->grid);
        app->palette->shows_colors = false;
        app->palette->reveals_chosen = true;
    }
    if (name) {
        rename_block(app, &changed, name);
    } else if (look != changed.block.look) {
        apply(app, &changed, "change block");
    }
}

static bool choose_word(const char *label, const char *const *words, size_t count, int32_t *value) {
    const int32_t before = *value;
    if (!gui_begin_chooser(label, words[before])) return false;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        if (gui_choice(words[i], i == before)) *value = i;
    }
    gui_end_popup();
    return *value != before;
}

static bool texture_fields(studio *app, draft *changed) {
    if (!face_fields(app, changed->blocks, changed->block.textures, "None")) return false;
    // The grey of a new block would darken its textures. The default is white while it has any.
    if (changed->block.look == KARST_RGB(128, 128, 128)) changed->block.look = 0;
    return true;
}

static bool drawing_fields(studio *app, draft *changed) {
    karst_block *block = &changed->block;
    bool has_changed = choose_word("Drawn as", RENDER_CLASSES, COUNT_OF(RENDER_CLASSES), &block->render_class);
    // Else a block that turns to glass would still hide what is behind it.
    if (has_changed) block->hides = KARST_HIDES_DEFAULT;
    has_changed |= choose_word("Hides", HIDINGS, COUNT_OF(HIDINGS), &block->hides);
    has_changed |= editor_number(app, "Glow", &block->glow, 0, MOST_GLOW);
    gui_tooltip("It shines with this many times its own colour");
    return covered_field(app, changed) || has_changed;
}

static bool behaviour_fields(studio *app, draft *changed) {
    (void)app;
    const uint32_t before = changed->block.flags;
    for (const struct switch_field *each = SWITCHES; each < SWITCHES + COUNT_OF(SWITCHES); each++) {
        bool is_on = ((before & each->flag) != 0) != each->is_inverted;
        if (gui_checkbox(each->label, &is_on)) changed->block.flags ^= each->flag;
    }
    return changed->block.flags != before;
}

static void show_body(studio *app, karst_blocks *blocks, uint32_t id) {
    static const struct {
        const char *label;
        bool starts_open;
        bool (*fields)(studio *app, draft *changed);
    } SECTIONS[] = {
        {"Faces", true, texture_fields},     {"Drawing", true, drawing_fields},      {"Shape", false, box_fields},
        {"Variants", false, variant_fields}, {"Behaviour", false, behaviour_fields}, {"Tags", false, tag_fields},
    };
    draft changed;
    read_draft(&changed, blocks, id);
    bool has_changed = false;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (!gui_section(SECTIONS[i].label, SECTIONS[i].starts_open, NULL)) continue;
        gui_push_name(SECTIONS[i].label);
        has_changed |= SECTIONS[i].fields(app, &changed);
        gui_pop_name();
    }
    if (has_changed) apply(app, &changed, "change block");
}

const form BLOCK_FORM = {show_head, show_body};
