// Keeps and draws the latest messages.
#include "notices.h"

#include "text.h"

#include <math.h>
#include <string.h>

static const double plain_seconds = 4, error_seconds = 10;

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

double notices_draw(notices *all, rect picture, double now) {
    for (size_t i = all->count; i-- > 0;) {
        if (all->shown[i].until <= now) drop(all, i);
    }
    if (all->count == 0) return INFINITY;
    double next = INFINITY;
    gui_begin_overlay("Notices", (point){picture.x + picture.width / 2, picture.y + picture.height - 72},
                      (point){0.5F, 1}, false);
    for (size_t i = 0; i < all->count; i++) {
        gui_wrapped_text(all->shown[i].tone, all->shown[i].text);
        next = fmin(next, all->shown[i].until - now);
    }
    gui_end_panel();
    return next;
}
