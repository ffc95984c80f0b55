// Finds a frame's gifts for the cache. A thread sends probes, one after another, while it has rays left.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "gpu/contract.h"

layout(local_size_x = GROUP_THREADS) in;

#include "walker.glsl"

#include "around.glsl"
#include "render/cache_probe.h"

#define TABLE_ACCESS readonly
#include "table.glsl"

layout(binding = WORK_BINDING, std430) writeonly buffer gift_block { gpu_gift gifts[]; };

const uint NO_GIFT = 0;

/// Gives the gift that a probe which has landed begins, unless the cache can do without.
uint begin_gift(inout cache_probe probe, meeting met) {
    const cache_spot spot =
        spot_of(stage.cache, met, instance_numbered(met.instance).names.y, distance(probe.origin, vec3(0)));
    if (!probe_is_wanted(probe, shown_in(slot_of(key_of_spot(stage.cache, spot, met.normal, 0))).trust)) return NO_GIFT;
    const uint gift = FIRST_GIFT + atomicAdd(work[GIFT_COUNT_WORD], 1);
    gifts[gift] = gpu_gift(spot, met.voxel_size, openness_at(met), 0, 0, probe.origin, met.normal, vec3(0));
    return gift;
}

/// A probe travels as the walker's path, so that it needs no registers of its own.
void carry_probe(inout walker going, cache_probe probe) {
    going.ray = path_from(probe.origin, probe.direction, probe.thrower);
    going.ray.inside = probe.inside;
    going.ray.crossings = probe.steps;
    if (probe.state != PROBE_GOING) going.ray.flags = PATH_ENDED;
}

/// Takes that probe to what it has met. If it begins a gift there, the walker goes on with the gift's path.
uint advance_probe(inout walker going, meeting met) {
    const path ray = going.ray;
    cache_probe probe = cache_probe(ray.origin, ray.direction, ray.inside, ray.thrower, PROBE_GOING, ray.crossings);
    probe_advance(probe, met);
    const uint gift = probe.state == PROBE_LANDED ? begin_gift(probe, met) : NO_GIFT;
    carry_probe(going, probe);
    if (gift == NO_GIFT) return gift;
    going.ray = path_from_surface(stage.day, 0, probe.origin, met.normal, probe.thrower, false, going.shadow,
                                  going.next_shadow);
    going.ray.inside = going.shadow.inside = going.next_shadow.inside = probe.inside;
    return gift;
}

void main() {
    uint number = stage.first_turn + thread_number(), gift = NO_GIFT;
    if (number >= stage.end_turn) return;
    walker going = idle_walker();
    while (rays_traced < stage.prober_rays && !is_void) {
        if (has_ended(going)) {
            if (rays_traced + stage.probe_rays > stage.prober_rays) break;
            carry_probe(going, probe_numbered(stage.cache, stage.glass, number));
            steps_left = MOST_LIGHT_STEPS;
        }
        const meeting met = meet_next(going);
        if (gift == NO_GIFT) {
            gift = advance_probe(going, met);
        } else {
            advance(going, met);
        }
        if (!has_ended(going)) continue;
        if (gift != NO_GIFT && !is_void && loops_still_run()) {
            gifts[gift].light = going.ray.light;
            gifts[gift].tiers = tiers_of_probe(number);
        }
        gift = NO_GIFT;
        number += stage.probers;
    }
    settle_rays();
}
