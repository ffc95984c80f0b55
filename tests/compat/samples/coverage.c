// Makes sure that the samples leave out no form of record, built-in component, section or message.
#include "sample.h"
#include "voxel/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BUILTINS = 64 };

static const char *const TAGS[] = {"SCEN", "BSET", "DEFS", "CHNK", "BRCH", "RCPE", "GRID", "ENTY", "TYPE", "LIST",
                                   "COMP", "KGDF", "KGSM", "KEDF", "KESM", "KSDF", "KSSM", "KREC", "KIDX", "KCMT"};

static bool has_form[FORM_BRANCH + 1], has_builtin[MOST_BUILTINS], has_tag[COUNT_OF(TAGS)];

static void cover_forms(node at, uint32_t level) {
    has_form[node_form(at)] = true;
    if (level == LEAF_LEVEL || node_solid_value(at)) return;
    for (uint32_t rank = 0; rank < bit_count(node_mask(at)); rank++) cover_forms(node_entry(at, rank), level - 1);
}

/// A grid that has just been loaded has the file's records.
static void cover_grid(const char *file) {
    karst_grid *grid;
    OK(karst_grid_load(file, NULL, &grid));
    const tree *voxels = &grid->state.tree;
    if (voxels->root.record) cover_forms(voxels->root, voxels->at.level);
    karst_grid_destroy(grid);
}

static void cover_builtins(const karst_scene *scene) {
    for (size_t i = 0; i < MOST_BUILTINS && karst_builtin_name(i); i++) {
        const karst_component type = karst_component_find(scene, karst_builtin_name(i));
        if (!type.id) continue;
        karst_entity holder = {0};
        const void *setting = NULL;
        OK(karst_scene_next_with(scene, &type, 1, &holder));
        has_builtin[i] |=
            holder.id || (karst_component_get(scene, KARST_SCENE_SETTINGS, type, &setting) == KARST_OK && setting);
    }
}

void cover(sample made, opened original) {
    if (strcmp(made.kind, "grid") == 0) cover_grid(made.file);
    if (original.scene) cover_builtins(original.scene);
    const blob content = read_bytes(made.file);
    for (size_t at = 0; at + 4 <= content.size; at++) {
        for (size_t i = 0; i < COUNT_OF(TAGS); i++) has_tag[i] |= memcmp(content.data + at, TAGS[i], 4) == 0;
    }
    free(content.data);
}

static bool lacks(bool is_covered, const char *name) {
    if (!is_covered) (void)fprintf(stderr, "No sample has %s\n", name);
    return !is_covered;
}

void check_coverage(void) {
    int gaps = 0;
    // Leaves with palettes of their own differ only in the width of an index, so the first of each width will do.
    for (uint32_t form = 0; form <= FORM_BRANCH; form += form && form < FORM_INDEXED ? form : 1) {
        char name[32];
        (void)snprintf(name, sizeof name, "a record of form %u", form);
        gaps += lacks(has_form[form], name);
    }
    EXPECT(!karst_builtin_name(MOST_BUILTINS));
    for (size_t i = 0; karst_builtin_name(i); i++) gaps += lacks(has_builtin[i], karst_builtin_name(i));
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) gaps += lacks(has_tag[i], TAGS[i]);
    EXPECT(gaps == 0);
}
