// Gathers the counters that the page shows.
#include "page.h"

#include <stdio.h>

typedef struct counter {
    const char *name;
    double value;
} counter;

static double ground_cache_bytes(const stage *set) {
    double bytes = 0;
    for (size_t i = 0; i < set->land_count; i++) {
        karst_endless_stats stats = {.struct_size = sizeof stats};
        if (karst_grid_measure_endless(set->lands[i].grid, &stats) == KARST_OK) bytes += (double)stats.cache_bytes;
    }
    return bytes;
}

static const char *as_json(const counter *counters, size_t count) {
    enum { MOST_COUNTERS = 32, MOST_CHARACTERS = 48 };
    static char text[MOST_COUNTERS * MOST_CHARACTERS];
    char *end = text;
    for (size_t i = 0; i < count && i < MOST_COUNTERS; i++) {
        const double value = isfinite(counters[i].value) ? counters[i].value : 0;
        end += snprintf(end, MOST_CHARACTERS, "%c\"%.20s\":%.12g%s", i ? ',' : '{', counters[i].name, value,
                        i + 1 < count ? "" : "}");
    }
    return text;
}

const char *web_report(void) {
    const page *app = &the_page;
    const stage *set = &app->set;
    const placement block = placement_of_entity(set->scene, set->dropped);
    const vector at = app->has_walked_last ? app->walks.is.position : app->camera.eye;
    const vector marker = app->mode == WEB_MAP ? chart_locate(&app->plan, at) : (vector){0};
    const counter counters[] = {
        {"frames", (double)app->frames},
        {"isEndless", set->land_count > 0},
        {"x", at.x},
        {"y", at.y},
        {"z", at.z},
        {"heading", app->has_walked_last ? app->walks.way.heading : app->path.way.heading},
        {"markerX", marker.x},
        {"markerY", marker.z},
        {"refined", tracer_progress(&app->rays)},
        {"loaded", (double)set->streamed.loaded},
        {"evicted", (double)set->streamed.evicted},
        {"waiting", (double)set->streamed.waiting},
        {"streamedBytes", (double)set->streamed.bytes},
        {"cacheBytes", ground_cache_bytes(set)},
        {"sections", (double)app->painted.sections},
        {"drawn", (double)app->painted.drawn},
        {"triangles", (double)app->painted.triangles},
        {"remeshed", (double)app->remeshed},
        {"pending", (double)app->painted.pending},
        {"surveyed", (double)app->plan.stats.surveyed},
        {"dug", (double)set->dug},
        {"built", (double)set->built},
        {"hasBlock", block.grid != NULL},
        {"hasLanded", set->has_landed},
        {"blockHeight", block.origin.y},
    };
    return as_json(counters, COUNT_OF(counters));
}
