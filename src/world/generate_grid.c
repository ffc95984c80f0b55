// Generates a box as a grid: finds the chunks that the generator cannot vouch for, makes them stack by stack on the
// tasks, and hangs them in a tree beside the uniform regions.
#include "base/desc.h"
#include "base/failure.h"
#include "base/tasks.h"
#include "voxel/edit.h"
#include "voxel/memo.h"
#include "world/generator.h"

#include <stdlib.h>

enum { MOST_CHUNKS = 1 << 22, STACKS_PER_TASK = 16, TASKS_PER_REPORT = 64 };

typedef struct listed_chunk {
    karst_ivec3 corner;
    uint32_t order; ///< In the walk of the tree.
    node packed;
} listed_chunk;

typedef struct uniform_box {
    region cells;
    karst_voxel value;
} uniform_box;

/// A node that is the same as an earlier one.
typedef struct repeat {
    place at, original;
} repeat;

typedef struct making {
    const karst_generator *generator;
    karst_level_desc options;
    karst_tasks tasks;
    region wanted;
    karst_grid *grid;
    ARRAY(listed_chunk) chunks;
    ARRAY(uniform_box) fills;
    ARRAY(repeat) repeats;
    memo originals;          ///< The first place with each likeness.
    word_array stack_starts; ///< Into the sorted chunks, and then their count.
    size_t first_stack;      ///< Of the tasks now running.
    shared_failure failure;
} making;

/// Lists what is wanted of a node as uniform boxes, repeats and chunks to make.
static karst_status survey(making *job, const place *at) {
    const region cells = region_intersect(place_region(at), &job->wanted);
    const karst_allocator *allocator = &job->generator->allocator;
    karst_voxel value;
    if (job->chunks.count + job->fills.count + job->repeats.count > MOST_CHUNKS)
        return FAIL(KARST_ERROR_LIMIT,
                    "the box is too large: it has over %d cubes of 64 cells a side that are not uniform", MOST_CHUNKS);
    if (karst_generator_uniform(job->generator, box_of_region(&cells), job->options.level, &value))
        return value ? ARRAY_PUSH(allocator, &job->fills, (uniform_box){cells, value}) : KARST_OK;
    likeness key;
    if (job->generator->liken && job->generator->liken(job->generator, at, job->options.level, &key)) {
        place original;
        if (kst_memo_get(&job->originals, &key, &original))
            return ARRAY_PUSH(allocator, &job->repeats, (repeat){*at, original});
        TRY(kst_memo_put(&job->originals, &key, at));
    }
    if (at->level == SMALL_CHUNK_LEVEL) {
        const karst_ivec3 corner = {(int32_t)at->corner[0], (int32_t)at->corner[1], (int32_t)at->corner[2]};
        const listed_chunk listed = {corner, (uint32_t)job->chunks.count, {0}};
        return ARRAY_PUSH(allocator, &job->chunks, listed);
    }
    for (uint64_t left = region_touches(&job->wanted, at); left;) {
        const place below = place_child(at, take_bit(&left));
        TRY(survey(job, &below));
    }
    return KARST_OK;
}

static int compare_columns(const void *a, const void *b) {
    const karst_ivec3 first = ((const listed_chunk *)a)->corner, second = ((const listed_chunk *)b)->corner;
    if (first.z != second.z) return first.z < second.z ? -1 : 1;
    if (first.x != second.x) return first.x < second.x ? -1 : 1;
    return (first.y > second.y) - (first.y < second.y);
}

static karst_status find_stacks(making *job) {
    const listed_chunk *chunks = job->chunks.items;
    qsort(job->chunks.items, job->chunks.count, sizeof *chunks, compare_columns);
    for (uint32_t i = 0, height = 0; i <= job->chunks.count; i++, height += STACK_SIDE) {
        const bool goes_on =
            i > 0 && i < job->chunks.count && height < TALLEST_STACK && chunks[i].corner.x == chunks[i - 1].corner.x &&
            chunks[i].corner.z == chunks[i - 1].corner.z && chunks[i].corner.y == chunks[i - 1].corner.y + STACK_SIDE;
        if (goes_on) continue;
        height = 0;
        TRY(ARRAY_PUSH(&job->generator->allocator, &job->stack_starts, i));
    }
    return KARST_OK;
}

static karst_status make_stack(making *job, size_t number, chunk_stack *stack, packer *packing) {
    listed_chunk *first = &job->chunks.items[job->stack_starts.items[number]],
                 *last = &job->chunks.items[job->stack_starts.items[number + 1] - 1];
    const karst_ivec3 far = {last->corner.x + STACK_SIDE - 1, last->corner.y + STACK_SIDE - 1,
                             last->corner.z + STACK_SIDE - 1};
    const region cells = region_intersect(region_between(first->corner, far), &job->wanted);
    TRY(kst_generator_fill(job->generator, box_of_region(&cells), job->options.level, stack));
    for (listed_chunk *each = first; each <= last; each++) {
        node packed;
        TRY(kst_stack_pack(stack, each->corner.y, packing, &packed));
        each->packed = node_retain(packed);
    }
    return KARST_OK;
}

static void make_stacks(void *context, uint32_t task) {
    making *job = context;
    chunk_stack stack = {.allocator = &job->generator->allocator};
    packer packing = packer_of(job->grid->memory);
    const size_t first = job->first_stack + (size_t)task * STACKS_PER_TASK,
                 end = MIN(first + STACKS_PER_TASK, job->stack_starts.count - 1);
    for (size_t number = first; number < end && job->failure.status == KARST_OK; number++) {
        failure_note(&job->failure, make_stack(job, number, &stack, &packing));
    }
    kst_packer_free(&packing);
    kst_stack_free(&stack);
}

static karst_status make_chunks(making *job) {
    TRY(find_stacks(job));
    const size_t count = job->stack_starts.count - 1, step = (size_t)STACKS_PER_TASK * TASKS_PER_REPORT;
    for (; job->first_stack < count; job->first_stack += step) {
        TRY(report_progress(job->options.progress, job->options.user, (double)job->first_stack / (double)count));
        run_tasks(&job->tasks, make_stacks, job,
                  (uint32_t)((MIN(count - job->first_stack, step) - 1) / STACKS_PER_TASK + 1));
        TRY(failure_report(&job->failure));
    }
    // Back to the order of the walk, cycle by cycle.
    for (listed_chunk *chunks = job->chunks.items, *each = chunks; each < chunks + job->chunks.count; each++) {
        while (each != chunks + each->order) {
            const listed_chunk moved = *each;
            *each = chunks[moved.order];
            chunks[moved.order] = moved;
        }
    }
    return KARST_OK;
}

/// Makes the node of the chunks from `*next` on that lie in a place, and moves past them.
static karst_status hang(making *job, const place *at, size_t *next, node *made) {
    if (at->level == SMALL_CHUNK_LEVEL) {
        *made = node_retain(job->chunks.items[(*next)++].packed);
        return KARST_OK;
    }
    const region cube = place_region(at);
    node cells[NODE_CELLS];
    uint64_t mask = 0;
    karst_status status = KARST_OK;
    while (status == KARST_OK && *next < job->chunks.count) {
        const region corner = region_between(job->chunks.items[*next].corner, job->chunks.items[*next].corner);
        if (!region_contains(&cube, &corner)) break;
        const uint32_t cell = place_cell(at, corner.min);
        const place below = place_child(at, cell);
        status = hang(job, &below, next, &cells[cell]);
        if (status == KARST_OK && cells[cell].record) mask |= bit(cell);
    }
    if (status == KARST_OK) status = kst_branch_create(job->grid->memory, mask, cells, 0, made);
    kst_nodes_drop(job->grid->memory, mask, cells);
    return status;
}

/// In the order of the walk, so an original is complete before its first repeat.
static karst_status graft_repeats(making *job) {
    heap *memory = job->grid->memory;
    tree *voxels = &job->grid->state.tree;
    for (size_t i = 0; i < job->repeats.count; i++) {
        const repeat *each = &job->repeats.items[i];
        const region needed = region_unite(place_region(&each->at), (region[]){place_region(&each->original)});
        TRY(kst_tree_grow(memory, voxels, &needed));
        const node shared = node_retain(kst_tree_find(voxels, &each->original));
        const karst_status status = kst_tree_graft(memory, voxels, &each->at, shared);
        kst_node_drop(memory, shared);
        TRY(status);
    }
    return KARST_OK;
}

static karst_status measure_made(making *job) {
    karst_grid *grid = job->grid;
    kst_tree_shrink(grid->memory, &grid->state.tree);
    TRY(kst_tree_count(grid_allocator(grid), &grid->state.tree, &grid->state.count));
    if (!grid->state.tree.root.record) return KARST_OK;
    return kst_tree_bounds(grid_allocator(grid), &grid->state.tree, &job->wanted, &grid->state.reach);
}

static karst_status make_grid(making *job) {
    place top = place_holding(&job->wanted);
    if (top.level < SMALL_CHUNK_LEVEL) top = place_around(job->wanted.min, SMALL_CHUNK_LEVEL);
    TRY(survey(job, &top));
    karst_grid *grid = job->grid;
    if (job->chunks.count) {
        TRY(make_chunks(job));
        TRY(hang(job, &top, &(size_t){0}, &grid->state.tree.root));
        grid->state.tree.at = top;
        TRY(measure_made(job));
    }
    for (size_t i = 0; i < job->fills.count; i++)
        TRY(kst_grid_stroke(grid, &(brush){.bounds = job->fills.items[i].cells, .value = job->fills.items[i].value},
                            NULL));
    TRY(graft_repeats(job));
    if (job->repeats.count) TRY(measure_made(job));
    grid->state.version = 0;
    return report_progress(job->options.progress, job->options.user, 1);
}

karst_status karst_grid_generate(const karst_generator *generator, karst_box box, const karst_level_desc *desc,
                                 karst_grid **grid) {
    REQUIRE(generator);
    REQUIRE(grid);
    const karst_allocator *allocator = &generator->allocator;
    making job = {.generator = generator, .originals = MEMO(allocator, likeness, place)};
    TRY(DESC_READ(karst_level_desc, &job.options, desc));
    TRY(DESC_READ(karst_tasks, &job.tasks, job.options.tasks));
    TRY(kst_generator_check_box(&box, job.options.level));
    TRY(karst_grid_create(KARST_DESC(karst_grid_desc, .max_bytes = job.options.max_bytes,
                                     .blocks = generator->about.blocks, .allocator = allocator),
                          &job.grid));
    job.wanted = region_of_box(box);
    const karst_status status = make_grid(&job);
    for (size_t i = 0; i < job.chunks.count; i++) kst_node_drop(job.grid->memory, job.chunks.items[i].packed);
    ARRAY_FREE(allocator, &job.chunks);
    ARRAY_FREE(allocator, &job.fills);
    ARRAY_FREE(allocator, &job.repeats);
    kst_memo_free(&job.originals);
    ARRAY_FREE(allocator, &job.stack_starts);
    if (status == KARST_OK) {
        *grid = job.grid;
    } else {
        karst_grid_destroy(job.grid);
    }
    return status;
}
