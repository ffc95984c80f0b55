// The latest lines of something, of which the oldest are forgotten.
#ifndef STUDIO_LINES_H
#define STUDIO_LINES_H

#include "gui.h"

enum { MOST_LINES = 1000 };

typedef struct line {
    char *text;
    gui_tone tone;
} line;

/// Zeros are no lines.
typedef struct lines {
    line ring[MOST_LINES];
    size_t first, count;
} lines;

/// Without memory, the line is lost.
void lines_add(lines *all, gui_tone tone, const char *text, size_t length);

/// From the oldest.
line *lines_at(lines *all, size_t index);

void lines_clear(lines *all);

#endif
