// Which of the nine cells in front of a face are occupied, from the masks of the one to four leaves that hold them.
#include "render/lit.h"

uvec2 leaf_mask_at(traced_grid grid, uvec3 cell) {
    if (any(lessThan(cell | 3, grid.first)) || any(greaterThan(cell & ~3U, grid.last))) return uvec2(0);
    node at = root_node(grid.root);
    return find_leaf(at, grid.root.z, cell) ? node_mask(at) : uvec2(0);
}

/// One layer of a leaf across an axis, with each row along u in the low half of a byte.
uint layer_rows(uvec2 mask, uint axis, uint layer) {
    if (axis == 2) {
        const uint square = (layer < 2 ? mask.x : mask.y) >> 16 * (layer % 2);
        const uint pairs = (square & 0xFF) | (square & 0xFF00) << 8;
        return (pairs | pairs << 4) & 0x0F0F0F0F;
    }
    const uvec2 spaced = mask >> layer & 0x11111111, paired = (spaced | spaced >> 3) & 0x03030303;
    const uvec2 rows = (axis == 1 ? mask >> 4 * layer : paired | paired >> 6) & 0x000F000F;
    const uvec2 closed = (rows | rows >> 8) & 0x0F0F;
    return closed.x | closed.y << 16;
}

uint occupied_around(traced_grid grid, uvec3 first, uvec3 u, uvec3 v, uint face) {
    const uvec3 in_leaf = first & 3;
    const uint first_u = face < 2 ? in_leaf.y : in_leaf.x, first_v = face < 4 ? in_leaf.z : in_leaf.y;
    const uint layer = face < 2 ? in_leaf.x : face < 4 ? in_leaf.y : in_leaf.z;
    // Bit i + 8j is the cell that is i along u and j along v from the first leaf's corner.
    uvec2 plane = uvec2(0);
    for (uint left = 1U | uint(first_u > 1) << 1 | (first_v > 1 ? 4U | uint(first_u > 1) << 3 : 0U); left != 0;
         left &= left - 1) {
        const uint leaf = findLSB(left);
        const uvec2 mask = leaf_mask_at(grid, first + u * (leaf % 2 * 4) + v * (leaf / 2 * 4));
        const uint rows = layer_rows(mask, face / 2, layer) << leaf % 2 * 4;
        plane |= leaf < 2 ? uvec2(rows, 0) : uvec2(0, rows);
    }
    const uint rows = (plane.x >> 8 * first_v | plane.y << 1 << (31 - 8 * first_v)) >> first_u;
    return (rows & 7) | (rows >> 5 & 0x38) | (rows >> 10 & 0x1C0);
}

bool occludes(traced_grid grid, uint value) {
    if (value >> 24 == 0) return (traits_in(grid.set, value) & (TRAIT_BLENDED | TRAIT_SHAPED)) == 0;
    const uint material = material_address(grid.set, value >> 24);
    return material == 0 || pool_float(material + MATERIAL_TRANSPARENCY) == 0;
}

/// As corner_openness takes them.
uint cells_around(traced_grid grid, uvec3 cell, uint face) {
    const uvec3 u = uvec3(is_axis(face_u_axis(face))), v = uvec3(is_axis(face_v_axis(face)));
    const uvec3 first = cell + uvec3(is_axis(face / 2)) * (face % 2 * 2 - 1) - u - v;
    uint around = occupied_around(grid, first, u, v, face) & ~0x10;
    for (uint left = HAS_CLEAR || DETAILED == 1 ? around : 0; left != 0; left &= left - 1) {
        const uint bit = findLSB(left);
        if (!occludes(grid, voxel_at(grid, first + u * (bit % 3) + v * (bit / 3)))) around ^= 1U << bit;
    }
    return around;
}

/// For a meeting that has a face. The masks say nothing of what is in the way of a shape's faces.
float openness_at(meeting met) {
    if ((met.flags & MET_THIN) != 0) return 1;
    const uvec3 cell = uvec3(met.cell[0], met.cell[1], met.cell[2]) + BIAS;
    const uint around = cells_around(grid_of(instance_numbered(met.instance)), cell, met.face);
    const vec2 spot =
        clamp(vec2(met.face < 2 ? met.point.y : met.point.x, met.face < 4 ? met.point.z : met.point.y), 0, 1);
    return face_openness(around, spot.x, spot.y);
}
