// The CPU's side of appearance.inc, and the rules on which faces show.
#include "voxel/appearance.h"

#include "voxel/block_table.h"

typedef const karst_blocks *block_set;
typedef const uint32_t *word_run;

HOT uint32_t set_seed(block_set set) { return set->table->seed; }

HOT uint32_t traits_in(block_set set, karst_voxel value) { return block_traits(find_block(set, value)); }

HOT word_run block_run(block_set set, karst_voxel id) { return set->table->blocks.entries.items[id - 1].held->words; }

HOT word_run texture_run(block_set set, uint32_t id) { return set->table->textures.entries.items[id - 1].held->words; }

HOT uint32_t run_word(word_run run, uint32_t index) { return run[index]; }

HOT word_run run_from(word_run run, uint32_t index) { return run + index; }

#include "voxel/appearance.inc"

const block_def *kst_block_def(const karst_blocks *blocks, karst_voxel value) { return find_block(blocks, value); }

const texture_def *kst_texture_def(const karst_blocks *blocks, uint32_t id) { return find_texture(blocks, id); }

uint32_t kst_blocks_traits(const karst_blocks *blocks) { return blocks && blocks->table ? blocks->table->traits : 0; }

bool kst_blocks_are_plain(const karst_blocks *blocks) { return !blocks || !blocks->table || !blocks->table->unplain; }

karst_voxel karst_blocks_look(const karst_blocks *blocks, karst_voxel value) {
    if (value == KARST_AIR || voxel_material(value)) return value;
    return find_block(blocks, value) ? mean_look(blocks, value) : UNDEFINED_LOOK;
}

static float transparency_of(const karst_blocks *blocks, karst_voxel look) {
    const karst_material *material = kst_find_material(blocks, voxel_material(look));
    return material ? material->transparency : 0;
}

karst_render_class kst_render_class(const karst_blocks *blocks, karst_voxel value) {
    const block_def *block = find_block(blocks, value);
    if (block) return block->about.render_class;
    return transparency_of(blocks, value) > 0 ? KARST_TRANSPARENT : KARST_OPAQUE;
}

static bool covers_side(const block_def *beyond, const block_def *block, uint32_t face) {
    if (!(block_traits(beyond) & TRAIT_SHAPED)) return true;
    uint32_t bare = 0;
    for (uint32_t v = 0; v < SIXTEENTHS; v++)
        bare |= (block ? block->sides[face][v] : (uint32_t)UINT16_MAX) & ~(uint32_t)beyond->sides[face ^ 1][v];
    return bare == 0;
}

bool kst_side_is_hidden(const karst_blocks *blocks, karst_voxel value, uint32_t face, karst_voxel neighbour) {
    if (neighbour == KARST_AIR) return false;
    const block_def *beyond = find_block(blocks, neighbour);
    if (!beyond) return transparency_of(blocks, neighbour) == 0 || voxel_material(neighbour) == voxel_material(value);
    if (beyond->about.hides != KARST_HIDES_ALL && (beyond->about.hides == KARST_HIDES_NONE || value != neighbour))
        return false;
    return covers_side(beyond, find_block(blocks, value), face);
}

const uint32_t *kst_skin_at(const karst_blocks *blocks, karst_voxel value, karst_voxel above, karst_ivec3 cell) {
    return skin_at(blocks, value, above, (uint32_t)cell.x, (uint32_t)cell.y, (uint32_t)cell.z);
}

uint32_t kst_mesh_color(const karst_blocks *blocks, karst_voxel value, const uint32_t *skin) {
    const block_def *block = find_block(blocks, value);
    const karst_voxel look = skin ? skin[SKIN_LOOK] : karst_blocks_look(blocks, value);
    const bool is_blended = !block || block->about.render_class == KARST_TRANSPARENT;
    const float opacity = is_blended ? 1 - transparency_of(blocks, block ? block->about.look : look) : 1;
    return __builtin_bswap32(look) >> 8 | (uint32_t)(opacity * 255 + 0.5F) << 24;
}

HOT word_run skin_in_grid(const karst_grid *grid, karst_voxel value, karst_ivec3 cell) {
    const karst_ivec3 over = {cell.x, cell.y + 1, cell.z};
    const karst_voxel above = may_be_covered(grid->blocks, value) ? tree_get(&grid->state.tree, over) : KARST_AIR;
    return skin_at(grid->blocks, value, above, (uint32_t)cell.x, (uint32_t)cell.y, (uint32_t)cell.z);
}

const uint32_t *kst_skin_in_grid(const karst_grid *grid, karst_voxel value, karst_ivec3 cell) {
    return skin_in_grid(grid, value, cell);
}

karst_voxel kst_look_of_skin(const karst_blocks *blocks, const uint32_t *skin, uint32_t face, const float point[3],
                             uint32_t milliseconds, uint32_t *alpha) {
    const uint32_t texel = texel_at(blocks, skin, face, point, milliseconds);
    *alpha = texel >> 24;
    return tinted(skin[SKIN_LOOK], texel);
}

karst_voxel kst_look_at(const karst_grid *grid, karst_voxel value, karst_ivec3 cell, uint32_t face,
                        const float point[3], uint32_t milliseconds, uint32_t *alpha) {
    return kst_look_of_skin(grid->blocks, skin_in_grid(grid, value, cell), face, point, milliseconds, alpha);
}

strike kst_strike_block(const karst_grid *grid, karst_voxel value, karst_ivec3 cell, const cell_ray *ray) {
    const word_run skin = ray->sees_holes ? skin_in_grid(grid, value, cell) : block_run(grid->blocks, value);
    return strike_block(grid->blocks, value, skin, *ray);
}
