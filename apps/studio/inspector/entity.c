// An entity's own facts: its name, its enabled flag and its transform.
#include "state.h"

#include <math.h>
#include <string.h>

static const double degree = 3.14159265358979323846 / 180;

/// Turns about Z, then X, then Y, so that Y is the heading whatever the tilt.
static karst_quat rotation_of(const double degrees[3]) {
    double c[3], s[3];
    for (size_t axis = 0; axis < 3; axis++) {
        c[axis] = cos(degrees[axis] * degree / 2);
        s[axis] = sin(degrees[axis] * degree / 2);
    }
    return (karst_quat){s[0] * c[1] * c[2] + c[0] * s[1] * s[2], c[0] * s[1] * c[2] - s[0] * c[1] * s[2],
                        c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]};
}

static void find_degrees(karst_quat q, double degrees[3]) {
    const double rise = 2 * (q.w * q.x - q.y * q.z);
    if (fabs(rise) < 1 - 1e-12) {
        degrees[0] = asin(rise);
        degrees[1] = atan2(2 * (q.x * q.z + q.w * q.y), 1 - 2 * (q.x * q.x + q.y * q.y));
        degrees[2] = atan2(2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z));
    } else { // Straight up or down, where Y and Z are one axis.
        degrees[0] = copysign(90 * degree, rise);
        degrees[1] = atan2(2 * (q.w * q.y - q.x * q.z), 1 - 2 * (q.y * q.y + q.z * q.z));
        degrees[2] = 0;
    }
    const double finest = 1e6;
    for (size_t axis = 0; axis < 3; axis++) degrees[axis] = round(degrees[axis] / degree * finest) / finest;
}

static karst_entity_info info_of(const inspector *self) {
    karst_entity_info info = {.struct_size = sizeof info, .name = ""};
    (void)karst_entity_get(form_scene(&self->sheet), self->sheet.entity, &info);
    return info;
}

static const char *set_transform(inspector *self, const karst_transform *transform) {
    return error_of(karst_entity_set_transform(form_scene(&self->sheet), self->sheet.entity, transform));
}

static double *axis_of(karst_dvec3 *vector, uint32_t axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static const char *take_position(void *self, const address *at, const char *text) {
    karst_transform transform = info_of(self).transform;
    const char *error = real_read(text, axis_of(&transform.position, at->element));
    return error ? error : set_transform(self, &transform);
}

static const char *take_rotation(void *user, const address *at, const char *text) {
    inspector *self = user;
    angles typed = self->angles;
    karst_transform transform = info_of(self).transform;
    const char *error = real_read(text, &typed.degrees[at->element]);
    if (error) return error;
    transform.rotation = rotation_of(typed.degrees);
    error = set_transform(self, &transform);
    typed.rotation = info_of(self).transform.rotation;
    if (!error) self->angles = typed;
    return error;
}

/// A grid cannot be stretched, so where one axis alone is refused all three follow it.
static const char *take_scale(void *self, const address *at, const char *text) {
    karst_transform transform = info_of(self).transform;
    const bool was_uniform = transform.scale.x == transform.scale.y && transform.scale.x == transform.scale.z;
    double *scale = axis_of(&transform.scale, at->element);
    const char *error = real_read(text, scale);
    if (error) return error;
    error = set_transform(self, &transform);
    if (!error || !was_uniform) return error;
    transform.scale = (karst_dvec3){*scale, *scale, *scale};
    return set_transform(self, &transform);
}

static void show_vector(inspector *self, const char *name, karst_dvec3 vector, double step, take_fn *take) {
    const phrase x = real_text(vector.x), y = real_text(vector.y), z = real_text(vector.z);
    form_row(&self->sheet, &(row){ROW_REAL,
                                  {.section = "Transform", .field = name},
                                  .count = 3,
                                  .texts = {x.text, y.text, z.text},
                                  .take = take,
                                  .user = self,
                                  .step = step});
}

static bool is_same_rotation(karst_quat a, karst_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static void show_transform(inspector *self) {
    const karst_transform transform = info_of(self).transform;
    angles *shown = &self->angles;
    if (shown->entity.id != self->sheet.entity.id || !is_same_rotation(shown->rotation, transform.rotation)) {
        *shown = (angles){self->sheet.entity, .rotation = transform.rotation};
        find_degrees(transform.rotation, shown->degrees);
    }
    const karst_dvec3 degrees = {shown->degrees[0], shown->degrees[1], shown->degrees[2]};
    show_vector(self, "position", transform.position, 0.1, take_position);
    show_vector(self, "rotation", degrees, 1, take_rotation);
    show_vector(self, "scale", transform.scale, 0.01, take_scale);
}

static const char *take_name(void *sheet, const address *at, const char *text) {
    return error_of(karst_entity_set_name(form_scene(sheet), at->entity, text));
}

static const char *take_enabled(void *sheet, const address *at, const char *text) {
    return error_of(karst_entity_set_enabled(form_scene(sheet), at->entity, *text == '1'));
}

void entity_sections(inspector *self) {
    form *sheet = &self->sheet;
    if (form_begin_section("Entity", true, NULL)) {
        const karst_entity_info info = info_of(self);
        char name[KARST_NAME_MAX + 1];
        copy_text(name, sizeof name, info.name);
        form_row(
            sheet,
            &(row){
                ROW_TEXT, {.section = "Entity", .field = "name"}, .texts = {name}, .take = take_name, .user = sheet});
        form_row(sheet, &(row){ROW_SWITCH,
                               {.section = "Entity", .field = "enabled"},
                               .texts = {info.enabled ? "1" : "0"},
                               .take = take_enabled,
                               .user = sheet});
        form_end_section();
    }
    if (!form_begin_section("Transform", true, NULL)) return;
    show_transform(self);
    form_end_section();
}
