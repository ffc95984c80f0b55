// Fills a stack's bricks, and copies them to and from arrays.
#include "world/stack.h"

#include "base/error.h"

karst_status kst_stack_begin(chunk_stack *stack, karst_box wanted, uint32_t level) {
    stack->wanted = wanted;
    stack->level = level;
    stack->corner = (karst_ivec3){wanted.min.x & -STACK_SIDE, wanted.min.y & -STACK_SIDE, wanted.min.z & -STACK_SIDE};
    stack->layers = (uint32_t)((wanted.max.y - stack->corner.y) / STACK_SIDE + 1) * STACK_BRICKS;
    stack->bricks.count = stack->cells.count = 0;
    stack->status = KARST_OK;
    const size_t count = (size_t)STACK_BRICKS * STACK_BRICKS * stack->layers;
    TRY(ARRAY_RESERVE(stack->allocator, &stack->bricks, count));
    memset(stack->bricks.items, 0, count * sizeof *stack->bricks.items);
    return KARST_OK;
}

void kst_stack_free(chunk_stack *stack) {
    ARRAY_FREE(stack->allocator, &stack->bricks);
    ARRAY_FREE(stack->allocator, &stack->cells);
    ARRAY_FREE(stack->allocator, &stack->scratch);
}

karst_voxel *kst_stack_open(chunk_stack *stack, brick *opened) {
    if (stack->status == KARST_OK) stack->status = ARRAY_RESERVE(stack->allocator, &stack->cells, NODE_CELLS);
    if (stack->status != KARST_OK) return stack->spare;
    karst_voxel *cells = stack->cells.items + stack->cells.count;
    const karst_voxel value = opened->value;
    for (uint32_t cell = 0; cell < NODE_CELLS; cell++) cells[cell] = value;
    stack->cells.count += NODE_CELLS;
    opened->cells = (uint32_t)(stack->cells.count / NODE_CELLS);
    return cells;
}

void kst_stack_fill_bricks(chunk_stack *stack, int32_t x, int32_t z, int32_t bottom, int32_t top, karst_voxel value) {
    top = MIN(top, (stack->wanted.max.y | 3) + 1);
    for (int32_t y = MAX(bottom, stack->wanted.min.y & ~3); y < top;) {
        brick *held = stack_brick(stack, x, y, z);
        if (y & 3 || y + 4 > top) {
            karst_voxel *cells = brick_cells(stack, held) + cell_in_brick(0, y++, 0);
            for (uint32_t i = 0; i < 16; i++) cells[(i & 3) | (i >> 2) << 4] = value;
        } else {
            for (; y + 4 <= top; y += 4) *held++ = (brick){value, 0};
        }
    }
}

static size_t dense_index(karst_box box, int32_t x, int32_t y, int32_t z) {
    const size_t width = (size_t)((int64_t)box.max.x - box.min.x) + 1,
                 height = (size_t)((int64_t)box.max.y - box.min.y) + 1;
    return (size_t)((int64_t)x - box.min.x) +
           width * ((size_t)((int64_t)y - box.min.y) + height * (size_t)((int64_t)z - box.min.z));
}

void kst_stack_read(const chunk_stack *stack, karst_box box, karst_voxel *values) {
    const karst_box *wanted = &stack->wanted;
    for (int32_t z = wanted->min.z; z <= wanted->max.z; z++) {
        for (int32_t y = wanted->min.y; y <= wanted->max.y; y++) {
            karst_voxel *row = values + dense_index(box, wanted->min.x, y, z);
            for (int32_t x = wanted->min.x; x <= wanted->max.x; x++)
                *row++ = brick_value(stack, stack_brick(stack, x, y, z), cell_in_brick(x, y, z));
        }
    }
}

void kst_stack_write(chunk_stack *stack, karst_box box, const karst_voxel *values) {
    static const karst_voxel air[STACK_SIDE] = {0};
    const int32_t width = box.max.x - box.min.x + 1;
    INVARIANT(width <= STACK_SIDE);
    for (int32_t z = box.min.z; z <= box.max.z; z++) {
        for (int32_t y = box.min.y; y <= box.max.y; y++, values += width) {
            if (memcmp(values, air, (size_t)width * sizeof *air) == 0) continue;
            for (int32_t x = 0; x < width; x++) {
                if (values[x]) *stack_cell(stack, box.min.x + x, y, z) = values[x];
            }
        }
    }
}
