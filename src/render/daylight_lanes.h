// The sky and the sun of daylight.h, in lanes. The includer has included lanes.h, or has defined the like.
#ifndef KARST_RENDER_DAYLIGHT_LANES_H
#define KARST_RENDER_DAYLIGHT_LANES_H

#include "render/ray_lanes.h"

/// As sky_light_in.
HOT vfloat3 sky_in_lanes(const outdoors *day, const vfloat3 *along) {
    const vfloat3 to_sun = vfloat3_of(day->to_sun);
    const vfloat towards = 0.5F + 0.5F * vfloat3_dot(along, &to_sun), haze = 1 - vfloat_abs(along->of[1]);
    const vfloat band = (haze * haze) * (haze * haze);
    const vfloat halo = 0.012F / (1.012F - towards) * vfloat_min(along->of[1] * 30, vfloat_of(1));
    const vmask is_below = vfloat_greater(vfloat_of(0), along->of[1]);
    vfloat3 sky;
    for (uint32_t c = 0; c < 3; c++) {
        const vfloat rim = day->horizon[c] + (day->sunward[c] - day->horizon[c]) * (towards * towards * towards);
        sky.of[c] = vfloat_select(is_below, day->ground[c] + (rim - day->ground[c]) * (band * band),
                                  day->zenith[c] + (rim - day->zenith[c]) * band + day->halo[c] * halo);
    }
    return sky;
}

/// As is_in_sun.
HOT vmask lanes_in_sun(const outdoors *day, const vfloat3 *along) {
    vfloat3 chord;
    for (uint32_t axis = 0; axis < 3; axis++) chord.of[axis] = along->of[axis] - day->to_sun[axis];
    return vfloat_greater(vfloat_of(day->sun_chord_squared), vfloat3_dot(&chord, &chord));
}

#endif
