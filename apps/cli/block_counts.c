// Counts a scene's blocks by name.
#include "block_counts.h"

#include <stdlib.h>
#include <string.h>

/// A state is in brackets at the end, as in "minecraft:oak_log[axis=y]".
static size_t length_without_state(const char *name) {
    const size_t length = strlen(name), before = strcspn(name, "[");
    return before > 0 && name[length - 1] == ']' ? before : length;
}

static bool add_count(json_t *counts, const char *name, uint64_t cells, size_t times) {
    const size_t length = length_without_state(name);
    json_int_t sum;
    if (__builtin_mul_overflow(cells, times, &sum) ||
        __builtin_add_overflow(sum, json_integer_value(json_object_getn(counts, name, length)), &sum))
        sum = INT64_MAX;
    return json_object_setn_new(counts, name, length, json_integer(sum)) == 0;
}

static bool add_grid(json_t *counts, const karst_grid *grid, size_t times) {
    const karst_blocks *blocks = karst_grid_blocks(grid);
    // Block ids are lower than any colour, and so come first.
    const size_t capacity = karst_blocks_last_id(blocks);
    if (capacity == 0 || times == 0) return true;
    karst_value_count *values = calloc(capacity, sizeof *values);
    size_t count = 0;
    bool is_done = values && karst_grid_count_values(grid, values, capacity, &count) == KARST_OK;
    for (size_t i = 0; is_done && i < count && i < capacity; i++) {
        karst_block block = {.struct_size = sizeof block};
        if (karst_blocks_get(blocks, values[i].value, &block))
            is_done = add_count(counts, block.name, values[i].count, times);
    }
    free(values);
    return is_done;
}

json_t *blocks_to_json(const survey *scene) {
    if (scene->is_endless) return json_null();
    json_t *counts = json_object();
    size_t *shown = calloc(scene->grid_count + 1, sizeof *shown);
    bool is_done = counts && shown;
    for (size_t i = 0; is_done && i < scene->entity_count; i++) {
        if (scene->entities[i].grid && scene->entities[i].is_visible) shown[scene->entities[i].grid - scene->grids]++;
    }
    for (size_t i = 0; is_done && i < scene->grid_count; i++)
        is_done = add_grid(counts, karst_scene_grid(scene->scene, scene->grids[i].id), shown[i]);
    free(shown);
    if (!is_done) json_decref(counts);
    return is_done ? counts : NULL;
}
