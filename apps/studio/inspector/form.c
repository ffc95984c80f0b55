// Draws each kind of row, and turns what the user does there into changes, undo steps and drafts.
#include "form.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HIDDEN_DRAFTS = 4 };

/// The share of a row that its label may take.
static const float widest_label = 0.6F;

/// One value of a row, as it is now.
typedef struct cell {
    form *sheet;
    const row *of;
    address at;
    const char *kept; ///< The scene's.
} cell;

const char *error_of(karst_status status) {
    return status == KARST_OK ? NULL : status == KARST_ERROR_MEMORY ? "there is not enough memory" : karst_last_error();
}

void form_begin(form *sheet, karst_entity entity) {
    sheet->entity = entity;
    sheet->frame++;
    sheet->is_in_use = false;
}

static void end_step(form *sheet) {
    if (*sheet->open_step.text) studio_commit(sheet->app, KARST_OK, sheet->open_step.text);
    sheet->open_step.text[0] = '\0';
}

void form_end(form *sheet) {
    if (!sheet->is_in_use) end_step(sheet);
}

bool form_begin_section(const char *title, bool starts_open, bool *is_kept) {
    const bool is_open = gui_section(title, starts_open, is_kept);
    if (is_open) gui_push_name(title);
    return is_open;
}

void form_end_section(void) { gui_pop_name(); }

static cell cell_of(form *sheet, const row *of, uint32_t index) {
    cell found = {sheet, of, of->at, of->texts[index]};
    found.at.entity = sheet->entity;
    found.at.element += index;
    return found;
}

static draft *draft_in(const cell *value) { return drafts_find(&value->sheet->drafts, &value->at); }

/// Shows in the picture at once, but is no undo step yet. Gives the error.
static const char *try_value(const cell *value, const char *text) {
    form *sheet = value->sheet;
    const char *error = value->of->take(value->of->user, &value->at, text);
    if (error) return error;
    drafts_drop(&sheet->drafts, draft_in(value));
    document_touch(&sheet->app->document);
    copy_text(sheet->open_step.text, sizeof sheet->open_step.text, formatted("set %s", value->at.field));
    return NULL;
}

static void enter_value(const cell *value, const char *text) {
    form *sheet = value->sheet;
    const char *error = try_value(value, text);
    end_step(sheet);
    if (!error) return;
    const draft refused = {
        value->at, text, error, value->kept, document_history(&sheet->app->document).state, .shown = sheet->frame};
    drafts_drop(&sheet->drafts, draft_in(value));
    if (!drafts_add(&sheet->drafts, &refused)) studio_notify(sheet->app, GUI_BAD, error);
}

/// About a fiftieth of the number, so that one drag suits a friction and a density. Angles and the like, which pass
/// through zero, go by their range.
static double drag_step(const row *of, double number) {
    if (of->step > 0) return of->step;
    const double span = of->most - of->least;
    if (of->least < 0 && span <= 1000) return span / 500;
    return fmax(fabs(number) / 50, of->kind == ROW_WHOLE ? 0.2 : 0.005);
}

static phrase dragged_text(const row *of, double number) {
    const double scale = of->kind == ROW_WHOLE ? 1 : pow(10, fmax(0, ceil(-log10(drag_step(of, number)))));
    const double rounded = round(number * scale) / scale;
    return real_text(of->least < of->most ? fmin(fmax(rounded, of->least), of->most) : rounded);
}

static void drag_value(const cell *value, const gui_value *field) {
    form *sheet = value->sheet;
    const row *of = value->of;
    const double exact_below = 1e15;
    if (sheet->drag_frame + 1 != sheet->frame) sheet->dragged = strtod(value->kept, NULL);
    if (of->kind == ROW_WHOLE && fabs(strtod(value->kept, NULL)) >= exact_below) return;
    sheet->drag_frame = sheet->frame;
    sheet->dragged += (double)field->dragged * drag_step(of, sheet->dragged);
    if (of->least < of->most) sheet->dragged = fmin(fmax(sheet->dragged, of->least), of->most);
    if (of->kind == ROW_WHOLE) sheet->dragged = fmin(fmax(sheet->dragged, 1 - exact_below), exact_below - 1);
    const phrase text = dragged_text(of, sheet->dragged);
    // A value that is refused on the way, as a scale of 0, is passed over.
    if (!of->waits_for_release && strcmp(text.text, value->kept) != 0) try_value(value, text.text);
}

static void show_texts(form *sheet, const row *of, const char *label, uint32_t count) {
    char texts[ROW_MOST_VALUES][KARST_COMPONENT_MAX_SIZE + 1];
    gui_value fields[ROW_MOST_VALUES];
    const bool was_held = of->waits_for_release && *gui_kept_number("held") && sheet->drag_frame + 1 == sheet->frame;
    const phrase held = was_held ? dragged_text(of, sheet->dragged) : (phrase){""};
    for (uint32_t i = 0; i < count; i++) {
        const cell value = cell_of(sheet, of, i);
        const draft *refused = draft_in(&value);
        copy_text(texts[i], sizeof texts[i], was_held ? held.text : refused ? refused->text : value.kept);
        fields[i] = (gui_value){texts[i], sizeof texts[i], .is_faulty = refused != NULL};
    }
    gui_values(label, fields, (int)count, of->kind != ROW_TEXT);
    for (uint32_t i = 0; i < count; i++) {
        const cell value = cell_of(sheet, of, i);
        const bool is_dragged = fields[i].outcome & GUI_CHANGED;
        sheet->is_in_use |= (fields[i].outcome & GUI_ACTIVE) != 0;
        if (is_dragged) drag_value(&value, &fields[i]);
        if (fields[i].outcome & GUI_DONE || (was_held && !is_dragged)) enter_value(&value, texts[i]);
    }
    if (of->waits_for_release) *gui_kept_number("held") = (fields[0].outcome & GUI_CHANGED) != 0;
}

static void show_switch(const cell *value, const char *label) {
    bool is_on = strcmp(value->kept, "0") != 0;
    if (gui_checkbox(label, &is_on)) enter_value(value, is_on ? "1" : "0");
}

static void show_choice(const cell *value, const char *label) {
    const draft *refused = draft_in(value);
    gui_begin_fault(refused != NULL);
    const bool is_open = gui_begin_chooser(label, refused ? refused->text : value->of->shown);
    gui_end_fault();
    if (!is_open) return;
    entry chosen;
    form *sheet = value->sheet;
    const bool has_chosen = chooser_list(&sheet->chooser, sheet->frame, &value->of->options, value->kept, &chosen);
    gui_end_popup();
    if (has_chosen) enter_value(value, chosen.value);
}

static float srgb_of(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static float linear_of(float srgb) {
    return srgb <= 0.04045F ? srgb / 12.92F : fminf(1, powf((srgb + 0.055F) / 1.055F, 2.4F));
}

static void show_color(form *sheet, const row *of, const char *label) {
    float channels[3];
    for (uint32_t i = 0; i < 3; i++) channels[i] = srgb_of(strtof(of->texts[i], NULL));
    const unsigned outcome = gui_color(label, channels);
    sheet->is_in_use |= (outcome & GUI_ACTIVE) != 0;
    for (uint32_t i = 0; outcome & GUI_CHANGED && i < 3; i++) {
        const cell value = cell_of(sheet, of, i);
        try_value(&value, value_text(KARST_FIELD_F32, &(float){linear_of(channels[i])}).text);
    }
}

static void show_draft(form *sheet, draft *refused, const char *heading) {
    const char *error = refused->error;
    gui_wrapped_text(GUI_BAD, formatted("%s%c%s.", heading, toupper((unsigned char)*error), error + (*error != '\0')));
    gui_push_number(refused->order);
    const bool reverts = gui_button("Revert");
    gui_pop_number();
    gui_tooltip(formatted("Keep what the scene has: %s", *refused->kept ? refused->kept : "nothing"));
    if (reverts) drafts_drop(&sheet->drafts, refused);
}

/// Drops those whose values something else has changed, and tells whether any is left.
static bool review_drafts(form *sheet, const row *of, uint32_t count) {
    bool has_draft = false;
    for (uint32_t i = 0; i < count; i++) {
        const cell value = cell_of(sheet, of, i);
        draft *refused = draft_in(&value);
        if (refused && strcmp(refused->kept, value.kept) != 0) {
            drafts_drop(&sheet->drafts, refused);
        } else if (refused) {
            refused->shown = sheet->frame;
            has_draft = true;
        }
    }
    return has_draft;
}

static phrase fitted_label(const row *of) {
    const phrase whole = readable(of->label ? of->label : of->at.field);
    phrase cut = whole;
    for (size_t length = strlen(whole.text); length > 1 && gui_text_width(cut.text) > gui_room().x * widest_label;) {
        copy_text(cut.text, length--, whole.text);
        copy_text(cut.text, sizeof cut.text, formatted("%s…", cut.text));
    }
    return cut;
}

void form_row(form *sheet, const row *shown) {
    const uint32_t count = shown->count ? shown->count : 1;
    const bool has_draft = review_drafts(sheet, shown, count);
    const phrase label = fitted_label(shown);
    const cell first = cell_of(sheet, shown, 0);
    if (shown->kind == ROW_SWITCH) {
        show_switch(&first, label.text);
    } else if (shown->kind == ROW_CHOICE) {
        show_choice(&first, label.text);
    } else if (shown->kind == ROW_COLOR && !has_draft) {
        show_color(sheet, shown, label.text);
    } else {
        show_texts(sheet, shown, label.text, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const cell value = cell_of(sheet, shown, i);
        draft *refused = draft_in(&value);
        if (refused) show_draft(sheet, refused, "");
    }
}

void form_hidden_drafts(form *sheet) {
    size_t count, listed = 0;
    draft *own = drafts_of(&sheet->drafts, sheet->entity, &count);
    // From the last, since reverting one moves those after it.
    while (count-- && listed < MOST_HIDDEN_DRAFTS) {
        if (own[count].shown + 1 >= sheet->frame) continue;
        const address *at = &own[count].at;
        show_draft(sheet, &own[count], formatted("%s, %s: ", readable(at->section).text, at->field));
        listed++;
    }
}

void form_pages(size_t count, size_t page_size, size_t *first, size_t *end) {
    const size_t pages = (count + page_size - 1) / page_size;
    double page = *gui_kept_number("page") + 1;
    if (pages > 1) {
        if (gui_button("←")) page--;
        gui_same_line();
        if (gui_button("→")) page++;
        gui_same_line();
        gui_next_width(4 * gui_row_height());
        gui_numbers("Page", &page, 1, 0.2, "%.0f");
        gui_same_line();
        gui_text(GUI_FAINT, formatted("of %zu", pages));
    }
    const int index = (int)fmax(fmin(round(page), (double)pages) - 1, 0);
    *gui_kept_number("page") = index;
    *first = (size_t)index * page_size;
    *end = count - *first < page_size ? count : *first + page_size;
}
