// The contract between the public calls and the kernels, which are the same code compiled for each instruction set.
#ifndef KARST_TRACE_KERNEL_H
#define KARST_TRACE_KERNEL_H

#include "base/camera.h"
#include "trace/course.h"

/// Some rays, and where their answers go: to `hits` or to `blocked`.
typedef struct ray_batch {
    const karst_ray *rays;
    size_t count;
    karst_hit *hits;
    uint8_t *blocked;
} ray_batch;

HOT void batch_answer(const ray_batch *batch, size_t index, karst_hit hit) {
    if (batch->hits) {
        batch->hits[index] = hit;
    } else {
        batch->blocked[index] = hit.value != KARST_AIR;
    }
}

enum { TILE_SIDE = 16, TILE_PIXELS = TILE_SIDE * TILE_SIDE };

HOT uint32_t tiles_across(uint32_t pixels) { return (pixels + TILE_SIDE - 1) / TILE_SIDE; }

/// Some of a tile's pixels: bit x of row y.
typedef struct pixel_set {
    uint16_t rows[TILE_SIDE];
} pixel_set;

HOT bool pixel_set_has(const pixel_set *set, uint32_t pixel) {
    return set->rows[pixel / TILE_SIDE] >> pixel % TILE_SIDE & 1;
}

/// Adds a pixel, or for each bit of `bits` one of the row from there on.
HOT void pixel_set_add(pixel_set *set, uint32_t pixel, uint32_t bits) {
    set->rows[pixel / TILE_SIDE] |= (uint16_t)(bits << pixel % TILE_SIDE);
}

HOT pixel_set pixel_set_without(pixel_set set, const pixel_set *others) {
    for (uint32_t row = 0; row < TILE_SIDE; row++) set.rows[row] &= (uint16_t)~others->rows[row];
    return set;
}

HOT uint32_t pixel_set_count(const pixel_set *set) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < TILE_SIDE; row += 4) count += bit_count(load_u64(set->rows + row));
    return count;
}

/// Lists the pixels in order, and gives their count.
HOT uint32_t pixel_set_list(const pixel_set *set, uint8_t pixels[TILE_PIXELS]) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < TILE_SIDE; row += 4) {
        for (uint64_t left = load_u64(set->rows + row); left;)
            pixels[count++] = (uint8_t)(row * TILE_SIDE + take_bit(&left));
    }
    return count;
}

/// The rays of up to 16x16 pixels. Pixel (x, y) of the tile has, on each axis and in f32,
///
///     direction = (forward + turn_right * (first_x + x)) + turn_down * (first_y + y)
///     position  = origin + (move_right * x + move_down * y)
///
/// In perspective the moves are zero, and for parallel rays the turns are.
typedef struct tile {
    double origin[3];
    float forward[3], turn_right[3], turn_down[3], move_right[3], move_down[3];
    float first_x, first_y;
    bool parallel;
    uint32_t width, height;
    const pixel_set *wanted; ///< NULL for all. The planes may get anything for the others.
    const karst_hit_planes *planes;
    size_t first; ///< The tile's first pixel in the planes.
} tile;

HOT bool tile_wants(const tile *pixels, uint32_t x, uint32_t y) {
    return !pixels->wanted || pixels->wanted->rows[y] >> x & 1;
}

HOT float tile_direction(const tile *pixels, uint32_t axis, float x, float y) {
    return (pixels->forward[axis] + pixels->turn_right[axis] * (pixels->first_x + x)) +
           pixels->turn_down[axis] * (pixels->first_y + y);
}

HOT float tile_move(const tile *pixels, uint32_t axis, float x, float y) {
    return pixels->move_right[axis] * x + pixels->move_down[axis] * y;
}

static inline void tile_store(const tile *pixels, uint32_t x, uint32_t y, const karst_hit *hit) {
    const karst_hit_planes *planes = pixels->planes;
    const size_t pixel = pixels->first + (size_t)y * planes->width + x;
    if (planes->values) planes->values[pixel] = hit->value;
    if (planes->distances) planes->distances[pixel] = (float)hit->distance;
    if (planes->faces) planes->faces[pixel] = (uint8_t)hit->face;
    if (planes->cells) planes->cells[pixel] = hit->cell;
}

/// A tile's rows are far apart, so that no hardware prefetcher follows them.
HOT void prefetch_tile(const karst_hit_planes *planes, size_t first, uint32_t width, uint32_t height) {
    for (size_t y = 0; y < height; y++) {
        const size_t last = first + y * planes->width + width - 1;
        if (planes->values) __builtin_prefetch(planes->values + last, 1);
        if (planes->distances) __builtin_prefetch(planes->distances + last, 1);
        if (planes->faces) __builtin_prefetch(planes->faces + last, 1);
    }
}

/// Endless rays with one direction, one for each of some pixels of a tile, from a cell's corner plus an offset each.
/// Neighbours should be near each other. The offsets are multiples of 2^-17, no part of the direction is under a
/// millionth of another, and all origins are near a target that is not vast: so a batch of them has the same times.
typedef struct sheaf {
    int64_t base[3];
    float direction[3];
    float extent; ///< No offset, and nothing in the target's reach, is farther from the base along an axis.
    pixel_set wanted;
    float low[4], high[4]; ///< Around their offsets.
    float offsets[3][TILE_PIXELS];
} sheaf;

/// As a sheaf, but each ray has its own direction, and gets its hit. Neighbours should run nearly together.
typedef struct fan {
    int64_t base[3];
    pixel_set wanted;
    float offsets[3][TILE_PIXELS], directions[3][TILE_PIXELS];
    karst_voxel values[TILE_PIXELS]; ///< Left alone for a miss, like the faces and cells.
    karst_face faces[TILE_PIXELS];
    int32_t cells[3][TILE_PIXELS];
} fan;

/// But for batches, all but the plain one take every block for a cube, unless the target is rough.
typedef struct kernel {
    /// Invalid rays miss. Gives whether all were valid.
    bool (*trace_batch)(const trace_target *aim, const ray_batch *batch);
    /// Traces what is plotted already. Each hit has its time for a distance, and for a limit only its course's.
    void (*trace_courses)(const trace_target *aim, const course *rays, size_t count, karst_hit *hits);
    /// May decline, by returning false, a tile whose rays lie too far apart to share a walk.
    bool (*trace_tile)(const trace_target *aim, const tile *pixels);
    /// Finds the rays that meet a cell and, unless `values` is NULL, the first value that each of those meets. It may
    /// decline likewise, and the plain kernel has none.
    bool (*trace_sheaf)(const trace_target *aim, const sheaf *rays, pixel_set *stopped, karst_voxel *values);
    /// Gives the rays that it has answered, and leaves those that are too far apart. The plain kernel has none.
    pixel_set (*trace_fan)(const trace_target *aim, fan *rays);
} kernel;

extern const kernel kst_kernel_plain, kst_kernel_sse41, kst_kernel_avx2, kst_kernel_avx512, kst_kernel_neon,
    kst_kernel_wasm;

karst_status kst_kernel_find(karst_kernel choice, const kernel **found);

/// Traces a batch, shapes and all: with the plain kernel where the chosen one cannot serve, or would be slower.
bool kst_trace_batch(const kernel *chosen, const trace_target *aim, const ray_batch *batch);

/// Likewise for a tile, which may be declined.
bool kst_trace_tile(const kernel *chosen, const trace_target *aim, const tile *pixels);

/// Traces the rays of a tile that has been declined as a batch, with the same results.
void kst_trace_tile_apart(const kernel *chosen, const trace_target *aim, const tile *pixels);

/// The ray of one of a tile's pixels, and how far it goes in a time of 1.
course kst_pixel_course(const trace_target *aim, const tile *pixels, uint32_t x, uint32_t y, float *length);

karst_hit kst_trace_pixel(const trace_target *aim, const course *ray, float length);

HOT karst_hit pixel_hit(const trace_target *aim, const course *ray, float length, karst_voxel value,
                        const landing *landed, crossing entry) {
    return (karst_hit){.cell = landing_cell(aim, ray->mirror, landed),
                       .value = value,
                       .distance = (float)MAX(entry.time, 0) * length,
                       .face = entry_face(entry, ray->mirror)};
}

/// Fails, naming the first invalid ray. There must be one.
karst_status kst_refuse_first_invalid(const karst_ray *rays);

/// Traces one ray of any kind with the single tracer. Gives whether it was valid.
bool kst_trace_ray(const trace_target *aim, const karst_ray *ray, karst_hit *hit);

/// A camera's view of a grid.
typedef struct shot {
    trace_target aim;
    camera_view view;
    const kernel *tracer;
} shot;

/// Traces the tile whose first pixel is (x, y) into planes, from their element `first` on.
void kst_shot_trace_tile(const shot *taken, uint32_t x, uint32_t y, const pixel_set *wanted,
                         const karst_hit_planes *planes, size_t first);

/// How many records a pixel's ray reads, traced alone, within a distance in voxels.
uint32_t kst_shot_count_reads(const shot *taken, uint32_t x, uint32_t y, double distance);

#endif
