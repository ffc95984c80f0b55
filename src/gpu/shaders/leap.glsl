// How far a ray may leap through the empty cells of a node, by the table that leaps.h describes.

/// The first row for rays that are mirrored so.
uint leaps_of(uvec3 flip) {
    const uvec3 rows = flip & uvec3(1, 2, 4) * LEAP_CELLS;
    return frame.leaps / 4 + (rows.x | rows.y | rows.z);
}

/// The last position in the largest empty box that starts at a cell, or else in the cell. Positions are mirrored.
uvec3 leap_end(uint leaps, node_cell cell, uvec3 position, cell_size size) {
    const bvec4 is_clear = equal(pool_row(leaps + cell.number) & cell.mask_half, uvec4(0));
    // Each keeps the bits of a position that are the same throughout a block of so many cells.
    const uint one = size.shared_bits, two = one * 2, four = one * 4;
    const uint along_z = is_clear[LEAP_2_1_2] ? two : one;
    const uint along_y = is_clear[LEAP_4_4_2] ? four : is_clear[LEAP_2_2_2] ? two : one;
    const uint along_x = is_clear[LEAP_4_2_2] ? four : along_z;
    return position | ~uvec3(along_x, along_y, along_z);
}
