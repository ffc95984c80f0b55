// The two commonest cases of path_advance in lanes, to the same bits: a path in the open air escapes, or bounces off a
// matte face. The includer has included lanes.h, or has defined the like.
#ifndef KARST_RENDER_PATH_LANES_H
#define KARST_RENDER_PATH_LANES_H

#include "render/daylight_lanes.h"
#include "render/path_wave.h"
#include "render/sampling_lanes.h"

// Lanes move four words at a time.
enum { AT_PIXEL, AT_TURN, AT_THROWN, AT_DENSITY };
enum { AT_TRAVELLED, AT_BOUNCES, AT_CROSSINGS, AT_FLAGS };
_Static_assert(offsetof(path, density) == offsetof(path, thrower) + 12, "dice and density are four words");
_Static_assert(offsetof(path, flags) == offsetof(path, travelled) + 12, "so are a path's counts");
_Static_assert(offsetof(meeting, voxel_size) == offsetof(meeting, away) + 4, "and these lead four");

/// One vector's worth of picks.
typedef struct path_group {
    path_wave *wave;
    const uint32_t *slots, *met;
    uint32_t distinct;       ///< The lanes that repeat no other.
    uint32_t offsets[LANES]; ///< Of the paths, in bytes.
    vfloat luck[4], counts[4];
    vfloat3 weight;
} path_group;

HOT vfloat3 gather_three(const float3 *first, const uint32_t offsets[LANES]) {
    vfloat words[4];
    vfloat_gather_four(first, offsets, words);
    return (vfloat3){{words[0], words[1], words[2]}};
}

HOT void scatter_three(float3 *first, const uint32_t offsets[LANES], const vfloat3 *parts) {
    vfloat_scatter_four(first, offsets, (vfloat[]){parts->of[0], parts->of[1], parts->of[2], vfloat_of(0)});
}

HOT void load_group(path_group *group, path_wave *wave, const path_picks *picks, uint32_t first) {
    group->wave = wave;
    group->slots = picks->slots + first;
    group->met = picks->met + first;
    group->distinct = (1U << MIN(picks->count - first, LANES)) - 1;
    vint_store(group->offsets, vint_load(group->slots) * (int32_t)sizeof(path));
    vfloat_gather_four(&wave->paths->thrower, group->offsets, group->luck);
    vfloat_gather_four(&wave->paths->travelled, group->offsets, group->counts);
    group->weight = gather_three(&wave->paths->weight, group->offsets);
}

HOT vmask lacks_flags(const path_group *group, uint32_t flags) {
    return vint_equal((vint)group->counts[AT_FLAGS] & (int32_t)flags, vint_of(0));
}

/// Adds to one of the paths' sums what some of them make of a light.
HOT void add_weighed(const path_group *group, float3 *first, vmask chosen, const vfloat3 *light) {
    if (!vmask_bits(chosen)) return;
    vfloat3 sum = gather_three(first, group->offsets);
    for (uint32_t c = 0; c < 3; c++)
        sum.of[c] = vfloat_select(chosen, sum.of[c] + group->weight.of[c] * light->of[c], sum.of[c]);
    scatter_three(first, group->offsets, &sum);
}

HOT vfloat sky_densities(const outdoors *day, vfloat rise) {
    return vfloat_select(vfloat_greater(rise, vfloat_of(0)), vfloat_of(sky_density(day, float3_all(1))), vfloat_of(0));
}

/// As path_escape.
HOT void escape_group(const outdoors *day, const path_group *group) {
    path *paths = group->wave->paths;
    const vfloat density = group->luck[AT_DENSITY];
    const vfloat3 direction = gather_three(&paths->direction, group->offsets);
    vfloat3 light = sky_in_lanes(day, &direction);
    add_weighed(group, &paths->guide, lacks_flags(group, PATH_GUIDED), &light);
    const vfloat share = vfloat_select(lacks_flags(group, PATH_SOUGHT_SKY), vfloat_of(1),
                                       fair_shares(density, sky_densities(day, direction.of[1])));
    for (uint32_t c = 0; c < 3; c++) light.of[c] *= share;
    const vmask sees_sun = lacks_flags(group, PATH_BENT | PATH_SUNLESS) & lanes_in_sun(day, &direction);
    if (vmask_bits(sees_sun)) {
        const vfloat found = vfloat_select(vfloat_greater(density, vfloat_of(0)),
                                           fair_shares(density, vfloat_of(sun_density(day))), vfloat_of(1));
        for (uint32_t c = 0; c < 3; c++)
            light.of[c] = vfloat_select(sees_sun, light.of[c] + sun_radiance(day)[c] * found, light.of[c]);
    }
    add_weighed(group, &paths->light, ~vmask_of_bits(0), &light);
    for (uint32_t lane = 0; lane < LANES; lane++) paths[group->slots[lane]].flags |= PATH_ENDED;
}

static void escape_paths(path_wave *wave, const path_picks *picks) {
    const outdoors day = wave->day;
    for (uint32_t first = 0; first < picks->count; first += LANES) {
        path_group group;
        load_group(&group, wave, picks, first);
        escape_group(&day, &group);
    }
}

/// Where a group's paths scatter.
typedef struct matte_vertices {
    vfloat3 normal, color;
    vdice thrower;
    vmask is_first;
    float3 origins[LANES];
} matte_vertices;

HOT void spill_three(float3 spilled[LANES], const vfloat3 *parts) {
    uint32_t offsets[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) offsets[lane] = lane * (uint32_t)sizeof *spilled;
    scatter_three(spilled, offsets, parts);
}

/// As vertex_on.
HOT void find_vertices(const path_group *group, matte_vertices *at) {
    const path_wave *wave = group->wave;
    uint32_t offsets[LANES];
    vint_store(offsets, vint_load(group->met) * (int32_t)sizeof(meeting));
    vfloat words[4];
    vfloat_gather_four(&wave->met->away, offsets, words);
    const vfloat away = words[0], voxel_size = words[1];
    at->normal = gather_three(&wave->met->normal, offsets);
    at->color = gather_three(&wave->met->beyond.color, offsets);
    const vfloat3 direction = gather_three(&wave->paths->direction, group->offsets);
    vfloat3 point = gather_three(&wave->paths->origin, group->offsets);
    for (uint32_t axis = 0; axis < 3; axis++) point.of[axis] += direction.of[axis] * away;
    const vfloat farthest = largest_part(vfloat_abs(point.of[0]), vfloat_abs(point.of[1]), vfloat_abs(point.of[2]));
    const vfloat step = voxel_size / 512 + 1e-6F * (farthest + away);
    for (uint32_t axis = 0; axis < 3; axis++) point.of[axis] += at->normal.of[axis] * step;
    spill_three(at->origins, &point);
    at->thrower = (vdice){(vuint)group->luck[AT_PIXEL], (vuint)group->luck[AT_TURN], (vuint)group->luck[AT_THROWN]};
    at->is_first = vint_equal((vint)group->counts[AT_BOUNCES] + (vint)group->counts[AT_CROSSINGS], vint_of(0));
}

HOT vfloat diffuse_densities(const matte_vertices *at, const vfloat3 *towards) {
    return vfloat_max(vfloat3_dot(towards, &at->normal), vfloat_of(0)) * (1.0F / pi_f32);
}

/// Endless shadow rays, to the sun or the sky.
typedef struct shadow_aims {
    vmask wanted;
    vfloat3 towards, light;
    vfloat rival;
} shadow_aims;

/// As aim_shadow.
HOT void queue_shadows(const path_group *group, const matte_vertices *at, shadow_aims *aims, shadow_queue *queue) {
    const vfloat diffuse = diffuse_densities(at, &aims->towards);
    vfloat *light = aims->light.of;
    for (uint32_t c = 0; c < 3; c++) light[c] = group->weight.of[c] * (at->color.of[c] * diffuse) * light[c];
    const vmask shows = vfloat_greater(largest_part(light[0], light[1], light[2]), vfloat_of(0));
    float3 directions[LANES], lights[LANES];
    float shares[LANES];
    spill_three(directions, &aims->towards);
    spill_three(lights, &aims->light);
    vfloat_store(shares, fair_shares(aims->rival, diffuse));
    const bool needs_open_way = queue == &group->wave->to_other;
    uint32_t count = queue->count;
    for (uint64_t left = vmask_bits(aims->wanted & shows) & group->distinct; left; count++) {
        const uint32_t lane = take_bit(&left);
        queue->rays[count] = (shadow_ray){
            at->origins[lane], directions[lane], lights[lane], open_air(), no_end, shares[lane], 0, needs_open_way, 0};
        queue->owners[count] = (uint16_t)group->slots[lane];
    }
    queue->count = count;
}

HOT void seek_sun_in_lanes(const outdoors *day, const path_group *group, matte_vertices *at) {
    const vfloat3 to_sun = vfloat3_of(day->to_sun);
    const vfloat rise = vfloat3_dot(&to_sun, &at->normal);
    shadow_aims aims;
    aims.wanted = ~vfloat_greater(vfloat_of(-day->sun_chord_squared), rise * vfloat_abs(rise));
    if (!vmask_bits(aims.wanted)) return;
    const vfloat first = throw_lanes(&at->thrower, aims.wanted, at->is_first, THROW_SUN);
    const vfloat second = throw_lanes(&at->thrower, aims.wanted, at->is_first, THROW_SUN + 1);
    aims.towards = cone_directions(&to_sun, day->sun_chord_squared, first, second);
    aims.light = vfloat3_of(day->sun * pi_f32);
    aims.rival = vfloat_of(sun_density(day));
    queue_shadows(group, at, &aims, &group->wave->to_sun);
}

/// Gives the lanes that chose the sky.
HOT vmask seek_sky_in_lanes(const outdoors *day, const path_group *group, matte_vertices *at) {
    const vmask all = ~vmask_of_bits(0);
    shadow_aims aims;
    aims.wanted =
        at->is_first & vfloat_greater(vfloat_of(sky_chance(day)), throw_any_lanes(&at->thrower, at->is_first));
    const vfloat height = 1 - throw_lanes(&at->thrower, all, all, THROW_SKY);
    const vfloat3 point = sphere_points(height, throw_lanes(&at->thrower, all, all, THROW_SKY + 1));
    aims.towards = (vfloat3){{point.of[0], point.of[2], point.of[1]}};
    aims.rival = sky_densities(day, height);
    aims.light = sky_in_lanes(day, &aims.towards);
    const vfloat inverse = 1 / aims.rival;
    for (uint32_t c = 0; c < 3; c++) aims.light.of[c] *= inverse;
    queue_shadows(group, at, &aims, &group->wave->to_other);
    return aims.wanted;
}

/// Lanes only choose which paths seek one.
HOT void seek_emitters_in_lanes(const outdoors *day, const path_group *group, matte_vertices *at, vmask may_seek) {
    const vfloat *weight = group->weight.of, *color = at->color.of;
    const vfloat sent = largest_part(weight[0] * color[0], weight[1] * color[1], weight[2] * color[2]);
    const vfloat keen =
        vfloat_select(at->is_first, vfloat_of(1), vfloat_min(8 * sent, vfloat_of(1))) * (1 - day->emitter_neglect);
    const vmask seeks = may_seek & vfloat_greater(keen, throw_any_lanes(&at->thrower, may_seek));
    float chances[LANES];
    uint32_t thrown[LANES];
    vfloat_store(chances, vfloat_select(at->is_first, (1 - (day->has_sky ? sky_chance(day) : 0)) * keen, keen));
    vint_store(thrown, (vint)at->thrower.thrown);
    for (uint64_t left = vmask_bits(seeks) & group->distinct; left;) {
        const uint32_t lane = take_bit(&left), slot = group->slots[lane];
        dice *thrower = &group->wave->paths[slot].thrower;
        thrower->thrown = thrown[lane];
        kst_seek_emitter_from_matte(group->wave, slot, &group->wave->met[group->met[lane]], at->origins[lane],
                                    chances[lane]);
        thrown[lane] = thrower->thrown;
    }
    // Repeats of the last path are stored over it.
    for (uint32_t lane = bit_count(group->distinct); lane < LANES; lane++) thrown[lane] = thrown[lane - 1];
    at->thrower.thrown = (vuint)vint_load(thrown);
}

/// As path_roulette, and gives the lanes that end.
HOT vmask play_roulette(path_group *group, vdice *thrower) {
    const vint crossings = (vint)group->counts[AT_CROSSINGS];
    vfloat *weight = group->weight.of;
    const vmask is_young = vint_greater(vint_of(3), (vint)group->counts[AT_BOUNCES] + crossings);
    const vfloat chance = vfloat_min(largest_part(weight[0], weight[1], weight[2]) *
                                         vfloat_select(is_young, vfloat_of(1e6F), vfloat_of(4)),
                                     vfloat_of(1));
    const vmask is_spent = vint_greater(crossings, vint_of(MOST_CROSSINGS - 1));
    const vmask plays = vfloat_greater(vfloat_of(1), chance) & ~is_spent;
    if (!vmask_bits(plays)) return is_spent;
    const vmask wins = plays & vfloat_greater(chance, throw_any_lanes(thrower, plays));
    for (uint32_t c = 0; c < 3; c++) weight[c] = vfloat_select(wins, weight[c] / chance, weight[c]);
    return is_spent | (plays & ~wins);
}

/// As path_scatter, and the rest of path_advance.
HOT void scatter_group(path_group *group, matte_vertices *at, vmask sought_sky) {
    const vmask all = ~vmask_of_bits(0);
    const vfloat first = throw_lanes(&at->thrower, all, at->is_first, THROW_BOUNCE);
    const vfloat second = throw_lanes(&at->thrower, all, at->is_first, THROW_BOUNCE + 1);
    const vfloat3 towards = cosine_directions(&at->normal, first, second);
    for (uint32_t c = 0; c < 3; c++) group->weight.of[c] *= at->color.of[c];
    group->counts[AT_TRAVELLED] = vfloat_of(0);
    group->counts[AT_BOUNCES] = (vfloat)((vint)group->counts[AT_BOUNCES] + 1);
    const vmask ends = play_roulette(group, &at->thrower);
    const vint kept =
        (vint)group->counts[AT_FLAGS] & ~(PATH_SOUGHT_SKY | PATH_BENT | PATH_SUNLESS | PATH_MIRRORED | PATH_UNSOUGHT);
    group->counts[AT_FLAGS] =
        (vfloat)(kept | PATH_SPREAD | PATH_GUIDED | vint_select(sought_sky, vint_of(PATH_SOUGHT_SKY), vint_of(0)) |
                 vint_select(ends, vint_of(PATH_ENDED), vint_of(0)));
    group->luck[AT_THROWN] = (vfloat)at->thrower.thrown;
    group->luck[AT_DENSITY] = diffuse_densities(at, &towards);
    path *paths = group->wave->paths;
    for (uint32_t lane = 0; lane < LANES; lane++) paths[group->slots[lane]].origin = at->origins[lane];
    scatter_three(&paths->direction, group->offsets, &towards);
    scatter_three(&paths->weight, group->offsets, &group->weight);
    vfloat_scatter_four(&paths->thrower, group->offsets, group->luck);
    vfloat_scatter_four(&paths->travelled, group->offsets, group->counts);
}

static void bounce_paths(path_wave *wave, const path_picks *picks) {
    const outdoors day = wave->day;
    for (uint32_t first = 0; first < picks->count; first += LANES) {
        path_group group;
        matte_vertices at;
        load_group(&group, wave, picks, first);
        find_vertices(&group, &at);
        add_weighed(&group, &wave->paths->guide, lacks_flags(&group, PATH_GUIDED), &at.color);
        if (day.has_sun) seek_sun_in_lanes(&day, &group, &at);
        const vmask may_seek_sky = day.has_sky ? at.is_first : vmask_of_bits(0);
        const vmask chose_sky = vmask_bits(may_seek_sky) ? seek_sky_in_lanes(&day, &group, &at) : may_seek_sky;
        if (day.emitter_reach > 0) seek_emitters_in_lanes(&day, &group, &at, ~chose_sky);
        scatter_group(&group, &at, may_seek_sky);
    }
}

#endif
