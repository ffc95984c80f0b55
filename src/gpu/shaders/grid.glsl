// One ray through one grid. A ray is always in a known cell, and leaves each empty box through a face into a cell that
// touches it, so it always gets on and never slips through a crack.
#include "course.glsl"
#include "node.glsl"

#include "leap.glsl"
#include "shapes.glsl"

/// A ray that needs more is left to the CPU, so that no dispatch runs into the system's watchdog.
const int MOST_STEPS = 8192;

/// A ray may pass through the cell of a block that has any of these.
const uint PARTIAL_TRAITS = HAS_CAMERA ? TRAIT_SHAPED | TRAIT_CUTOUT : TRAIT_SHAPED;

const uint LEVELS = DEEP ? 16 : SHALLOW_LEVELS, THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;

/// The record at each level of the way down to each ray's node.
shared uint trails[LEVELS * THREADS];
#define TRAIL(shift) trails[(shift) * (THREADS / 2) + gl_LocalInvocationIndex]

int steps_left;
uint reads;
/// Set for a ray that only asks whether anything is in its way.
bool any_hit_will_do = false;

struct landing {
    uint outcome;
    float time;
    uint face, inset; ///< As in a strike.
    uvec3 cell;
    uint value;
    vec3 point; ///< Within the cell.
};

landing no_landing(uint outcome) { return landing(outcome, 0, NO_FACE, 0, uvec3(0), 0, vec3(0)); }

/// The hit in a solid cell that the ray enters by `axis` at `time`, or a miss if it passes by the block there.
landing land(traced_grid grid, course ray, uvec3 position, float time, uint axis, uint value) {
    const uint face = time < 0 ? NO_FACE
                               : 2 * axis + ((axis == 0   ? ray.flip.x
                                              : axis == 1 ? ray.flip.y
                                                          : ray.flip.z) &
                                             1);
    landing landed = landing(OUTCOME_HIT, max(time, 0), face, 0, position ^ ray.flip, value, vec3(0));
    landed.point = entry_point(ray, position, time, axis);
#if !DETAILED
    return landed;
#else
    const uint traits = traits_in(grid.set, value);
    if ((traits & PARTIAL_TRAITS) == 0 || grid.is_far) return landed;

    const vec3 from = landed.point, along = velocity(ray);
    const cell_ray inside = {{from.x, from.y, from.z}, {along.x, along.y, along.z}, time <= 0, false, face,
                             frame.milliseconds};
    const strike struck = strike_cell(grid, value, traits, landed.cell, inside);
    return landing(struck.hits ? OUTCOME_HIT : OUTCOME_MISS, landed.time + struck.time, struck.face, struck.inset,
                   landed.cell, value, from + along * struck.time);
#endif
}

/// How far a ray has come through a tree.
struct progress {
    uvec3 position; ///< Mirrored.
    crossing entry; ///< Into that position.
    node at;
    cell_size size;
};

/// Puts a ray where it first is in a grid's reach, and lowers `limit` to when it leaves. Tells whether it gets there.
bool enter_reach(traced_grid grid, course ray, inout float limit, out progress going) {
    const bvec3 mirrored = bvec3(ray.flip);
    const uvec3 first = max(mix(grid.first, ~grid.last, mirrored), ray.origin);
    const uvec3 last = mix(grid.last, ~grid.first, mirrored);
    const vec3 leaves = times_after(ray, last);
    const crossing entry = last_crossing(times_before(ray, first));
    limit = min(min(limit, leaves.x), min(leaves.y, leaves.z));
    if (any(greaterThan(first, last)) || is_late(entry.time, limit)) return false;
    if (FOLLOWS_TIES && any(crossed_by(entry, leaves))) return false;
    const uvec3 position = mix(cell_at_crossing(ray, entry, first, last), first, crossed_axis(entry));
    going = progress(entry.time > 0 ? position : first, entry, root_node(grid.root), size_at(grid.root.z));
    TRAIL(going.size.shift) = going.at.record;
    return true;
}

node_cell cell_reached(course ray, progress going) {
    return cell_in_node(going.at, going.position ^ ray.flip, going.size);
}

void go_down(inout progress going, node_cell cell) {
    reads += uint(node_form(going.at) != FORM_UNIFORM);
    going.size = size_below(going.size);
    descend(going.at, cell);
    TRAIL(going.size.shift) = going.at.record;
}

/// Leaves a box of the node's cells, and climbs to the node that holds the next position. Tells whether there is one.
bool go_past(course ray, uvec3 box_last, uint root_shift, inout progress going) {
    going.entry = first_crossing(times_after(ray, box_last));
    going.position =
        mix(cell_at_crossing(ray, going.entry, going.position, box_last), box_last + 1, crossed_axis(going.entry));
    const uvec3 changed = going.position ^ box_last;
    const uint highest = findMSB(changed.x | changed.y | changed.z);
    going.size = size_at(min(highest, root_shift) & 30); // Each level takes two bits.
    going.at.record = TRAIL(going.size.shift);
    return highest <= root_shift + 1;
}

landing land_in(traced_grid grid, course ray, progress going, node_cell voxel) {
    const uint value = leaf_value(going.at, voxel.number);
    return land(grid, ray, going.position, going.entry.time, axis_of(going.entry), value);
}

/// Finds the first hit in the cells that the ray enters by the time `limit`.
landing trace_grid(traced_grid grid, course ray, float limit) {
    progress going;
    if (!enter_reach(grid, ray, limit, going)) return no_landing(OUTCOME_MISS);
    reads++;
    const uint leaps = leaps_of(ray.flip);
    landing landed = no_landing(OUTCOME_HIT);
    node_cell cell;
    bool has_hit, has_left = false;
    // A turn goes down one level at most and then leaps, so that no thread waits out another's whole descent. With one
    // way out, and that at its end, the loop has much less to do to keep its threads together.
    do {
        cell = cell_reached(ray, going);
        bool is_blocked = is_occupied(cell);
        if (is_blocked && going.size.shift > 0) {
            go_down(going, cell);
            cell = cell_reached(ray, going);
            is_blocked = is_occupied(cell);
        }
#if DETAILED
        if (is_blocked && going.size.shift == 0) {
            landed = land_in(grid, ray, going, cell);
            is_blocked = landed.outcome == OUTCOME_HIT;
        }
#endif
        if (!is_blocked) {
            const bool is_inside = go_past(ray, leap_end(leaps, cell, going.position, going.size), grid.root.z, going);
            // Only on a tie can a ray be out of the root and not late.
            has_left = FOLLOWS_TIES && !is_inside;
        }
        has_hit = is_blocked && going.size.shift == 0;
    } while (!any(bvec4(--steps_left <= 0, has_hit, has_left, is_late(going.entry.time, limit))));
    if (steps_left <= 0) return no_landing(OUTCOME_UNFINISHED);
    // A driver may have cut the loop short.
    if (!has_hit) return no_landing(has_left || is_late(going.entry.time, limit) ? OUTCOME_MISS : OUTCOME_UNFINISHED);
    // Plain cubes are decoded here, where the threads are together again.
    return DETAILED == 1 || any_hit_will_do ? landed : land_in(grid, ray, going, cell);
}
