// The geometry of the tools: between an entity's space and the world, and where rays pass.
#ifndef STUDIO_TOOLS_SPACE_H
#define STUDIO_TOOLS_SPACE_H

#include "lens.h"

static inline vector axis_vector(int axis) { return (vector){axis == 0, axis == 1, axis == 2}; }

static inline double part_of(vector a, int axis) { return dot(a, axis_vector(axis)); }

static inline vector times(vector a, vector b) { return (vector){a.x * b.x, a.y * b.y, a.z * b.z}; }

static inline karst_quat reversed(karst_quat turn) { return (karst_quat){-turn.x, -turn.y, -turn.z, turn.w}; }

/// `second` after `first`.
karst_quat combined(karst_quat second, karst_quat first);

/// No change for none.
karst_transform space_of(const karst_scene *scene, karst_entity entity);

/// In which the cells of the entity's grid are 1 long.
karst_transform cell_space_of(const karst_scene *scene, karst_entity entity);

vector to_world(const karst_transform *space, vector position);
vector offset_from_world(const karst_transform *space, vector offset);

/// The space's scale must be uniform.
karst_ray ray_from_world(const karst_transform *space, karst_ray ray);

/// How far along the ray a plane lies, or infinity.
double distance_to_plane(karst_ray ray, vector origin, vector normal);

/// Where on a line the ray passes nearest, unless it runs along the line or away from it. `axis` has unit length.
bool nearest_on_line(karst_ray ray, vector origin, vector axis, double *along);

/// Bits 0, 1 and 2 choose the far side in x, y and z.
vector corner_of(karst_dbox box, int corner);

/// The room that cells take.
karst_dbox box_around(karst_box cells);

void draw_box(const studio *app, const karst_transform *space, karst_dbox box, uint32_t color, float thickness);

/// Three circles.
void draw_ball(const studio *app, vector middle, double radius, karst_quat turn, uint32_t color);

/// Fills four corners, in either order, unless one is behind the eye.
void draw_quad(const studio *app, const vector corners[4], uint32_t color);

#endif
