// Blasts a hole, and lets the water beside it run in, since a blast takes water like anything else.
#include "game.h"

#include <stdlib.h>

/// Water runs into the first few grids that are hit, where the hole is at most this many voxels in radius.
enum { MOST_FLOODED = 8, MOST_FLOOD_RADIUS = 24 };

typedef struct crater {
    game *now;
    karst_entity only, hit[MOST_FLOODED];
    size_t hit_count;
} crater;

static bool is_target(void *user, karst_entity entity) {
    const crater *hole = user;
    return hole->only.id ? entity.id == hole->only.id : is_scenery(hole->now, entity);
}

static void note_hit(void *user, karst_entity entity, __attribute__((unused)) karst_edit_desc *rules) {
    crater *hole = user;
    if (hole->hit_count < MOST_FLOODED) hole->hit[hole->hit_count++] = entity;
}

/// A cube of cells, with a rim of one about the hole.
typedef struct basin {
    const placing *placed;
    vector center;
    double radius;
    karst_ivec3 corner;
    int32_t side;
    karst_voxel *values;
    int32_t *wet; ///< A stack of the cells that have yet to spread.
    size_t wet_count;
} basin;

/// Water runs sideways and down, so it never rises above its level.
static bool spread(basin *pit, int32_t from) {
    static const karst_ivec3 ways[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}};
    const int32_t side = pit->side;
    bool has_spread = false;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const karst_ivec3 to = {from % side + ways[i].x, from / side % side + ways[i].y,
                                from / side / side + ways[i].z};
        if (to.x < 0 || to.y < 0 || to.z < 0 || to.x == side || to.z == side) continue;
        const int32_t index = to.x + side * (to.y + side * to.z);
        const vector middle = plus(plus(vector_of(pit->corner), vector_of(to)), (vector){0.5, 0.5, 0.5});
        if (pit->values[index] != KARST_AIR ||
            length_of(minus(placing_to_world(pit->placed, middle), pit->center)) > pit->radius)
            continue;
        pit->values[index] = pit->values[from];
        pit->wet[pit->wet_count++] = index;
        has_spread = true;
    }
    return has_spread;
}

static karst_status fill(basin *pit, size_t count) {
    karst_grid *grid = pit->placed->grid;
    const karst_ivec3 low = pit->corner;
    const karst_box box = {low, {low.x + pit->side - 1, low.y + pit->side - 1, low.z + pit->side - 1}};
    ATTEMPT(karst_grid_read(grid, box, pit->values, count));
    for (size_t i = 0; i < count; i++) {
        if (flags_of(grid, pit->values[i]) & KARST_BLOCK_LIQUID) pit->wet[pit->wet_count++] = (int32_t)i;
    }
    bool has_spread = false;
    while (pit->wet_count) has_spread |= spread(pit, pit->wet[--pit->wet_count]);
    if (!has_spread) return KARST_OK;
    return karst_grid_write(grid, box, pit->values, count,
                            KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_INTO_AIR, .flags = KARST_EDIT_CLIP));
}

static karst_status flood(const placing *placed, vector center, double radius) {
    if (!placed->grid || radius / placed->voxel > MOST_FLOOD_RADIUS) return KARST_OK;
    const int32_t half = (int32_t)(radius / placed->voxel) + 2, side = 2 * half + 1;
    const karst_ivec3 middle = placing_cell_at(placed, center);
    const size_t count = (size_t)side * (size_t)side * (size_t)side;
    basin pit = {.placed = placed,
                 .center = center,
                 .radius = radius,
                 .corner = {middle.x - half, middle.y - half, middle.z - half},
                 .side = side,
                 .values = malloc(count * sizeof *pit.values),
                 .wet = malloc(count * sizeof *pit.wet)};
    const karst_status status = pit.values && pit.wet ? fill(&pit, count) : KARST_ERROR_MEMORY;
    free(pit.values);
    free(pit.wet);
    return status;
}

karst_status make_crater(game *now, karst_entity only, vector center, double radius) {
    crater hole = {.now = now, .only = only};
    ATTEMPT(karst_scene_blast(now->scene, center, radius, INFINITY,
                              KARST_DESC(karst_carve_desc, .filter = is_target, .rules = note_hit, .user = &hole)));
    for (size_t i = 0; i < hole.hit_count; i++) {
        const placing placed = placing_of(now->scene, hole.hit[i]);
        ATTEMPT(flood(&placed, center, radius));
    }
    return KARST_OK;
}
