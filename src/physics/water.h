// Finds where water lies along a line. The answer depends on the voxels alone, and not on how they are stored.
#ifndef KARST_PHYSICS_WATER_H
#define KARST_PHYSICS_WATER_H

#include "scene/builtin.h"
#include "scene/instance.h"

#include <karst/water.h>

/// The water of one placed grid.
typedef struct waters {
    const instance *placed;
    const karst_dbox *boxes; ///< In voxels, with their corners in any order.
    size_t box_count;
    bool has_liquid;      ///< False if its voxels need not be read.
    const tree *gathered; ///< Optional: its voxels, right wherever they will be read.
} waters;

/// A piece of a line in the world.
typedef struct plumb_line {
    dvec3 foot, up; ///< The second has unit length.
    double length;
} plumb_line;

/// Distances from a line's foot.
typedef ARRAY(interval) span_array;

/// Adds the wet parts of a line, none of them empty, in no order.
karst_status kst_water_add_spans(const karst_allocator *allocator, const waters *source, const plumb_line *line,
                                 span_array *spans);

/// Sorts spans, and joins those that touch but for rounding.
void kst_spans_join(span_array *spans, const plumb_line *line);

/// What is known of some cells of a grid, which spares reading them again while a body stays among them.
typedef struct damp_note {
    region cells;
    bool is_known, has_liquid;
} damp_note;

/// Whether any liquid voxel, or any of the boxes, may touch a box in the world. `note` may be NULL.
karst_status kst_water_is_near(const waters *source, const aabb *box, damp_note *note, bool *is_near);

/// The box in the world around the boxes.
aabb kst_water_bounds(const waters *source);

/// A grid that is in no scene.
typedef struct sited_grid {
    instance placed;
    karst_quat rotation;
    waters water;
} sited_grid;

/// Checks a caller's site. The result points into itself.
karst_status kst_sited_grid_read(sited_grid *lone, const karst_grid *grid, const karst_grid_site *site);

/// A list of karst_dbox.
extern const builtin_type kst_water_type;

/// The box in a grid around one in the world.
static inline aabb aabb_in_voxels(const instance *placed, const aabb *box) {
    const aabb from_origin = aabb_between(voxels_from_origin(placed, aabb_min(box)), //
                                          voxels_from_origin(placed, aabb_max(box)));
    return aabb_in_grid(placed, &from_origin);
}

#endif
