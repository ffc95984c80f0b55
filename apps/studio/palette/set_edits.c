// The library decides what may be removed. This finds out which of the scene's grids is the cause.
#include "set_edits.h"

#include "census.h"
#include "pick.h"
#include "text.h"

#include <inttypes.h>
#include <karst/world.h>
#include <stdlib.h>
#include <string.h>

const char *grid_title(const karst_scene *scene, karst_grid_id id) {
    const char *name = karst_scene_grid_name(scene, id);
    return name && name[0] ? formatted("the grid \"%.80s\"", name) : "an unnamed grid";
}

const char *set_free_name(stock all, const char *name) {
    uint32_t (*const find)(const karst_blocks *, const char *) =
        all.kind == STOCK_BLOCKS ? karst_blocks_find : karst_blocks_find_texture;
    char stem[KARST_NAME_MAX - 16];
    copy_text(stem, sizeof stem, name);
    for (unsigned number = 2; find(all.blocks, name); number++) name = formatted("%s_%u", stem, number);
    return name;
}

uint32_t vacant_material(const karst_blocks *blocks) {
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        if (!karst_blocks_material(blocks, id, NULL)) return id;
    }
    return 0;
}

/// karst_blocks_add_material would give back the original.
static karst_status add_material(karst_blocks *blocks, uint32_t original, uint32_t *id) {
    karst_material material = {.struct_size = sizeof material};
    karst_blocks_material(blocks, original, &material);
    *id = vacant_material(blocks);
    return karst_blocks_set_material(blocks, *id, &material);
}

karst_status set_add(stock all, uint32_t original, uint32_t *id) {
    if (all.kind == STOCK_MATERIALS) return add_material(all.blocks, original, id);
    const char *name = set_free_name(all, original ? stock_name(all, original) : "block");
    if (all.kind == STOCK_TEXTURES) {
        karst_texture texture = {.struct_size = sizeof texture};
        karst_blocks_texture(all.blocks, original, &texture);
        texture.name = name;
        return karst_blocks_add_texture(all.blocks, &texture, id);
    }
    karst_block block = {.struct_size = sizeof block};
    if (original) karst_blocks_get(all.blocks, original, &block);
    block.name = name;
    return karst_blocks_add(all.blocks, &block, id);
}

/// Walks the scene's grids that have a set, as karst_scene_next_grid does.
static const karst_grid *next_grid_of(const karst_scene *scene, const karst_blocks *blocks, karst_grid_id *id) {
    while ((*id = karst_scene_next_grid(scene, *id)).id) {
        const karst_grid *grid = karst_scene_grid(scene, *id);
        if (karst_grid_blocks(grid) == blocks) return grid;
    }
    return NULL;
}

const char *generator_naming(const karst_scene *scene, const karst_blocks *blocks, const char *name) {
    karst_grid_id id = {0};
    for (const karst_grid *grid; (grid = next_grid_of(scene, blocks, &id));) {
        const karst_generator *generator = karst_grid_generator(grid);
        karst_generator_desc about = {.struct_size = sizeof about};
        if (!generator || karst_generator_describe(generator, &about) != KARST_OK) continue;
        for (uint32_t i = 0; i < about.setting_count; i++) {
            if (strcmp(about.settings[i].value, name) == 0)
                return formatted("the generator of %s has it as its %s", grid_title(scene, id), about.settings[i].key);
        }
    }
    return NULL;
}

static uint64_t count_uses(const karst_grid *grid, stock_kind kind, uint32_t id) {
    const census taken = census_take(grid);
    uint64_t uses = 0;
    for (size_t i = 0; i < taken.count; i++) {
        const karst_value_count *each = &taken.values[i];
        if ((kind == STOCK_BLOCKS ? each->value : material_of(each->value)) == id) uses += each->count;
    }
    free(taken.values);
    return uses;
}

/// What holds a block or a material that the library has found in a grid.
static const char *holder_of(const karst_scene *scene, stock all, uint32_t id) {
    const char *generator = all.kind == STOCK_BLOCKS ? generator_naming(scene, all.blocks, stock_name(all, id)) : NULL;
    if (generator) return generator;
    karst_grid_id at = {0}, endless = {0};
    for (const karst_grid *grid; (grid = next_grid_of(scene, all.blocks, &at));) {
        const uint64_t uses = count_uses(grid, all.kind, id);
        if (uses == 1) return formatted("a voxel of %s has it", grid_title(scene, at));
        if (uses) return formatted("%" PRIu64 " voxels of %s have it", uses, grid_title(scene, at));
        if (karst_grid_generator(grid)) endless = at;
    }
    if (endless.id) return formatted("an edit to %s has it, out of sight", grid_title(scene, endless));
    return "a grid outside the scene has it, such as one that undo would bring back";
}

/// Whether the library's refusal is for the sake of a block, which it then names itself.
static bool is_named_by_block(stock all, uint32_t id) {
    karst_block block = {.struct_size = sizeof block};
    for (karst_voxel other = 1; other <= karst_blocks_last_id(all.blocks); other++) {
        if (!karst_blocks_get(all.blocks, other, &block)) continue;
        if ((all.kind == STOCK_BLOCKS ? block.covered : material_of(block.look)) == id) return true;
    }
    return false;
}

const char *set_remove(const karst_scene *scene, stock all, uint32_t id) {
    static karst_status (*const REMOVALS[STOCK_KINDS])(karst_blocks *, uint32_t) = {
        karst_blocks_remove, karst_blocks_remove_material, karst_blocks_remove_texture};
    const karst_status status = REMOVALS[all.kind](all.blocks, id);
    if (status == KARST_OK) return NULL;
    const bool is_matte = all.kind == STOCK_MATERIALS && id == KARST_MATTE;
    if (status != KARST_ERROR_ARGUMENT || all.kind == STOCK_TEXTURES || is_matte || is_named_by_block(all, id))
        return karst_last_error();
    const char *holder = holder_of(scene, all, id);
    return all.kind == STOCK_BLOCKS ? formatted("block \"%.80s\" cannot be removed: %s", stock_name(all, id), holder)
                                    : formatted("material %u cannot be removed: %s", id, holder);
}
