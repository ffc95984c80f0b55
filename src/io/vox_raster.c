// Draws the instances of a .vox scene into a grid, one cube of the builder at a time.
//
// Each cube lists the instances that reach into it. Their voxels are scattered, straight from the file's bytes, onto a
// canvas of colour indices that is laid out as the builder's bricks. Only the bricks that were touched are cleared and
// read, so a sparse cube costs little, and memory does not grow with the scene.
#include "base/error.h"
#include "io/vox.h"
#include "voxel/builder.h"

// Instancing lets a small file ask for any amount of work. These limits are checked before any is done.
#define MAX_PLACED_VOXELS (1ULL << 31)
#define MAX_PLACED_BRICKS (1ULL << 27)
enum { MAX_CUBES = 1 << 18 };

#define NO_PLACEMENT UINT32_MAX
#define OUTSIDE_CUBE (1U << 31) // In place of an offset into the canvas.

/// An instance in one cube's list.
typedef struct placement {
    uint32_t instance;
    uint32_t next;
} placement;

typedef struct scene_cube {
    int32_t corner[3];
    uint32_t first; ///< The list runs in drawing order: the instance that wins comes last.
} scene_cube;

typedef struct cube_plan {
    const karst_allocator *allocator;
    ARRAY(scene_cube) cubes;
    ARRAY(placement) placements;
    hash_map cube_of_corner;
    uint64_t voxels, bricks; ///< Placed so far; bricks at worst.
    uint64_t reads;          ///< Of voxels: each cube reads the whole of each of its models.
} cube_plan;

typedef struct cube_canvas {
    uint8_t colors[BUILD_BRICKS * BRICK_CELLS]; ///< Undefined in a brick that is not touched.
    uint64_t touched[BUILD_BRICKS / 64];
    uint8_t first_alike[VOX_COLORS]; ///< For each colour, the first with its value, which is what the canvas holds.
} cube_canvas;

static uint64_t hash_corner(const int32_t corner[3]) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) hash = hash * 0x9E3779B97F4A7C15U + (uint32_t)corner[i];
    return hash;
}

static scene_cube *find_cube(const cube_plan *plan, const int32_t corner[3]) {
    if (!plan->cubes.items) return NULL;
    uint32_t index;
    for (map_search search = map_find(&plan->cube_of_corner, hash_corner(corner)); map_next(&search, &index);) {
        scene_cube *cube = &plan->cubes.items[index];
        if (memcmp(cube->corner, corner, sizeof cube->corner) == 0) return cube;
    }
    return NULL;
}

static karst_status place_in_cube(cube_plan *plan, const int32_t corner[3], uint32_t instance) {
    scene_cube *cube = find_cube(plan, corner);
    const uint32_t placed = (uint32_t)plan->placements.count;
    TRY(ARRAY_PUSH(plan->allocator, &plan->placements, (placement){instance, cube ? cube->first : NO_PLACEMENT}));
    if (cube) {
        cube->first = placed;
        return KARST_OK;
    }
    if (plan->cubes.count == MAX_CUBES) {
        return FAIL(KARST_ERROR_LIMIT, "the scene is spread over more than the limit of %d cubes of side %d", MAX_CUBES,
                    BUILD_SPAN);
    }
    TRY(kst_map_add(plan->allocator, &plan->cube_of_corner, hash_corner(corner), (uint32_t)plan->cubes.count));
    return ARRAY_PUSH(plan->allocator, &plan->cubes, (scene_cube){{corner[0], corner[1], corner[2]}, placed});
}

static karst_status count_work(cube_plan *plan, const vox_model *model) {
    uint64_t bricks = 1;
    for (int i = 0; i < 3; i++) bricks *= (uint64_t)(model->high[i] - model->low[i]) / BRICK_SPAN + 2;
    plan->voxels += model->count;
    plan->bricks += bricks < model->count ? bricks : model->count;
    if (plan->voxels > MAX_PLACED_VOXELS) {
        return FAIL(KARST_ERROR_LIMIT, "the scene places more than the limit of %llu voxels", MAX_PLACED_VOXELS);
    }
    if (plan->bricks > MAX_PLACED_BRICKS) {
        return FAIL(KARST_ERROR_LIMIT,
                    "the scene scatters its voxels over more than the limit of %llu bricks of side %d",
                    MAX_PLACED_BRICKS, BRICK_SPAN);
    }
    return KARST_OK;
}

/// Finds the corners of the first and last cubes that an instance reaches on one axis.
static karst_status find_reach(const vox_instance *instance, int i, int32_t *first, int32_t *last) {
    const vox_transform *transform = &instance->transform;
    const int64_t one_end = vox_cell(transform, i, instance->model->low[transform->axis[i]]);
    const int64_t other_end = vox_cell(transform, i, instance->model->high[transform->axis[i]]);
    const int64_t low = one_end < other_end ? one_end : other_end;
    const int64_t high = one_end < other_end ? other_end : one_end;
    if (low < -KARST_COORD_MAX || high > KARST_COORD_MAX) {
        return FAIL(KARST_ERROR_LIMIT, "a model lies %lld voxels from the origin, past the limit of %d",
                    (long long)(high > KARST_COORD_MAX ? high : -low), KARST_COORD_MAX);
    }
    *first = (int32_t)(low & -BUILD_SPAN);
    *last = (int32_t)(high & -BUILD_SPAN);
    return KARST_OK;
}

static karst_status plan_instance(cube_plan *plan, const vox_instance *instance, uint32_t index) {
    TRY(count_work(plan, instance->model));
    int32_t first[3];
    int32_t last[3];
    for (int i = 0; i < 3; i++) TRY(find_reach(instance, i, &first[i], &last[i]));
    for (int32_t z = first[2]; z <= last[2]; z += BUILD_SPAN) {
        for (int32_t y = first[1]; y <= last[1]; y += BUILD_SPAN) {
            for (int32_t x = first[0]; x <= last[0]; x += BUILD_SPAN) {
                TRY(place_in_cube(plan, (const int32_t[]){x, y, z}, index));
                plan->reads += instance->model->count;
            }
        }
    }
    return KARST_OK;
}

/// The axes set separate bits of an offset into the canvas. So one table for each of the model's axes turns, moves and
/// clips a voxel, and finds its brick.
static void tabulate_offsets(const vox_instance *instance, const scene_cube *cube,
                             uint32_t offsets[3][VOX_MODEL_SPAN]) {
    for (int i = 0; i < 3; i++) {
        const int source_axis = instance->transform.axis[i];
        for (int source = instance->model->low[source_axis]; source <= instance->model->high[source_axis]; source++) {
            const int64_t inside = vox_cell(&instance->transform, i, source) - cube->corner[i];
            uint32_t cell[3] = {0};
            cell[i] = (uint32_t)inside;
            offsets[source_axis][source] =
                inside < 0 || inside >= BUILD_SPAN
                    ? OUTSIDE_CUBE
                    : brick_number(cell[0], cell[1], cell[2]) * BRICK_CELLS + brick_cell(cell[0], cell[1], cell[2]);
        }
    }
}

static void scatter(cube_canvas *canvas, const vox_instance *instance, const scene_cube *cube) {
    uint32_t offsets[3][VOX_MODEL_SPAN] = {{0}};
    tabulate_offsets(instance, cube, offsets);
    const uint8_t *voxel = instance->model->voxels;
    for (uint32_t left = instance->model->count; left > 0; left--, voxel += VOX_VOXEL_BYTES) {
        const uint32_t offset = offsets[0][voxel[0]] | offsets[1][voxel[1]] | offsets[2][voxel[2]];
        const uint8_t color = voxel[3];
        if (offset & OUTSIDE_CUBE || color == 0) continue;
        const size_t brick = offset / BRICK_CELLS;
        if (!(canvas->touched[brick / 64] >> brick % 64 & 1)) {
            canvas->touched[brick / 64] |= 1ULL << brick % 64;
            memset(&canvas->colors[brick * BRICK_CELLS], 0, BRICK_CELLS);
        }
        canvas->colors[offset] = canvas->first_alike[color];
    }
}

/// Hands the touched bricks to the builder, leaving the canvas blank.
static karst_status flush(cube_canvas *canvas, const karst_voxel values[VOX_COLORS], grid_builder *builder) {
    for (uint32_t word = 0; word < BUILD_BRICKS / 64; word++) {
        if (!canvas->touched[word]) continue;
        uint8_t *colors = &canvas->colors[(size_t)word * 64 * BRICK_CELLS];
        TRY(kst_builder_add_indexed_bricks(builder, word * 64, canvas->touched[word], colors, values));
        canvas->touched[word] = 0;
    }
    return KARST_OK;
}

static karst_status draw_cubes(const cube_plan *plan, const vox_instances *instances,
                               const karst_voxel values[VOX_COLORS], const karst_load_desc *desc, cube_canvas *canvas,
                               grid_builder *builder) {
    memset(canvas->touched, 0, sizeof canvas->touched);
    for (uint32_t color = 1; color < VOX_COLORS; color++) {
        uint8_t first = 1;
        while (values[first] != values[color]) first++;
        canvas->first_alike[color] = first;
    }
    uint64_t reads = 0;
    for (size_t i = 0; i < plan->cubes.count; i++) {
        const scene_cube *cube = &plan->cubes.items[i];
        for (uint32_t at = cube->first; at != NO_PLACEMENT; at = plan->placements.items[at].next) {
            TRY(report_progress(desc->progress, desc->user, (double)reads / (double)plan->reads));
            const vox_instance *instance = &instances->items[plan->placements.items[at].instance];
            scatter(canvas, instance, cube);
            reads += instance->model->count;
        }
        TRY(flush(canvas, values, builder));
        TRY(kst_builder_end_cube(builder, (karst_ivec3){cube->corner[0], cube->corner[1], cube->corner[2]}));
    }
    return kst_builder_finish(builder);
}

karst_status kst_vox_rasterise(const vox_instances *instances, const karst_voxel values[VOX_COLORS],
                               const karst_load_desc *desc, karst_grid *grid) {
    if (instances->count == 0) return KARST_OK;
    cube_plan plan = {.allocator = desc->allocator};
    karst_status status = KARST_OK;
    for (uint32_t i = 0; status == KARST_OK && i < instances->count; i++) {
        status = plan_instance(&plan, &instances->items[i], i);
    }
    kst_map_free(desc->allocator, &plan.cube_of_corner);

    grid_builder *builder = NULL;
    if (status == KARST_OK) status = kst_builder_create(grid, &builder);
    if (status == KARST_OK) {
        cube_canvas *canvas = kst_allocate(desc->allocator, sizeof *canvas);
        status = canvas ? draw_cubes(&plan, instances, values, desc, canvas, builder) : KARST_ERROR_MEMORY;
        kst_release(desc->allocator, canvas, sizeof *canvas);
    }
    kst_builder_destroy(builder);
    ARRAY_FREE(desc->allocator, &plan.cubes);
    ARRAY_FREE(desc->allocator, &plan.placements);
    return status;
}
