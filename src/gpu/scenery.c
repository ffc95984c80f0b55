// Works out a roster's tables relative to the anchor, which stays put while it can, so that they seldom change.
#include "gpu/scenery.h"

#include "render/cache_watch.h"

_Static_assert(sizeof(gpu_instance) == INSTANCE_QUADS * sizeof(uvec4), "the shaders read an instance by quads");

enum { INSTANCE_WORDS = sizeof(gpu_instance) / sizeof(uint32_t), BOX_WORDS = sizeof(gpu_box) / sizeof(uint32_t) };

/// Within these no product in the shaders overflows, and no margin underflows.
static const double smallest_voxel = 1e-6, largest_voxel = 1e9, farthest_position = 1e15;

/// In the smallest voxels. From a camera this far off, boxes in f32 are still good to a small part of a voxel. Batches
/// are given more, so that they do not take turns with a camera at moving the anchor.
static const double camera_leash = 1 << 16, batch_leash = 1 << 24, shortest_leash = 16;

static double largest_part(dvec3 a) { return MAX(fabs(a.x), MAX(fabs(a.y), fabs(a.z))); }

static bool is_in_range(const scenery *set, dvec3 position) {
    return largest_part(dvec3_sub(position, set->anchor)) <= farthest_position;
}

static dvec3 nearest_within(const aabb *box, dvec3 point) {
    return (dvec3){MIN(MAX(point.x, box->min[0]), box->max[0]), MIN(MAX(point.y, box->min[1]), box->max[1]),
                   MIN(MAX(point.z, box->min[2]), box->max[2])};
}

bool kst_scenery_focus(scenery *set, const roster *traced, dvec3 focus, bool is_camera) {
    double smallest = INFINITY, largest = 0;
    for (size_t i = 0; i < roster_count(traced); i++) {
        const instance *shown = kst_roster_instance(traced, i);
        if (shown) smallest = MIN(smallest, shown->size), largest = MAX(largest, shown->size);
    }
    const aabb all = largest == 0 ? aabb_all() : traced->boxes.nodes.items[traced->boxes.root].box;
    if (!is_camera) focus = nearest_within(&all, focus); // One stray ray must not draw it away from the others.
    const double leash = MAX(smallest * (is_camera ? camera_leash : batch_leash), shortest_leash);
    if (largest_part(dvec3_sub(focus, set->anchor)) > leash)
        set->anchor = (dvec3){round(focus.x), round(focus.y), round(focus.z)};
    if (largest == 0) return true;
    return smallest >= smallest_voxel && largest <= largest_voxel && is_in_range(set, aabb_min(&all)) &&
           is_in_range(set, aabb_max(&all));
}

bool kst_scenery_locate(const scenery *set, dvec3 position, vec4 *high, vec4 *low) {
    if (!is_in_range(set, position)) return false;
    *high = high_part(dvec3_sub(position, set->anchor));
    *low = low_part(dvec3_sub(position, set->anchor));
    return true;
}

static uvec4 biased_cell(const int64_t cell[3], uint32_t last_word) {
    return (uvec4){tree_biased(cell[0]), tree_biased(cell[1]), tree_biased(cell[2]), last_word};
}

/// Counting from the corner nearest the anchor keeps the shaders' numbers small, however large the grid.
static void place_instance(const instance *shown, const region *reach, dvec3 anchor, gpu_instance *row) {
    const karst_ivec3 near = kst_cell_holding(point_to_grid(shown, anchor));
    int64_t pivot[3] = {near.x, near.y, near.z};
    for (uint32_t axis = 0; axis < 3; axis++) {
        pivot[axis] = MIN(MAX(pivot[axis], reach->min[axis]), reach->max[axis]);
        row->axes_high[axis] = high_part(shown->axes[axis]);
        row->axes_low[axis] = low_part(shown->axes[axis]);
    }
    const dvec3 turned = direction_to_world(shown, (dvec3){(double)pivot[0], (double)pivot[1], (double)pivot[2]});
    const dvec3 position =
        dvec3_along(dvec3_add(dvec3_sub(shown->origin, anchor), shown->residue), turned, shown->size);
    row->pivot = biased_cell(pivot, shown->level);
    row->pivot_high = high_part(position);
    row->pivot_low = low_part(position);
    row->pivot_high.w = (float)(1 / shown->size);
    row->pivot_low.w = rounding_error(1 / shown->size);
}

static karst_status describe_instance(scenery *set, tree_mirror *mirror, const instance *shown, gpu_instance *row) {
    const tree *voxels = &shown->grid->state.tree;
    const region reach = region_intersect(place_region(&voxels->at), &shown->grid->state.reach);
    pool_link root;
    uint32_t looks;
    TRY(kst_mirror_link(mirror, shown->grid, &root));
    TRY(kst_looks_add(mirror->pool->allocator, &set->looks, shown->grid->blocks, &looks));
    row->root =
        (uvec4){root.record, root.head, cell_shift(voxels->at.level), (uint32_t)karst_entity_index(shown->entity)};
    row->first = biased_cell(reach.min, looks);
    row->last = biased_cell(reach.max, karst_blocks_last_id(shown->grid->blocks));
    place_instance(shown, &reach, set->anchor, row);
    return KARST_OK;
}

static karst_status describe_instances(scenery *set, tree_mirror *mirror, const roster *traced, uint32_t *variant) {
    const size_t count = roster_count(traced);
    uint32_t *rows;
    TRY(kst_sent_table_extend(mirror->pool->allocator, &set->instances, count * INSTANCE_WORDS, &rows));
    kst_looks_begin(mirror->pool->allocator, &set->looks);
    for (size_t i = 0; i < count; i++) {
        if (kst_roster_instance(traced, i)) kst_mirror_keep(mirror, kst_roster_instance(traced, i)->grid);
    }
    for (size_t i = 0; i < count; i++) {
        const instance *shown = kst_roster_instance(traced, i);
        if (!shown || !shown->grid->state.tree.root.record) continue;
        gpu_instance row;
        TRY(describe_instance(set, mirror, shown, &row));
        row.names = (uvec4){(uint32_t)i, cache_owner(shown), i >= traced->whole_count, 0};
        memcpy(rows + i * INSTANCE_WORDS, &row, sizeof row);
        if (shown->grid->state.tree.at.level > SHALLOW_LEVELS) *variant |= VARIANT_DEEP;
        if (kst_blocks_traits(shown->grid->blocks) & DRAWN_TRAITS) *variant |= VARIANT_DETAILED;
    }
    return KARST_OK;
}

/// Rounds outwards.
static void write_box(const scenery *set, uint32_t number, const aabb *box, uint32_t first, uint32_t second) {
    const aabb seen = aabb_from(box, set->anchor);
    gpu_box row = {.first = first, .second = second};
    for (uint32_t axis = 0; axis < 3; axis++) {
        row.min[axis] = (float)(seen.min[axis] - fabs(seen.min[axis]) * 0x1p-22);
        row.max[axis] = (float)(seen.max[axis] + fabs(seen.max[axis]) * 0x1p-22);
    }
    memcpy(set->boxes.wanted.items + (size_t)number * BOX_WORDS, &row, sizeof row);
}

static void write_boxes_from(const scenery *set, const bvh *boxes, uint32_t number) {
    const bvh_node *at = &boxes->nodes.items[number];
    if (at->height == 0) {
        write_box(set, number, &at->box, bvh_item(at), 0);
        return;
    }
    write_box(set, number, &at->box, at->children[0], at->children[1]);
    write_boxes_from(set, boxes, at->children[0]);
    write_boxes_from(set, boxes, at->children[1]);
}

/// Boxes keep the index's numbers, so a move changes only those above it.
static karst_status describe_boxes(scenery *set, const karst_allocator *allocator, const bvh *boxes) {
    uint32_t *rows;
    TRY(kst_sent_table_extend(allocator, &set->boxes, boxes->nodes.count * BOX_WORDS, &rows));
    if (boxes->root) write_boxes_from(set, boxes, boxes->root);
    return KARST_OK;
}

karst_status kst_scenery_send(scenery *set, tree_mirror *mirror, const roster *traced, gpu_frame *frame,
                              uint32_t *variant) {
    TRY(describe_instances(set, mirror, traced, variant));
    TRY(describe_boxes(set, mirror->pool->allocator, &traced->boxes));
    frame->root_box = traced->boxes.root;
    TRY(kst_sent_table_send(mirror, &set->instances, &frame->instances));
    TRY(kst_sent_table_send(mirror, &set->boxes, &frame->boxes));
    return kst_looks_send(mirror, &set->looks, &frame->looks);
}

gpu_instance kst_scenery_instance(const scenery *set, size_t number) {
    gpu_instance row;
    memcpy(&row, set->instances.held.items + number * INSTANCE_WORDS, sizeof row);
    return row;
}

void kst_scenery_clear(const karst_allocator *allocator, scenery *set) {
    kst_sent_table_free(allocator, &set->instances);
    kst_sent_table_free(allocator, &set->boxes);
    kst_looks_free(allocator, &set->looks);
}
