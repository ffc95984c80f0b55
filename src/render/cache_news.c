// Turns changes into boxes in which cached light loses weight.
#include "render/cache_news.h"

#include "base/error.h"
#include "render/emitters.h"

/// Farther than any scene, yet safe to square.
static const float everywhere = 1e18F;

/// In voxels: the largest room that closing a small window is expected to darken.
static const float room_size = 160;

static float girth(float3 low, float3 high) { return float3_dot(high - low, float3_all(1)); }

static cache_change united(const cache_change *a, const cache_change *b) {
    return (cache_change){MAX(a->amount, b->amount), MAX(a->reach, b->reach),       MAX(a->margin, b->margin),
                          MAX(a->stirs, b->stirs),   -float3_max(-a->low, -b->low), float3_max(a->high, b->high)};
}

/// With no room left, it joins the change that it enlarges least.
static void add_change(cache_news *news, cache_change added) {
    news->has_any = true;
    if (news->change_count < MOST_CACHE_CHANGES) {
        news->changes[news->change_count++] = added;
        return;
    }
    cache_change *best = news->changes;
    float least = INFINITY;
    for (cache_change *other = news->changes; other < news->changes + MOST_CACHE_CHANGES; other++) {
        const cache_change both = united(other, &added);
        const float growth = girth(both.low, both.high) - girth(other->low, other->high);
        if (growth < least) best = other;
        least = MIN(least, growth);
    }
    *best = united(best, &added);
}

static float3 bounded(dvec3 point) {
    const float3 limit = float3_all(everywhere);
    return -float3_max(-float3_max(float3_of_dvec3(point), -limit), -limit);
}

static void report_cells(const news_desk *desk, const instance *shown, const region *cells, float amount) {
    if (region_is_empty(cells)) return;
    const aabb world = kst_instance_aabb(shown, cells), box = aabb_from(&world, desk->set->eye);
    const float3 low = bounded(aabb_min(&box)), high = bounded(aabb_max(&box));
    const float voxel = (float)MIN(MAX(shown->size, 1e-15), 1e15), size = MAX(girth(low, high) / 3, voxel);
    // A far level changes whenever the eye travels, and has no rooms.
    const float stirs = shown->level ? 0 : room_size * voxel + 2 * size;
    add_change(desk->news, (cache_change){amount, size, voxel, stirs, low, high});
}

static float relative_change(float3 before, float3 now) {
    return float3_largest(float3_abs(now - before)) / MAX(float3_largest(float3_max(before, now)), 1e-30F);
}

/// Roughly the share of the light that differs.
static float change_of_day(const outdoors *before, const outdoors *now) {
    if (before->bounces != now->bounces) return 1;
    float change = relative_change(before->sun, now->sun);
    if (now->has_sun) change += float3_largest(float3_abs(now->to_sun - before->to_sun));
    float of_sky = 0;
    for (uint32_t face = 0; face < 6; face++)
        of_sky = MAX(of_sky, relative_change(before->ambient[face], now->ambient[face]));
    return change + of_sky;
}

static bool is_way_blocked(const stage *set, float3 way) {
    const float length = sqrtf(float3_dot(way, way));
    if (!(length > 1e-15F && length < 1e15F)) return length >= 1e15F;
    const medium air = open_air();
    meeting met;
    kst_stage_meet(set, &(stage_ray){float3_all(0), way / length, &air, length}, 1, &met);
    return met.away < length && met.beyond.transparency == 0;
}

void kst_news_of_setting(const news_desk *desk, const cache_watch *before) {
    cache_news *news = desk->news;
    news->kept = saturated(1 - 16 * change_of_day(&before->day, &desk->set->day));
    news->eye_moved = bounded(dvec3_sub(desk->set->eye, before->eye));
    // Wide patches would bring the light from the other side of a wall with them.
    if (is_way_blocked(desk->set, -news->eye_moved)) news->kept_wide = 0;
    news->has_any |= news->kept < 1 || float3_largest(float3_abs(news->eye_moved)) > 0;
    // A bright lamp lights things at any distance.
    if (kst_emitters_count(desk->set->emitters) != before->emitters)
        add_change(news, (cache_change){.reach = 1e-15F, .stirs = everywhere});
}

void kst_news_of_presence(const news_desk *desk, const watched *seen) {
    report_cells(desk, &seen->shown, &seen->reach, 1);
}

/// How far any corner has gone, as a share of the instance's size.
static double share_moved(const watched *before, const watched *now) {
    const aabb cells = aabb_of_region(&now->reach);
    double farthest = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const dvec3 point = {corner & 1 ? cells.max[0] : cells.min[0], corner & 2 ? cells.max[1] : cells.min[1],
                             corner & 4 ? cells.max[2] : cells.min[2]};
        const dvec3 moved = dvec3_sub(point_to_world(&now->shown, point), point_to_world(&before->shown, point));
        farthest = MAX(dvec3_length(moved), farthest); // GCC 12 for Arm crashes on fmax here.
    }
    return farthest / (dvec3_length(dvec3_sub(aabb_max(&cells), aabb_min(&cells))) * now->shown.size);
}

static bool is_same_point(dvec3 a, dvec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static bool is_same_pose(const instance *a, const instance *b) {
    return is_same_point(a->origin, b->origin) && is_same_point(a->axes[0], b->axes[0]) &&
           is_same_point(a->axes[1], b->axes[1]) && a->size == b->size;
}

static karst_status report_edits(const news_desk *desk, const watched *before, const watched *now) {
    if (node_equal(before->held.voxels.root, now->held.voxels.root)) return KARST_OK;
    const karst_grid old = {.state.tree = before->held.voxels, .memory = before->held.memory},
                     new = {.state.tree = now->held.voxels, .memory = now->held.memory};
    karst_box boxes[MOST_CACHE_CHANGES / 2];
    size_t count;
    TRY(karst_grid_changes(&old, &new, boxes, sizeof boxes / sizeof *boxes, &count));
    for (size_t i = 0; i < count; i++) {
        const region cells = region_of_box(boxes[i]);
        report_cells(desk, &now->shown, &cells, now->shown.level ? 0.5F : 0.9F);
    }
    return KARST_OK;
}

karst_status kst_news_of_instance(const news_desk *desk, const watched *before, const watched *now) {
    const bool is_other = before->line != now->line || before->blocks_hash != now->blocks_hash;
    if (is_other || !is_same_pose(&before->shown, &now->shown)) {
        const float amount = is_other ? 1 : (float)fmin(4 * share_moved(before, now), 1);
        report_cells(desk, &before->shown, &before->reach, amount);
        report_cells(desk, &now->shown, &now->reach, amount);
    }
    return is_other ? KARST_OK : report_edits(desk, before, now);
}
