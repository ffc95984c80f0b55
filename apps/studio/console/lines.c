// Keeps lines in a ring.
#include "lines.h"

#include <stdlib.h>
#include <string.h>

line *lines_at(lines *all, size_t index) { return &all->ring[(all->first + index) % MOST_LINES]; }

static void drop_oldest(lines *all) {
    free(lines_at(all, 0)->text);
    all->first = (all->first + 1) % MOST_LINES;
    all->count--;
}

void lines_add(lines *all, gui_tone tone, const char *text, size_t length) {
    char *copy = strndup(text, length);
    if (!copy) return;
    if (all->count == MOST_LINES) drop_oldest(all);
    *lines_at(all, all->count++) = (line){copy, tone};
}

void lines_clear(lines *all) {
    while (all->count) drop_oldest(all);
}
