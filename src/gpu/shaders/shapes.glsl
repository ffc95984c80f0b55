// A ray in the cell of a block with a shape, holes or textures.
#include "blocks.glsl"

/// TREE_BIAS of voxel/place.h.
const uint BIAS = 0x55555500U;

/// What the tracer needs of an instance.
struct traced_grid {
    uvec4 root;
    uvec3 first, last;
    block_set set;
    bool is_far; ///< Its blocks are plain cubes.
};

traced_grid grid_of(gpu_instance shown) {
    return traced_grid(shown.root, shown.first.xyz, shown.last.xyz,
                       block_set(frame.looks + shown.first.w, shown.last.w), shown.pivot.w != 0);
}

uint voxel_at(traced_grid grid, uvec3 cell) {
    if (any(lessThan(cell, grid.first)) || any(greaterThan(cell, grid.last))) return 0;
    node at = root_node(grid.root);
    if (!find_leaf(at, grid.root.z, cell)) return 0;
    const node_cell voxel = cell_in_node(at, cell, size_at(0));
    return is_occupied(voxel) ? leaf_value(at, voxel.number) : 0;
}

word_run skin_in_grid(traced_grid grid, uint value, uvec3 cell) {
    const uint above = may_be_covered(grid.set, value) ? voxel_at(grid, cell + uvec3(0, 1, 0)) : 0;
    return skin_at(grid.set, value, above, cell.x - BIAS, cell.y - BIAS, cell.z - BIAS);
}

/// From 0 to 1, where a ray is in the cell at a mirrored position, which it enters by `axis` at `time`.
vec3 entry_point(course ray, uvec3 position, float time, uint axis) {
    const vec3 near_sides = (vec3(position - ray.origin) - 1) + ray.true_gap;
    const vec3 depths = clamp(fma(ray.speed, vec3(max(time, 0)), -near_sides), 0, 1);
    const vec3 entered = time < 0 ? depths : mix(depths, vec3(0), is_axis(axis));
    return mix(mix(entered, min(entered, ALMOST_ONE), equal(ray.speed, vec3(0))), 1 - entered, bvec3(ray.flip));
}

vec3 velocity(course ray) { return mix(ray.speed, -ray.speed, bvec3(ray.flip)); }

/// For a block that is shaped or, in a picture, a cutout.
strike strike_cell(traced_grid grid, uint value, uint traits, uvec3 cell, cell_ray ray) {
    ray.sees_holes = HAS_CAMERA && (traits & TRAIT_CUTOUT) != 0;
    if ((traits & TRAIT_HIDES_ITSELF) != 0 && ray.face != NO_FACE) {
        const uvec3 before = cell + uvec3(is_axis(ray.face / 2)) * (ray.face % 2 * 2 - 1);
        if (voxel_at(grid, before) == value) ray.face = NO_FACE;
    }
    return strike_block(grid.set, value, ray.sees_holes ? skin_in_grid(grid, value, cell) : 0, ray);
}

/// A driver that cuts loops short goes on to cut them all, so this tells whether those before it ran to their end.
bool loops_still_run() {
    uint turns = 0;
    for (uint bits = frame.page_shift; bits != 0; bits >>= 1) turns++;
    return turns == bit_width(frame.page_shift);
}
