// Tells what a scene holds that a foreign format has no place for. A writer adds what is peculiar to its own.
#include "io/flat.h"
#include "io/formats.h"
#include "io/loading.h"
#include "scene/scene.h"
#include "voxel/appearance.h"
#include "voxel/block_table.h"
#include "voxel/grid.h"

#include <stdio.h>

enum { MOST_NAMED = 6, NAME_BYTES = 48 };

static void note_components(const karst_scene *scene, bool keeps_meshers, const karst_save_desc *desc) {
    char names[MOST_NAMED * (NAME_BYTES + 2) + 8] = "";
    size_t count = 0;
    for (size_t i = PLACED_TYPE + 1; i < scene->components.count; i++) {
        const component_table *stored = &scene->components.items[i];
        if (kst_table_next(&stored->rows, 0) == UINT32_MAX) continue;
        const char *name = stored->type->desc.name;
        const size_t length = strlen(names);
        if (keeps_meshers && strcmp(name, "karst.mesher") == 0) continue;
        if (strcmp(name, "karst.environment") == 0) {
            NOTE(desc, "the sun, the sky and the rest of the environment were left out");
        } else if (count++ <= MOST_NAMED) {
            (void)snprintf(names + length, sizeof names - length, "%s%.*s", length ? ", " : "", NAME_BYTES,
                           count > MOST_NAMED ? "..." : name);
        }
    }
    if (count) NOTE(desc, "components were left out: %s", names);
}

static void note_entities(const karst_scene *scene, uint32_t keeps, const karst_save_desc *desc) {
    const size_t disabled = kst_count_disabled(scene), enabled = karst_scene_count(scene) - disabled;
    size_t unshown = 0;
    for (size_t i = 0; i < scene->grids.count; i++) unshown += scene->grids.items[i].users == 0;
    if (!(keeps & KEEPS_ENTITIES) && enabled > 1) NOTE(desc, "%zu entities were flattened into one grid", enabled);
    if (!(keeps & KEEPS_DISABLED) && disabled) NOTE(desc, "disabled entities were left out: %zu", disabled);
    if (unshown) NOTE(desc, "grids that no entity shows were left out: %zu", unshown);
}

static bool is_animated(const karst_blocks *blocks, const uint32_t textures[6]) {
    for (size_t face = 0; face < 6; face++) {
        const texture_def *shown = kst_texture_def(blocks, textures[face]);
        if (shown && shown->about.frames > 1) return true;
    }
    return false;
}

static uint32_t needs_of_value(const karst_blocks *blocks, karst_voxel value) {
    const block_def *block = kst_block_def(blocks, value);
    const uint32_t id = voxel_material(block ? block->about.look : value);
    const karst_material *material = kst_find_material(blocks, id);
    uint32_t needs = 0;
    if (material && material_shows(blocks, id)) needs |= KEEPS_MATERIALS;
    if (material && material->density > 0) needs |= KEEPS_MEDIA;
    if (material && (material->strength > 0 || material->weight != 1)) needs |= KEEPS_STRENGTH;
    if (!block) return needs;
    if (block_traits(block) & DRAWN_TRAITS) needs |= KEEPS_BLOCK_LOOKS;
    if (is_animated(blocks, block->about.textures)) needs |= KEEPS_ANIMATION;
    for (uint32_t i = 0; i < block->about.variant_count; i++) {
        if (is_animated(blocks, block->about.variants[i].textures)) needs |= KEEPS_ANIMATION;
    }
    return needs | KEEPS_BLOCK_NAMES;
}

/// What its voxels use. The file is already written, so without memory to find out, that is everything.
static uint32_t needs_of(const karst_grid *grid) {
    if (!grid->blocks || !grid->blocks->table) return 0;
    value_count_array used;
    uint32_t needs = kst_grid_count_values(grid_allocator(grid), grid, &used) == KARST_OK ? 0 : KEEPS_VOXELS;
    for (size_t i = 0; i < used.count; i++) needs |= needs_of_value(grid->blocks, used.items[i].value);
    ARRAY_FREE(grid_allocator(grid), &used);
    return needs;
}

void kst_note_losses(const file_format *format, saved_content content, double voxel_size, const karst_save_desc *desc) {
    if (!desc->note || format->keeps & KEEPS_ALL) return;
    const uint32_t keeps =
        format->keeps & ~(desc->flags & KARST_SAVE_FLATTEN ? (uint32_t)(KEEPS_ENTITIES | KEEPS_DISABLED) : 0);
    uint32_t needs = content.grid ? needs_of(content.grid) : 0;
    if (content.scene) {
        note_entities(content.scene, keeps, desc);
        note_components(content.scene, format->is_mesh && keeps & KEEPS_ENTITIES, desc);
        for (size_t i = 0; i < content.scene->grids.count; i++) {
            if (content.scene->grids.items[i].users) needs |= needs_of(content.scene->grids.items[i].grid);
        }
    }
    const uint32_t lost = needs & ~keeps;
    if (format->is_flat && voxel_size != 1) NOTE(desc, "the voxel size of %g was left out", voxel_size);
    if (lost & KEEPS_MATERIALS) NOTE(desc, "materials were left out");
    if (lost & KEEPS_MEDIA && keeps & KEEPS_MATERIALS)
        NOTE(desc, "how glass, water and cloud dim and scatter light was left out");
    if (lost & KEEPS_STRENGTH && !(lost & KEEPS_MATERIALS)) NOTE(desc, "materials lost their strength and weight");
    if (lost & KEEPS_BLOCK_NAMES) NOTE(desc, "the names of blocks were left out");
    if (lost & KEEPS_BLOCK_LOOKS) NOTE(desc, "the shapes and textures of blocks were left out");
    if (lost & KEEPS_ANIMATION && keeps & KEEPS_BLOCK_LOOKS)
        NOTE(desc, "animated textures kept only their first frames");
}
