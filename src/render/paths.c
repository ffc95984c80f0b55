// The CPU's loop over paths: one that ends gives its slot to the next.
#include "base/error.h"
#include "render/exposure.h"
#include "render/light_kernel.h"
#include "render/path_wave.h"

/// Some slots. Their meetings are in the same order.
typedef struct slot_list {
    uint16_t slots[STAGE_RAYS];
    uint32_t count;
} slot_list;

typedef struct follower {
    path_wave wave;
    first_sight sights[STAGE_RAYS];
    uint64_t numbers[STAGE_RAYS];
    bool is_new[STAGE_RAYS];
    slot_list free, taken;
    stage_ray rays[STAGE_RAYS];
    float3 brought[STAGE_RAYS];
    bool to_emitter[STAGE_RAYS];
    path_picks escaping, bouncing, others;
    uint64_t traced;
    const stage *set;
    const light_kernel *lanes;
    path_source *source;
    path_starter *begin;
    uint64_t next;
    float lamplight, all_light; ///< Of the latest paths.
} follower;

void kst_advance_paths(path_wave *wave, const path_picks *picks) {
    for (uint32_t i = 0; i < picks->count; i++) {
        const uint32_t slot = picks->slots[i];
        path_advance(&wave->day, wave->emitters, &wave->paths[slot], &wave->met[picks->met[i]],
                     next_shadow(&wave->to_sun), next_shadow(&wave->to_other));
        keep_shadow(&wave->to_sun, slot);
        keep_shadow(&wave->to_other, slot);
    }
}

void kst_seek_emitter_from_matte(path_wave *wave, uint32_t slot, const meeting *met, float3 origin, float chance) {
    const float3 none = float3_all(0);
    const vertex at = {origin, met->normal, {met->beyond.color, none, none, 1, 1, false}, 1, 0, false, false};
    next_shadow(&wave->to_other)->length = 0;
    seek_emitter(&wave->day, wave->emitters, &wave->paths[slot], &at, chance, next_shadow(&wave->to_other));
    keep_shadow(&wave->to_other, slot);
}

/// It uses the wave's meetings as scratch.
static void follow_queue(follower *all, shadow_queue *queue, bool counts_lamplight) {
    const uint32_t count = queue->count;
    for (uint32_t i = 0; counts_lamplight && i < count; i++) all->to_emitter[i] = queue->rays[i].length < no_end;
    if (count) all->traced += kst_stage_shade(all->set, queue->rays, count, all->brought, all->wave.met);
    for (uint32_t i = 0; i < count; i++) all->wave.paths[queue->owners[i]].light += all->brought[i];
    for (uint32_t i = 0; counts_lamplight && i < count; i++)
        all->lamplight += all->to_emitter[i] ? float3_largest(all->brought[i]) : 0;
    queue->count = 0;
}

static void follow_shadows(follower *all) {
    follow_queue(all, &all->wave.to_sun, false);
    follow_queue(all, &all->wave.to_other, all->wave.day.emitter_reach > 0);
}

HOT void note_sight(follower *all, uint32_t slot, const meeting *met) {
    const float3 direction = all->wave.paths[slot].direction;
    all->sights[slot] = (first_sight){direction, normal_seen(met, direction), met->away};
    all->is_new[slot] = met->away == 0;
}

/// With no branch, since none here could be predicted.
HOT void pick(path_picks *picks, uint32_t *count, uint32_t slot, uint32_t met, bool is_picked) {
    picks->slots[*count] = slot;
    picks->met[*count] = met;
    *count += is_picked;
}

static void close_picks(path_picks *picks, uint32_t count) {
    picks->count = count;
    for (uint32_t i = count; count && i < count + MOST_LANES; i++) {
        picks->slots[i] = picks->slots[count - 1];
        picks->met[i] = picks->met[count - 1];
    }
}

static void sort_meetings(follower *all, const slot_list *listed) {
    const path_wave *wave = &all->wave;
    uint32_t escaping = 0, ahead = 0, bouncing = 0, others = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        const uint32_t slot = listed->slots[i];
        if (all->is_new[slot]) note_sight(all, slot, &wave->met[i]);
        const bool escapes = escapes_in_air(&wave->paths[slot], &wave->met[i]);
        pick(&all->escaping, &escaping, slot, i, escapes);
        pick(&all->others, &ahead, slot, i, !escapes);
    }
    for (uint32_t i = 0; i < ahead; i++) {
        const uint32_t slot = all->others.slots[i], met = all->others.met[i];
        const bool bounces = bounces_off_matte(&wave->day, &wave->paths[slot], &wave->met[met]);
        pick(&all->bouncing, &bouncing, slot, met, bounces);
        pick(&all->others, &others, slot, met, !bounces);
    }
    close_picks(&all->escaping, escaping);
    close_picks(&all->bouncing, bouncing);
    all->others.count = others;
}

/// Takes some paths past their meetings, and adds the light of their shadow rays.
static void advance(follower *all, const slot_list *listed) {
    path_wave *wave = &all->wave;
    sort_meetings(all, listed);
    all->lanes->escape(wave, &all->escaping);
    all->lanes->bounce(wave, &all->bouncing);
    kst_advance_paths(wave, &all->others);
    all->traced += listed->count;
    follow_shadows(all);
}

HOT void end_path(follower *all, uint32_t slot) {
    all->source->end(all->source, all->numbers[slot], &all->wave.paths[slot], &all->sights[slot]);
}

/// Begins the next path in a slot. One that has met nothing ends at once, and is then as none.
HOT path_outset begin_path(follower *all, uint32_t slot, meeting *met) {
    path_wave *wave = &all->wave;
    path_start start = {&wave->paths[slot], next_shadow(&wave->to_sun), next_shadow(&wave->to_other),
                        &all->numbers[slot], met};
    all->numbers[slot] = all->next;
    all->is_new[slot] = true;
    start.to_sun->length = start.to_other->length = 0;
    const path_outset outset = all->begin(all->source, all->next++, &start);
    if (outset != OUTSET_MET || met->away < no_end) return outset;
    note_sight(all, slot, met);
    path_escape(&wave->day, start.begun);
    all->traced++;
    end_path(all, slot);
    return OUTSET_NONE;
}

static void fill_slots(follower *all) {
    slot_list met = {.count = 0};
    while (all->free.count && all->next < all->source->count) {
        const uint16_t slot = all->free.slots[all->free.count - 1];
        const path_outset outset = begin_path(all, slot, &all->wave.met[met.count]);
        if (outset == OUTSET_NONE) continue;
        all->free.count--;
        all->taken.slots[all->taken.count++] = slot;
        if (outset == OUTSET_MET) {
            met.slots[met.count++] = slot;
        } else {
            keep_shadow(&all->wave.to_sun, slot);
            keep_shadow(&all->wave.to_other, slot);
        }
    }
    advance(all, &met);
}

static void free_slots(follower *all) {
    const uint32_t first = all->free.count;
    uint32_t kept = 0, freed = first;
    uint16_t *ended = all->free.slots;
    for (uint32_t i = 0; i < all->taken.count; i++) {
        const uint16_t slot = ended[freed] = all->taken.slots[kept] = all->taken.slots[i];
        const bool has_ended = all->wave.paths[slot].flags & PATH_ENDED;
        freed += has_ended;
        kept += !has_ended;
    }
    all->taken.count = kept;
    all->free.count = freed;
    for (uint32_t i = first; i < freed; i++) {
        all->all_light += float3_largest(all->wave.paths[ended[i]].light);
        end_path(all, ended[i]);
    }
}

static void trace_paths(follower *all) {
    for (uint32_t i = 0; i < all->taken.count; i++) {
        const path *going = &all->wave.paths[all->taken.slots[i]];
        all->rays[i] = (stage_ray){going->origin, going->direction, &going->inside, path_reach(going)};
    }
    kst_stage_meet(all->set, all->rays, all->taken.count, all->wave.met);
}

/// Where emitters have lately brought little of the light, the next paths seek them less often, and count them more.
static void weigh_emitters(follower *all) {
    const float keenness = all->all_light > 0 ? 16 * all->lamplight / all->all_light : 1;
    all->wave.day.emitter_neglect = keenness < 1 ? 1 - MAX(keenness, 1.0F / 16) : 0;
    all->lamplight *= 0.75F;
    all->all_light *= 0.75F;
}

static karst_status follow(const stage *set, path_source *source, path_starter *begin, bool are_neighbours,
                           uint64_t *rays) {
    if (source->count == 0) return KARST_OK;
    follower *all = kst_allocate(set->asked->allocator, sizeof *all);
    if (!all) return KARST_ERROR_MEMORY;
    all->wave.day = set->day;
    all->wave.emitters = set->emitters;
    all->wave.to_sun.count = all->wave.to_other.count = all->taken.count = 0;
    all->free.count = STAGE_RAYS;
    for (uint32_t i = 0; i < STAGE_RAYS; i++) all->free.slots[i] = (uint16_t)(STAGE_RAYS - 1 - i);
    all->traced = all->next = 0;
    all->set = set;
    all->lanes = kst_lanes_for(set->asked->tracer);
    all->lamplight = all->all_light = 0;
    all->source = source;
    all->begin = begin;
    while (all->taken.count || all->next < source->count) {
        fill_slots(all);
        free_slots(all);
        trace_paths(all);
        advance(all, &all->taken);
        free_slots(all);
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
