// Filters a stock by name, and lays it out in rows.
#include "shelf.h"

#include "gui.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float cell_side = 42, cell_margin = 2, widget_gap = 6;

static bool has_word(const char *name, const char *word, size_t length) {
    for (; *name; name++) {
        if (SDL_strncasecmp(name, word, length) == 0) return true;
    }
    return false;
}

static bool passes(const char *name, const char *filter) {
    while (*(filter += strspn(filter, " "))) {
        const size_t length = strcspn(filter, " ");
        if (!has_word(name, filter, length)) return false;
        filter += length;
    }
    return true;
}

void shelf_fill(shelf *row, shelf_query query) {
    const uint64_t set_hash = karst_blocks_hash(query.from.blocks), except_hash = karst_blocks_hash(query.except);
    const bool is_fresh = row->ids && row->from.kind == query.from.kind && row->set_hash == set_hash &&
                          row->except_hash == except_hash && row->except_id == query.except_id &&
                          strcmp(row->filter, query.filter) == 0;
    row->from = query.from;
    if (is_fresh) return;

    const uint32_t limit = stock_limit(query.from);
    free(row->ids);
    *row = (shelf){.ids = calloc((size_t)limit + 1, sizeof *row->ids),
                   .from = query.from,
                   .set_hash = set_hash,
                   .except_hash = except_hash,
                   .except_id = query.except_id};
    copy_text(row->filter, sizeof row->filter, query.filter);
    for (uint32_t id = 1; row->ids && id <= limit; id++) {
        const char *name = stock_name(query.from, id);
        if (name && id != query.except_id && passes(name, query.filter) && !karst_blocks_find(query.except, name))
            row->ids[row->count++] = id;
    }
}

void shelf_free(shelf *row) {
    free(row->ids);
    *row = (shelf){0};
}

static bool show_cell(stock from, icons *drawn, uint32_t id, bool is_chosen) {
    // A name is anybody's text, so the widget goes by the id.
    const gui_area cell = gui_make_area(formatted("Id %u", id), "", (point){cell_side, cell_side});
    const rect at = cell.place;
    const char *name = stock_name(from, id);
    gui_mark(name, is_chosen ? "on" : "off", at);
    gui_tooltip(name);
    if (is_chosen || cell.is_hovered) gui_draw_rect(at, is_chosen ? GUI_ACCENT : GUI_HOVERED, 4);
    const float side = cell_side - 2 * cell_margin;
    stock_draw_icon(drawn, from, id, (rect){at.x + cell_margin, at.y + cell_margin, side, side});
    // Many materials look alike.
    if (from.kind == STOCK_MATERIALS && id != KARST_MATTE) {
        const char *number = formatted("%u", id);
        gui_draw_rect((rect){at.x, at.y, gui_text_width(number) + 4, 15}, GUI_PAPER, 3);
        gui_draw_text((point){at.x + 2, at.y}, GUI_INK, number);
    }
    return cell.is_clicked;
}

uint32_t shelf_show(const shelf *row, icons *drawn, uint32_t chosen, bool reveals) {
    const size_t columns = (size_t)fmaxf(1, (gui_room().x + widget_gap) / (cell_side + widget_gap));
    const size_t rows = (row->count + columns - 1) / columns;
    size_t revealed = SIZE_MAX, first = 0, end = 0;
    for (size_t i = 0; reveals && i < row->count; i++) {
        if (row->ids[i] == chosen) revealed = i / columns;
    }
    uint32_t clicked = 0;
    gui_begin_rows(rows, cell_side, revealed, &first, &end);
    for (size_t i = first * columns; i < end * columns && i < row->count; i++) {
        if (i % columns) gui_same_line();
        if (show_cell(row->from, drawn, row->ids[i], row->ids[i] == chosen)) clicked = row->ids[i];
    }
    gui_end_rows(rows, cell_side, end);
    return clicked;
}
