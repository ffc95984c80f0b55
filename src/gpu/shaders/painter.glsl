// Reads voxels and block sets in the pool, for render/within.inc and render/substance.inc.

#define voxel_source traced_grid
#define painter traced_grid

struct voxel_cube {
    uint value;
    int first[3], side;
};

/// A larger cube's side would not fit.
const uint LARGEST_CUBE_SHIFT = 26;

voxel_cube cube_at(traced_grid grid, int x, int y, int z) {
    const uvec3 cell = uvec3(x, y, z) + BIAS;
    voxel_cube cube = voxel_cube(0, int[3](x, y, z), 1);
    if (--steps_left <= 0 || any(lessThan(cell, grid.first)) || any(greaterThan(cell, grid.last))) return cube;
    node at = root_node(grid.root);
    uint shift = grid.root.z;
    for (; shift > 0 && (node_form(at) != FORM_UNIFORM || shift > LARGEST_CUBE_SHIFT); shift -= 2) {
        const node_cell child = cell_in_node(at, cell, size_at(shift));
        if (!is_occupied(child)) return cube;
        descend(at, child);
    }
    const node_cell voxel = cell_in_node(at, cell, size_at(0));
    if (!is_occupied(voxel)) return cube;
    cube.value = leaf_value(at, voxel.number);
    if ((node_form(at) != FORM_UNIFORM && node_form(at) != FORM_SINGLE) || node_mask(at) != uvec2(~0U)) return cube;
    const ivec3 first = ivec3((cell & ~0U << (shift + 2)) - BIAS);
    return voxel_cube(cube.value, int[3](first.x, first.y, first.z), 4 << shift);
}

#include "render/within.inc"

struct block_facts {
    uint traits;
    float glow;
    bool is_blended;
};

block_facts facts_of(traced_grid grid, uint block) {
    const uint traits = DETAILED == 1 || HAS_CLEAR ? traits_in(grid.set, block) : 0;
    const bool may_glow = DETAILED == 1 && (traits & TRAIT_DETAILED) != 0;
    return block_facts(DETAILED == 1 ? traits : 0,
                       may_glow ? uintBitsToFloat(run_word(block_run(grid.set, block), BLOCK_GLOW)) : 0,
                       HAS_CLEAR && (traits & TRAIT_BLENDED) != 0);
}

uint far_look(traced_grid grid, uint block) { return plain_look(grid.set, block); }

uint near_look(traced_grid grid, meeting met, inout uint alpha) {
#if DETAILED
    const word_run skin = skin_in_grid(grid, met.beyond.value, uvec3(met.cell[0], met.cell[1], met.cell[2]) + BIAS);
    const float point[3] = {met.point.x, met.point.y, met.point.z};
    const uint texel = texel_at(grid.set, skin, met.face, point, frame.milliseconds);
    alpha = texel >> 24;
    return tinted(run_word(skin, SKIN_LOOK), texel);
#else
    return 0;
#endif
}

void take_material(traced_grid grid, uint id, inout substance stuff) {
    const uint address = HAS_MATERIALS ? material_address(grid.set, id) : 0;
    if (address == 0) return;
    stuff.smoothness = pool_float(address + MATERIAL_SMOOTHNESS);
    stuff.metal = pool_float(address + MATERIAL_METAL);
    stuff.emission = pool_float(address + MATERIAL_EMISSION);
    stuff.ior = pool_float(address + MATERIAL_IOR);
    if (!HAS_CLEAR) return;
    stuff.transparency = pool_float(address + MATERIAL_TRANSPARENCY);
    stuff.density = pool_float(address + MATERIAL_DENSITY);
    stuff.scattering = pool_float(address + MATERIAL_SCATTERING);
}

vec3 decoded_look(traced_grid grid, uint look) {
    const uint table = frame.lighting + DECODE_WORD;
    return vec3(pool_float(table + look_byte(look, 0)), pool_float(table + look_byte(look, 1)),
                pool_float(table + look_byte(look, 2)));
}

#include "render/substance.inc"
