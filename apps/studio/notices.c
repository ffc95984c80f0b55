// Keeps and draws the latest messages.
#include "notices.h"

#include "text.h"

#include <math.h>
#include <string.h>

static const double plain_seconds = 4, error_seconds = 10;
static const float widest_line = 480, side_margin = 20;
static const float foot_room = 92; ///< For the hotbar and its name.

static void drop(notices *all, size_t index) {
    memmove(&all->shown[index], &all->shown[index + 1], (--all->count - index) * sizeof *all->shown);
}

void notices_add(notices *all, gui_tone tone, const char *text, double now) {
    notice added = {.tone = tone, .until = now + (tone == GUI_BAD ? error_seconds : plain_seconds)};
    copy_text(added.text, sizeof added.text, text);
    for (size_t i = all->count; i-- > 0;) {
        if (strcmp(all->shown[i].text, added.text) == 0) drop(all, i);
    }
    if (all->count == MOST_NOTICES) drop(all, 0);
    all->shown[all->count++] = added;
}

/// How many bytes of a text make its first line: whole words, or else whole characters, and never none.
static size_t fit_line(const char *text, float width) {
    size_t fitting = 0, in_words = 0;
    for (size_t end = 1; text[end - 1] && text[end - 1] != '\n'; end++) {
        if ((text[end] & 0xC0) == 0x80) continue;
        if (fitting && gui_text_width(formatted("%.*s", (int)end, text)) > width) return in_words ? in_words : fitting;
        fitting = end;
        if (text[end] == ' ') in_words = end;
    }
    return fitting;
}

/// Breaks it anew if the picture's width has changed.
static void break_lines(notice *shown, float width) {
    if (shown->width == width) return;
    shown->width = width;
    shown->line_count = 0;
    char *into = shown->lines;
    for (const char *rest = shown->text; *rest; shown->line_count++) {
        const size_t length = fit_line(rest, width);
        memcpy(into, rest, length);
        into += length;
        *into++ = '\n';
        rest += length + (rest[length] == ' ' || rest[length] == '\n');
    }
    *into = '\0';
}

static void draw_notice(const notice *shown) {
    static const uint32_t inks[] = {
        [GUI_PLAIN] = GUI_INK, [GUI_FAINT] = GUI_FAINT_INK, [GUI_GOOD] = GUI_GOOD_INK, [GUI_BAD] = GUI_BAD_INK};
    const point size = {gui_text_width(shown->lines), (float)shown->line_count * gui_line_height()};
    const rect place = gui_make_area(shown->tone == GUI_BAD ? "Error" : "Text", shown->text, size).place;
    gui_draw_text((point){place.x, place.y}, inks[shown->tone], shown->lines);
}

double notices_draw(notices *all, rect picture, double now) {
    for (size_t i = all->count; i-- > 0;) {
        if (all->shown[i].until <= now) drop(all, i);
    }
    if (all->count == 0) return INFINITY;
    double next = INFINITY;
    gui_begin_overlay("Notices", (point){picture.x + picture.width / 2, picture.y + picture.height - foot_room},
                      (point){0.5F, 1}, false);
    for (size_t i = 0; i < all->count; i++) {
        break_lines(&all->shown[i], fminf(widest_line, picture.width - 2 * side_margin));
        draw_notice(&all->shown[i]);
        next = fmin(next, all->shown[i].until - now);
    }
    gui_end_panel();
    return next;
}
