// Lists of kept shapes, and what a shape does to a node.
#include "base/error.h"
#include "base/hash.h"
#include "world/recipe.h"
#include "world/saving.h"

_Static_assert(sizeof(kept_shape) == 72, "a shape is stored as it lies, with no padding");

/// A figure's coarse form is rounded, and at least a cell thick.
enum { COARSE_MARGIN_CELLS = 2 };

/// What lies beyond the limit on coordinates is moved to it, so regions that meet still do.
static karst_box clamped_box(region voxels) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        voxels.min[axis] = MIN(MAX(voxels.min[axis], -KARST_COORD_MAX), KARST_COORD_MAX);
        voxels.max[axis] = MIN(MAX(voxels.max[axis], voxels.min[axis]), KARST_COORD_MAX);
    }
    return box_of_region(&voxels);
}

typedef struct shape_arrays {
    ref_count refs;
    uint32_t room;
    _Atomic(uint32_t) used; ///< Only a list that ends here may go on in place, and it first moves this.
    kept_shape items[];     ///< And after their room, the bounds.
} shape_arrays;

static size_t arrays_bytes(size_t room) {
    return sizeof(shape_arrays) + room * (sizeof(kept_shape) + sizeof(karst_box));
}

static karst_box *bounds_in(shape_arrays *arrays) { return (karst_box *)(arrays->items + arrays->room); }

void kst_shapes_drop(heap *memory, shape_list *shapes) {
    if (!shapes || !refs_drop(&shapes->refs, 1)) return;
    shape_arrays *arrays = shapes->arrays;
    if (refs_drop(&arrays->refs, 1)) kst_heap_release(memory, arrays, arrays_bytes(arrays->room));
    kst_heap_release(memory, shapes, sizeof *shapes);
}

size_t kst_shapes_unshared_bytes(const shape_list *older, const shape_list *newer) {
    if (!older || older == newer) return 0;
    return sizeof *older + (newer && newer->arrays == older->arrays ? 0 : arrays_bytes(older->arrays->room));
}

/// Gives a reference to arrays that start with the first `kept` of a list, and in which the rest of `total` are free.
static karst_status claim_arrays(heap *memory, const shape_list *old, uint32_t kept, uint32_t total,
                                 shape_arrays **claimed) {
    shape_arrays *arrays = kept ? old->arrays : NULL;
    uint32_t end = kept;
    if (arrays && total <= arrays->room &&
        (total == kept || atomic_compare_exchange_strong(&arrays->used, &end, total))) {
        refs_add(&arrays->refs, 1);
    } else {
        void *block;
        const uint32_t room = MIN(total + kept / 2, MOST_SHAPES);
        TRY(kst_heap_allocate(memory, arrays_bytes(room), &block));
        arrays = block;
        *arrays = (shape_arrays){.refs = 1, .room = room, .used = total};
        if (kept) memcpy(arrays->items, old->items, kept * sizeof(kept_shape));
        if (kept) memcpy(bounds_in(arrays), old->bounds, kept * sizeof(karst_box));
    }
    *claimed = arrays;
    return KARST_OK;
}

karst_status kst_shapes_extend(heap *memory, const shape_list *old, uint32_t kept, const void *added, size_t count,
                               shape_list **made) {
    void *block;
    *made = NULL;
    if (kept + count == 0) return KARST_OK;
    if (kept + count > MOST_SHAPES)
        return FAIL(KARST_ERROR_LIMIT, "an endless grid may keep up to %d huge edits as shapes", MOST_SHAPES);
    const uint32_t total = kept + (uint32_t)count;
    shape_arrays *arrays;
    TRY(kst_heap_allocate(memory, sizeof(shape_list), &block));
    const karst_status status = claim_arrays(memory, old, kept, total, &arrays);
    if (status != KARST_OK) kst_heap_release(memory, block, sizeof(shape_list));
    TRY(status);
    if (count) memcpy(arrays->items + kept, added, count * sizeof(kept_shape));
    for (uint32_t i = kept; i < total; i++)
        bounds_in(arrays)[i] = clamped_box(kst_figure_brush(&arrays->items[i].drawn).base.bounds);
    // Each shape's hash seeds the next one's.
    const uint32_t hashed = kept == shape_count(old) ? kept : 0;
    uint64_t hash = hashed ? old->hash : 0;
    for (uint32_t i = hashed; i < total; i++) hash = kst_hash(&arrays->items[i], sizeof(kept_shape), hash);
    *made = block;
    **made = (shape_list){1, total, hash, arrays, arrays->items, bounds_in(arrays)};
    return KARST_OK;
}

uint32_t kst_shapes_in_common(const shape_list *a, const shape_list *b) {
    if (shapes_hash(a) == shapes_hash(b)) return shape_count(a);
    if (a && b && a->arrays == b->arrays) return MIN(a->count, b->count);
    uint32_t count = 0;
    while (count < MIN(shape_count(a), shape_count(b)) &&
           memcmp((const uint8_t *)&a->items[count], (const uint8_t *)&b->items[count], sizeof(kept_shape)) == 0)
        count++;
    return count;
}

void kst_shapes_write(const shape_list *shapes, uint32_t kept, byte_writer *bytes) {
    write_varint(bytes, kept);
    write_varint(bytes, shape_count(shapes) - kept);
    if (shapes) write_bytes(bytes, shapes->items + kept, (shapes->count - kept) * sizeof(kept_shape));
}

karst_status kst_shapes_read(heap *memory, const shape_list *old, byte_reader *bytes, shape_list **made) {
    const uint64_t kept = read_varint(bytes), count = read_varint(bytes);
    const uint8_t *added = read_bytes(bytes, MIN(count, MOST_SHAPES) * sizeof(kept_shape));
    bool is_valid = !bytes->overrun && kept <= shape_count(old) && count <= MOST_SHAPES - kept;
    for (size_t i = 0; is_valid && i < count; i++) {
        kept_shape shape;
        memcpy(&shape, added + i * sizeof shape, sizeof shape);
        is_valid = kst_figure_is_valid(&shape.drawn) && shape.drawn.value != OVERLAY_AIR &&
                   shape.mode >= KARST_EDIT_SET && shape.mode <= KARST_EDIT_REPLACE;
    }
    if (!is_valid) return FAIL(KARST_ERROR_CORRUPT, "the list of shapes is damaged");
    return kst_shapes_extend(memory, old, (uint32_t)kept, added, (size_t)count, made);
}

uint32_t kst_shapes_next_near(const shape_list *shapes, uint32_t first, const region *cells, uint32_t level) {
    if (first == shape_count(shapes)) return first;
    const karst_box near = clamped_box(voxels_of_cells(region_grow(*cells, level ? COARSE_MARGIN_CELLS : 0), level));
    for (const karst_box *bounds = shapes->bounds + first; first < shapes->count; first++, bounds++) {
        if (bounds->min.x <= near.max.x && bounds->max.x >= near.min.x && bounds->min.z <= near.max.z &&
            bounds->max.z >= near.min.z && bounds->min.y <= near.max.y && bounds->max.y >= near.min.y)
            break;
    }
    return first;
}

static figure_brush brush_at_level(const kept_shape *shape, uint32_t level) {
    const figure coarse = kst_figure_coarsen(&shape->drawn, level);
    return kst_figure_brush(&coarse);
}

overlap kst_shape_overlap(const kept_shape *shape, uint32_t level, const place *at, const region *extent) {
    const figure_brush tool = brush_at_level(shape, level);
    const region cells = region_intersect(place_region(at), extent),
                 shared = region_intersect(cells, &tool.base.bounds);
    if (region_is_empty(&shared)) return OVERLAP_NONE;
    const bool is_bounded = region_contains(&tool.base.bounds, &cells);
    if (!tool.base.cover) return is_bounded ? OVERLAP_ALL : OVERLAP_SOME;
    const coverage covered = tool.base.cover(&tool.base, at, 0);
    if (is_bounded && !(region_touches(&cells, at) & ~covered.inside)) return OVERLAP_ALL;
    return covered.touched & region_touches(&shared, at) ? OVERLAP_SOME : OVERLAP_NONE;
}

karst_status kst_shape_stroke(const recipe *made_by, const kept_shape *shape, uint32_t level, const place *at,
                              node *stroked) {
    figure_brush tool = brush_at_level(shape, level);
    const region cells = region_intersect(region_at_level(made_by->extent, level), &tool.base.bounds);
    tool.base.bounds = region_intersect(place_region(at), &cells);
    return chunk_stroke(made_by->memory, stroked, at, &tool.base,
                        &(karst_edit_desc){.mode = shape->mode, .match = shape->match});
}
