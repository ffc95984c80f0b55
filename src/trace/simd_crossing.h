// Which cells of a node a ray passes through, for a different ray and node in each lane, with no stepping.
//
// Times are compared as the integers that their bits spell. That is their order wherever one of the two is not
// negative; the order of two negative times does not matter, since both planes lie behind the start. It also makes
// "strictly before" a subtraction of 1, which is all that the rule for ties needs.
#ifndef KARST_TRACE_SIMD_CROSSING_H
#define KARST_TRACE_SIMD_CROSSING_H

#include "base/lanes.h"

/// For each axis, the latest time at which one of its planes counts as crossed by some event.
typedef struct deadline {
    vint by[3];
} deadline;

/// The ray's entry into a box whose near sides have these times, or its start if that is later.
HOT deadline entry_deadline(vint x, vint y, vint z) {
    const vint after_z = vint_max(z, vint_of(0));
    return (deadline){{vint_max(y, after_z), vint_max(x - 1, after_z), vint_max(vint_max(x, y) - 1, vint_of(0))}};
}

/// Whether the ray is ever in a box, given when it enters and the times of the far sides.
HOT vmask passes_through(const deadline *entry, vint far_x, vint far_y, vint far_z) {
    return vint_greater(far_x, entry->by[0]) & vint_greater(far_y, entry->by[1]) & vint_greater(far_z, entry->by[2]);
}

/// The ray's exit from a box whose far sides have these times, or its limit if that is sooner.
HOT deadline exit_deadline(vint x, vint y, vint z, vint limit) {
    const vint before_z = vint_min(z, limit);
    return (deadline){{vint_min(y, before_z), vint_min(x - 1, before_z), vint_min(vint_min(x, y) - 1, limit)}};
}

/// Adds to `count` how many of an axis's three inner planes are crossed after some time, which is not negative.
HOT vint planes_after_deadline(const vint times[5], vint by, vint count) {
    for (uint32_t i = 1; i <= 3; i++) count = vint_count_where(vint_greater(times[i], by), count);
    return count;
}

/// Likewise after a plane of a later axis. These are compared as floats, so that the counts never rise with time.
HOT vint planes_after(const vint times[5], vint plane, vint count) {
    for (uint32_t i = 1; i <= 3; i++) count = vint_count_where(vfloat_greater((vfloat)times[i], (vfloat)plane), count);
    return count;
}

/// Bit 15 - `back`, for `back` up to 15.
HOT vint bit_before_last(vint back) {
#if LANES > 4 || defined(__aarch64__)
    return (vint)((vuint)vint_of(0x8000) >> (vuint)back);
#else
    const vint indices = (back | back << 8) ^ 0x08080008; // These sets cannot shift each lane by its own count.
    return (vint)vbytes_look_up(vbytes_table(0x0102040810204080U, 0), (vbytes)indices);
#endif
}

/// Seen along z, the ray climbs a staircase from cell (0, 0) to (3, 3): bit x + 4y of the result.
HOT vint staircase(const vint x[5], const vint y[5]) {
    // A run of bits is twice its last less its first, and each row starts above the last cell of the one before.
    vint lasts = vint_of(0);
    for (int32_t j = 1; j <= 3; j++) lasts += bit_before_last(planes_after(x, y[j], vint_of(16 - 4 * j)));
    return 0xFFFF + 2 * lasts - (lasts << 4);
}

/// The bit of the stair that the ray is on at a deadline.
HOT vint stair_by(const vint x[5], const vint y[5], const deadline *event) {
    const vint rows = planes_after_deadline(y, event->by[1], vint_of(0));
    return bit_before_last(planes_after_deadline(x, event->by[0], rows << 2));
}

/// A ray's way through a node, seen along z.
typedef struct climb {
    vint stairs;          ///< Those that it is on while in the node.
    vint entry_z, exit_z; ///< Its deadlines for that axis.
} climb;

/// `times` holds the five planes of each axis of a node. Cells that the ray enters after `limit` are mostly left out.
HOT climb climb_through(vint times[3][5], vint limit) {
    const vint *x = times[0], *y = times[1], *z = times[2];
    const deadline entry = entry_deadline(x[0], y[0], z[0]), leaving = exit_deadline(x[4], y[4], z[4], limit);
    const vint inside = -stair_by(x, y, &entry) & (2 * stair_by(x, y, &leaving) - 1);
    return (climb){vint_keep_where(passes_through(&entry, x[4], y[4], z[4]), staircase(x, y) & inside), entry.by[2],
                   leaving.by[2]};
}

/// Likewise for rays that start in the node, and whose limits lie after that.
HOT climb climb_from_inside(vint times[3][5], vint limit) {
    const vint *x = times[0], *y = times[1], *z = times[2];
    const deadline start = {{vint_of(0), vint_of(0), vint_of(0)}}, leaving = exit_deadline(x[4], y[4], z[4], limit);
    const vint inside = 2 * stair_by(x, y, &leaving) - stair_by(x, y, &start);
    return (climb){staircase(x, y) & inside, start.by[2], leaving.by[2]};
}

/// Each slice of z gets the stairs from where the ray enters it to where it leaves.
HOT vwide cells_crossed(vint times[3][5], const climb *way) {
    const vint *x = times[0], *y = times[1], *z = times[2];
    vint slices[4], first = vint_of(1), stairs = way->stairs;
    for (uint32_t k = 1; k <= 3; k++) {
        const vint last = bit_before_last(planes_after(x, z[k], planes_after(y, z[k], vint_of(0)) << 2));
        slices[k - 1] = vint_keep_where(vint_greater(z[k], way->entry_z), stairs & (2 * last - first));
        stairs = vint_clear_where(vint_greater(z[k], way->exit_z), way->stairs, vint_of(-1));
        first = last;
    }
    slices[3] = stairs & -first;
    return (vwide){slices[0] | (vint)((vuint)slices[1] << 16), slices[2] | (vint)((vuint)slices[3] << 16)};
}

/// Turns the x and y of two slices round in the lanes that ask.
HOT vint mirror_slices(vint cells, vmask flip_x, vmask flip_y) {
    const vbytes reversed = vbytes_table(0x0E060A020C040800U, 0x0F070B030D050901U);
    vint even_rows = cells & 0x0F0F0F0F, odd_rows = cells >> 4 & 0x0F0F0F0F;
    even_rows = vint_select(flip_x, (vint)vbytes_look_up(reversed, (vbytes)even_rows), even_rows);
    odd_rows = vint_select(flip_x, (vint)vbytes_look_up(reversed, (vbytes)odd_rows), odd_rows);
    const vbytes swapped_rows = (vbytes)((vuint)even_rows << 4 | (vuint)odd_rows);
    const vbytes upside_down = vbytes_look_up(swapped_rows, vbytes_table(0x0607040502030001U, 0x0E0F0C0D0A0B0809U));
    return vint_select(flip_y, (vint)upside_down, even_rows | (vint)((vuint)odd_rows << 4));
}

HOT vint swap_slices(vint cells) {
    return (vint)vbytes_look_up((vbytes)cells, vbytes_table(0x0504070601000302U, 0x0D0C0F0E09080B0AU));
}

/// As mask_mirror, for each lane.
HOT vwide mirror_cells(vwide cells, vint mirror) {
    const vint none = vint_of(0);
    const vmask flip_x = vint_greater(mirror & 0x03, none), flip_y = vint_greater(mirror & 0x0C, none);
    const vmask flip_z = vint_greater(mirror, vint_of(0x0F));
    return (vwide){mirror_slices(vint_select(flip_z, swap_slices(cells.high), cells.low), flip_x, flip_y),
                   mirror_slices(vint_select(flip_z, swap_slices(cells.low), cells.high), flip_x, flip_y)};
}

#endif
