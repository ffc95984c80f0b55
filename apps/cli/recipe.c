// Describes an endless grid, leaving out the settings that are its generator's defaults.
#include "recipe.h"

#include <string.h>

static bool is_among(const karst_setting *wanted, const karst_generator_desc *all) {
    for (uint32_t i = 0; i < all->setting_count; i++) {
        if (strcmp(wanted->key, all->settings[i].key) == 0) return strcmp(wanted->value, all->settings[i].value) == 0;
    }
    return false;
}

/// A host's generator cannot be made here, so it has no defaults.
static json_t *changed_settings(const karst_generator_desc *used) {
    karst_generator *plain = NULL;
    karst_generator_desc defaults = {.struct_size = sizeof defaults};
    karst_status status =
        karst_generator_create(KARST_DESC(karst_generator_desc, .name = used->name, .version = used->version), &plain);
    if (status == KARST_OK) status = karst_generator_describe(plain, &defaults);
    json_t *changed = status == KARST_ERROR_MEMORY ? NULL : json_object();
    for (uint32_t i = 0; changed && i < used->setting_count; i++) {
        const karst_setting *setting = &used->settings[i];
        if (is_among(setting, &defaults) ||
            json_object_set_new(changed, setting->key, json_string(setting->value)) == 0)
            continue;
        json_decref(changed);
        changed = NULL;
    }
    karst_generator_destroy(plain);
    return changed;
}

karst_status describe_recipe(const karst_grid *grid, json_t **recipe) {
    *recipe = NULL;
    const karst_generator *generator = karst_grid_generator(grid);
    if (!generator) return KARST_OK;
    karst_generator_desc used = {.struct_size = sizeof used};
    karst_endless_stats edits = {.struct_size = sizeof edits};
    karst_status status = karst_generator_describe(generator, &used);
    if (status == KARST_OK) status = karst_grid_measure_endless(grid, &edits);
    if (status != KARST_OK) return status;
    *recipe =
        json_pack("{ss sI so sI sI}", "generator", used.name, "version", (json_int_t)used.version, "settings",
                  changed_settings(&used), "records", (json_int_t)edits.records, "shapes", (json_int_t)edits.shapes);
    return *recipe ? KARST_OK : KARST_ERROR_MEMORY;
}
