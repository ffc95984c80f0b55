// The fields for a block's colours, and the choosers of the textures and the block that it names.
#include "form_block.h"
#include "state.h"

#include <math.h>

static const point chooser_size = {300, 200};
static const float face_side = 36, caption_height = 17;
static const uint32_t mixed = UINT32_MAX;

static const char *const FACES[6] = {"-X", "+X", "Bottom", "Top", "-Z", "+Z"};

bool color_field(editor *edits, karst_voxel *look) {
    float channels[3];
    channels_of_rgb(*look, channels);
    if (!editor_field(edits, gui_color("Colour", channels))) return false;
    *look = colored(material_of(*look), rgb_of_channels(channels));
    return true;
}

/// Fills and ends a popup, which offers what the query finds, and none. Tells whether one was chosen.
static bool choose_id(studio *app, shelf_query query, const char *none, uint32_t *id) {
    editor *edits = editor_of(app);
    edits->has_chooser = true;
    if (edits->chooser_age == 0) edits->chooser_filter[0] = 0;
    const bool clears = gui_button(none);
    gui_same_line();
    gui_next_width(chooser_size.x - gui_text_width(none));
    gui_text_field("##Filter", edits->chooser_filter, sizeof edits->chooser_filter, "Filter by name");
    query.filter = edits->chooser_filter;
    shelf_fill(&edits->choices, query);
    gui_begin_scroll("Choices", chooser_size.y);
    const uint32_t clicked =
        shelf_show(&edits->choices, app->palette->icons, *id, edits->chooser_age < REVEALING_FRAMES);
    if (!edits->choices.count)
        gui_wrapped_text(GUI_FAINT,
                         query.filter[0] ? "None has such a name." : "There are none yet. Import adds some.");
    gui_end_scroll();
    if (clears || clicked) {
        *id = clicked;
        gui_close_popup();
    }
    gui_end_popup();
    return clears || clicked;
}

static bool face_field(studio *app, stock textures, const char *label, float width, const char *none, uint32_t *id) {
    const char *name = *id ? stock_name(textures, *id) : none;
    if (*id == mixed) name = "The faces differ";
    const gui_area area = gui_make_area(label, name, (point){width, face_side + caption_height});
    gui_tooltip(name);
    const rect at = area.place, picture = {floorf(at.x + (width - face_side) / 2), at.y, face_side, face_side};
    gui_draw_rect(picture, GUI_FIELD, 0);
    stock_draw_icon(app->palette->icons, textures, *id, picture);
    gui_draw_frame(picture, area.is_hovered ? GUI_INK : GUI_HOVERED, 0, 1);
    const point caption = {floorf(at.x + (width - gui_text_width(label)) / 2), at.y + face_side + 1};
    gui_draw_text(caption, GUI_FAINT_INK, label);
    if (area.is_clicked) gui_open_popup(label);
    return gui_begin_popup(label) && choose_id(app, (shelf_query){.from = textures}, none, id);
}

bool face_fields(studio *app, karst_blocks *blocks, uint32_t textures[6], const char *none) {
    const stock all = {blocks, STOCK_TEXTURES};
    const float width = fmaxf(face_side, floorf(gui_room().x / 7) - 6);
    uint32_t shared = textures[0];
    for (size_t face = 1; face < 6; face++) shared = textures[face] == shared ? shared : mixed;
    const bool sets_all = face_field(app, all, "All", width, none, &shared);
    bool has_changed = sets_all;
    for (size_t face = 0; face < 6; face++) {
        if (sets_all) textures[face] = shared;
        gui_same_line();
        has_changed |= face_field(app, all, FACES[face], width, none, &textures[face]);
    }
    return has_changed;
}

bool covered_field(studio *app, draft *changed) {
    const stock all = {changed->blocks, STOCK_BLOCKS};
    karst_voxel *covered = &changed->block.covered;
    return gui_begin_chooser("When covered", *covered ? stock_name(all, *covered) : "Itself") &&
           choose_id(app, (shelf_query){.from = all, .except_id = changed->id}, "Itself", covered);
}
