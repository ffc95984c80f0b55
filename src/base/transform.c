// Checks transforms, and takes them apart.
#include "base/transform.h"

#include "base/error.h"

static const double rounding = 1e-9;

/// By its series, since libm's last bits differ between systems, and a turn may be where a simulation starts.
static double sine_of_degrees(double degrees) {
    // These reductions are exact, so right angles give exactly 0 and 1.
    double angle = fmod(fabs(degrees), 180);
    if (angle > 90) angle = 180 - angle;
    const bool is_steep = angle >= 45; // Then it is the cosine of the rest.
    const double x = (is_steep ? 90 - angle : angle) * (3.14159265358979323846 / 180);
    double sum = 1;
    for (int term = is_steep ? 17 : 18; term > 0; term -= 2) sum = 1 - sum * (x * x / (term * (term + 1)));
    const double size = is_steep ? sum : sum * x;
    return (degrees < 0) == (fmod(fabs(degrees), 360) < 180) ? 0 - size : size;
}

karst_quat karst_quat_turn(karst_dvec3 axis, double degrees) {
    if (dvec3_is_zero(axis)) return (karst_quat){0, 0, 0, 1};
    const double half = fmod(degrees, 720) / 2;
    const dvec3 part = dvec3_scale(dvec3_unit(axis), sine_of_degrees(half));
    return (karst_quat){part.x, part.y, part.z, sine_of_degrees(90 - fabs(half))};
}

static dvec3 divide(dvec3 a, dvec3 b) { return (dvec3){a.x / b.x, a.y / b.y, a.z / b.z}; }

karst_transform kst_transform_relative(const karst_transform *parent, const karst_transform *world) {
    const karst_quat back = quat_inverse(parent->rotation);
    return (karst_transform){divide(quat_rotate(back, dvec3_sub(world->position, parent->position)), parent->scale),
                             quat_multiply(back, world->rotation), divide(world->scale, parent->scale)};
}

static double length_squared(karst_quat q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }

static karst_quat shrink(karst_quat q, double divisor) {
    return (karst_quat){q.x / divisor, q.y / divisor, q.z / divisor, q.w / divisor};
}

karst_status kst_transform_read(karst_transform *checked, const karst_transform *given) {
    const dvec3 position = given->position, scale = given->scale;
    karst_quat q = given->rotation;
    if (!dvec3_is_finite(position)) {
        return FAIL(KARST_ERROR_ARGUMENT, "the position is (%g, %g, %g); it must be finite", position.x, position.y,
                    position.z);
    }
    if (!dvec3_is_finite(scale) || scale.x == 0 || scale.y == 0 || scale.z == 0) {
        return FAIL(KARST_ERROR_ARGUMENT, "the scale is (%g, %g, %g); it must be finite and not zero on any axis",
                    scale.x, scale.y, scale.z);
    }
    const double largest = fmax(fmax(fabs(q.x), fabs(q.y)), fmax(fabs(q.z), fabs(q.w)));
    if (!dvec3_is_finite((dvec3){q.x, q.y, q.z}) || !isfinite(q.w) || largest == 0) {
        return FAIL(KARST_ERROR_ARGUMENT, "the rotation is (%g, %g, %g, %g); it must be finite and not zero", q.x, q.y,
                    q.z, q.w);
    }
    if (!(fabs(length_squared(q) - 1) < 4e-15)) {
        q = shrink(q, largest);
        q = shrink(q, sqrt(length_squared(q)));
    }
    // Adding zero turns minus zero into zero, so that equal transforms have equal bytes.
    const dvec3 zero = {0, 0, 0};
    *checked = (karst_transform){dvec3_add(position, zero), {q.x + 0.0, q.y + 0.0, q.z + 0.0, q.w + 0.0}, scale};
    return KARST_OK;
}

bool kst_scale_is_uniform(dvec3 scale) {
    if (scale.x >= 0 && scale.x == scale.y && scale.x == scale.z) return true;
    return fabs(scale.y - scale.x) < rounding * scale.x && fabs(scale.z - scale.x) < rounding * scale.x;
}
