// Answers from the dense array, by brute force and the words of the headers.
#include "witnesses.h"

#include <math.h>

enum { SIXTEENTHS = 16, NOT_COLLIDING = KARST_BLOCK_LIQUID | KARST_BLOCK_NO_COLLISION };

static void clip(double from, double travel, double low, double high, double *enter, double *leave) {
    const double first = (low - from) / travel, second = (high - from) / travel;
    *enter = fmax(*enter, fmin(first, second));
    *leave = fmin(*leave, fmax(first, second));
}

double distance_to_box(const probe *asked, karst_dvec3 corner, karst_dbox box) {
    const karst_dvec3 from = moved(asked->from, corner, -1), travel = asked->travel;
    const karst_dvec3 low = moved(box.min, asked->size, -0.5), high = moved(box.max, asked->size, 0.5);
    double enter = 0, leave = 1;
    clip(from.x, travel.x, low.x, high.x, &enter, &leave);
    if (enter < leave) clip(from.z, travel.z, low.z, high.z, &enter, &leave);
    if (enter < leave) clip(from.y, travel.y, low.y, high.y, &enter, &leave);
    return enter < leave ? enter * sqrt(dot(travel, travel)) : INFINITY;
}

static karst_dvec3 in_voxels(const uint8_t sixteenths[3]) {
    return (karst_dvec3){sixteenths[0] / 16.0, sixteenths[1] / 16.0, sixteenths[2] / 16.0};
}

static answer first_met(const landscape *world, const probe *asked, uint32_t ignored_flags) {
    answer first = {.measure = INFINITY};
    const karst_voxel *next = world->array.values;
    FOR_EACH_CELL(cell, world->array.box) {
        const karst_voxel value = *next++;
        if (!value || distance_to_box(asked, corner_of(cell), (karst_dbox){.max = {1, 1, 1}}) >= first.measure)
            continue;
        const karst_block block = landscape_block(world, value);
        for (uint32_t i = 0; i < block.box_count && !(block.flags & ignored_flags); i++) {
            const karst_dbox part = {in_voxels(block.boxes[i].min), in_voxels(block.boxes[i].max)};
            const double distance = distance_to_box(asked, corner_of(cell), part);
            if (distance < first.measure) first = (answer){distance, .value = value};
        }
    }
    return first;
}

answer array_sight(const landscape *world, const probe *asked) { return first_met(world, asked, 0); }

answer array_sweep(const landscape *world, const probe *asked) {
    return (answer){.measure = first_met(world, asked, NOT_COLLIDING).measure};
}

int top_of_shape(const karst_block *block) {
    int top = 0;
    for (uint32_t i = 0; i < block->box_count; i++) top = block->boxes[i].max[1] > top ? block->boxes[i].max[1] : top;
    return top;
}

static int bottom_of_shape(const karst_block *block) {
    int bottom = SIXTEENTHS;
    for (uint32_t i = 0; i < block->box_count; i++)
        bottom = block->boxes[i].min[1] < bottom ? block->boxes[i].min[1] : bottom;
    return bottom;
}

answer array_surface(const landscape *world, const probe *asked) {
    answer found = {.measure = -INFINITY};
    for (int32_t y = world->array.box.max.y; y >= world->array.box.min.y; y--) {
        const karst_voxel value = dense_get(&world->array, at(asked->start.x, y, asked->start.z));
        const karst_block block = landscape_block(world, value);
        if (value && bears_weight(&block)) return (answer){y + top_of_shape(&block) / 16.0, value, found.liquid};
        if (block.flags & KARST_BLOCK_LIQUID && !found.liquid) found.liquid = value;
    }
    return found;
}

/// In sixteenths above the room's bottom. There is no foothold if the floor is 0.
typedef struct headroom {
    int floor, ceiling;
} headroom;

static bool is_in_the_way(karst_voxel value, const karst_block *block) {
    return value && (block->flags & NOT_COLLIDING) != KARST_BLOCK_NO_COLLISION;
}

/// The foothold on top of the block in a cell.
static headroom headroom_on(const landscape *world, karst_ivec3 cell) {
    const karst_box room = world->array.box;
    karst_voxel value = dense_get(&world->array, cell);
    karst_block block = landscape_block(world, value);
    if (!value || block.flags & (NOT_COLLIDING | KARST_BLOCK_NO_WALKING)) return (headroom){0};
    headroom found = {(cell.y - room.min.y) * SIXTEENTHS + top_of_shape(&block), INT32_MAX};
    while (++cell.y <= room.max.y && found.ceiling == INT32_MAX) {
        value = dense_get(&world->array, cell);
        block = landscape_block(world, value);
        if (is_in_the_way(value, &block)) found.ceiling = (cell.y - room.min.y) * SIXTEENTHS + bottom_of_shape(&block);
    }
    return found.ceiling - found.floor >= WALKER_HEIGHT ? found : (headroom){0};
}

/// The block that feet in a cell stand on: a low one in that cell, or a full one under it.
static karst_ivec3 block_under(const landscape *world, karst_ivec3 feet) {
    return headroom_on(world, feet).floor % SIXTEENTHS ? feet : plus(feet, at(0, -1, 0));
}

bool array_has_foothold(const landscape *world, karst_ivec3 cell) {
    const int floor = headroom_on(world, block_under(world, cell)).floor;
    return floor && floor / SIXTEENTHS == cell.y - world->array.box.min.y;
}

static bool can_move(headroom from, headroom to) {
    const int floor = from.floor > to.floor ? from.floor : to.floor;
    return to.floor && to.floor - from.floor <= WALKER_STEP && from.floor - to.floor <= WALKER_DROP &&
           floor + WALKER_HEIGHT <= from.ceiling && floor + WALKER_HEIGHT <= to.ceiling;
}

/// Breadth first, over the blocks that are stood on.
answer array_route(const landscape *world, const probe *asked) {
    static const karst_ivec3 SIDES[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    if (!array_has_foothold(world, asked->start) || !array_has_foothold(world, asked->goal))
        return (answer){.measure = INFINITY};
    const karst_box room = world->array.box;
    dense places = dense_create(room); // On the way to each, with the start.
    karst_ivec3 *queue = calloc(box_volume(room), sizeof *queue);
    assert_non_null(queue);
    queue[0] = block_under(world, asked->start);
    dense_set(&places, queue[0], 1);
    for (size_t taken = 0, count = 1; taken < count; taken++) {
        const karst_ivec3 here = queue[taken];
        const headroom from = headroom_on(world, here);
        for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
            for (int32_t rise = -WALKER_DROP / SIXTEENTHS - 1; rise <= WALKER_STEP / SIXTEENTHS + 1; rise++) {
                const karst_ivec3 next = plus(plus(here, SIDES[side]), at(0, rise, 0));
                if (!dense_get(&world->array, next) || dense_get(&places, next)) continue;
                if (!can_move(from, headroom_on(world, next))) continue;
                dense_set(&places, next, dense_get(&places, here) + 1);
                queue[count++] = next;
            }
        }
    }
    const uint32_t count = dense_get(&places, block_under(world, asked->goal));
    free(queue);
    dense_destroy(&places);
    return (answer){.measure = count ? (double)count - 1 : INFINITY};
}
