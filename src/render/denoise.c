// The denoiser: edge-avoiding a-trous wavelets (Dammertz and others, 2010), steered by variance (Schied and others,
// 2017). It smooths light over the guide, so textures and sharp reflections are never blurred. Two pixels mix only if
// their noise can explain their difference, so it fades away as samples grow, and each asks that of the other alike,
// so it hardly shifts the mean.
#include "render/film.h"

#include "base/tasks.h"

#include <stdlib.h>

enum {
    RADIUS = 2,
    PASSES = 4,
    BORDER = RADIUS << (PASSES - 1), ///< Untrusted pixels on each side of a row, so that no tap is tested.
};
_Static_assert(RADIUS << PASSES <= DENOISE_REACH, "the passes, and one more of step 1 for the variance");

/// One number of each of four pixels side by side.
typedef float3 quad;
enum { QUAD = 4 };

/// A row is these planes in turn.
enum {
    PLANE_SHAPE = 0, ///< The mean normal, and how much the guide glows.
    SHAPE_PLANES = 4,
    PLANE_AWAY = PLANE_SHAPE + SHAPE_PLANES,
    PLANE_FLATNESS, ///< The inverse of how much the distance may change in a pixel.
    PLANE_TRUST,    ///< A black surface says nothing of the light on it.
    PLANE_LIGHT,    ///< Two sets, which the passes swap, of three colours and the variance of their mean.
    VARIANCE = 3,
    LIGHT_PLANES = 4,
    PLANES = PLANE_LIGHT + 2 * LIGHT_PLANES,
};

static const float spline[RADIUS + 1] = {1, 2.0F / 3, 1.0F / 6};

/// Low enough that squares stay finite.
static const float highest_ratio = 1e9F;

typedef struct sheet {
    const drawing *job;
    const film *band;
    float *planes;
    size_t stride;
    uint32_t first; ///< The row of the first task, in the band.
    int32_t step;
    uint32_t from, to; ///< The planes of light that this pass reads and writes.
} sheet;

HOT float *row_of(const sheet *work, uint32_t row) { return work->planes + row * (PLANES * work->stride) + BORDER; }

HOT quad quad_at(const sheet *work, const float *pixel, uint32_t plane) {
    quad values;
    memcpy(&values, pixel + plane * work->stride, sizeof values);
    return values;
}

HOT void quad_store(const sheet *work, float *pixel, uint32_t plane, quad values) {
    memcpy(pixel + plane * work->stride, &values, sizeof values);
}

/// A colour that the guide lacks takes the ratio of the others.
static float3 light_over_guide(const grain *sums) {
    const float guide = float3_largest(sums->guide), spare = guide / 64 + 1e-12F;
    const float overall = float3_largest(sums->light) / (guide + 1e-12F);
    return -float3_max(-(sums->light + spare * overall) / (sums->guide + spare), float3_all(-highest_ratio));
}

static float flatness_of(const lens *glass, const grain *sums, float away, uint32_t x, uint32_t y) {
    const float3 direction = ray_through(glass, (float)x + 0.5F, (float)y + 0.5F).direction;
    const float cosine = MAX(fabsf(float3_dot(float3_unit(sums->normal), direction)), 0.05F);
    const float footprint = sqrtf(float3_dot(glass->right, glass->right)) * (glass->is_parallel ? 1 : away);
    return cosine / MAX(footprint * 4, 1e-12F);
}

static void load_row(void *context, uint32_t task) {
    const sheet *work = context;
    const karst_picture *picture = &work->job->picture;
    const uint32_t row = work->first + task;
    const float samples = (float)picture->samples, strictness = sqrtf(4 * sqrtf(samples));
    float *pixel = row_of(work, row);
    memset(pixel - BORDER, 0, work->stride * PLANES * sizeof *pixel);
    for (uint32_t x = 0; x < picture->width; x++, pixel++) {
        const grain *sums = &work->band->grains[(size_t)row * picture->width + x];
        const float3 ratio = light_over_guide(sums), normal = sums->normal * (strictness / samples);
        const float guide = float3_largest(sums->guide) / samples, mean = float3_largest(sums->light) / samples;
        const float variance = MAX(sums->squares / samples - mean * mean, 0.0F) / MAX(samples - 1, 1.0F);
        const float away = MIN(sums->away / MAX(sums->hits, 1.0F), 1e15F);
        const float values[PLANE_LIGHT + LIGHT_PLANES] = {
            normal[0],
            normal[1],
            normal[2],
            2 * strictness / MAX(guide, 1.0F),
            away,
            flatness_of(&work->job->glass, sums, away, x, work->band->first_row + row),
            sums->hits > 0 ? guide / (guide + 0.002F) : 0,
            ratio[0],
            ratio[1],
            ratio[2],
            MIN(variance / (guide * guide + 1e-12F), squared(highest_ratio))};
        for (uint32_t plane = 0; plane < PLANE_LIGHT + LIGHT_PLANES; plane++)
            pixel[plane * work->stride] = values[plane];
    }
}

/// How unlike the surfaces of two pixels are.
HOT quad surface_gap(const sheet *work, const float *own, const float *other, float pixels_apart) {
    const quad rise = (quad_at(work, own, PLANE_AWAY) - quad_at(work, other, PLANE_AWAY)) *
                      quad_at(work, own, PLANE_FLATNESS) * (1 / pixels_apart);
    quad gap = float3_abs(rise);
    for (uint32_t plane = PLANE_SHAPE; plane < PLANE_SHAPE + SHAPE_PLANES; plane++) {
        const quad change = quad_at(work, own, plane) - quad_at(work, other, plane);
        gap += change * change;
    }
    return gap;
}

HOT quad light_gap_squared(const sheet *work, const float *own, const float *other) {
    quad gap = float3_all(0);
    for (uint32_t plane = work->from; plane < work->from + VARIANCE; plane++) {
        const quad change = quad_at(work, own, plane) - quad_at(work, other, plane);
        gap += change * change;
    }
    return gap * (1.0F / 3);
}

/// Much like exp(-gap), but it ends.
HOT quad likeness(quad gap) {
    const quad root = float3_max(1 - gap * 0.25F, float3_all(0)), square = root * root;
    return square * square;
}

typedef struct tap {
    ptrdiff_t offset;
    float weight, pixels_apart;
} tap;

enum { MOST_TAPS = (2 * RADIUS + 1) * (2 * RADIUS + 1) - 1 };

/// A row's pixels have the same neighbours, which do not include themselves.
static uint32_t list_taps(const sheet *work, uint32_t row, tap taps[MOST_TAPS]) {
    uint32_t count = 0;
    for (int32_t down = -RADIUS; down <= RADIUS; down++) {
        for (int32_t right = -RADIUS; right <= RADIUS; right++) {
            if ((!down && !right) || row + (uint32_t)(down * work->step) >= work->band->rows) continue;
            taps[count++] = (tap){(down * (ptrdiff_t)(PLANES * work->stride) + right) * work->step,
                                  spline[abs(down)] * spline[abs(right)],
                                  sqrtf((float)(down * down + right * right)) * (float)work->step};
        }
    }
    return count;
}

/// A pixel's few paths may all have missed a light, so it shares its neighbours' variance. One path has none at all,
/// and then their differences stand in.
static void pool_variance(void *context, uint32_t task) {
    const sheet copy = *(const sheet *)context, *work = &copy;
    tap taps[MOST_TAPS];
    const uint32_t row = work->first + task, count = list_taps(work, row, taps);
    const bool is_single = work->job->picture.samples == 1;
    for (float *own = row_of(work, row), *end = own + work->job->picture.width; own < end; own += QUAD) {
        quad sum = quad_at(work, own, work->from + VARIANCE), total = float3_all(1);
        for (const tap *near = taps; near < taps + count; near++) {
            const float *other = own + near->offset;
            const quad weight = likeness(surface_gap(work, own, other, near->pixels_apart)) *
                                quad_at(work, other, PLANE_TRUST) * near->weight;
            sum += weight *
                   (is_single ? light_gap_squared(work, own, other) : quad_at(work, other, work->from + VARIANCE));
            total += weight;
        }
        for (uint32_t c = 0; c < VARIANCE; c++) quad_store(work, own, work->to + c, quad_at(work, own, work->from + c));
        quad_store(work, own, work->to + VARIANCE, sum / total);
    }
}

static void smooth_row(void *context, uint32_t task) {
    const sheet copy = *(const sheet *)context, *work = &copy; // The compiler then knows that no store changes it.
    tap taps[MOST_TAPS];
    const uint32_t row = work->first + task, count = list_taps(work, row, taps);
    for (float *own = row_of(work, row), *end = own + work->job->picture.width; own < end; own += QUAD) {
        quad sums[LIGHT_PLANES], total = float3_all(1);
        for (uint32_t c = 0; c < LIGHT_PLANES; c++) sums[c] = quad_at(work, own, work->from + c);
        const quad own_variance = sums[VARIANCE] + 1e-20F;
        for (const tap *near = taps; near < taps + count; near++) {
            const float *other = own + near->offset;
            const quad variance = quad_at(work, other, work->from + VARIANCE);
            const quad gap = surface_gap(work, own, other, near->pixels_apart) +
                             light_gap_squared(work, own, other) / ((own_variance + variance) * 4);
            const quad weight = likeness(gap) * quad_at(work, other, PLANE_TRUST) * near->weight;
            for (uint32_t c = 0; c < VARIANCE; c++) sums[c] += weight * quad_at(work, other, work->from + c);
            sums[VARIANCE] += weight * weight * variance;
            total += weight;
        }
        for (uint32_t c = 0; c < VARIANCE; c++) quad_store(work, own, work->to + c, sums[c] / total);
        quad_store(work, own, work->to + VARIANCE, sums[VARIANCE] / (total * total));
    }
}

static void store_row(void *context, uint32_t task) {
    const sheet *work = context;
    const uint32_t row = work->first + task, width = work->job->picture.width;
    const float *light = row_of(work, row) + work->from * work->stride;
    for (uint32_t x = 0; x < width; x++, light++) {
        grain *sums = &work->band->grains[(size_t)row * width + x];
        const float3 smooth = float3_of(light[0], light[work->stride], light[2 * work->stride]);
        if (sums->hits > 0)
            sums->light = float3_max(sums->light + (smooth - light_over_guide(sums)) * sums->guide, float3_all(0));
    }
}

/// Runs over the band's rows within a margin of those from `first` up to `end`.
static void run_rows(sheet *work, karst_task_fn *task, uint32_t first, uint32_t end, uint32_t margin) {
    work->first = first - MIN(first, margin);
    run_tasks(&work->job->asked.tasks, task, work, MIN(end + margin, work->band->rows) - work->first);
}

karst_status kst_film_denoise(const drawing *job, const film *band, uint32_t first, uint32_t end) {
    sheet work = {.job = job, .band = band, .stride = (job->picture.width + QUAD - 1) / QUAD * QUAD + 2 * BORDER};
    const size_t bytes = work.stride * PLANES * band->rows * sizeof *work.planes;
    work.planes = kst_allocate(job->asked.allocator, bytes);
    if (!work.planes) return KARST_ERROR_MEMORY;
    first -= band->first_row;
    end -= band->first_row;
    uint32_t margin = RADIUS << PASSES;
    run_rows(&work, load_row, first, end, margin);
    for (uint32_t pass = 0; pass <= PASSES; pass++) {
        work.step = pass ? 1 << (pass - 1) : 1;
        work.from = PLANE_LIGHT + pass % 2 * LIGHT_PLANES;
        work.to = PLANE_LIGHT + (pass + 1) % 2 * LIGHT_PLANES;
        margin -= RADIUS * (uint32_t)work.step;
        run_rows(&work, pass ? smooth_row : pool_variance, first, end, margin);
    }
    work.from = work.to;
    run_rows(&work, store_row, first, end, 0);
    kst_release(job->asked.allocator, work.planes, bytes);
    return KARST_OK;
}
