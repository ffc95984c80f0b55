// Turns what a tile's beams hit into values, distances, faces and cells, and writes them to the caller's planes.
#ifndef KARST_TRACE_SIMD_HITS_H
#define KARST_TRACE_SIMD_HITS_H

#include "trace/simd_beam.h"

/// A tile's results, in the order of the groups' lanes.
typedef struct tile_hits {
    _Alignas(vint) karst_voxel values[TILE_PIXELS];
    float distances[TILE_PIXELS];
    int32_t faces[TILE_PIXELS];
    int32_t cells[3][TILE_PIXELS];
    bool any; ///< Until a beam has been collected, the arrays hold nothing and every ray has missed.
} tile_hits;

HOT vint group_face(uint32_t mirror, const vint times[3], vint latest) {
    vint face = vint_of(entry_face((crossing){0, 0}, mirror));
    for (uint32_t axis = 1; axis < 3; axis++) {
        face = vint_select(vint_equal(times[axis], latest), vint_of(entry_face((crossing){0, axis}, mirror)), face);
    }
    return vint_clear_where(vint_greater(vint_of(0), latest), face, vint_of(-1));
}

/// Stores some lanes. The others keep what an earlier beam left, or else get `missed`.
HOT void merge_lanes(void *stored, bool earlier, vmask lanes, vint values, vint missed) {
    vint_store(stored, vint_select(lanes, values, earlier ? vint_load(stored) : missed));
}

static void collect_cells(const beam *rays, const trace_target *aim, tile_hits *hits) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t origin = (uint32_t)unmirrored_cell(aim, rays->mirror, axis, 0);
        for (uint32_t number = 0; number < GROUPS; number++) {
            const ray_group *group = &rays->groups[number];
            const vuint position = (vuint)vfloat_to_int(group->hit_planes[axis]) - (uint32_t)rays->corner[axis];
            const vuint cell = is_mirrored(rays->mirror, axis) ? origin - position : origin + position;
            merge_lanes(&hits->cells[axis][(size_t)number * LANES], hits->any,
                        vmask_without(group->launched, group->flying), (vint)cell, vint_of(0));
        }
    }
}

static void decode_each_value(const beam *rays, const uint64_t undecoded[TILE_PIXELS / 64], karst_voxel *values) {
    const uint32_t mirror = rays->mirror;
    for (size_t word = 0; word < TILE_PIXELS / 64; word++) {
        for (uint64_t left = undecoded[word]; left;) {
            karst_voxel *value = &values[word * 64 + take_bit(&left)];
            *value = leaf_value(rays->leaves[*value / NODE_CELLS], *value % NODE_CELLS ^ mirror);
        }
    }
}

/// Close up, many pixels show each voxel, and a group's share one decoding of it.
static void decode_shared_values(const beam *rays, karst_voxel *values) {
    for (size_t number = 0; number < GROUPS; number++) {
        const ray_group *group = &rays->groups[number];
        vint decoded = vint_load(&values[number * LANES]);
        for (uint32_t left = vmask_bits(group->undecoded); left;) {
            const uint32_t voxel = (uint32_t)group->value[lowest_bit(left)];
            const vmask alike = group->undecoded & vint_equal(group->value, vint_of((int32_t)voxel));
            const karst_voxel value = leaf_value(rays->leaves[voxel / NODE_CELLS], voxel % NODE_CELLS ^ rays->mirror);
            decoded = vint_select(alike, vint_of((int32_t)value), decoded);
            left &= ~vmask_bits(alike);
        }
        vint_store(&values[number * LANES], decoded);
    }
}

static void decode_values(const beam *rays, const uint64_t undecoded[TILE_PIXELS / 64], karst_voxel *values) {
    enum { PIXELS_OF_A_CLOSE_LEAF = 24 };
    uint32_t count = 0;
    for (size_t word = 0; word < TILE_PIXELS / 64; word++) count += bit_count(undecoded[word]);
    if (count > PIXELS_OF_A_CLOSE_LEAF * rays->leaf_count) {
        decode_shared_values(rays, values);
    } else {
        decode_each_value(rays, undecoded, values);
    }
}

/// Adds a beam's hits to the tile's.
static void collect_hits(const beam *rays, const trace_target *aim, tile_hits *hits) {
    const bool earlier = hits->any;
    const uint32_t mirror = rays->mirror;
    uint64_t undecoded[TILE_PIXELS / 64] = {0};
    for (uint32_t number = 0; number < GROUPS; number++) {
        const ray_group *group = &rays->groups[number];
        const uint32_t first = number * LANES;
        const vmask hit = vmask_without(group->launched, group->flying);
        vint times[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            times[axis] = plane_time(group, axis, group->hit_planes[axis]);
            // A ray that starts inside a plain box has the box's planes, but may be on one of its own cell's.
            if (may_start_on_plane(rays, axis))
                times[axis] = vint_select(starts_on_plane(group, axis), vint_max(times[axis], vint_of(0)), times[axis]);
        }
        const vint latest = vint_max(times[0], vint_max(times[1], times[2]));
        const vfloat distance = (vfloat)vint_max(latest, vint_of(0)) * vfloat_sqrt(group->length_squared);
        merge_lanes(&hits->values[first], earlier, hit, group->value, vint_of(0));
        merge_lanes(&hits->distances[first], earlier, hit, (vint)distance, (vint)vfloat_of(INFINITY));
        merge_lanes(&hits->faces[first], earlier, hit, group_face(mirror, times, latest), vint_of(0));
        undecoded[first / 64] |= (uint64_t)vmask_bits(group->undecoded) << first % 64;
    }
    decode_values(rays, undecoded, hits->values);
    if (rays->pixels->planes->cells) collect_cells(rays, aim, hits);
    hits->any = true;
}

HOT size_t lane_of_pixel(size_t x, size_t y) {
    return (y / GROUP_HEIGHT * GROUPS_PER_ROW + x / GROUP_WIDTH) * LANES + y % GROUP_HEIGHT * GROUP_WIDTH +
           x % GROUP_WIDTH;
}

/// Four pixels of a row.
HOT int4 row_piece(const void *lanes, size_t x, size_t y) {
    int4 piece;
    memcpy(&piece, (const uint32_t *)lanes + lane_of_pixel(x, y), sizeof piece);
    return piece;
}

/// `lanes` is NULL if every ray missed.
HOT void write_word_rows(void *plane, const tile *pixels, const void *lanes, int32_t missed) {
    const size_t height = plane ? pixels->height : 0, first = pixels->first, stride = pixels->planes->width;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < TILE_SIDE; x += GROUP_WIDTH) {
            const int4 piece = lanes ? row_piece(lanes, x, y) : (int4){missed, missed, missed, missed};
            memcpy((uint32_t *)plane + first + y * stride + x, &piece, sizeof piece);
        }
    }
}

HOT void write_byte_rows(uint8_t *plane, const tile *pixels, const void *lanes) {
    const size_t height = plane ? pixels->height : 0, first = pixels->first, stride = pixels->planes->width;
    for (size_t y = 0; y < height; y++) {
        int4 row = {0};
        if (lanes)
            row = int4_pack_bytes(row_piece(lanes, 0, y), row_piece(lanes, 4, y), row_piece(lanes, 8, y),
                                  row_piece(lanes, 12, y));
        memcpy(plane + first + y * stride, &row, sizeof row);
    }
}

static void write_pixels(const tile *pixels, const tile_hits *hits) {
    for (uint32_t y = 0; y < pixels->height; y++) {
        for (uint32_t x = 0; x < pixels->width; x++) {
            const size_t lane = lane_of_pixel(x, y);
            karst_hit hit = miss();
            if (hits->any)
                hit = (karst_hit){
                    .value = hits->values[lane], .distance = hits->distances[lane], .face = hits->faces[lane]};
            if (hits->any && pixels->planes->cells)
                hit.cell = (karst_ivec3){hits->cells[0][lane], hits->cells[1][lane], hits->cells[2][lane]};
            tile_store(pixels, x, y, &hit);
        }
    }
}

static void write_hits(const tile *pixels, const tile_hits *hits) {
    const karst_hit_planes *planes = pixels->planes;
    if (pixels->width < TILE_SIDE || planes->cells) {
        write_pixels(pixels, hits);
        return;
    }
    write_word_rows(planes->values, pixels, hits->any ? hits->values : NULL, KARST_AIR);
    write_word_rows(planes->distances, pixels, hits->any ? hits->distances : NULL, ((vint)vfloat_of(INFINITY))[0]);
    write_byte_rows(planes->faces, pixels, hits->any ? hits->faces : NULL);
}

#endif
