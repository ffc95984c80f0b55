// The editor's window, its list, and its undo steps.
#include "editor.h"

#include "set_edits.h"
#include "set_import.h"
#include "state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float window_width = 420, window_padding = 8, list_share = 0.2F, preview_side = 96;

static const struct page {
    const char *title, *adding, *removing, *emptiness;
    const form *fields;
} PAGES[STOCK_KINDS] = {
    {"Blocks", "add block", "remove block", "This set has no blocks. Add one, or import some.", &BLOCK_FORM},
    {"Materials", "add material", "remove material", "", &MATERIAL_FORM},
    {"Textures", "add texture", "remove texture", "This set has no textures. Import a PNG file.", &TEXTURE_FORM},
};

karst_status editor_create(editor **created) {
    *created = calloc(1, sizeof **created);
    return *created ? KARST_OK : KARST_ERROR_MEMORY;
}

void editor_destroy(editor *edits) {
    if (!edits) return;
    shelf_free(&edits->items);
    shelf_free(&edits->choices);
    free(edits);
}

void editor_leave_scene(editor *edits) {
    if (!edits) return;
    edits->change = (struct change){0};
    edits->fault[0] = edits->filter[0] = 0;
    memset(edits->selected, 0, sizeof edits->selected);
}

editor *editor_of(const studio *app) { return app->palette->editor; }

void editor_refuse(editor *edits, const char *reason) { copy_text(edits->fault, sizeof edits->fault, reason); }

bool editor_change(studio *app, karst_status status, const char *label) {
    editor *edits = editor_of(app);
    if (!edits->change.label) edits->change = (struct change){.label = label, .first_hash = edits->set_hash};
    edits->change.has_failed = status != KARST_OK;
    editor_refuse(edits, status == KARST_OK ? "" : karst_last_error());
    if (status == KARST_OK) document_touch(&app->document);
    return status == KARST_OK;
}

/// A number takes effect digit by digit, so one that is refused in the end takes back its beginnings.
static void end_change(studio *app) {
    struct change *change = &editor_of(app)->change;
    if (!change->label) return;
    if (change->has_failed || karst_blocks_hash(palette_blocks(app)) == change->first_hash) {
        if (!app->document.is_provisional) studio_check(app, document_cancel(&app->document));
    } else {
        studio_commit(app, KARST_OK, change->label);
    }
    *change = (struct change){0};
}

bool editor_field(editor *edits, unsigned result) {
    edits->in_fields |= result;
    return result & GUI_CHANGED;
}

void editor_beside_preview(void) { gui_next_width(-preview_side - 8); }

const char *editor_name_field(editor *edits, const char *name) {
    if (!edits->is_typing_name) copy_text(edits->name, sizeof edits->name, name);
    editor_beside_preview();
    const unsigned result = gui_text_field("Name", edits->name, sizeof edits->name, "");
    edits->is_typing_name = result & GUI_ACTIVE;
    return result & GUI_DONE && strcmp(edits->name, name) != 0 ? edits->name : NULL;
}

bool editor_number(studio *app, const char *label, float *value, float least, float most) {
    double number = *value;
    const double step = most <= 4 ? 0.005 : 0.05;
    if (!editor_field(editor_of(app), gui_numbers(label, &number, 1, step, "%.4g"))) return false;
    *value = (float)(app->input.buttons[MOUSE_LEFT] ? fmin(fmax(number, least), most) : number);
    return true;
}

static void reveal(editor *edits, stock_kind kind, uint32_t id) {
    edits->kind = kind;
    edits->selected[kind] = id;
    edits->filter[0] = 0;
    edits->list_age = 0;
}

static void import_file(studio *app, karst_blocks *blocks) {
    editor *edits = editor_of(app);
    imported last = {0};
    const char *reason = set_import(blocks, edits->path, &last);
    // A refusal may come after some of it was added.
    editor_change(app, reason ? KARST_ERROR_ARGUMENT : KARST_OK, "import");
    editor_refuse(edits, reason ? reason : "");
    if (!reason) reveal(edits, last.kind, last.id);
}

static void show_import(studio *app, karst_blocks *blocks) {
    editor *edits = editor_of(app);
    const bool opens = gui_button("Import");
    gui_tooltip("Add a texture from a PNG file, or the blocks of a block file");
    if (opens) gui_open_popup("Importing");
    if (!gui_begin_popup("Importing")) return;
    gui_text(GUI_FAINT, "A .png picture, a .json block file, or " KARST_BUILTIN_BLOCKS);
    if (opens) gui_focus_next();
    gui_next_width(window_width - 100);
    const unsigned result = gui_text_field("##Path", edits->path, sizeof edits->path, "Path");
    gui_same_line();
    if ((gui_button("Load") || result & GUI_ENTERED) && edits->path[0]) {
        import_file(app, blocks);
        gui_close_popup();
    }
    gui_end_popup();
}

static void add_item(studio *app, stock all, uint32_t original) {
    uint32_t id = 0;
    if (all.kind == STOCK_MATERIALS && !vacant_material(all.blocks)) {
        editor_refuse(editor_of(app), "the set has 254 materials, which is its limit");
        return;
    }
    if (editor_change(app, set_add(all, original, &id), PAGES[all.kind].adding)) reveal(editor_of(app), all.kind, id);
}

static void remove_item(studio *app, stock all, uint32_t id) {
    palette *state = app->palette;
    const karst_voxel look = karst_blocks_look(state->chosen.blocks, state->chosen.value);
    const bool is_chosen = all.kind == STOCK_BLOCKS
                               ? pick_is(&state->chosen, all.blocks, id)
                               : all.kind == STOCK_MATERIALS && material_of(state->chosen.value) == id &&
                                     pick_is(&state->chosen, all.blocks, state->chosen.value);
    const char *reason = set_remove(document_scene(&app->document), all, id);
    if (reason) {
        editor_refuse(state->editor, reason);
        return;
    }
    editor_change(app, KARST_OK, PAGES[all.kind].removing);
    // Or else the next stroke would bring it back.
    if (is_chosen) palette_take(app, NULL, colored(KARST_MATTE, look), (karst_grid_id){0});
}

static void show_buttons(studio *app, stock all) {
    const uint32_t id = editor_of(app)->selected[all.kind];
    if (all.kind != STOCK_TEXTURES) {
        if (gui_button("Add")) add_item(app, all, 0);
        gui_same_line();
    }
    gui_begin_disabled(!id);
    if (gui_button("Duplicate")) add_item(app, all, id);
    gui_same_line();
    if (gui_button("Remove")) remove_item(app, all, id);
    gui_end_disabled();
    gui_same_line();
    show_import(app, all.blocks);
}

static void show_tabs(studio *app) {
    editor *edits = editor_of(app);
    for (stock_kind kind = 0; kind < STOCK_KINDS; kind++) {
        if (gui_toggle(PAGES[kind].title, kind == edits->kind)) {
            reveal(edits, kind, edits->selected[kind]);
            edits->fault[0] = 0;
        }
        gui_same_line();
    }
    gui_text(GUI_FAINT, formatted("of %s", grid_title(document_scene(&app->document), app->palette->grid)));
    gui_tooltip("Select an entity to edit the set of its grid. Grids may share a set.");
}

static void show_list(studio *app, stock all) {
    editor *edits = editor_of(app);
    uint32_t *selected = &edits->selected[all.kind];
    *selected = stock_nearest(all, *selected);
    shelf_fill(&edits->items, (shelf_query){.from = all, .filter = edits->filter});
    gui_begin_scroll("List", floorf(fmaxf(gui_room().y * list_share, 50)));
    const uint32_t clicked =
        shelf_show(&edits->items, app->palette->icons, *selected, edits->list_age < REVEALING_FRAMES);
    if (!edits->items.count) gui_text(GUI_FAINT, *selected ? "None has such a name." : PAGES[all.kind].emptiness);
    gui_end_scroll();
    edits->list_age++;
    if (!clicked) return;
    *selected = clicked;
    edits->fault[0] = 0;
}

static void show_form(studio *app, stock all, uint32_t id) {
    const form *fields = PAGES[all.kind].fields;
    const rect top = gui_make_area("Form", "", (point){0, 1}).place;
    const float room = gui_room().y;
    fields->head(app, all.blocks, id);
    const float unused = preview_side - (room - gui_room().y);
    if (unused > 0) gui_gap(0, unused);

    const rect preview = {top.x + top.width - preview_side, top.y + 5, preview_side, preview_side};
    gui_mark("Preview", "", preview);
    if (all.kind == STOCK_TEXTURES) {
        icon_of_texture(app->palette->icons, all.blocks, id, preview);
    } else {
        icon_preview(app->palette->icons, all.blocks, stock_sample(all, id), preview);
    }
    gui_begin_scroll("Fields", 0);
    gui_gap(0, 0);
    fields->body(app, all.blocks, id);
    gui_end_scroll();
}

static void show_set(studio *app, karst_blocks *blocks) {
    editor *edits = editor_of(app);
    edits->set_hash = karst_blocks_hash(blocks);
    show_tabs(app);
    show_buttons(app, (stock){blocks, edits->kind});
    gui_same_line();
    gui_text_field("##Filter", edits->filter, sizeof edits->filter, "Filter by name");
    const stock all = {blocks, edits->kind};
    show_list(app, all);
    gui_separator();
    // The message goes last, so that a field does not move from under the pointer.
    const float message_height = edits->fault[0] ? 3 * gui_row_height() : 0;
    gui_begin_scroll("Item", -message_height);
    if (edits->selected[all.kind]) show_form(app, all, edits->selected[all.kind]);
    gui_end_scroll();
    if (edits->fault[0]) gui_wrapped_text(GUI_BAD, edits->fault);
}

/// It lies over the inspector, so that changes can be watched in the picture.
static void show_window(studio *app) {
    const char *title = describe_action(ACTION_BLOCK_EDITOR)->label;
    int width = 0, height = 0;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    gui_begin_overlay(title, (point){(float)width, app->picture.y}, (point){1, 0}, true);
    gui_draw_rect((rect){0, 0, (float)width, (float)height}, GUI_PAPER, 0);
    const float inner_width = fminf(window_width, (float)width) - 2 * window_padding;
    const rect heading = gui_make_area("Title", title, (point){inner_width - gui_text_width("Close") - 18, 1}).place;
    gui_draw_text((point){heading.x, heading.y + 3}, GUI_INK, title);
    gui_same_line();
    if (gui_button("Close")) editor_of(app)->is_open = false;

    gui_begin_scroll("Set", fmaxf((float)height - heading.y - gui_row_height() - 4 - window_padding, 1));
    karst_blocks *blocks = palette_blocks(app);
    if (blocks) show_set(app, blocks);
    if (!blocks) gui_wrapped_text(GUI_FAINT, "Blocks belong to a grid, and this scene has none. Add one first.");
    gui_end_scroll();
    gui_end_panel();
}

/// It opens on what the user is building with, if the set has that.
static void toggle(studio *app) {
    editor *edits = editor_of(app);
    const pick *chosen = &app->palette->chosen;
    const char *name = stock_name((stock){chosen->blocks, STOCK_BLOCKS}, chosen->value);
    const karst_voxel block = karst_blocks_find(palette_blocks(app), name);
    const uint32_t material = material_of(chosen->value);
    edits->is_open = !edits->is_open;
    edits->is_typing_name = false;
    edits->fault[0] = 0;
    if (block) reveal(edits, STOCK_BLOCKS, block);
    if (material && material != KARST_MATTE) reveal(edits, STOCK_MATERIALS, material);
}

void editor_show(studio *app) {
    editor *edits = editor_of(app);
    if (app->action == ACTION_BLOCK_EDITOR) toggle(app);
    edits->in_fields = 0;
    edits->chooser_age = edits->has_chooser ? edits->chooser_age + 1 : 0;
    edits->has_chooser = false;
    if (edits->is_open && !app->is_playing) show_window(app);
    if (!(edits->in_fields & GUI_ACTIVE)) end_change(app);
}
