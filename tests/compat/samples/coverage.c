// Makes sure that the samples leave out no form of record, built-in component, section or message.
#include "sample.h"
#include "voxel/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BUILTINS = 64 };

static const char *const TAGS[] = {"SCEN", "BSET", "DEFS", "CHNK", "BRCH", "RCPE", "GRID", "ENTY", "TYPE", "LIST",
                                   "COMP", "KGDF", "KGSM", "KEDF", "KESM", "KSDF", "KSSM", "KREC", "KIDX", "KCMT"};

static bool has_form[UINT8_MAX + 1], has_builtin[MOST_BUILTINS], has_tag[COUNT_OF(TAGS)];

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

/// Coded leaves are read alike if they agree in the width of a choice, or in their narrowing, and in what has an entry.
static int lacking_codings(bool by_voxel) {
    bool has_width[NODE_CELLS] = {false}, has_narrowing[MOST_NARROWING + 1] = {false};
    for (uint32_t form = FORM_SINGLE + 1; form <= UINT8_MAX; form++) {
        if (!has_form[form] || !form_is_coded(form) || IS_BY_VOXEL(form) != by_voxel) continue;
        has_width[bit_width(LAST_COLOR_OF(form))] = has_narrowing[NARROWING_OF(form)] = true;
    }
    int gaps = 0;
    for (uint32_t width = 0; width <= bit_width((by_voxel ? MOST_VOXEL_COLORS : MOST_BLOCK_COLORS) - 1); width++)
        gaps += lacks(has_width[width], by_voxel ? "each width of choice by voxel" : "each width of choice by block");
    for (uint32_t narrowing = 0; narrowing <= MOST_NARROWING; narrowing++)
        gaps += lacks(has_narrowing[narrowing], by_voxel ? "each narrowing by voxel" : "each narrowing by block");
    return gaps;
}

void check_coverage(void) {
    static const uint32_t FORMS[] = {FORM_SINGLE, FORM_RAW, FORM_UNIFORM, FORM_NARROW, FORM_WIDE, FORM_BRANCH};
    int gaps = lacking_codings(false) + lacking_codings(true);
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "a record of form %02X", FORMS[i]);
        gaps += lacks(has_form[FORMS[i]], name);
    }
    EXPECT(!karst_builtin_name(MOST_BUILTINS));
    for (size_t i = 0; karst_builtin_name(i); i++) gaps += lacks(has_builtin[i], karst_builtin_name(i));
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) gaps += lacks(has_tag[i], TAGS[i]);
    EXPECT(gaps == 0);
}
