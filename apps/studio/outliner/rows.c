// The rows in view, and what the mouse does to them. A run of rows is one widget, so that no click falls between two.
#include "row.h"

#include "branch.h"
#include "edits.h"

#include <math.h>

static const float full_indent = 14, indent_share = 0.45F, drag_threshold = 5;
static const double seconds_between_scrolls = 0.4;

/// The rows that this frame shows.
typedef struct listing {
    rect view;
    float gap; ///< That follows each widget.
    float pitch;
    size_t first, end;
    uint32_t base_depth; ///< Has no indent.
    float indent;        ///< For each level below that.
    bool asks_for_menu;
} listing;

/// Keeps deep rows readable: the levels that all in view share are left out, and the others narrow.
static void fit_indents(listing *shown, const tree *list) {
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = shown->first; i < shown->end; i++) {
        least = SDL_min(least, list->rows[i].depth);
        most = SDL_max(most, list->rows[i].depth);
    }
    const float room = shown->view.width * indent_share;
    const uint32_t levels = (uint32_t)(room / full_indent);
    shown->base_depth = most > levels ? SDL_min(least, most - levels) : 0;
    shown->indent = fminf(full_indent, room / (float)(most - shown->base_depth + 1));
}

static float indent_of(const listing *shown, tree_row row) {
    return floorf((float)(row.depth - shown->base_depth) * shown->indent);
}

static void press_row(studio *app, const placed_row *placed, bool is_double) {
    outliner *panel = app->outliner;
    const tree_row *row = &placed->row;
    const point at = app->input.pointer;
    if (row->can_fold && rect_holds(placed->fold, at)) {
        tree_fold(&panel->list, row->entity, !row->is_folded);
        panel->is_listed = false;
    } else if (row->entity.id && rect_holds(placed->switch_box, at)) {
        toggle_entity(app, row->entity);
    } else if (is_double && row->entity.id == app->document.selected.id) {
        begin_renaming(app);
    } else {
        panel->revealed = app->document.selected = row->entity;
        panel->dragging = (struct dragging){.entity = row->entity, .start = at};
    }
}

static void drop_at(studio *app, slot to) {
    move_entity(app, app->outliner->dragging.entity, to);
    reveal_selection(app->outliner);
}

/// A row's top quarter stands for the place before it, its bottom quarter for the next, and the rest for its inside.
static void drag_over(studio *app, const placed_row *placed) {
    const karst_scene *scene = document_scene(&app->document);
    const tree_row *row = &placed->row;
    if (row->entity.id == app->outliner->dragging.entity.id) return;
    const rect whole = placed->whole;
    const float down = row->entity.id ? (app->input.pointer.y - whole.y) / whole.height : 0.5F;
    const bool is_before = down<0.25F, is_after = down> 0.75F;
    const bool is_first_child = is_after && row->can_fold && !row->is_folded;
    if (is_before || is_after) {
        const float x = placed->fold.x + (is_first_child ? 2.0F : 1.0F) * placed->fold.width;
        const float y = whole.y + (is_after ? whole.height : 0) - 1;
        gui_draw_rect((rect){x, y, whole.x + whole.width - x, 2}, GUI_INK, 0);
    } else {
        gui_draw_frame(whole, GUI_INK, 3, 1.5F);
    }
    if (!app->input.now.released[MOUSE_LEFT]) return;
    slot to = {.parent = row->entity};
    if (is_before) to = (slot){facts_of(scene, row->entity).parent, row->entity};
    if (is_after)
        to =
            is_first_child ? (slot){row->entity, karst_scene_next(scene, row->entity)} : slot_after(scene, row->entity);
    drop_at(app, to);
}

static void point_at_row(studio *app, listing *shown, const gui_area *run, const placed_row *placed) {
    outliner *panel = app->outliner;
    if (panel->dragging.has_moved) drag_over(app, placed);
    if (run->is_pressed) press_row(app, placed, run->is_double_clicked);
    if (run->is_hovered && app->input.now.released[MOUSE_RIGHT]) {
        panel->revealed = app->document.selected = placed->row.entity;
        shown->asks_for_menu = true;
    }
}

/// The room below the last row stands for the scene, as the first row does.
static void show_run(studio *app, listing *shown, size_t first, size_t end, float least_height) {
    const float height = fmaxf((float)(end - first) * shown->pitch - shown->gap, least_height);
    if (height <= 0) return;
    const gui_area run = gui_make_area(first == shown->first ? "Upper" : "Lower", "", (point){0, height});
    const point at = app->input.pointer;
    placed_row pointed = {
        .whole = {run.place.x, run.place.y + (float)(end - first) * shown->pitch, run.place.width, 2}};
    for (size_t i = first; i < end; i++) {
        const tree_row row = app->outliner->list.rows[i];
        const rect whole = {run.place.x, run.place.y + (float)(i - first) * shown->pitch, run.place.width,
                            shown->pitch};
        const placed_row placed = place_row(row, whole, indent_of(shown, row));
        if (rect_holds(whole, at)) pointed = placed;
        draw_row(app, &placed, run.is_hovered && rect_holds(whole, at) && !app->outliner->dragging.has_moved);
    }
    if (rect_holds(run.place, at) && rect_holds(shown->view, at)) point_at_row(app, shown, &run, &pointed);
}

static void end_renaming(studio *app) {
    struct renaming *field = &app->outliner->renaming;
    rename_entity(app, field->entity, field->name);
    *field = (struct renaming){0};
}

/// Escape puts back the name that the field began with, which then changes nothing.
static void show_name_field(studio *app, float indent) {
    struct renaming *field = &app->outliner->renaming;
    gui_gap(indent + 4, 0);
    gui_same_line();
    if (!field->has_asked_for_keys) gui_focus_next();
    field->has_asked_for_keys = true;
    const bool has_keys = gui_text_field("##New name", field->name, sizeof field->name, "") & GUI_ACTIVE;
    if (field->has_keys && !has_keys) end_renaming(app);
    field->has_keys = has_keys;
}

static void show_listing(studio *app, listing *shown) {
    const outliner *panel = app->outliner;
    size_t renamed = shown->end;
    for (size_t i = SDL_max(shown->first, 1); i < shown->end; i++) {
        if (panel->list.rows[i].entity.id == panel->renaming.entity.id) renamed = i;
    }
    const bool is_renaming = renamed < shown->end;
    const bool has_all = shown->first == 0 && shown->end == panel->list.count;
    if (!is_renaming && panel->renaming.has_asked_for_keys) end_renaming(app);
    show_run(app, shown, shown->first, renamed, has_all && !is_renaming ? shown->view.height : 0);
    if (!is_renaming) return;
    show_name_field(app, indent_of(shown, panel->list.rows[renamed]));
    show_run(app, shown, renamed + 1, shown->end, 0);
}

/// Starts and ends a drag, and scrolls while it is held above or below the list.
static void follow_drag(studio *app, const listing *shown) {
    outliner *panel = app->outliner;
    struct dragging *drag = &panel->dragging;
    const point at = app->input.pointer;
    if (!app->input.buttons[MOUSE_LEFT] || app->input.now.key.sym == SDLK_ESCAPE ||
        !karst_entity_exists(document_scene(&app->document), drag->entity)) {
        *drag = (struct dragging){0};
        return;
    }
    drag->has_moved |= hypotf(at.x - drag->start.x, at.y - drag->start.y) > drag_threshold;
    const bool goes_up = at.y < shown->view.y && shown->first > 0;
    const bool goes_down = at.y > shown->view.y + shown->view.height && shown->end < panel->list.count;
    if (!drag->has_moved || !(goes_up || goes_down)) return;
    if (app->now >= drag->next_scroll) {
        panel->row_to_reveal = goes_up ? shown->first - 1 : shown->end;
        drag->next_scroll = app->now + seconds_between_scrolls;
    }
    studio_wake_in(app, 0);
}

bool show_rows(studio *app) {
    outliner *panel = app->outliner;
    const float room = gui_room().y;
    const rect rule = gui_make_area("Rule", "", (point){0, 1}).place;
    gui_draw_rect(rule, GUI_HOVERED, 0);
    const float used = room - gui_room().y;
    listing shown = {
        .view = {rule.x, rule.y + used, rule.width, room - used}, .gap = used - rule.height, .pitch = gui_row_height()};

    gui_begin_scroll("Rows", 0);
    gui_begin_rows(panel->list.count, shown.pitch - shown.gap, panel->row_to_reveal, &shown.first, &shown.end);
    panel->row_to_reveal = SIZE_MAX;
    fit_indents(&shown, &panel->list);
    show_listing(app, &shown);
    gui_end_rows(panel->list.count, shown.pitch - shown.gap, shown.end);
    gui_end_scroll();
    follow_drag(app, &shown);
    return shown.asks_for_menu;
}
