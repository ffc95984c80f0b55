// The state of the one page that the module serves.
#ifndef KARST_WEB_PAGE_H
#define KARST_WEB_PAGE_H

#include "parts.h"

typedef struct page {
    screen view;
    web_mode mode;
    karst_blocks *stock;
    stage set;

    orbit path;
    walker walks;
    bool has_walked_last; ///< Whether the walker's place is newer than the orbit's.
    karst_camera camera;  ///< Of the latest of those two.

    tracer rays;
    chart plan;
    painter *brush; ///< Only while walking.
    painter_counters painted;
    const web_image *finished;
    double seconds;
    uint64_t frames, remeshed;
} page;

extern page the_page;

#endif
