// Fills a light_kernel, whose steps are written once over lanes. The includer has included lanes.h, or the like.
//
// These are the commonest cases of the maths in lit.h, exposure.h and daylight.h, a row of samples at a time. Lanes
// that are not chosen may hold any bits, and so never index a table.
#ifndef KARST_RENDER_LIT_LANES_H
#define KARST_RENDER_LIT_LANES_H

#include "render/daylight_lanes.h"
#include "render/polish_lanes.h"
#include "render/wading_lanes.h"

HOT bool are_zeros(vint a) { return vmask_bits(vint_equal(a, vint_of(0))) == (1U << LANES) - 1; }

HOT vint rounded_down(vfloat a) {
    const vint whole = vfloat_to_int(a);
    return whole + (vint)(vint_to_float(whole) > a);
}

HOT vfloat axis_in_frame(const actor_frame *frame, const vfloat3 *point, uint32_t axis) {
    return frame->columns[0][axis] * point->of[0] + frame->columns[1][axis] * point->of[1] +
           frame->columns[2][axis] * point->of[2] + frame->eye[axis];
}

static pixel_set select_samples(const tile_samples *samples, const pixel_set *among, uint32_t number) {
    pixel_set chosen;
    for (uint32_t row = 0; row < TILE_SIDE; row++) {
        uint32_t bits = 0;
        for (uint32_t column = 0, first = row * TILE_SIDE; column < TILE_SIDE; column += LANES, first += LANES) {
            const vint layers = vint_load(samples->layers + first) | (vint)(vint_load(samples->values + first) == 0);
            bits |= vmask_bits(vint_equal(layers, vint_of((int32_t)number))) << column;
        }
        chosen.rows[row] = (uint16_t)(bits & among->rows[row]);
    }
    return chosen;
}

/// Finds the points just off some samples' faces, as step_off does, and which of them face the sun.
static void find_points(lit_tile *all, const lit_layer *seen, const pixel_set *chosen) {
    const lens glass = all->job->glass;
    vfloat3 points[TILE_PIXELS / LANES];
    // In two loops, since one is too long a chain for the processor to overlap its turns.
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        if (!lanes_in(chosen, first)) continue;
        const vfloat away = vfloat_load(all->samples.distances + first);
        const vray rays = rays_of_samples(all, &glass, first);
        for (uint32_t axis = 0; axis < 3; axis++)
            points[first / LANES].of[axis] = rays.origin.of[axis] + rays.direction.of[axis] * away;
    }
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        if (!lanes_in(chosen, first)) continue;
        const vmask wanted = vmask_of_bits(lanes_in(chosen, first));
        const vint faces = vint_load_bytes(all->samples.faces + first);
        const vfloat away = vfloat_load(all->samples.distances + first), *point = points[first / LANES].of;
        const vfloat farthest = largest_part(vfloat_abs(point[0]), vfloat_abs(point[1]), vfloat_abs(point[2]));
        const vfloat step = seen->voxel_size / 512 + 1e-6F * (farthest + away);
        for (uint32_t axis = 0; axis < 3; axis++)
            store_chosen(all->to_sun.origins.of[axis] + first, wanted,
                         point[axis] + vfloat_pick(seen->normal[axis], faces) * step);
        pixel_set_add(&all->to_sun.wanted, first, vmask_bits(wanted & is_more(vfloat_pick(seen->facing, faces), 0)));
    }
}

/// Where samples lie on their faces, and the windows that hold the cells in front.
typedef struct face_places {
    int32_t u[TILE_PIXELS], v[TILE_PIXELS]; ///< Of the first of the 3x3 cells.
    int32_t depth[TILE_PIXELS], tag[TILE_PIXELS];
    float within_u[TILE_PIXELS], within_v[TILE_PIXELS];
    uint32_t offsets[TILE_PIXELS]; ///< Into a table.
    uint32_t rows[TILE_PIXELS];    ///< Of the window, from the one that holds v.
} face_places;

HOT void place_on_faces(const lit_tile *all, const lit_layer *seen, uint32_t first, face_places *places) {
    const vfloat3 above = planes_load(&all->to_sun.origins, first);
    const vint tag = (vint_load_bytes(all->samples.faces + first) + 1) >> 1;
    const vmask is_x = vint_equal(tag, vint_of(1)), is_z = vint_equal(tag, vint_of(3));
    vuint cell[3];
    vfloat within[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const vfloat local = axis_in_frame(&seen->frame, &above, axis);
        const vint whole = rounded_down(local);
        within[axis] = local - vint_to_float(whole);
        cell[axis] = (vuint)whole + (uint32_t)seen->frame.base[axis];
    }
    const vuint u = (vuint)vint_select(is_x, (vint)cell[1], (vint)cell[0]) - 1,
                v = (vuint)vint_select(is_z, (vint)cell[1], (vint)cell[2]) - 1;
    const vint depth = vint_select(is_x, (vint)cell[0], vint_select(is_z, (vint)cell[2], (vint)cell[1]));
    const vuint tagged = (vuint)tag + seen->actor * 4;
    vint_store(places->u + first, (vint)u);
    vint_store(places->v + first, (vint)v);
    vint_store(places->depth + first, depth);
    vint_store(places->tag + first, (vint)tagged);
    vfloat_store(places->within_u + first, vfloat_select(is_x, within[1], within[0]));
    vfloat_store(places->within_v + first, vfloat_select(is_z, within[1], within[2]));
    vint_store(places->offsets + first,
               (vint)(WINDOW_PLACE(u & ~3U, v & ~3U, (vuint)depth, tagged) * (uint32_t)sizeof(window_slot)));
}

/// Reads the windows that are remembered, and gives the lanes for which that is so.
HOT uint32_t recall_windows(const occlusion_memory *memory, uint32_t first, face_places *places) {
    vfloat key[4], rows[4];
    const uint32_t *offsets = places->offsets + first;
    if (are_zeros(vint_load(offsets) ^ (int32_t)offsets[0])) {
        const window_slot *slot = &memory->windows[offsets[0] / sizeof *slot];
        const int32_t words[4] = {slot->key.u, slot->key.v, slot->key.depth, slot->key.tag};
        for (uint32_t i = 0; i < 4; i++) key[i] = (vfloat)vint_of(words[i]);
        for (uint32_t i = 0; i < 2; i++) rows[i] = (vfloat)vint_of((int32_t)slot->rows[i]);
    } else {
        vfloat_gather_four(&memory->windows->key, offsets, key);
        vfloat_gather_four(memory->windows->rows, offsets, rows);
    }
    const vint v = vint_load(places->v + first);
    const vint difference = ((vint)key[0] ^ (vint_load(places->u + first) & ~3)) | ((vint)key[1] ^ (v & ~3)) |
                            ((vint)key[2] ^ vint_load(places->depth + first)) |
                            ((vint)key[3] ^ vint_load(places->tag + first));
    vint_store(places->rows + first, (vint)vfloat_select(vint_equal(v & 2, vint_of(0)), rows[0], rows[1]));
    return vmask_bits(vint_equal(difference, vint_of(0)));
}

HOT void fetch_window(lit_tile *all, uint32_t sample, face_places *places) {
    const int32_t v = places->v[sample];
    const window_key key = {places->u[sample] & ~3, v & ~3, places->depth[sample], places->tag[sample]};
    places->rows[sample] = find_window(&all->job->set, &all->occlusion, key)->rows[v >> 1 & 1];
}

static void survey_samples(lit_tile *all, uint32_t number, const pixel_set *chosen) {
    const lit_plan *plan = all->job->lit;
    const lit_layer *seen = &plan->layers[number];
    face_places places;
    uint8_t firsts[TILE_PIXELS / LANES];
    uint32_t count = 0;
    find_points(all, seen, chosen);
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        firsts[count] = (uint8_t)first;
        count += lanes_in(chosen, first) != 0;
    }
    for (uint32_t i = 0; i < count; i++) place_on_faces(all, seen, firsts[i], &places);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = firsts[i];
        for (uint64_t missing = lanes_in(chosen, first) & ~recall_windows(&all->occlusion, first, &places); missing;)
            fetch_window(all, first + take_bit(&missing), &places);
    }
    uint32_t occluded = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = firsts[occluded] = firsts[i];
        const vuint shift = (vuint)((vint_load(places.u + first) & 3) + (vint_load(places.v + first) & 1) * 8);
        const vuint rows = (vuint)vint_load(places.rows + first) >> shift, around = AROUND_OF_ROWS(rows);
        vint_store(places.offsets + first, (vint)(around * (uint32_t)sizeof *plan->corners));
        store_chosen(all->openness + first, vmask_of_bits(lanes_in(chosen, first)), vfloat_of(1));
        occluded += !are_zeros((vint)around);
    }
    for (uint32_t i = 0; i < occluded; i++) {
        const uint32_t first = firsts[i];
        vfloat corners[4];
        vfloat_gather_four(plan->corners, places.offsets + first, corners);
        const vfloat u = vfloat_load(places.within_u + first), v = vfloat_load(places.within_v + first);
        const vfloat near = corners[0] + (corners[1] - corners[0]) * u,
                     far = corners[2] + (corners[3] - corners[2]) * u;
        store_chosen(all->openness + first, vmask_of_bits(lanes_in(chosen, first)), near + (far - near) * v);
    }
}

static void shade_samples(lit_tile *all, uint32_t number, const pixel_set *chosen, pixel_set *others) {
    const lit_layer *seen = &all->job->lit->layers[number];
    const stage *set = &all->job->set;
    const float *decode = set->tables->decode;
    const float3 sun = set->day.sun;
    vint decoded = vint_of(0);
    vfloat color[3] = {vfloat_of(0), vfloat_of(0), vfloat_of(0)};
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        const uint32_t lanes = lanes_in(chosen, first);
        if (!lanes) continue;
        const vint looks = vint_load(all->looks + first), faces = vint_load_bytes(all->samples.faces + first);
        const uint32_t plain = vmask_bits(vint_equal(looks >> 24, vint_of(-1)));
        pixel_set_add(others, first, lanes & ~plain);
        if (!(lanes & plain)) continue;
        if (!are_zeros(looks ^ decoded)) {
            for (int32_t c = 0; c < 3; c++) color[c] = vfloat_gather(decode, looks >> (16 - 8 * c) & 0xFF);
            decoded = looks;
        }
        const vfloat sunlit = vfloat_select(vmask_of_bits(lanes_in(&all->to_sun.open, first)),
                                            vfloat_pick(seen->facing, faces), vfloat_of(0));
        for (uint32_t c = 0; c < 3; c++) {
            const vfloat ambient = ambient_of(all, seen, faces, first, c);
            store_chosen(all->light.of[c] + first, vmask_of_bits(lanes), color[c] * (ambient + sun[c] * sunlit));
        }
    }
}

/// As open_light. A highlight stands for the sun's image in a mirror.
static void sky_samples(lit_tile *all, const pixel_set *chosen) {
    const outdoors day = all->job->set.day;
    const float3 disc = all->shows_mirrors ? float3_all(0) : sun_radiance(&day);
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        if (!lanes_in(chosen, first)) continue;
        const vmask wanted = vmask_of_bits(lanes_in(chosen, first));
        const vfloat3 along = rays_of_samples(all, &all->job->glass, first).direction;
        const vfloat3 sky = sky_in_lanes(&day, &along);
        const vmask is_sun = lanes_in_sun(&day, &along);
        for (uint32_t c = 0; c < 3; c++)
            store_chosen(all->light.of[c] + first, wanted,
                         sane_part(vfloat_select(is_sun, sky.of[c] + disc[c], sky.of[c])));
    }
}

static void add_mirrors(lit_tile *all, const tile_planes *direct) {
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        const vmask reflects = vmask_of_bits(lanes_in(&all->polished.reflecting, first));
        for (uint32_t c = 0; c < 3; c++) {
            float *light = all->light.of[c] + first;
            const vfloat mirrored = vfloat_load(light) * vfloat_load(all->polished.weights.of[c] + first);
            store_chosen(light, reflects, sane_part(vfloat_load(direct->of[c] + first) + mirrored));
        }
    }
}

/// For powers from -80 to 80, to a few parts in ten million.
HOT vfloat exp_of(vfloat power) {
    const vfloat shifted = power * 1.44269504F + 12582912.0F, whole = shifted - 12582912.0F;
    const vfloat x = power - whole * 0.693359375F + whole * 2.12194440e-4F;
    const vfloat tail = 1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120 + x * (1.0F / 720)));
    return (vfloat)((vuint)(1 + x * (1 + x * (0.5F + x * tail))) + ((vuint)shifted << 23));
}

/// As through_fog.
static void fog_samples(lit_tile *all, const pixel_set *chosen, const tile_planes *fog) {
    const lens glass = all->job->glass;
    const float density = all->job->set.day.fog_density, thinning = all->job->set.day.fog_thinning;
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        if (!lanes_in(chosen, first)) continue;
        const vfloat away = vfloat_load(all->samples.distances + first);
        const vmask wanted = vmask_of_bits(lanes_in(chosen, first) & ~vmask_bits(is_more(away, no_end / 2)));
        const vfloat rise = rays_of_samples(all, &glass, first).direction.of[1];
        const vfloat thinned = vfloat_max(thinning * rise * away, vfloat_of(-60));
        const vfloat mean = vfloat_select(is_more(vfloat_abs(thinned), 0.01F),
                                          (1 - exp_of(-vfloat_min(thinned, vfloat_of(80)))) / thinned, 1 - thinned / 2);
        const vfloat clear = exp_of(-vfloat_min(vfloat_min(density * away, vfloat_of(1e10F)) * mean, vfloat_of(80)));
        for (uint32_t c = 0; c < 3; c++) {
            float *light = all->light.of[c] + first;
            store_chosen(light, wanted, vfloat_load(fog->of[c] + first) * (1 - clear) + vfloat_load(light) * clear);
        }
    }
}

static void blend_corners(const float3 corners[4], tile_planes *planes) {
    const float step = 1.0F / (TILE_SIDE - 1);
    for (uint32_t column = 0; column < TILE_SIDE; column += LANES) {
        const vfloat across = vint_to_float(lane_numbers() + (int32_t)column) * step;
        for (uint32_t c = 0; c < 3; c++) {
            const vfloat top = corners[0][c] + (corners[1][c] - corners[0][c]) * across;
            const vfloat fall = corners[2][c] + (corners[3][c] - corners[2][c]) * across - top;
            for (uint32_t row = 0; row < TILE_SIDE; row++)
                vfloat_store(&planes->of[c][row * TILE_SIDE + column], top + fall * (to_float(row) * step));
        }
    }
}

static stage_box bound_planes(const float *x, const float *y, const float *z, const pixel_set *chosen) {
    const vfloat nowhere = vfloat_of(INFINITY);
    vfloat low[3] = {nowhere, nowhere, nowhere}, high[3] = {-nowhere, -nowhere, -nowhere};
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        const vmask wanted = vmask_of_bits(lanes_in(chosen, first));
        const vfloat3 point = {{vfloat_load(x + first), vfloat_load(y + first), vfloat_load(z + first)}};
        for (uint32_t axis = 0; axis < 3; axis++) {
            low[axis] = vfloat_min(vfloat_select(wanted, point.of[axis], nowhere), low[axis]);
            high[axis] = vfloat_max(vfloat_select(wanted, point.of[axis], -nowhere), high[axis]);
        }
    }
    stage_box box = {float3_all(-INFINITY), float3_all(-INFINITY)};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        box.min = float3_max(-float3_of(low[0][lane], low[1][lane], low[2][lane]), box.min);
        box.max = float3_max(float3_of(high[0][lane], high[1][lane], high[2][lane]), box.max);
    }
    return (stage_box){-box.min, box.max};
}

static stage_box bound_points(const tile_planes *points, const pixel_set *chosen) {
    return bound_planes(points->of[0], points->of[1], points->of[2], chosen);
}

static void place_sheaf(const actor_frame *frame, const tile_planes *points, sheaf *rays) {
    const float coarse = 192; // Adding it rounds off the bits that a sheaf must not have.
    const actor_frame held = *frame;
    for (uint32_t first = 0; first < TILE_PIXELS; first += LANES) {
        const vfloat3 point = planes_load(points, first);
        for (uint32_t axis = 0; axis < 3; axis++)
            vfloat_store(rays->offsets[axis] + first, (axis_in_frame(&held, &point, axis) + coarse) - coarse);
    }
    const stage_box box = bound_planes(rays->offsets[0], rays->offsets[1], rays->offsets[2], &rays->wanted);
    memcpy(rays->low, &box.min, sizeof rays->low);
    memcpy(rays->high, &box.max, sizeof rays->high);
}

/// As tone_mapped.
HOT void map_tones(uint32_t tone_map, vfloat light[3]) {
    for (uint32_t c = 0; tone_map == TONE_FILMIC && c < 3; c++) {
        const vfloat x = light[c];
        light[c] = x * (x * 1.5F + 0.35F) / (x * (x * 1.5F + 0.75F) + 0.4F);
    }
    const float knee = 0.7F, room = 1 - knee;
    const vfloat peak = largest_part(light[0], light[1], light[2]);
    const vmask is_bright = is_more(peak, knee);
    if (tone_map != TONE_NEUTRAL || !vmask_bits(is_bright)) return;
    const vfloat eased = 1 - room * room / (peak - knee + room), excess = peak - eased;
    const vfloat scale = eased / peak, whiteness = excess / (excess + 2);
    for (uint32_t c = 0; c < 3; c++) {
        const vfloat dimmed = light[c] * scale;
        const vfloat over = vfloat_max(light[c] - knee, vfloat_of(0)),
                     alone = vfloat_min(light[c], vfloat_of(knee)) + over * room / (over + room);
        light[c] = vfloat_select(is_bright, dimmed + (alone - dimmed) * whiteness, light[c]);
    }
}

HOT vint develop_lanes(const stage *set, vfloat3 light) {
    for (uint32_t c = 0; c < 3; c++) {
        const vfloat exposed = light.of[c] * set->day.exposure;
        light.of[c] = sane_part(exposed);
    }
    map_tones(set->day.tone_map, light.of);
    vint color = vint_of((int32_t)rgba(0, 0, 0));
    for (uint32_t c = 0; c < 3; c++) {
        const vint step = vfloat_to_int(vfloat_min(light.of[c], vfloat_of(1)) * (float)ENCODE_STEPS + 0.5F);
        color |= vint_gather_bytes(set->tables->encode, step) << (int32_t)(8 * c);
    }
    return color;
}

/// A flat face repeats the row above, which saves the gathers.
static void develop_tile(const stage *set, const tile_planes *light, uint32_t height, uint8_t *pixels, size_t stride) {
    for (uint32_t column = 0; column < TILE_SIDE; column += LANES) {
        vfloat3 above = {{vfloat_of(0), vfloat_of(0), vfloat_of(0)}};
        vint color = vint_of((int32_t)rgba(0, 0, 0));
        for (uint32_t row = 0; row < height; row++) {
            const vfloat3 here = planes_load(light, row * TILE_SIDE + column);
            vint change = vint_of(0);
            for (uint32_t c = 0; c < 3; c++) change |= (vint)here.of[c] ^ (vint)above.of[c];
            if (!are_zeros(change)) color = develop_lanes(set, above = here);
            vint_store(pixels + row * stride + column * sizeof(uint32_t), color);
        }
    }
}

#define LIGHT_KERNEL(escape, bounce)                                                                                   \
    {                                                                                                                  \
        select_samples, survey_samples, shade_samples, polish_samples, add_mirrors, sky_samples, fog_samples,          \
            blend_corners, bound_points, place_sheaf, develop_tile, wade, escape, bounce                               \
    }

#endif
