// Keeps a stencil as a tree of masks whose nodes line up with the store's.
#include "physics/stencil.h"

#include "base/error.h"

static coverage coverage_at(const stencil *shape, const place *at) {
    const stencil_node *found = shape->nodes.items;
    for (place above = shape->top; above.level > at->level; above.level--) {
        const uint32_t cell = place_cell(&above, at->corner);
        if (found->covered.inside >> cell & 1) return (coverage){FULL_MASK, FULL_MASK};
        if (!(found->covered.touched >> cell & 1)) return (coverage){0, 0};
        if (above.level == CLUSTER_BRICK_LEVEL) return (coverage){found->below[cell], found->below[cell]};
        found = &shape->nodes.items[found->below[cell]];
    }
    return found->covered;
}

/// A walk keeps to the brush's bounds, so it comes to no node beside the top.
static coverage cover_stencil(const brush *self, const place *at, int64_t margin) {
    const stencil *shape = (const stencil *)self;
    if (margin || at->level > shape->top.level) return (coverage){FULL_MASK, 0};
    const coverage covered = coverage_at(shape, at);
    return shape->is_inverse ? (coverage){~covered.inside, ~covered.touched} : covered;
}

stencil kst_stencil(const karst_allocator *allocator, const region *bounds) {
    const place top = place_around(bounds->min, MAX(place_holding(bounds).level, LARGE_CHUNK_LEVEL));
    return (stencil){
        .base = {.bounds = place_region(&top), .cover = cover_stencil}, .allocator = allocator, .top = top};
}

static karst_status add_node(stencil *shape) { return ARRAY_PUSH(shape->allocator, &shape->nodes, (stencil_node){0}); }

karst_status kst_stencil_add(stencil *shape, const cluster *added) {
    size_t number = 0;
    if (!shape->nodes.count) TRY(add_node(shape));
    for (place above = shape->top; above.level > added->at.level; above.level--) {
        const uint32_t cell = place_cell(&above, added->at.corner);
        stencil_node *parent = &shape->nodes.items[number];
        parent->covered.touched |= bit(cell);
        if (!added->cells && above.level == added->at.level + 1) {
            parent->covered.inside |= bit(cell);
            return KARST_OK;
        }
        if (!parent->below[cell]) parent->below[cell] = shape->nodes.count;
        number = (size_t)parent->below[cell];
        if (number == shape->nodes.count) TRY(add_node(shape));
    }
    stencil_node *home = &shape->nodes.items[number];
    home->covered.touched |= added->leaves;
    for (uint64_t leaves = added->leaves; leaves;) {
        const uint32_t leaf = take_bit(&leaves);
        home->below[leaf] |= cluster_cells(added, leaf);
    }
    return KARST_OK;
}
