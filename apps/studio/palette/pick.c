// Keeps a block or a colour in a small set of its own.
#include "pick.h"

#include <math.h>
#include <string.h>

void channels_of_rgb(uint32_t rgb, float channels[3]) {
    for (uint32_t i = 0; i < 3; i++) channels[i] = (float)(rgb >> (16 - 8 * i) & UINT8_MAX) / UINT8_MAX;
}

uint32_t rgb_of_channels(const float channels[3]) {
    uint32_t rgb = 0;
    for (size_t i = 0; i < 3; i++) rgb = rgb << 8 | (uint32_t)lroundf(fminf(fmaxf(channels[i], 0), 1) * UINT8_MAX);
    return rgb;
}

static karst_status copy_value(karst_blocks *own, const karst_blocks *source, karst_voxel *value) {
    if (karst_blocks_get(source, *value, NULL)) return karst_blocks_translate(own, source, *value, value);
    *value = karst_blocks_look(source, *value);
    const uint32_t id = material_of(*value);
    karst_material material = {.struct_size = sizeof material};
    // It keeps its id, which tells it from an equal material of the same set.
    if (id != KARST_MATTE && karst_blocks_material(source, id, &material))
        return karst_blocks_set_material(own, id, &material);
    *value = colored(KARST_MATTE, *value);
    return KARST_OK;
}

karst_status pick_take(pick *taken, const karst_blocks *source, karst_voxel value, karst_grid_id origin) {
    pick made = {.value = value, .origin = origin, .origin_value = value, .origin_hash = karst_blocks_hash(source)};
    karst_status status = karst_blocks_create(NULL, &made.blocks);
    if (status == KARST_OK) status = copy_value(made.blocks, source, &made.value);
    pick_clear(status == KARST_OK ? taken : &made);
    if (status == KARST_OK) *taken = made;
    return status;
}

karst_status pick_copy(pick *copy, const pick *original) {
    const karst_status status = pick_take(copy, original->blocks, original->value, original->origin);
    if (status != KARST_OK) return status;
    copy->origin_value = original->origin_value;
    copy->origin_hash = original->origin_hash;
    return KARST_OK;
}

void pick_clear(pick *taken) {
    karst_blocks_destroy(taken->blocks);
    *taken = (pick){0};
}

karst_status pick_follow(pick *taken, const karst_scene *scene) {
    const karst_grid *grid = taken->origin.id ? karst_scene_grid(scene, taken->origin) : NULL;
    if (!grid) return KARST_OK;
    const karst_blocks *source = karst_grid_blocks(grid);
    const karst_voxel value = taken->origin_value;
    const bool is_defined = material_of(value) ? karst_blocks_material(source, material_of(value), NULL)
                                               : karst_blocks_get(source, value, NULL);
    if (!is_defined || karst_blocks_hash(source) == taken->origin_hash) return KARST_OK;
    return pick_take(taken, source, value, taken->origin);
}

bool pick_is(const pick *taken, const karst_blocks *blocks, karst_voxel value) {
    karst_block block = {.struct_size = sizeof block};
    if (karst_blocks_get(blocks, value, &block))
        return taken->value && karst_blocks_find(taken->blocks, block.name) == taken->value;
    karst_material ours = {.struct_size = sizeof ours}, theirs = ours;
    karst_blocks_material(taken->blocks, material_of(taken->value), &ours);
    karst_blocks_material(blocks, material_of(value), &theirs);
    return material_of(taken->value) && rgb_of(taken->value) == rgb_of(value) &&
           memcmp((const uint8_t *)&ours, (const uint8_t *)&theirs, sizeof ours) == 0;
}
