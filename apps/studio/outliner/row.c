// Draws a row. Names are only ever drawn, and never become a widget's label.
#include "row.h"

#include "branch.h"
#include "inspector/inspector.h"

#include <math.h>
#include <string.h>

static const float icon_width = 16;

placed_row place_row(tree_row row, rect whole, float indent) {
    return (placed_row){row,
                        whole,
                        {whole.x + indent, whole.y, icon_width, whole.height},
                        {whole.x + whole.width - icon_width - 2, whole.y, icon_width + 2, whole.height}};
}

static point middle_of(rect area) { return (point){area.x + area.width / 2, area.y + area.height / 2}; }

static void draw_fold(rect area, bool is_folded) {
    const point at = middle_of(area);
    const point right[] = {{at.x - 2, at.y - 4}, {at.x + 4, at.y}, {at.x - 2, at.y + 4}};
    const point down[] = {{at.x - 4, at.y - 2}, {at.x + 4, at.y - 2}, {at.x, at.y + 4}};
    gui_draw_polygon(is_folded ? right : down, 3, GUI_INK);
}

static void draw_switch(rect area, bool is_on, uint32_t ink) {
    const point at = middle_of(area);
    gui_draw_frame((rect){floorf(at.x) - 6, floorf(at.y) - 6, 12, 12}, GUI_FAINT_INK, 2, 1);
    if (!is_on) return;
    gui_draw_line((point){at.x - 4, at.y - 1}, (point){at.x - 1.5F, at.y + 2}, ink, 1.5F);
    gui_draw_line((point){at.x - 1.5F, at.y + 2}, (point){at.x + 3, at.y - 4}, ink, 1.5F);
}

static void draw_fault(point at) {
    gui_draw_circle(at, 6.5F, GUI_BAD_INK, 0);
    gui_draw_rect((rect){at.x - 1, at.y - 4, 2, 5}, GUI_PAPER, 0);
    gui_draw_rect((rect){at.x - 1, at.y + 2, 2, 2}, GUI_PAPER, 0);
}

/// Draws as much as fits on one line, and tells whether that was all.
static bool draw_name(rect area, uint32_t ink, const char *name) {
    char line[128];
    copy_text(line, sizeof line, name);
    for (char *letter = line; *letter; letter++) {
        if ((unsigned char)*letter < ' ') *letter = ' ';
    }
    size_t length = strlen(line);
    const bool fits = name[length] == '\0' && gui_text_width(line) <= area.width;
    const float room = area.width - gui_text_width("…");
    while (!fits && length > 0 && gui_text_width(line) > room) {
        do {
            length--;
        } while (length > 0 && (line[length] & 0xC0) == 0x80);
        line[length] = '\0';
    }
    gui_draw_text((point){area.x, area.y + 3}, ink, fits ? line : formatted("%s…", line));
    return fits;
}

static void mark_row(const placed_row *placed, const char *name, bool is_selected, const char *fault) {
    const tree_row *row = &placed->row;
    gui_mark(formatted("Row/%s", name),
             formatted("%s%s%s", is_selected ? "selected " : "", row->is_dimmed ? "dimmed " : "", fault ? "fault" : ""),
             placed->whole);
    if (row->can_fold) gui_mark(formatted("Fold/%s", name), row->is_folded ? "folded" : "open", placed->fold);
    if (row->entity.id) gui_mark(formatted("Switch/%s", name), "", placed->switch_box);
}

void draw_row(studio *app, const placed_row *placed, bool is_hovered) {
    const tree_row *row = &placed->row;
    const char *fault = inspector_fault(app, row->entity.id ? row->entity : KARST_SCENE_SETTINGS);
    const karst_scene *scene = document_scene(&app->document);
    const bool is_enabled = facts_of(scene, row->entity).enabled;
    const char *name = row->entity.id ? caption_of(scene, row->entity) : "Scene";
    const bool is_selected = row->entity.id == app->document.selected.id;
    const uint32_t ink = row->is_dimmed ? GUI_FAINT_INK : GUI_INK;
    if (is_selected || is_hovered) gui_draw_rect(placed->whole, is_selected ? GUI_ACCENT : GUI_FIELD, 3);
    if (row->entity.id && row->entity.id == app->outliner->cut.id) gui_draw_frame(placed->whole, GUI_FAINT_INK, 3, 1);
    if (row->can_fold) draw_fold(placed->fold, row->is_folded);
    if (row->entity.id) draw_switch(placed->switch_box, is_enabled, is_hovered || is_selected ? ink : GUI_FAINT_INK);
    if (fault) draw_fault((point){placed->switch_box.x - icon_width / 2, middle_of(placed->whole).y});

    const float left = placed->fold.x + (row->entity.id ? icon_width : 4);
    const rect room = {left, placed->whole.y, placed->switch_box.x - left - (fault ? icon_width : 0), 0};
    const bool fits = draw_name(room, fault && !is_selected ? GUI_BAD_INK : ink, name);
    if (is_hovered && (fault || !fits)) gui_tooltip(fault ? fault : name);
    mark_row(placed, name, is_selected, fault);
}
