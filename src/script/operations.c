// The one table of operations.
#include "script/values.h"

#include <stdio.h>
#include <string.h>

extern const operation_group kst_world_operations, kst_fill_operations, kst_file_operations, kst_render_operations;
extern const operation_group kst_survey_operations, kst_mesh_operations, kst_map_operations, kst_history_operations;
extern const operation_group kst_environment_operations, kst_voxel_operations;
extern const operation_group kst_step_operations;
extern const operation_group kst_physics_operations;
extern const operation_group kst_character_operations;
extern const operation_group kst_entity_operations;
extern const operation_group kst_component_operations;
extern const operation_group kst_probe_operations;
extern const operation_group kst_path_operations;
extern const operation_group kst_tilemap_operations;

const operation_group *const kst_operation_groups[] = {
    &kst_world_operations,
    &kst_voxel_operations,
    &kst_fill_operations,
    &kst_survey_operations,
    &kst_mesh_operations,
    &kst_history_operations,
    &kst_file_operations,
    &kst_environment_operations,
    &kst_render_operations,
    &kst_map_operations,
    &kst_step_operations,
    &kst_physics_operations,
    &kst_character_operations,
    &kst_entity_operations,
    &kst_component_operations,
    &kst_probe_operations,
    &kst_path_operations,
    &kst_tilemap_operations,
    NULL,
};

argument_names kst_argument_names(const operation *chosen, uint32_t first) {
    argument_names names = {""};
    for (uint32_t i = first; i < chosen->positional + has_options(chosen); i++) {
        const size_t used = strlen(names.text);
        (void)snprintf(names.text + used, sizeof names.text - used, "%s%s", used ? ", " : "",
                       i < chosen->positional ? chosen->params[i].name : "options");
    }
    return names;
}

static karst_status refuse_name(const char *name) {
    near_names near = {.wanted = name};
    for (const operation_group *const *group = kst_operation_groups; *group; group++) {
        for (const operation *const *each = (*group)->operations; *each; each++) kst_near_offer(&near, (*each)->name);
    }
    return kst_near_refuse(&near, "operation");
}

karst_status kst_operation_find(const char *name, const operation **found) {
    for (const operation_group *const *group = kst_operation_groups; *group; group++) {
        for (const operation *const *each = (*group)->operations; *each; each++) {
            *found = *each;
            if (strcmp(name, (*each)->name) == 0)
                return (*each)->run ? KARST_OK : FAIL(KARST_ERROR_ARGUMENT, "%s is only for Lua", name);
        }
    }
    return refuse_name(name);
}
