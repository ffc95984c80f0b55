// One step of a path, for C and GLSL. A back end traces the path's ray, calls path_advance, follows the two shadow rays
// that it gives with shadow_advance, and adds what they bring to the path's light, until the path has ended.
//
// The includer has included daylight.h and scatter.h, and defines `emitter_table` and
//
//     emitter_sample sample_emitter(emitter_table emitters, float3 point, float3 normal, INOUT(dice, thrower))
//
// for a point, and a normal that is zero in a medium. It may define HAS_CLEAR or HAS_EMITTERS as false for a scene that
// has no such thing.
#ifndef HAS_CLEAR
#define HAS_CLEAR true
#endif
#ifndef HAS_EMITTERS
#define HAS_EMITTERS true
#endif

CONSTANT(PATH_ENDED, 1);
CONSTANT(PATH_GUIDED, 2);      ///< `guide` is final.
CONSTANT(PATH_SPREAD, 4);      ///< It has scattered widely.
CONSTANT(PATH_BENT, 8);        ///< It has passed a face since it scattered, so only the shadow ray counts the sun.
CONSTANT(PATH_SOUGHT_SKY, 16); ///< Its last scattering may have sent a shadow ray to the sky.
CONSTANT(PATH_SUNLESS, 32);    ///< The sun is left out until it next scatters.
CONSTANT(PATH_MIRRORED, 64);   ///< It last scattered off a mirror, and so finds lights behind faces for itself.

CONSTANT(PATH_UNSOUGHT, 128); ///< It last scattered so sharply that it sought no emitter.
CONSTANT(PATH_FLOWN, 256);    ///< It has used THROW_FLIGHT.

/// Passing through faces, reflecting off clear ones and scattering in media are no bounces, but have this limit.
CONSTANT(MOST_CROSSINGS, 640);

/// After this many, a path in a medium doubles its stride at every CROSSINGS_PER_STRIDE.
CONSTANT(EXACT_CROSSINGS, 128);
CONSTANT(CROSSINGS_PER_STRIDE, 64);

STRUCT(path) {
    float3 origin, direction;
    float3 weight, light;
    float3 guide; ///< For the denoiser: the colour of what the path sees sharply.
    medium inside;
    dice thrower;
    float density;   ///< With which its direction was chosen, or 0 if no shadow ray can find what it does.
    float travelled; ///< Since then.
    uint32_t bounces, crossings, flags;
};

SHARED uint32_t without(uint32_t flags, uint32_t cleared) { return flags & ~cleared; }

SHARED path path_from(float3 origin, float3 direction, dice thrower) {
    const float3 none = float3_all(0.0F);
    const path begun = {origin, direction, float3_all(1.0F), none, none, open_air(), thrower, 0.0F, 0.0F, 0U, 0U, 0U};
    return begun;
}

/// The two ways of finding an emitter share its light by this guess at the density of sampling it. Any guess is
/// right so long as both make the same, and this one needs no search.
SHARED float emitter_guess(IN(outdoors, day), float away, float cosine, float voxel_size) {
    return squared(away / voxel_size) / (MAX(cosine, 1e-4F) * AT(day).emitter_crowd);
}

SHARED bool is_within_reach(IN(outdoors, day), float3 point) {
    return float3_dot(point, point) < squared(AT(day).emitter_reach);
}

/// The chance that the second shadow ray goes to the sky rather than to an emitter, where it may.
SHARED float sky_chance(IN(outdoors, day)) { return HAS_EMITTERS && AT(day).emitter_reach > 0.0F ? 0.25F : 1.0F; }

SHARED float sky_density(IN(outdoors, day), float3 direction) {
    return direction[1] > 0.0F ? sky_chance(day) * (0.5F / pi_f32) : 0.0F;
}

SHARED float sun_density(IN(outdoors, day)) { return 1.0F / (pi_f32 * AT(day).sun_chord_squared); }

SHARED_DATA float brightest_guide = 1e3F;

SHARED bool wants_guide(IN(path, ray)) { return (AT(ray).flags & PATH_GUIDED) == 0U; }

/// The guide gets what a path might come to, whichever way it then goes, since noise in it would never be smoothed.
SHARED void note_guide(INOUT(path, ray), float3 color) {
    if (wants_guide(ray)) AT(ray).guide += AT(ray).weight * color;
}

SHARED void path_escape(IN(outdoors, day), INOUT(path, ray)) {
    const uint32_t flags = AT(ray).flags;
    const float density = AT(ray).density;
    float3 light = sky_light_in(day, AT(ray).direction);
    note_guide(ray, light);
    if ((flags & PATH_SOUGHT_SKY) != 0U) light *= fair_share(density, sky_density(day, AT(ray).direction));
    if ((flags & (PATH_BENT | PATH_SUNLESS)) == 0U && is_in_sun(day, AT(ray).direction))
        light += sun_radiance(day) * (density > 0.0F ? fair_share(density, sun_density(day)) : 1.0F);
    AT(ray).light += AT(ray).weight * light;
    AT(ray).flags |= PATH_ENDED;
}

SHARED void path_absorb_glow(IN(outdoors, day), INOUT(path, ray), IN(meeting, met), float3 point, float cosine) {
    float share = 1.0F;
    if (HAS_EMITTERS && (AT(met).flags & MET_LISTED) != 0U && AT(ray).density > 0.0F &&
        (AT(ray).flags & PATH_UNSOUGHT) == 0U && is_within_reach(day, point)) {
        const float guess = emitter_guess(day, AT(ray).travelled, cosine, AT(met).voxel_size);
        share = fair_share(AT(ray).density, guess);
    }
    AT(ray).light += AT(ray).weight * AT(met).beyond.color * (MIN(AT(met).beyond.emission, brightest) * share);
}

/// Where a path scatters: off a surface, or in a medium if the normal is zero.
STRUCT(vertex) {
    float3 origin, normal;
    lobes split;
    float diffuse_chance, glossy_chance; ///< The rest is for passing.
    bool is_first, in_medium;
};

SHARED_DATA float widest_sharp_lobe = 0.05F;

/// A shadow ray would almost never fall in its lobe, and be far too bright when it did.
SHARED bool is_mirror(IN(vertex, at)) {
    return AT(at).diffuse_chance == 0.0F && AT(at).split.width < widest_sharp_lobe;
}

/// Only the sun is small and bright enough to be worth seeking from it.
SHARED bool is_polished(IN(vertex, at)) { return AT(at).diffuse_chance == 0.0F && AT(at).split.width < 0.012F; }

/// What a vertex sends back along the path of the light from one direction, and how likely it is to go there.
STRUCT(response) {
    float3 share;
    float density;
};

SHARED response respond(IN(vertex, at), float3 arriving, float3 towards) {
    const float cosine = float3_dot(towards, AT(at).normal);
    const float diffuse = HAS_CLEAR && AT(at).in_medium ? 0.25F / pi_f32 : MAX(cosine, 0.0F) * (1.0F / pi_f32);
    response answer = {AT(at).split.diffuse * diffuse, AT(at).diffuse_chance * diffuse};
    if (!AT(at).split.is_glossy || cosine <= 0.0F) return answer;
    const float glossy = glossy_density(arriving, AT(at).normal, AT(at).split.width, towards);
    answer.share += AT(at).split.glossy * glossy;
    answer.density += AT(at).glossy_chance * glossy;
    return answer;
}

/// `light` is over the density of its own sampling, and `rival` is the density that it is shared by.
SHARED void aim_shadow(INOUT(shadow_ray, shadow), IN(path, ray), IN(vertex, at), float3 towards, float3 light,
                       float away, float rival) {
    const response answer = respond(at, AT(ray).direction, towards);
    AT(shadow).light = AT(ray).weight * answer.share * light;
    if (!(float3_largest(AT(shadow).light) > 0.0F)) return;
    AT(shadow).origin = AT(at).origin;
    AT(shadow).direction = towards;
    AT(shadow).inside = AT(ray).inside;
    AT(shadow).length = away;
    AT(shadow).share = fair_share(rival, answer.density);
    AT(shadow).crossings = 0U;
    AT(shadow).needs_open_way = is_mirror(at);
    AT(shadow).behind = 0.0F;
}

SHARED void seek_sun(IN(outdoors, day), INOUT(path, ray), IN(vertex, at), INOUT(shadow_ray, shadow)) {
    const float rise = float3_dot(AT(day).to_sun, AT(at).normal);
    if (rise * fabsf(rise) < -AT(day).sun_chord_squared) return;
    const float first = throw_dice(REF(AT(ray).thrower), AT(at).is_first, THROW_SUN);
    const float second = throw_dice(REF(AT(ray).thrower), AT(at).is_first, THROW_SUN + 1);
    const float3 towards = cone_direction(AT(day).to_sun, AT(day).sun_chord_squared, first, second);
    aim_shadow(shadow, ray, at, towards, AT(day).sun * pi_f32, no_end, sun_density(day));
}

SHARED void seek_sky(IN(outdoors, day), INOUT(path, ray), IN(vertex, at), INOUT(shadow_ray, shadow)) {
    const float height = 1.0F - throw_even(AT(ray).thrower, THROW_SKY);
    const float3 point = sphere_point(height, throw_even(AT(ray).thrower, THROW_SKY + 1));
    const float3 towards = float3_of(point[0], point[2], point[1]);
    if (float3_dot(towards, AT(at).normal) <= 0.0F) return;
    const float density = sky_density(day, towards);
    aim_shadow(shadow, ray, at, towards, sky_light_in(day, towards) * (1.0F / density), no_end, density);
    AT(shadow).needs_open_way = true;
}

SHARED void seek_emitter(IN(outdoors, day), emitter_table emitters, INOUT(path, ray), IN(vertex, at), float chance,
                         INOUT(shadow_ray, shadow)) {
    const emitter_sample found = sample_emitter(emitters, AT(at).origin, AT(at).normal, REF(AT(ray).thrower));
    const float3 offset = found.point - AT(at).origin;
    const float away = sqrtf(float3_dot(offset, offset));
    const float3 towards = offset / MAX(away, 1e-20F);
    const float cosine = -float3_dot(towards, found.normal);
    if (!(found.density > 0.0F && cosine > 0.0F) || !is_within_reach(day, found.point)) return;
    const float short_by = found.voxel_size / 256.0F + 2e-6F * (float3_largest(float3_abs(found.point)) + away);
    aim_shadow(shadow, ray, at, towards, found.radiance * (cosine / (away * away * found.density * chance)),
               MAX(away - short_by / MAX(cosine, 0.01F), away / 64.0F),
               emitter_guess(day, away, cosine, found.voxel_size));
    // By day most lamps are too faint to matter, and their shadow rays are long.
    const float faint = MIN(float3_largest(AT(day).ambient[3]), 1.0F / AT(day).exposure) / 256.0F;
    const float brought = float3_largest(AT(shadow).light);
    if (!(AT(shadow).length > 0.0F && brought < faint)) return;
    AT(shadow).light *= faint / brought;
    if (throw_any(REF(AT(ray).thrower)) * faint >= brought) AT(shadow).length = 0.0F;
}

/// The sky is so wide that bounced rays find it well, and only the first vertex seeks it.
SHARED void seek_lights(IN(outdoors, day), emitter_table emitters, INOUT(path, ray), IN(vertex, at), bool with_sun,
                        INOUT(shadow_ray, to_sun), INOUT(shadow_ray, to_other)) {
    const bool may_seek_sky =
        AT(at).is_first && AT(day).has_sky != 0U && AT(ray).inside.value == 0U && !is_polished(at);
    const float chance = may_seek_sky ? sky_chance(day) : 0.0F;
    AT(ray).flags = without(AT(ray).flags, PATH_SOUGHT_SKY) | (may_seek_sky ? PATH_SOUGHT_SKY : 0U);
    if (with_sun && AT(day).has_sun != 0U) seek_sun(day, ray, at, to_sun);
    if (may_seek_sky && throw_any(REF(AT(ray).thrower)) < chance) {
        seek_sky(day, ray, at, to_other);
    } else if (HAS_EMITTERS && AT(day).emitter_reach > 0.0F && !is_polished(at)) {
        // Choosing an emitter costs as much as a ray, so a dim path does it only now and then.
        const float3 sent = AT(ray).weight * (AT(at).split.diffuse + AT(at).split.glossy);
        const float keen =
            (AT(at).is_first ? 1.0F : MIN(8.0F * float3_largest(sent), 1.0F)) * (1.0F - AT(day).emitter_neglect);
        if (throw_any(REF(AT(ray).thrower)) < keen)
            seek_emitter(day, emitters, ray, at, (1.0F - chance) * keen, to_other);
    }
}

/// Sends a path on by the diffuse or the glossy lobe.
SHARED void path_scatter(INOUT(path, ray), IN(vertex, at), bool is_glossy) {
    const float first = throw_dice(REF(AT(ray).thrower), AT(at).is_first, THROW_BOUNCE);
    const float second = throw_dice(REF(AT(ray).thrower), AT(at).is_first, THROW_BOUNCE + 1);
    const float3 towards = is_glossy
                               ? glossy_direction(AT(ray).direction, AT(at).normal, AT(at).split.width, first, second)
                           : HAS_CLEAR && AT(at).in_medium ? sphere_point(1.0F - 2.0F * first, second)
                                                           : cosine_direction(AT(at).normal, first, second);
    const response answer = respond(at, AT(ray).direction, towards);
    const bool is_sharp = is_glossy && AT(at).split.width < widest_sharp_lobe;
    AT(ray).weight *= AT(at).diffuse_chance == 1.0F && !AT(at).split.is_glossy
                          ? AT(at).split.diffuse
                          : answer.share / MAX(answer.density, 1e-20F);
    AT(ray).origin = AT(at).origin;
    AT(ray).direction = towards;
    AT(ray).density = answer.density;
    AT(ray).travelled = 0.0F;
    AT(ray).flags = without(AT(ray).flags, PATH_BENT | PATH_SUNLESS | PATH_MIRRORED | PATH_UNSOUGHT) |
                    (is_sharp ? 0U : PATH_SPREAD | PATH_GUIDED) | (is_mirror(at) ? PATH_MIRRORED : 0U) |
                    (is_polished(at) ? PATH_UNSOUGHT : 0U);
}

SHARED void path_pass(INOUT(path, ray), IN(meeting, met), IN(vertex, at), float3 point) {
    const float3 normal = AT(met).normal;
    if (AT(at).split.ratio != 1.0F) {
        const float first = throw_any(REF(AT(ray).thrower)), width = squared(1.0F - AT(met).beyond.smoothness);
        const float3 facet = visible_facet(AT(ray).direction, normal, width, first, throw_any(REF(AT(ray).thrower)));
        const float3 bent = refracted(AT(ray).direction, facet, AT(at).split.ratio);
        AT(ray).direction = float3_dot(bent, normal) > 0.0F ? reflected(bent, normal) : bent;
    }
    AT(ray).weight *= AT(at).split.passed / MAX(1.0F - AT(at).diffuse_chance - AT(at).glossy_chance, 1e-6F);
    AT(ray).origin = step_off(point, -normal, met);
    AT(ray).inside = medium_beyond(met);
    if ((AT(ray).flags & PATH_MIRRORED) != 0U) AT(ray).density = 0.0F;
    AT(ray).flags = without(AT(ray).flags, PATH_SOUGHT_SKY) | (AT(ray).density > 0.0F ? PATH_BENT : 0U);
}

SHARED vertex vertex_on(IN(path, ray), IN(meeting, met), float3 point, float cosine) {
    vertex at = {step_off(point, AT(met).normal, met),
                 AT(met).normal,
                 lobes_at(met, AT(ray).inside.ior, cosine),
                 1.0F,
                 0.0F,
                 AT(ray).bounces + AT(ray).crossings == 0U,
                 false};
    if (!at.split.is_glossy && (!HAS_CLEAR || AT(met).beyond.transparency == 0.0F)) return at;
    // Once light has spread, sharp highlights would only be specks.
    if ((AT(ray).flags & PATH_SPREAD) != 0U) at.split.width = MAX(at.split.width, 0.3F);
    const float diffuse = float3_largest(at.split.diffuse), glossy = float3_largest(at.split.glossy);
    const float others = diffuse + float3_largest(at.split.passed);
    at.glossy_chance = others > 0.0F ? glossy / (glossy + others) : 1.0F;
    // A faint reflection may be of something bright. In whole quarters, each pixel has just as many paths follow it.
    if (at.is_first && at.split.is_glossy && others > 0.0F)
        at.glossy_chance = at.glossy_chance < 0.375F ? 0.25F : at.glossy_chance < 0.625F ? 0.5F : 0.75F;
    at.diffuse_chance = others > 0.0F ? (1.0F - at.glossy_chance) * (diffuse / others) : 0.0F;
    return at;
}

SHARED float free_flight(IN(path, ray), float thrown) {
    return -logf(1.0F - thrown) / MAX(AT(ray).inside.scattering, 1e-25F);
}

/// A back end need trace the path's ray no farther than this.
SHARED float path_reach(IN(path, ray)) {
    if (!HAS_CLEAR || AT(ray).inside.scattering == 0.0F || wants_guide(ray)) return no_end;
    dice next = AT(ray).thrower;
    return free_flight(ray, throw_any(REF(next))) * 1.001F;
}

/// Notes what a medium scatters on the way to something opaque, and what is left of that.
SHARED void guide_through(INOUT(path, ray), IN(meeting, met)) {
    const medium inside = AT(ray).inside;
    const float3 extinction = inside.absorption + inside.scattering, left = surviving(extinction, AT(met).away);
    note_guide(ray, inside.albedo * (1.0F - left) * (inside.scattering / extinction) +
                        left * AT(met).beyond.color * (1.0F + MIN(AT(met).beyond.emission, brightest_guide)));
    AT(ray).flags |= PATH_GUIDED;
}

/// Takes a path through its medium towards a meeting, and gives how far it gets before it scatters.
SHARED float path_travel(INOUT(path, ray), IN(meeting, met)) {
    float away = AT(met).away;
    if (!HAS_CLEAR || AT(ray).inside.value == 0U) return away;
    if (AT(ray).inside.scattering > 0.0F) {
        const bool is_even = (AT(ray).flags & (PATH_GUIDED | PATH_FLOWN)) == 0U;
        // Whether a path from an eye under water reaches the surface is chance, which must not get into the guide.
        const bool is_diving = AT(ray).crossings == 1U && AT(ray).travelled == 0.0F && AT(ray).inside.ior > 1.0F;
        if (wants_guide(ray) && (AT(met).beyond.transparency == 0.0F || is_diving)) guide_through(ray, met);
        const float flight = free_flight(ray, throw_dice(REF(AT(ray).thrower), is_even, THROW_FLIGHT));
        away = MIN(away, flight);
        AT(ray).flags |= PATH_FLOWN;
    }
    AT(ray).weight *= surviving(AT(ray).inside.absorption, away);
    return away;
}

/// Deep in a medium light diffuses, and one long step does for four of half its length. So a path leaves a cloud of
/// any thickness before its crossings run out.
SHARED void path_lengthen_stride(INOUT(path, ray)) {
    if (AT(ray).crossings < EXACT_CROSSINGS || AT(ray).crossings % CROSSINGS_PER_STRIDE != 0U) return;
    const float3 twice = AT(ray).inside.albedo * AT(ray).inside.albedo;
    AT(ray).inside.albedo = twice * twice;
    AT(ray).inside.scattering *= 0.5F;
    AT(ray).inside.absorption *= 2.0F;
}

/// Notes the lobes that blur what lies past them.
SHARED void guide_at(INOUT(path, ray), IN(vertex, at)) {
    const bool is_rough = AT(at).split.width >= widest_sharp_lobe, is_frosted = is_rough && AT(at).split.ratio != 1.0F;
    note_guide(ray, AT(at).split.diffuse + AT(at).split.glossy * (is_rough ? 1.0F : 0.0F) +
                        AT(at).split.passed * (is_frosted ? 1.0F : 0.0F));
    if (is_frosted) AT(ray).flags |= PATH_GUIDED;
}

/// Ends a dim path by chance, and makes up for that in those that go on.
SHARED void path_roulette(INOUT(path, ray)) {
    const float chance =
        MIN(float3_largest(AT(ray).weight) * (AT(ray).bounces + AT(ray).crossings < 3U ? 1e6F : 4.0F), 1.0F);
    if (chance == 1.0F && AT(ray).crossings < MOST_CROSSINGS) return;
    if (AT(ray).crossings < MOST_CROSSINGS && throw_any(REF(AT(ray).thrower)) < chance) {
        AT(ray).weight /= chance;
    } else {
        AT(ray).flags |= PATH_ENDED;
    }
}

/// A shadow ray that is not needed gets a length of 0.
SHARED void path_advance(IN(outdoors, day), emitter_table emitters, INOUT(path, ray), IN(meeting, met),
                         INOUT(shadow_ray, to_sun), INOUT(shadow_ray, to_other)) {
    AT(to_sun).length = 0.0F;
    AT(to_other).length = 0.0F;
    const float away = path_travel(ray, met);
    if (away >= no_end) {
        path_escape(day, ray);
        return;
    }
    const float3 point = AT(ray).origin + AT(ray).direction * away, none = float3_all(0.0F);
    const bool in_medium = HAS_CLEAR && away < AT(met).away, is_clear = HAS_CLEAR && AT(met).beyond.transparency > 0.0F;
    const float cosine = MAX(-float3_dot(AT(ray).direction, AT(met).normal), 1e-4F);
    AT(ray).travelled += away;
    if (!in_medium && is_faceless(met)) {
        AT(ray).origin = step_off(point, -AT(met).normal, met);
        AT(ray).inside = medium_beyond(met);
        if (!is_clear || ++AT(ray).crossings >= MOST_CROSSINGS) AT(ray).flags |= PATH_ENDED;
        return;
    }
    if (!in_medium && AT(met).beyond.emission > 0.0F) {
        note_guide(ray, AT(met).beyond.color * MIN(AT(met).beyond.emission, brightest_guide));
        path_absorb_glow(day, ray, met, point, cosine);
    }
    if (!in_medium && !is_clear && AT(ray).bounces >= AT(day).bounces) {
        AT(ray).flags |= PATH_ENDED;
        return;
    }

    const lobes cloudy = {AT(ray).inside.albedo, none, none, 1.0F, 1.0F, false};
    vertex at = {point, none, cloudy, 1.0F, 0.0F, false, true};
    if (!in_medium) at = vertex_on(ray, met, point, cosine);
    if (!in_medium && wants_guide(ray)) guide_at(ray, REF(at));
    // Paths that get through a cloud mostly see the sky, so with this the guide is the same whichever do.
    if (in_medium && wants_guide(ray))
        note_guide(ray, float3_max(sky_light_in(day, AT(ray).direction), float3_all(0.1F)));
    const float choice = at.diffuse_chance == 1.0F ? 0.0F
                         : at.is_first             ? throw_quartered(AT(ray).thrower, THROW_LOBE)
                                                   : throw_any(REF(AT(ray).thrower));
    if (at.diffuse_chance + at.glossy_chance > 0.0F) seek_lights(day, emitters, ray, REF(at), true, to_sun, to_other);
    if (is_clear && choice >= at.diffuse_chance + at.glossy_chance) {
        path_pass(ray, met, REF(at), point);
    } else {
        path_scatter(ray, REF(at), choice >= at.diffuse_chance);
    }
    const bool has_bounced = !in_medium && (!is_clear || choice < at.diffuse_chance);
    AT(ray).bounces += has_bounced ? 1U : 0U;
    AT(ray).crossings += has_bounced ? 0U : 1U;
    if (in_medium) path_lengthen_stride(ray);
    path_roulette(ray);
}

/// Begins a path whose light is what a white matte surface at a point would show. The point has been stepped off it.
/// Without the sun, that is still all of the light that the sun gives by way of something else.
SHARED path path_from_surface(IN(outdoors, day), emitter_table emitters, float3 point, float3 normal, dice thrower,
                              bool with_sun, INOUT(shadow_ray, to_sun), INOUT(shadow_ray, to_other)) {
    const float3 none = float3_all(0.0F);
    const lobes white = {float3_all(1.0F), none, none, 1.0F, 1.0F, false};
    const vertex at = {point, normal, white, 1.0F, 0.0F, true, false};
    path ray = path_from(point, -normal, thrower);
    AT(to_sun).length = 0.0F;
    AT(to_other).length = 0.0F;
    seek_lights(day, emitters, REF(ray), REF(at), with_sun, to_sun, to_other);
    path_scatter(REF(ray), REF(at), false);
    ray.bounces = 1U;
    if (!with_sun) ray.flags |= PATH_SUNLESS;
    return ray;
}
