// Sets a stage.
#include "render/stage.h"

#include "base/error.h"
#include "voxel/block_table.h"

static bool may_be_clear(const karst_blocks *blocks) {
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        const karst_material *material = kst_find_material(blocks, id);
        if (material && material->transparency > 0) return true;
    }
    for (karst_voxel id = 1; !kst_blocks_are_plain(blocks) && id <= karst_blocks_last_id(blocks); id++) {
        if (kst_render_class(blocks, id) == KARST_TRANSPARENT) return true;
    }
    return false;
}

/// How far a node lies from a point, along the axis on which that is most.
static double cube_away(const place *at, dvec3 point) {
    const double half = (double)level_span(at->level) / 2;
    double most = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        most = MAX(most, fabs((double)at->corner[axis] + half - dvec3_axis(point, axis)));
    return most - half;
}

/// Narrows `nearest` to a node's voxels, by the cells of its chunks.
static double find_clearing(node n, const place *at, dvec3 eye, double nearest) {
    if (node_solid_value(n)) return MIN(cube_away(at, eye), nearest);
    for (uint64_t cells = node_mask(n); cells && nearest > 0;) {
        const uint32_t cell = take_bit(&cells);
        const place below = place_child(at, cell);
        const double away = cube_away(&below, eye);
        if (away >= nearest) continue;
        nearest = at->level > SMALL_CHUNK_LEVEL ? find_clearing(node_child(n, cell), &below, eye, nearest) : away;
    }
    return nearest;
}

/// Raises `top` to the top of a node's highest leaf.
static int64_t find_top(node n, uint32_t level, int64_t bottom, int64_t top) {
    const uint64_t lowest_tier = 0x000F000F000F000FU;
    const int64_t span = level_span(level - 1);
    for (int64_t tier = 3; tier >= 0; tier--) {
        const int64_t highest = bottom + (tier + 1) * span;
        for (uint64_t cells = node_mask(n) & lowest_tier << 4 * tier; cells && highest > top;) {
            const uint32_t cell = take_bit(&cells);
            top = level > LEAF_LEVEL + 1 ? find_top(node_child(n, cell), level - 1, highest - span, top) : highest;
        }
    }
    return top;
}

/// A far level is a shell about the eye, so its box turns no ray away.
static void measure_shell(actor *level) {
    const tree *voxels = &level->aim.tree;
    const double nearest = find_clearing(voxels->root, &voxels->at, level->eye, INFINITY);
    const int64_t bottom = voxels->at.corner[1], top = find_top(voxels->root, voxels->at.level, bottom, bottom);
    level->clearing = (float)MAX(nearest - 1, 0) * level->size;
    level->top = (float)((double)top + 1 - level->eye.y) * level->size;
}

static void find_frame(actor *placed) {
    const double eye[3] = {placed->eye.x, placed->eye.y, placed->eye.z};
    actor_frame *frame = &placed->frame;
    placed->has_frame = !placed->aim.vast && target_is_near(&placed->aim, eye);
    for (uint32_t axis = 0; placed->has_frame && axis < 3; axis++) {
        frame->base[axis] = (int32_t)whole_below(eye[axis]);
        frame->eye[axis] = (float)(eye[axis] - (double)frame->base[axis]);
        frame->columns[axis] =
            float3_of(placed->axes[0][axis], placed->axes[1][axis], placed->axes[2][axis]) / placed->size;
    }
}

static actor actor_of(const stage *set, const instance *shown, bool is_level) {
    actor made = {.shown = shown,
                  .aim = instance_target(shown),
                  .eye = point_to_grid(shown, set->eye),
                  .size = (float)shown->size,
                  .is_level = is_level};
    for (uint32_t axis = 0; axis < 3; axis++) made.axes[axis] = float3_of_dvec3(shown->axes[axis]);
    for (uint32_t axis = 0; axis < 3; axis++)
        made.back_axes[axis] = float3_of(made.axes[0][axis], made.axes[1][axis], made.axes[2][axis]);
    if (shown->level == 0) target_for_picture(&made.aim, set->is_rough ? ROUGH_WITHOUT_PLANTS : NOT_ROUGH);
    made.aim.milliseconds = set->milliseconds;
    find_frame(&made);
    if (shown->level > 0) measure_shell(&made);
    return made;
}

static void place_boxes(stage *set, uint32_t number) {
    const bvh_node *at = &set->asked->among.boxes.nodes.items[number];
    const aabb seen = aabb_from(&at->box, set->eye);
    const float3 min = float3_of_dvec3(aabb_min(&seen)), max = float3_of_dvec3(aabb_max(&seen));
    const float3 margin = (float3_abs(min) + float3_abs(max)) * 1e-6F;
    set->boxes.items[number] = (stage_box){min - margin, max + margin};
    for (uint32_t child = 0; at->height && child < 2; child++) place_boxes(set, at->children[child]);
}

karst_status kst_stage_set(stage *set) {
    const roster *listed = &set->asked->among;
    TRY(ARRAY_RESERVE(set->asked->allocator, &set->actors, roster_count(listed)));
    TRY(ARRAY_RESERVE(set->asked->allocator, &set->boxes, listed->boxes.nodes.count));
    const karst_blocks *last_blocks = NULL;
    bool has_clear = false;
    for (size_t number = 0; number < roster_count(listed); number++) {
        const instance *shown = kst_roster_instance(listed, number);
        set->actors.items[set->actors.count++] =
            shown ? actor_of(set, shown, number >= listed->whole_count) : (actor){0};
        if (!shown) continue;
        if (shown->grid->blocks != last_blocks) has_clear = may_be_clear(shown->grid->blocks);
        last_blocks = shown->grid->blocks;
        set->actors.items[number].has_clear = has_clear;
        set->has_clear |= has_clear;
    }
    if (listed->boxes.root) place_boxes(set, listed->boxes.root);
    return KARST_OK;
}

void kst_stage_free(stage *set) {
    if (!set->asked) return;
    ARRAY_FREE(set->asked->allocator, &set->actors);
    ARRAY_FREE(set->asked->allocator, &set->boxes);
}
