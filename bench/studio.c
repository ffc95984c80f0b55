// The window with no GPU, in its default mode and layout: how fluid it is, how soon it answers, and how well it sleeps.
#include "bench.h"
#include "harness/land.h"
#include "harness/sitting.h"

#include <math.h>

enum { LEFT_BUTTON = 1, RIGHT_BUTTON = 3, MIDDLE_X = 600, MIDDLE_Y = 380 };

/// The pointer goes this far, a point at a time, which is about once round.
enum { DRAG_START_X = 230, DRAG_POINTS = 1040, WALK_POINTS = 3000 };

enum { LAND_SEEDS = 3, STROKES = 5, MOST_STROKE_FRAMES = 256, LEAST_STROKE_GAP = 40 };

static const double drag_seconds = 4, walk_seconds = 6, idle_seconds = 3;

static const scene *find_city(const bench *run) {
    for (const scene *source = run->scenes; source < run->scenes + run->scene_count; source++) {
        if (source->id == CITY) return source;
    }
    return NULL;
}

static void press(sitting *seat, const char *key) {
    sitting_key(seat, key, true);
    sitting_key(seat, key, false);
}

/// Moves the pointer steadily to the right, and reports on the frames with a new picture that were drawn meanwhile.
static void measure_motion(bench *run, sitting *seat, int points, double seconds, const char *name) {
    while (sitting_poll(seat)) continue;
    const double start = clock_seconds();
    for (int moved = 0; moved < points; pause_for(0.004)) {
        const int due = (int)fmin(ceil(points * (clock_seconds() - start) / seconds), points);
        sitting_nudge(seat, due - moved);
        moved = due;
    }
    const double elapsed = clock_seconds() - start;
    double frames = 0, fewest = INFINITY, travelled = 0;
    for (karst_dvec3 eye = seat->latest.eye; sitting_poll(seat); eye = seat->latest.eye) {
        travelled += hypot(seat->latest.eye.x - eye.x, seat->latest.eye.z - eye.z);
        frames += seat->latest.pixels > 0;
        if (seat->latest.pixels > 0) fewest = fmin(fewest, seat->latest.pixels);
    }
    if (travelled < 1) fail("%s: the camera did not move", name);
    report_row(&run->report, (row){.value = frames / elapsed, .unit = "frames/s", .goal = {VALUE_AT_LEAST, 30}}, "%s",
               name);
    report_row(&run->report, (row){.value = fewest / 1e3, .unit = "kpixels", .goal = {VALUE_AT_LEAST, 640 * 360 / 1e3}},
               "%s, least traced", name);
}

/// The near view, with its target moved to what it looks at.
static karst_camera street_camera(const scene *city) {
    const view *near = &city->views[1];
    const karst_ray ray = view_ray(near, (size_t)VIEW_HEIGHT / 2 * VIEW_WIDTH + VIEW_WIDTH / 2);
    karst_hit hit;
    require(karst_grid_raycast(city->grid, &ray, &hit));
    karst_camera camera = near->camera;
    if (hit.value) camera.target = (karst_dvec3){hit.cell.x, hit.cell.y, hit.cell.z};
    return camera;
}

void bench_orbit(bench *run) {
    const scene *city = find_city(run);
    for (int is_near = 0; city && is_near < 2; is_near++) {
        const karst_camera camera = street_camera(city);
        sitting seat;
        if (!sitting_begin(&seat, city->grid, is_near ? &camera : NULL)) return;
        sitting_point(&seat, DRAG_START_X, MIDDLE_Y);
        sitting_button(&seat, RIGHT_BUTTON, true);
        sitting_settle(&seat);
        measure_motion(run, &seat, DRAG_POINTS, drag_seconds, is_near ? "orbit city near" : "orbit city whole");
        sitting_end(&seat);
    }
}

/// On a grid, or on builtin:demo if that is NULL.
static void measure_walk(bench *run, const karst_grid *land, const char *name) {
    sitting seat;
    if (!sitting_begin(&seat, land, NULL)) return;
    press(&seat, "F5");
    while (!seat.latest.is_playing) sitting_next(&seat);
    sitting_key(&seat, "w", true);
    sitting_key(&seat, "space", true); // Over steps, and afloat in water.
    measure_motion(run, &seat, WALK_POINTS, walk_seconds, name);
    sitting_end(&seat);
}

void bench_walk(bench *run) {
    for (int seed = 1; seed <= LAND_SEEDS; seed++) {
        char name[PATH_CAPACITY];
        format_path(name, "walk seed %d", seed);
        karst_grid *land = land_create(seed, NULL);
        measure_walk(run, land, name);
        karst_grid_destroy(land);
    }
    measure_walk(run, NULL, "walk builtin:demo");
}

static double color_gap(long first, long second) {
    double sum = 0;
    for (int shift = 0; shift < 24; shift += 8) sum += fabs((double)((first >> shift & 255) - (second >> shift & 255)));
    return sum;
}

/// Counts frames from the one that takes the press, which is 1, to the one that shows it under the pointer. A draft's
/// light differs a little anyway, so that is the first whose colour is nearer the converged one after than before.
static double frames_to_stroke(sitting *seat, int x, int y, double *seconds) {
    sitting_point(seat, x, y);
    pause_for(0.2);
    sitting_settle(seat);
    const long before = seat->latest.color;
    const double start = clock_seconds();
    sitting_button(seat, LEFT_BUTTON, true);
    long colors[MOST_STROKE_FRAMES];
    double times[MOST_STROKE_FRAMES];
    size_t count = 0;
    do {
        sitting_next(seat);
        if (seat->latest.events < seat->events) continue;
        colors[count] = seat->latest.color;
        times[count++] = clock_seconds() - start;
    } while (count == 0 || (seat->latest.is_busy && count < MOST_STROKE_FRAMES));
    sitting_button(seat, LEFT_BUTTON, false);
    const long after = seat->latest.color;
    if (color_gap(before, after) < LEAST_STROKE_GAP) fail("a stroke at (%d, %d) never showed", x, y);
    size_t frame = 0;
    while (frame + 1 < count && color_gap(colors[frame], after) >= color_gap(colors[frame], before)) frame++;
    *seconds = times[frame];
    return (double)frame + 1;
}

void bench_stroke(bench *run) {
    const scene *city = find_city(run);
    if (!city) return;
    const karst_camera camera = street_camera(city);
    sitting seat;
    if (!sitting_begin(&seat, city->grid, &camera)) return;
    press(&seat, "7");
    press(&seat, "z");
    double most_frames = 0, most_seconds = 0;
    for (int i = 0; i < STROKES; i++) {
        double seconds = 0;
        most_frames = fmax(most_frames, frames_to_stroke(&seat, MIDDLE_X + 60 * (i - 2), MIDDLE_Y + 200, &seconds));
        most_seconds = fmax(most_seconds, seconds);
    }
    sitting_end(&seat);
    report_row(&run->report, (row){.value = most_frames, .unit = "frames", .goal = {VALUE_AT_MOST, 1}},
               "stroke, worst");
    report_row(&run->report, (row){.value = 1e3 * most_seconds, .unit = "ms"}, "stroke, slowest");
}

void bench_idle(bench *run) {
    sitting seat;
    if (!sitting_begin(&seat, NULL, NULL)) return;
    const double start = clock_seconds(), before = sitting_processor_seconds(&seat);
    pause_for(idle_seconds);
    const double share = (sitting_processor_seconds(&seat) - before) / (clock_seconds() - start);
    sitting_end(&seat);
    report_row(&run->report, (row){.value = 100 * share, .unit = "% of a core", .goal = {VALUE_AT_MOST, 2}},
               "idle on builtin:demo");
}
