// Where a brush meets a grid.
#ifndef STUDIO_TOOLS_AIM_H
#define STUDIO_TOOLS_AIM_H

#include "space.h"

/// A face of a cell. It is a solid cell's, or lies in a plane that stands in where there is none. Zeros are a miss.
typedef struct surface {
    karst_ivec3 cell;
    karst_face face;
    karst_voxel value; ///< Air in a plane.
} surface;

typedef struct aim {
    karst_entity entity;   ///< None if there is no grid to work on.
    karst_transform space; ///< Of its cells.
    surface at;
} aim;

/// The grid that shows at a point of the window. Where none does, it is the selected or else the first grid, at its
/// ground plane. A selected grid that is empty comes before all, as it could never be hit.
aim aim_through(const studio *app, point at);

/// Where a ray, in cells, meets the plane of a face or, for a miss, the ground plane at y = 0.
surface surface_in_plane(karst_ray ray, surface like);

/// Likewise, unless it meets the grid.
surface surface_of_grid(const karst_grid *grid, karst_ray ray, surface like);

/// Rounds down, and keeps to the cells that exist.
karst_ivec3 cell_at(vector position);

static inline vector normal_of(surface at) { return vector_of(karst_face_normal(at.face)); }

#endif
