// Exposes a film on the CPU. Paths from a pinhole begin in rounds of 4 x 4 a pixel, whose first rays are a finer
// picture for the tile tracer. Those that are left over, and all through a lens, have rays of their own.
#include "render/film.h"

#include "base/failure.h"
#include "base/tasks.h"
#include "render/paths.h"

enum {
    PATHS_PER_REPORT = 1 << 22,
    TILES_PER_TASK = 4,
    ROUND_SIDE = 4,
    ROUND_PATHS = ROUND_SIDE * ROUND_SIDE,
    BLOCK_SIDE = TILE_SIDE / ROUND_SIDE, ///< The pixels whose round is one tile.
};

/// Some paths of each pixel of a few tiles. A pixel's are together, as they meet the same voxels.
typedef struct strip {
    path_source base;
    const drawing *job;
    const film *band;
    uint32_t left, top, width, height;
    uint32_t first_turn, turns;

    // For rounds: the tile whose paths are now beginning.
    uint32_t block_x, block_y, round;
    float shift[2];
    tile_samples samples;
    lens_ray rays[TILE_PIXELS];
} strip;

HOT void begin_path(const strip *all, uint32_t x, uint32_t y, lens_ray ray, dice thrower, path_start *start) {
    *start->begun = path_from(ray.origin, ray.direction, thrower);
    *start->tag = (uint64_t)(y - all->band->first_row) * all->job->picture.width + x;
}

HOT dice dice_at(const strip *all, uint32_t x, uint32_t y, uint32_t turn) {
    return dice_of(y * all->job->glass.width + x, turn, all->job->glass.seed);
}

static path_outset begin_alone(path_source *self, uint64_t number, path_start *start) {
    const strip *all = (const strip *)self;
    const uint32_t pixel = (uint32_t)(number / all->turns), x = all->left + pixel / all->height,
                   y = all->top + pixel % all->height;
    const dice thrower = dice_at(all, x, y, all->first_turn + (uint32_t)(number % all->turns));
    begin_path(all, x, y, ray_of_pixel(&all->job->glass, x, y, thrower), thrower, start);
    return OUTSET_UNTRACED;
}

/// Blocks go down the strip and then across it, each through all its rounds.
static void trace_round(strip *all, uint64_t number) {
    const drawing *job = all->job;
    const uint32_t rounds = all->turns / ROUND_PATHS, block = (uint32_t)(number / rounds);
    const uint32_t blocks_down = tiles_across(all->height * ROUND_SIDE);
    all->round = (uint32_t)(number % rounds);
    all->block_x = all->left + block / blocks_down * BLOCK_SIDE;
    all->block_y = all->top + block % blocks_down * BLOCK_SIDE;
    const dice thrower = dice_at(all, all->block_x, all->block_y, all->round);
    // In steps that f32 keeps when a sample's number is added.
    for (uint32_t axis = 0; axis < 2; axis++)
        all->shift[axis] = (floorf(throw_even(thrower, THROW_PIXEL + axis) * 64) - 31.5F) / 64;
    composite layers = job->layers;
    layers.shift = all->shift;
    kst_composite_trace(&layers, all->block_x * ROUND_SIDE, all->block_y * ROUND_SIDE,
                        WITH_DISTANCES | WITH_FACES | WITH_CELLS, &all->samples);
    // In a loop of their own, the roots and divisions overlap.
    const lens glass = job->glass;
    for (uint32_t row = 0; row < TILE_SIDE; row++) {
        const float y = (float)all->block_y + (to_float(row) + 0.5F + all->shift[1]) / ROUND_SIDE;
        for (uint32_t column = 0; column < TILE_SIDE; column++) {
            const float x = (float)all->block_x + (to_float(column) + 0.5F + all->shift[0]) / ROUND_SIDE;
            all->rays[row * TILE_SIDE + column] = ray_through(&glass, x, y);
        }
    }
}

static path_outset begin_in_round(path_source *self, uint64_t number, path_start *start) {
    strip *all = (strip *)self;
    const drawing *job = all->job;
    if (number % TILE_PIXELS == 0) trace_round(all, number / TILE_PIXELS);
    const uint32_t pixel = (uint32_t)(number % TILE_PIXELS) / ROUND_PATHS, turn = number % ROUND_PATHS;
    const uint32_t column = pixel % BLOCK_SIDE * ROUND_SIDE + turn % ROUND_SIDE,
                   row = pixel / BLOCK_SIDE * ROUND_SIDE + turn / ROUND_SIDE, sample = row * TILE_SIDE + column;
    const uint32_t x = all->block_x + pixel % BLOCK_SIDE, y = all->block_y + pixel / BLOCK_SIDE;
    if (x >= all->left + all->width || y >= all->top + all->height) return OUTSET_NONE;
    const lens_ray ray = all->rays[sample];
    begin_path(all, x, y, ray, dice_at(all, x, y, all->round * ROUND_PATHS + turn), start);
    const tile_samples *samples = &all->samples;
    if (!samples->values[sample]) {
        meet_nothing(start->met);
        return OUTSET_MET;
    }
    const uint32_t cast_as = job->cast.items[samples->layers[sample]];
    const karst_hit hit = {samples->cells[sample], samples->values[sample], .face = samples->faces[sample]};
    const float away = samples->distances[sample];
    kst_stage_describe(&job->set, cast_as, &hit,
                       point_in_cell(&job->set.actors.items[cast_as], ray.origin + ray.direction * away, hit.cell),
                       start->met);
    start->met->away = away;
    return OUTSET_MET;
}

static void end_at_pixel(path_source *self, uint64_t tag, const path *ended, const first_sight *seen) {
    const strip *all = (const strip *)self;
    grain_add(&all->band->grains[tag], &all->job->set.day, &all->job->glass, ended->light, ended->guide,
              seen->direction, seen->normal, seen->away);
}

/// `in_rounds` paths of each pixel come from rounds.
static karst_status expose_tiles(drawing *job, const film *band, uint32_t left, uint32_t top, uint32_t span,
                                 uint32_t in_rounds) {
    strip all = {.base.end = end_at_pixel,
                 .job = job,
                 .band = band,
                 .left = left,
                 .top = top,
                 .width = MIN(job->picture.width - left, span),
                 .height = MIN(band->first_row + band->rows - top, TILE_SIDE),
                 .turns = in_rounds};
    for (size_t y = top - band->first_row; y < top - band->first_row + all.height; y++) {
        for (uint32_t x = left; x < left + all.width; x++)
            band->grains[y * job->picture.width + x] = (grain){.depth = no_end};
    }
    uint64_t rays = 0;
    all.base.count = (uint64_t)tiles_across(all.width * ROUND_SIDE) * tiles_across(all.height * ROUND_SIDE) *
                     TILE_PIXELS * (in_rounds / ROUND_PATHS);
    TRY(kst_paths_follow_pixels(&job->set, &all.base, begin_in_round, &rays));
    all.first_turn = in_rounds;
    all.turns = job->picture.samples - in_rounds;
    all.base.count = (uint64_t)all.width * all.height * all.turns;
    TRY(kst_paths_follow_pixels(&job->set, &all.base, begin_alone, &rays));
    atomic_fetch_add(&job->rays, rays);
    return KARST_OK;
}

karst_status kst_film_expose_tile(drawing *job, const film *band, uint32_t x, uint32_t y) {
    return expose_tiles(job, band, x, y, TILE_SIDE, 0);
}

typedef struct exposing {
    drawing *job;
    const film *band;
    uint32_t in_rounds;
    uint32_t across, first; ///< Strips in a row, and the first of the tasks now running.
    shared_failure failure;
} exposing;

static void expose_strip(void *context, uint32_t task) {
    exposing *all = context;
    const uint32_t number = all->first + task, span = TILES_PER_TASK * TILE_SIDE;
    failure_note(&all->failure,
                 expose_tiles(all->job, all->band, number % all->across * span,
                              all->band->first_row + number / all->across * TILE_SIDE, span, all->in_rounds));
}

static karst_status prepare_rounds(drawing *job) {
    if (job->prepared) return KARST_OK;
    view_subdivide(&job->view, ROUND_SIDE);
    job->view.shift[0] = job->view.shift[1] = 0.5F;
    return kst_drawing_prepare(job);
}

karst_status kst_film_expose(drawing *job, const film *band) {
    const karst_picture *picture = &job->picture;
    exposing all = {.job = job,
                    .band = band,
                    .in_rounds = job->glass.radius > 0 ? 0 : picture->samples / ROUND_PATHS * ROUND_PATHS,
                    .across = (tiles_across(picture->width) - 1) / TILES_PER_TASK + 1};
    if (all.in_rounds) TRY(prepare_rounds(job));
    const uint32_t count = all.across * tiles_across(band->rows);
    const uint32_t step =
        picture->progress ? MAX(PATHS_PER_REPORT / (TILES_PER_TASK * TILE_PIXELS) / picture->samples, 64) : count;
    for (; all.first < count; all.first += step) {
        TRY(report_row(job, band->first_row + (double)all.first / all.across * TILE_SIDE));
        run_tasks(&job->asked.tasks, expose_strip, &all, MIN(step, count - all.first));
        TRY(failure_report(&all.failure));
    }
    return KARST_OK;
}
