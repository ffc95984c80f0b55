// Messages that show for a while at the foot of the picture.
#ifndef STUDIO_NOTICES_H
#define STUDIO_NOTICES_H

#include "gui.h"

enum { MOST_NOTICES = 4, NOTICE_BYTES = 1024 };

typedef struct notice {
    char text[NOTICE_BYTES];
    gui_tone tone;
    double until;

    char lines[2 * NOTICE_BYTES]; ///< The text, broken to fit `width`.
    size_t line_count;
    float width;
} notice;

typedef struct notices {
    notice shown[MOST_NOTICES]; ///< From the oldest.
    size_t count;
} notices;

/// One that shows already only stays longer.
void notices_add(notices *all, gui_tone tone, const char *text, double now);

/// Gives the seconds until the next one goes, or infinity.
double notices_draw(notices *all, rect picture, double now);

#endif
