// Keeps notes as text, and builds the grids and scenes that the encoders' tests share.
#include "losses.h"

#include "support/check.h"

#include <karst/edit.h>

#include <stdio.h>
#include <string.h>

char notes[4096];

static void keep_note(void *user, const char *text) {
    (void)user;
    (void)snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

karst_note_fn *fresh_notes(void) {
    notes[0] = '\0';
    return keep_note;
}

karst_grid *empty_grid(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    return grid;
}

karst_scene *tree_of_props(rng *random, double voxel_size) {
    karst_scene *scene;
    karst_grid_id grids[2];
    karst_entity made[12] = {{0}};
    assert_ok(karst_scene_create(NULL, &scene));
    for (int32_t i = 0; i < 2; i++) {
        karst_grid *grid = empty_grid();
        assert_ok(karst_grid_fill_box(grid, (karst_ivec3){-3, 1, 2}, (karst_ivec3){i ? 300 : 3, 2, 6},
                                      KARST_RGB(9, 200 * i, 9), NULL));
        assert_ok(karst_grid_set(grid, (karst_ivec3){-3, 3, 2}, KARST_RGB(200, 0, 0), NULL));
        assert_ok(karst_scene_add_grid(scene, grid, NULL, &grids[i]));
        karst_grid_destroy(grid);
    }
    for (uint32_t i = 1; i < COUNT_OF(made); i++) {
        karst_transform local =
            *KARST_AT(rng_between(random, -9, 9) * voxel_size, i * voxel_size, rng_between(random, -9, 9) * voxel_size);
        local.rotation =
            i % 4 ? karst_quat_turn((karst_dvec3){i % 4 == 1, i % 4 == 2, i % 4 == 3}, 90.0 * rng_below(random, 4))
                  : karst_quat_turn((karst_dvec3){1, -1, 1}, 120);
        assert_ok(
            karst_entity_spawn(scene,
                               KARST_DESC(karst_entity_desc, .parent = made[rng_below(random, i)], .disabled = i == 11,
                                          .name = (char[]){(char)('a' + i), '\0'}, .transform = &local),
                               &made[i]));
        if (i % 5) assert_ok(karst_entity_show(scene, made[i], grids[i % 3 == 0], voxel_size));
    }
    return scene;
}
