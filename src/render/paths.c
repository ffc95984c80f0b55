// The CPU's loop over paths: one that ends gives its slot to the next.
#include "render/paths.h"

#include "base/error.h"
#include "render/exposure.h"

typedef struct wave {
    path paths[STAGE_RAYS];
    first_sight sights[STAGE_RAYS];
    uint64_t numbers[STAGE_RAYS];
    bool is_new[STAGE_RAYS];
    stage_ray rays[STAGE_RAYS];
    meeting met[STAGE_RAYS];
    /// To the sun and to the other lights, apart because the first all run the same way.
    shadow_ray shadows[2][STAGE_RAYS];
    uint16_t owners[2][STAGE_RAYS];
    uint32_t shadow_counts[2];
    float3 brought[STAGE_RAYS];
    bool to_emitter[STAGE_RAYS];
    uint32_t count;
    uint64_t traced;
    const stage *set;
    path_source *source;
    path_starter *begin;
    uint64_t next;
    outdoors day;
    float lamplight, all_light; ///< Of the latest paths.
} wave;

HOT shadow_ray *next_shadow(wave *all, uint32_t kind) { return &all->shadows[kind][all->shadow_counts[kind]]; }

HOT void keep_shadows(wave *all, uint32_t owner) {
    for (uint32_t kind = 0; kind < 2; kind++) {
        all->owners[kind][all->shadow_counts[kind]] = (uint16_t)owner;
        all->shadow_counts[kind] += next_shadow(all, kind)->length > 0;
    }
}

static void follow_shadows(wave *all) {
    for (uint32_t kind = 0; kind < 2; kind++) {
        const uint32_t count = all->shadow_counts[kind];
        for (uint32_t i = 0; kind == 1 && i < count; i++) all->to_emitter[i] = all->shadows[kind][i].length < no_end;
        if (count) all->traced += kst_stage_shade(all->set, all->shadows[kind], count, all->brought, all->met);
        for (uint32_t i = 0; i < count; i++) all->paths[all->owners[kind][i]].light += all->brought[i];
        for (uint32_t i = 0; kind == 1 && all->day.emitter_reach > 0 && i < count; i++)
            all->lamplight += all->to_emitter[i] ? float3_largest(all->brought[i]) : 0;
        all->shadow_counts[kind] = 0;
    }
}

static void advance(wave *all, uint32_t slot, const meeting *met) {
    const float3 direction = all->paths[slot].direction;
    if (all->is_new[slot]) all->sights[slot] = (first_sight){direction, normal_seen(met, direction), met->away};
    all->is_new[slot] &= met->away == 0;
    path_advance(&all->day, all->set->emitters, &all->paths[slot], met, next_shadow(all, 0), next_shadow(all, 1));
    all->traced++;
}

static void advance_all(wave *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        const path *going = &all->paths[i];
        all->rays[i] = (stage_ray){going->origin, going->direction, &going->inside, path_reach(going)};
    }
    kst_stage_meet(all->set, all->rays, all->count, all->met);
    for (uint32_t i = 0; i < all->count; i++) {
        advance(all, i, &all->met[i]);
        keep_shadows(all, i);
    }
}

HOT bool has_ended(const wave *all, uint32_t slot) { return all->paths[slot].flags & PATH_ENDED; }

HOT void end_path(wave *all, uint32_t slot) {
    all->source->end(all->source, all->numbers[slot], &all->paths[slot], &all->sights[slot]);
}

/// Begins paths in a slot until one goes on. False if there are no more.
static bool fill_slot(wave *all, uint32_t slot) {
    while (all->next < all->source->count) {
        path_start start = {&all->paths[slot], next_shadow(all, 0), next_shadow(all, 1), &all->numbers[slot], all->met};
        all->numbers[slot] = all->next;
        all->is_new[slot] = true;
        start.to_sun->length = start.to_other->length = 0;
        const path_outset outset = all->begin(all->source, all->next++, &start);
        if (outset == OUTSET_NONE) continue;
        if (outset == OUTSET_MET) advance(all, slot, start.met);
        if (has_ended(all, slot) && start.to_sun->length + start.to_other->length == 0) {
            end_path(all, slot);
            continue;
        }
        keep_shadows(all, slot);
        return true;
    }
    return false;
}

/// Ends the paths that have ended, and begins others in their slots while there are any.
static void turn_over(wave *all) {
    for (uint32_t i = 0; i < all->count;) {
        const bool is_free = has_ended(all, i);
        if (is_free) all->all_light += float3_largest(all->paths[i].light);
        if (is_free) end_path(all, i);
        if (!is_free || fill_slot(all, i)) {
            i++;
            continue;
        }
        const uint32_t last = --all->count;
        all->paths[i] = all->paths[last];
        all->sights[i] = all->sights[last];
        all->numbers[i] = all->numbers[last];
        all->is_new[i] = all->is_new[last];
    }
}

/// Where emitters have lately brought little of the light, the next paths seek them less often, and count them more.
static void weigh_emitters(wave *all) {
    const float keenness = all->all_light > 0 ? 16 * all->lamplight / all->all_light : 1;
    all->day.emitter_neglect = keenness < 1 ? 1 - MAX(keenness, 1.0F / 16) : 0;
    all->lamplight *= 0.75F;
    all->all_light *= 0.75F;
}

static karst_status follow(const stage *set, path_source *source, path_starter *begin, bool are_neighbours,
                           uint64_t *rays) {
    if (source->count == 0) return KARST_OK;
    wave *all = kst_allocate(set->asked->allocator, sizeof *all);
    if (!all) return KARST_ERROR_MEMORY;
    all->shadow_counts[0] = all->shadow_counts[1] = all->count = 0;
    all->traced = all->next = 0;
    all->set = set;
    all->day = set->day;
    all->lamplight = all->all_light = 0;
    all->source = source;
    all->begin = begin;
    while (all->count < STAGE_RAYS && fill_slot(all, all->count)) all->count++;
    while (all->count) {
        follow_shadows(all);
        advance_all(all);
        follow_shadows(all);
        turn_over(all);
        if (are_neighbours) weigh_emitters(all);
    }
    *rays += all->traced;
    kst_release(set->asked->allocator, all, sizeof *all);
    return KARST_OK;
}

static path_outset begin_plainly(path_source *source, uint64_t number, path_start *start) {
    source->begin(source, number, start->begun, start->to_sun, start->to_other);
    return OUTSET_UNTRACED;
}

karst_status kst_paths_follow(const stage *set, path_source *source, uint64_t *rays) {
    return follow(set, source, begin_plainly, false, rays);
}

karst_status kst_paths_follow_pixels(const stage *set, path_source *source, path_starter *begin, uint64_t *rays) {
    return follow(set, source, begin, true, rays);
}
