#include "box_host.h"

#include "support/check.h"

#include <string.h>

box_host open_box_host(const karst_collision_desc *desc) {
    box_host host = {.side = desc && desc->section_side ? (int32_t)desc->section_side : 32,
                     .stats.struct_size = sizeof host.stats};
    assert_ok(karst_collision_create(desc, &host.collision));
    return host;
}

void close_box_host(box_host *host) {
    karst_collision_destroy(host->collision);
    free(host->held);
}

static karst_collision_section *held_section(const box_host *host, uint64_t id) {
    for (size_t i = 0; i < host->held_count; i++) {
        if (host->held[i].id == id) return &host->held[i];
    }
    fail();
    return NULL;
}

static void apply_event(box_host *host, const karst_collision_event *event) {
    if (event->change == KARST_SECTION_ADDED) {
        assert_true(event->section.id > host->last_id);
        host->last_id = event->section.id;
        host->held[host->held_count++] = event->section;
        return;
    }
    karst_collision_section *held = held_section(host, event->section.id);
    assert_int_equal(held->revision != event->section.revision, event->change == KARST_SECTION_REPLACED);
    if (event->change == KARST_SECTION_MOVED) assert_ptr_equal(held->boxes, event->section.boxes);
    if (event->change == KARST_SECTION_REMOVED) assert_int_equal(host->changes[event->change], host->changes[0]);
    *held = event->change == KARST_SECTION_REMOVED ? host->held[--host->held_count] : event->section;
}

void follow_boxes(box_host *host) {
    size_t count, boxes = 0;
    const karst_collision_event *events = karst_collision_events(host->collision, &count);
    karst_collision_section *grown = realloc(host->held, (host->held_count + count + 1) * sizeof *grown);
    assert_non_null(grown);
    host->held = grown;
    memset(host->changes, 0, sizeof host->changes);
    for (size_t i = 0; i < count; i++) {
        host->changes[0]++;
        host->changes[events[i].change]++;
        apply_event(host, &events[i]);
    }
    const karst_collision_section *sections = karst_collision_sections(host->collision, &count);
    const karst_collision_grid *grids = karst_collision_grids(host->collision, NULL);
    assert_int_equal(count, host->held_count);
    for (size_t i = 0; i < count; i++) {
        karst_collision_section *held = held_section(host, sections[i].id);
        const karst_collision_grid *grid = &grids[sections[i].grid];
        held->grid = sections[i].grid;
        assert_memory_equal(held, &sections[i], sizeof *held);
        assert_true(held->box_count > 0 && grid->entity.id == held->entity.id);
        assert_true(i - grid->first_section < grid->section_count);
        boxes += held->box_count;
    }
    assert_ok(karst_collision_measure(host->collision, &host->stats));
    assert_int_equal(host->stats.boxes, boxes);
}

/// A bit for each of a cell's 4^3 parts that lies in a box, which is given in quarters from the cell's corner.
static uint64_t quarters_within(const int32_t min[3], const int32_t max[3]) {
    if (min[0] <= 0 && min[1] <= 0 && min[2] <= 0 && max[0] >= 4 && max[1] >= 4 && max[2] >= 4) return UINT64_MAX;
    uint64_t bits = 0;
    for (int32_t part = 0; part < 64; part++) {
        const int32_t x = part % 4, y = part / 4 % 4, z = part / 16;
        if (x >= min[0] && x < max[0] && y >= min[1] && y < max[1] && z >= min[2] && z < max[2])
            bits |= UINT64_C(1) << part;
    }
    return bits;
}

static uint64_t quarters_of(const karst_grid *grid, karst_voxel value) {
    karst_block block = {.struct_size = sizeof block};
    if (value == KARST_AIR) return 0;
    if (!karst_blocks_get(karst_grid_blocks(grid), value, &block)) return UINT64_MAX;
    if (block.flags & (KARST_BLOCK_LIQUID | KARST_BLOCK_NO_COLLISION)) return 0;
    uint64_t bits = block.box_count ? 0 : UINT64_MAX;
    for (const karst_block_box *box = block.boxes; box && box < block.boxes + block.box_count; box++) {
        bits |= quarters_within((int32_t[]){box->min[0] / 4, box->min[1] / 4, box->min[2] / 4},
                                (int32_t[]){box->max[0] / 4, box->max[1] / 4, box->max[2] / 4});
    }
    return bits;
}

typedef struct canvas {
    int32_t size[3];
    uint64_t *quarters;
} canvas;

/// `corner` is the section's, in the canvas.
static void paint_box(const canvas *painted, const int32_t corner[3], int32_t side, const karst_collision_box *box) {
    const float given[2][3] = {{box->min.x, box->min.y, box->min.z}, {box->max.x, box->max.y, box->max.z}};
    int32_t min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        assert_true(given[0][axis] >= 0 && given[0][axis] < given[1][axis] && given[1][axis] <= (float)side);
        min[axis] = (int32_t)(given[0][axis] * 4) + corner[axis] * 4;
        max[axis] = (int32_t)(given[1][axis] * 4) + corner[axis] * 4;
        assert_true(min[axis] >= 0 && max[axis] <= painted->size[axis] * 4);
    }
    for (int32_t z = min[2] / 4; z * 4 < max[2]; z++) {
        for (int32_t y = min[1] / 4; y * 4 < max[1]; y++) {
            for (int32_t x = min[0] / 4; x * 4 < max[0]; x++) {
                uint64_t *cell = &painted->quarters[x + painted->size[0] * (y + painted->size[1] * z)];
                const uint64_t bits = quarters_within((int32_t[]){min[0] - x * 4, min[1] - y * 4, min[2] - z * 4},
                                                      (int32_t[]){max[0] - x * 4, max[1] - y * 4, max[2] - z * 4});
                if (*cell & bits) fail_msg("two boxes overlap");
                *cell |= bits;
            }
        }
    }
}

void check_boxes(const box_host *host, size_t number, const karst_grid *grid, karst_box cells, karst_voxel passable) {
    canvas painted = {
        .size = {cells.max.x - cells.min.x + 1, cells.max.y - cells.min.y + 1, cells.max.z - cells.min.z + 1}};
    const size_t count = (size_t)painted.size[0] * (size_t)painted.size[1] * (size_t)painted.size[2];
    karst_voxel *values = calloc(count, sizeof *values);
    painted.quarters = calloc(count, sizeof *painted.quarters);
    assert_non_null(values);
    assert_non_null(painted.quarters);
    assert_ok(karst_grid_read(grid, cells, values, count));
    const karst_collision_grid *placed = &karst_collision_grids(host->collision, NULL)[number];
    for (size_t i = 0; i < placed->section_count; i++) {
        const karst_collision_section *at = &karst_collision_sections(host->collision, NULL)[placed->first_section + i];
        const int32_t corner[3] = {at->corner.x - cells.min.x, at->corner.y - cells.min.y, at->corner.z - cells.min.z};
        for (size_t box = 0; box < at->box_count; box++) paint_box(&painted, corner, host->side, &at->boxes[box]);
    }
    uint64_t expected = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || values[i] != values[i - 1]) expected = values[i] == passable ? 0 : quarters_of(grid, values[i]);
        if (painted.quarters[i] != expected) fail_msg("the boxes are wrong in cell %zu, of value 0x%x", i, values[i]);
    }
    free(values);
    free(painted.quarters);
}

static uint64_t mix_bytes(uint64_t print, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) print = (print ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
    return print;
}

uint64_t published_print(const box_host *host) {
    size_t count;
    karst_collision_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_collision_measure(host->collision, &stats));
    uint64_t print = mix_bytes(1, &stats, sizeof stats);
    const karst_collision_grid *grids = karst_collision_grids(host->collision, &count);
    print = mix_bytes(print, grids, count * sizeof *grids);
    const karst_collision_event *events = karst_collision_events(host->collision, &count);
    print = mix_bytes(print, events, count * sizeof *events);
    const karst_collision_section *sections = karst_collision_sections(host->collision, &count);
    for (size_t i = 0; i < count; i++)
        print = mix_bytes(print, sections[i].boxes, sections[i].box_count * sizeof(karst_collision_box));
    return mix_bytes(print, sections, count * sizeof *sections);
}
