// Collision boxes for another engine, on natural terrain: merging them all, and keeping them through edits.
#include "bench.h"
#include "harness/land.h"

enum { SIDE = 256, HALF_HEIGHT = 128, DIGS = 200, DIG_RADIUS = 4 };

typedef struct district {
    karst_grid *ground;
    karst_collision_stats stats;
} district;

static karst_collision *publish(district *place, double *seconds) {
    karst_collision *collision;
    require(karst_collision_create(NULL, &collision));
    const double start = clock_seconds();
    require(karst_collision_update(collision, place->ground, NULL));
    *seconds = clock_seconds() - start;
    require(karst_collision_measure(collision, &place->stats));
    return collision;
}

static double merge_all(void *context) {
    double seconds;
    karst_collision_destroy(publish(context, &seconds));
    return seconds;
}

/// Only the updates are timed.
static double follow_digs(void *context) {
    district *place = context;
    karst_grid *dug;
    double seconds;
    uint64_t seed = 1;
    karst_collision *collision = publish(place, &seconds);
    require(karst_grid_copy(place->ground, NULL, &dug));
    seconds = 0;
    for (int i = 0; i < DIGS; i++) {
        karst_ivec3 at = {random_between(&seed, 0, SIDE - 1), HALF_HEIGHT, random_between(&seed, 0, SIDE - 1)};
        while (at.y > -HALF_HEIGHT && !karst_grid_is_solid(dug, at)) at.y--;
        require(karst_grid_fill_ball(dug, at, DIG_RADIUS, KARST_AIR, NULL));
        const double start = clock_seconds();
        require(karst_collision_update(collision, dug, NULL));
        seconds += clock_seconds() - start;
    }
    karst_grid_destroy(dug);
    karst_collision_destroy(collision);
    return seconds;
}

void bench_collision(bench *run) {
    karst_grid *land = land_create(1, NULL);
    district place = {.stats.struct_size = sizeof place.stats};
    require(karst_grid_copy(land, &(karst_box){{0, -HALF_HEIGHT, 0}, {SIDE - 1, HALF_HEIGHT - 1, SIDE - 1}},
                            &place.ground));
    const double merging = best_of(merge_all, &place, run->rounds),
                 following = best_of(follow_digs, &place, run->rounds);
    const double sections = (double)place.stats.sections;
    report_row(&run->report, (row){merging / sections * 1e6, .unit = "us"}, "merging a section into boxes");
    report_row(&run->report, (row){(double)place.stats.boxes / sections, .unit = "boxes"}, "collision boxes a section");
    report_row(&run->report, (row){following / DIGS * 1e6, .unit = "us"}, "collision update after a dig");
    karst_grid_destroy(place.ground);
    karst_grid_destroy(land);
}
