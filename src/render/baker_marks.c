// Judges whose light a change spoils.
//
// Each change adds to a section's drift an estimate of the light that it gives or takes there, ignoring what lies
// between, so that many small edits count like one large one. What that misses, such as a hall that a shaft of sun has
// lit, is found by measuring: a section that comes out brighter or darker is itself a change to those around it.
#include "render/baker.h"

#include "base/error.h"
#include "render/emitters.h"
#include "voxel/history.h"
#include "voxel/levels.h"

/// A section is stale once its drift is this share of its light.
static const float tolerance = 0.04F;

/// After exposure. Any less light counts as this much, or the dark would notice everything.
static const float faintest = 0.05F;

enum { CHANGES_PER_LEVEL = 32 };

typedef struct change {
    aabb box;   ///< In voxels.
    float glow; ///< The power of the emitters that are or were in it.
} change;

typedef struct change_list {
    change items[CHANGES_PER_LEVEL * (KARST_LEVEL_MAX + 1)];
    size_t count;
    size_t near_count; ///< Those of level 0 come first.
    aabb all;
} change_list;

static float grey_of(float3 light) { return float3_dot(light, float3_all(1.0F / 3)); }

static float least_light(const karst_baker *baker) { return faintest / baker->baking.day.exposure; }

void kst_baker_mark(karst_baker *baker, lit_section *section) {
    if (section->is_stale) return;
    section->is_stale = true;
    section->marked_at = baker->full_bakes;
    baker->lanes[LANE_FULL].is_queued = false;
}

void kst_baker_mark_all(karst_baker *baker) {
    for (size_t i = 0; i < baker->sections.count; i++) {
        kst_baker_mark(baker, &baker->sections.items[i]);
        baker->sections.items[i].has_history = false;
    }
}

static void add_drift(karst_baker *baker, lit_section *section, double light) {
    section->drift += (float)MIN(light, brightest);
    if (section->drift > tolerance * MAX(section->dimness, least_light(baker))) kst_baker_mark(baker, section);
}

/// What a patch with a radiance and an area of 1 within a box makes of the nearest part of a section, at most.
static double falloff(const aabb *box, const lit_section *section) {
    return 1 / (pi_f32 * MAX(gap_squared(box, &section->bounds), 0.25));
}

static double largest_side_area(const aabb *box) {
    const dvec3 size = dvec3_sub(aabb_max(box), aabb_min(box));
    return MAX(MAX(size.x * size.y, size.y * size.z), size.z * size.x);
}

/// A box whose corners each move at their own pace, for a time.
typedef struct beam {
    aabb start, pace;
    double time;
} beam;

static bool beam_touches(const beam *swept, const aabb *box) {
    interval during = {0, swept->time};
    for (uint32_t side = 0; side < 6; side++) {
        const uint32_t axis = side / 2;
        const double room =
            side % 2 ? swept->start.max[axis] - box->min[axis] : box->max[axis] - swept->start.min[axis];
        const double closing = side % 2 ? -swept->pace.max[axis] : swept->pace.min[axis];
        if (closing == 0 && room < 0) return false;
        if (closing > 0) during.high = MIN(during.high, room / closing);
        if (closing < 0) during.low = MAX(during.low, room / closing);
    }
    return during.low <= during.high;
}

static bool beam_is_crossed(const beam *swept, const change_list *changes) {
    if (!beam_touches(swept, &changes->all)) return false;
    for (size_t i = 0; i < changes->count; i++) {
        if (beam_touches(swept, &changes->items[i].box)) return true;
    }
    return false;
}

/// Where a section's paths may start.
static aabb starts_of(const lit_section *section) {
    return aabb_grow(section->bounds, 0.75 * (double)bit(section->level));
}

static beam beam_to_sun(const outdoors *day, const lit_section *section) {
    const dvec3 way = {day->to_sun[0], day->to_sun[1], day->to_sun[2]};
    return (beam){starts_of(section), aabb_grow(aabb_between(way, way), sqrtf(day->sun_chord_squared)), INFINITY};
}

static beam beam_to_lamp(const lit_section *section, const lamp_note *lamp) {
    const dvec3 point = dvec3_along(dvec3_of_vec3(lamp->point), dvec3_of_ivec3(section->mesh->section.min),
                                    (double)bit(section->level));
    beam swept = {starts_of(section), aabb_grow(aabb_between(point, point), 1), 1};
    for (uint32_t axis = 0; axis < 3; axis++) {
        swept.pace.min[axis] -= swept.start.min[axis];
        swept.pace.max[axis] -= swept.start.max[axis];
    }
    return swept;
}

static void judge_section(karst_baker *baker, lit_section *section, const change_list *changes) {
    const outdoors *day = &baker->baking.day;
    const beam to_sun = beam_to_sun(day, section);
    double light = day->has_sun && beam_is_crossed(&to_sun, changes) ? grey_of(day->sun) : 0;
    for (uint32_t i = 0; i < section->lamp_count; i++) {
        const beam to_lamp = beam_to_lamp(section, &section->lamps[i]);
        if (beam_is_crossed(&to_lamp, changes)) light += section->lamps[i].light;
    }
    const double radiance = MAX(grey_of(day->ambient[3]), section->mean); // That it may hide or uncover.
    for (const change *at = changes->items; at < changes->items + changes->count; at++)
        light += (radiance * largest_side_area(&at->box) + at->glow) * falloff(&at->box, section);
    add_drift(baker, section, light);
}

static karst_status list_changes(const karst_grid *before, const karst_grid *after, change_list *changes) {
    changes->count = changes->near_count = 0;
    changes->all = aabb_none();
    for (uint32_t level = 0; level < grid_level_count(after); level++) {
        const karst_grid old_cells = grid_level(before, level), new_cells = grid_level(after, level);
        karst_box boxes[CHANGES_PER_LEVEL];
        size_t count;
        TRY(karst_grid_changes(&old_cells, &new_cells, boxes, CHANGES_PER_LEVEL, &count));
        for (size_t i = 0; i < count; i++) {
            const dvec3 end = dvec3_add(dvec3_of_ivec3(boxes[i].max), (dvec3){1, 1, 1});
            const aabb box = aabb_between(dvec3_scale(dvec3_of_ivec3(boxes[i].min), (double)bit(level)),
                                          dvec3_scale(end, (double)bit(level)));
            changes->items[changes->count++] = (change){box, 0};
            changes->all = aabb_unite(changes->all, &box);
        }
        if (level == 0) changes->near_count = count;
    }
    return KARST_OK;
}

static karst_status add_glow(oven *baking, const karst_grid *grid, change_list *changes) {
    if (changes->near_count == 0) return KARST_OK;
    TRY(kst_oven_load(baking, grid, aabb_min(&changes->items[0].box)));
    for (change *at = changes->items; at < changes->items + changes->near_count; at++)
        at->glow += kst_emitters_power(&baking->set, &at->box) / 3;
    return KARST_OK;
}

karst_status kst_baker_see(karst_baker *baker, const karst_grid *grid) {
    const karst_grid *before = baker->seen;
    const bool is_comparable = before && grid_level_count(before) == grid_level_count(grid) &&
                               kst_blocks_hash(before->blocks) == kst_blocks_hash(grid->blocks);
    change_list changes;
    if (is_comparable) {
        if (before->view == grid->view && tree_equal(&before->state.tree, &grid->state.tree)) return KARST_OK;
        TRY(list_changes(before, grid, &changes));
        TRY(add_glow(&baker->baking, before, &changes));
        TRY(add_glow(&baker->baking, grid, &changes));
    }
    karst_grid *frozen;
    TRY(karst_grid_freeze(grid, &frozen));
    kst_oven_unload(&baker->baking);
    karst_grid_destroy(baker->seen);
    baker->seen = frozen;
    if (!is_comparable) kst_baker_mark_all(baker);
    if (!is_comparable || changes.count == 0) return KARST_OK;
    baker->era++;
    for (size_t i = 0; i < baker->sections.count; i++) {
        lit_section *section = &baker->sections.items[i];
        if (section->mesh && !section->is_stale) judge_section(baker, section, &changes);
    }
    return KARST_OK;
}

void kst_baker_note_lamps(const oven *baking, const tray *batch, lit_section *section) {
    section->lamp_count = 0;
    for (uint32_t turn = 0; baking->set.emitters && batch->sites.count && turn < LAMPS_PER_SECTION; turn++) {
        dice thrower = dice_of(0, turn, baking->seed);
        const site *from = &batch->sites.items[(size_t)(throw_even(thrower, THROW_LOBE) * (double)batch->sites.count)];
        const float3 point = kst_site_start(batch, from, thrower), normal = float3_of_vec3(from->normal);
        const emitter_sample found = kst_emitters_sample(baking->set.emitters, point, normal, &thrower);
        const float3 offset = found.point - point, way = float3_unit(offset);
        const float slant = MAX(float3_dot(way, normal), 0) * MAX(-float3_dot(way, found.normal), 0);
        if (!(found.density > 0 && slant > 0)) continue;
        const float light = grey_of(found.radiance) * slant / (pi_f32 * float3_dot(offset, offset) * found.density);
        section->lamps[section->lamp_count++] =
            (lamp_note){{found.point[0], found.point[1], found.point[2]}, light / LAMPS_PER_SECTION};
    }
}

/// Those that were baked since the last change have seen all of it already, so this comes to an end.
static void spread(karst_baker *baker, const lit_section *source, float difference) {
    const double area = largest_side_area(&source->bounds);
    for (size_t i = 0; i < baker->sections.count; i++) {
        lit_section *section = &baker->sections.items[i];
        if (section->mesh && !section->is_stale && section->era < baker->era && section != source)
            add_drift(baker, section, difference * MIN(area * falloff(&source->bounds, section), 1));
    }
}

void kst_baker_note_light(karst_baker *baker, const tray *batch, lit_section *section, bool is_full) {
    double sum = 0, inverses = 0;
    for (size_t i = 0; i < batch->light.count; i++) {
        sum += grey_of(batch->light.items[i]);
        inverses += 1 / MAX(grey_of(batch->light.items[i]), least_light(baker));
    }
    const float mean = (float)(sum / (double)batch->light.count);
    section->dimness = (float)((double)batch->light.count / inverses);
    if (!is_full) return;
    const float difference = fabsf(mean - section->mean);
    if (section->has_history && difference > tolerance * least_light(baker)) spread(baker, section, difference);
    section->mean = mean;
    section->has_history = true;
}
