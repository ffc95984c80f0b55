// The random numbers and directions of sampling.h in lanes, to the same bits. The includer has included lanes.h, or has
// defined the like.
#ifndef KARST_RENDER_SAMPLING_LANES_H
#define KARST_RENDER_SAMPLING_LANES_H

#include "render/ray_lanes.h"

typedef struct vdice {
    vuint pixel, turn, thrown;
} vdice;

HOT vuint scrambled_lanes(vuint bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAADU;
    bits = (bits ^ bits >> 15) * 0x735A2D97U;
    return bits ^ bits >> 15;
}

/// As throw_dice. Lanes that are not `throwing` keep their dice as they are.
HOT vfloat throw_lanes(vdice *thrower, vmask throwing, vmask is_even, uint32_t choice) {
    thrower->thrown += (vuint)vint_select(throwing & ~is_even, vint_of((int32_t)0x9E3779B9U), vint_of(0));
    const vuint start = (vuint)vint_select(is_even, (vint)(thrower->pixel + choice), (vint)thrower->thrown);
    const vuint stride = (vuint)vint_select(is_even, (vint)(thrower->turn * even_steps[choice]), vint_of(0));
    return vint_to_float((vint)((scrambled_lanes(start) + stride) >> 8)) * (1.0F / 16777216.0F);
}

HOT vfloat throw_any_lanes(vdice *thrower, vmask throwing) {
    return throw_lanes(thrower, throwing, vmask_of_bits(0), 0);
}

/// round_circle times a radius, at a height.
HOT vfloat3 circle_points(vfloat share, vfloat radius, vfloat height) {
    const vfloat angle = (share - 0.5F) * (pi_f32 / 2.0F), square = angle * angle, fourth = square * square;
    const vfloat cosine = (1 + -0.49999893F * square) + (0.04165622F + -0.00135969F * square) * fourth;
    const vfloat sine = ((1 + -0.16666651F * square) + (0.00833198F + -0.00019496F * square) * fourth) * angle;
    const vfloat across = 1 - 2 * sine * sine, up = 2 * cosine * sine;
    // Adding zero takes the sign off one, as adding the height does in sampling.h.
    return (vfloat3){{(across * across - up * up) * radius + 0, 2 * across * up * radius + 0, height}};
}

HOT vfloat3 sphere_points(vfloat height, vfloat share) {
    return circle_points(share, vfloat_sqrt(vfloat_max(1 - height * height, vfloat_of(0))), height);
}

/// As from_basis of basis_around.
HOT vfloat3 turned_towards(const vfloat3 *axis, const vfloat3 *local) {
    const vfloat *z = axis->of, side = vfloat_select(vfloat_greater(vfloat_of(0), z[2]), vfloat_of(-1), vfloat_of(1));
    const vfloat scale = -1 / (side + z[2]), skew = z[0] * z[1] * scale;
    const vfloat x[3] = {1 + side * z[0] * z[0] * scale, side * skew, -side * z[0]};
    const vfloat y[3] = {skew, side + z[1] * z[1] * scale, -z[1]};
    vfloat3 turned;
    for (uint32_t i = 0; i < 3; i++) turned.of[i] = x[i] * local->of[0] + y[i] * local->of[1] + z[i] * local->of[2];
    return turned;
}

HOT vfloat3 cosine_directions(const vfloat3 *normal, vfloat first, vfloat second) {
    const vfloat3 local = sphere_points(vfloat_sqrt(1 - first), second);
    return turned_towards(normal, &local);
}

HOT vfloat3 cone_directions(const vfloat3 *axis, float chord_squared, vfloat first, vfloat second) {
    const vfloat square = first * chord_squared;
    const vfloat3 local = circle_points(second, vfloat_sqrt(square * (1 - square / 4)), 1 - square / 2);
    return turned_towards(axis, &local);
}

HOT vfloat fair_shares(vfloat own, vfloat other) {
    own = vfloat_min(own, vfloat_of(1e15F));
    other = vfloat_min(other, vfloat_of(1e18F));
    const vfloat mine = own * own + 1e-30F;
    return mine / (mine + other * other);
}

#endif
