// Blocks keep their facing, shape and look through pastes and flattening.
#include "grids.h"
#include "support/allocator.h"
#include "support/check.h"

#include <karst/karst.h>
#include <karst/query.h>

#include <string.h>

static const karst_ivec3 ORIGIN = {0, 0, 0};

static karst_grid *grid_beside(const karst_grid *other) {
    return new_grid(KARST_DESC(karst_grid_desc, .blocks = karst_grid_blocks(other)));
}

static karst_voxel id_of(const karst_grid *grid, const char *name) {
    const karst_voxel id = karst_blocks_find(karst_grid_blocks(grid), name);
    assert_true(id != KARST_AIR);
    return id;
}

/// With a built-in set of its own.
static karst_grid *lone_block(const char *name) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    assert_ok(karst_grid_set(grid, ORIGIN, id_of(grid, name), NULL));
    return grid;
}

static karst_block block_of(const karst_grid *grid, karst_voxel id) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(karst_grid_blocks(grid), id, &block));
    return block;
}

static karst_voxel only_voxel(const karst_grid *grid) {
    assert_int_equal(karst_grid_count(grid), 1);
    return karst_grid_get(grid, bounds_of(grid).min);
}

static void paste_anew(karst_grid *target, const karst_grid *source, karst_orientation orientation) {
    assert_ok(karst_grid_clear(target, NULL));
    assert_ok(karst_grid_paste(target, source, KARST_DESC(karst_paste_desc, .orientation = orientation), NULL));
}

/// Where a paste takes a cell, and so with sixteenths for cells, where it takes a part of a block.
static karst_ivec3 turned_cell(karst_ivec3 cell, karst_orientation orientation) {
    karst_grid *source = new_grid(NULL), *target = new_grid(NULL);
    assert_ok(karst_grid_set(source, cell, KARST_RGB(1, 2, 3), NULL));
    paste_anew(target, source, orientation);
    const karst_ivec3 turned = bounds_of(target).min;
    karst_grid_destroy(source);
    karst_grid_destroy(target);
    return turned;
}

static uint32_t face_towards(karst_ivec3 cell) {
    if (abs(cell.x) > 2) return cell.x > 0 ? 1U : 0U;
    if (abs(cell.y) > 2) return cell.y > 0 ? 3U : 2U;
    return cell.z > 0 ? 5U : 4U;
}

static const char *texture_name(const karst_grid *grid, uint32_t id) {
    karst_texture texture = {.struct_size = sizeof texture};
    return karst_blocks_texture(karst_grid_blocks(grid), id, &texture) ? texture.name : "";
}

TEST(boxes_and_faces_turn_as_cells_do) {
    static const karst_ivec3 OUTWARDS[6] = {{-9, 0, 0}, {9, 0, 0}, {0, -9, 0}, {0, 9, 0}, {0, 0, -9}, {0, 0, 9}};
    karst_grid *source = lone_block("stone"), *targets[2] = {grid_beside(source), new_grid(NULL)};
    const karst_block_variant variant = {.textures = {7, 8, 9, 10, 11, 0}};
    karst_voxel die;
    assert_ok(karst_blocks_add(karst_grid_blocks(source),
                               KARST_DESC(karst_block, .name = "die", .textures = {1, 2, 3, 4, 5, 6}, .box_count = 1,
                                          .boxes = &(karst_block_box){{1, 2, 3}, {2, 3, 4}}, .variant_count = 1,
                                          .variants = &variant),
                               &die));
    assert_ok(karst_grid_set(source, ORIGIN, die, NULL));
    for (karst_orientation step = 0; step < 4 * 48; step++) {
        const karst_orientation orientation = step % 48;
        karst_grid *target = targets[step / 48 % 2];
        paste_anew(target, source, orientation);
        const karst_block turned = block_of(target, only_voxel(target));
        const karst_ivec3 speck = turned_cell((karst_ivec3){1, 2, 3}, orientation);
        const uint8_t *min = turned.boxes->min, *max = turned.boxes->max;
        assert_true(min[0] == (speck.x & 15) && min[1] == (speck.y & 15) && min[2] == (speck.z & 15));
        assert_true(max[0] == min[0] + 1 && max[1] == min[1] + 1 && max[2] == min[2] + 1);
        for (uint32_t face = 0; face < 6; face++) {
            const uint32_t to = face_towards(turned_cell(OUTWARDS[face], orientation));
            assert_true(!strcmp(texture_name(target, turned.textures[to]), texture_name(source, face + 1)));
            assert_true(!strcmp(texture_name(target, turned.variants->textures[to]),
                                texture_name(source, variant.textures[face])));
        }
    }
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(source)), die + 47);
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(targets[1])), 48);
    for (int i = 0; i < 2; i++) karst_grid_destroy(targets[i]);
    karst_grid_destroy(source);
}

TEST(a_turn_uses_the_blocks_that_the_set_has) {
    static const struct {
        const char *from, *to;
        karst_orientation orientation;
    } CASES[] = {{"stairs_north", "stairs_west", KARST_TURN_Y_90},
                 {"stairs_north", "stairs_south", KARST_TURN_Y_180},
                 {"stairs_east", "stairs_west", KARST_MIRROR_X},
                 {"stairs_north", "stairs_north", KARST_MIRROR_X},
                 {"grass", "grass", KARST_TURN_Y_90},
                 {"slab", "slab", KARST_TURN_Y_270},
                 {"oak_log", "oak_log", KARST_MIRROR_Y},
                 {"bricks", "bricks", 29}};
    karst_grid *source = lone_block("stone"), *target = grid_beside(source);
    const uint32_t count = karst_blocks_last_id(karst_grid_blocks(source));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_ok(karst_grid_set(source, ORIGIN, id_of(source, CASES[i].from), NULL));
        paste_anew(target, source, CASES[i].orientation);
        assert_int_equal(only_voxel(target), id_of(target, CASES[i].to));
    }
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(source)), count);
    karst_grid_destroy(target);
    karst_grid_destroy(source);
}

TEST(a_turn_that_runs_out_of_memory_adds_no_block) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_grid *source = lone_block("grass");
    karst_grid *target = new_grid(KARST_DESC(karst_grid_desc, .allocator = &allocator.interface));
    for (size_t granted = 0;; granted++) {
        test_allocator_refuse_after(&allocator, granted);
        const karst_status status =
            karst_grid_paste(target, source, KARST_DESC(karst_paste_desc, .orientation = KARST_MIRROR_Y), NULL);
        if (!test_allocator_disarm(&allocator) || status == KARST_OK) break;
        assert_int_equal(status, KARST_ERROR_MEMORY);
        assert_true(karst_grid_count(target) == 0 && karst_blocks_last_id(karst_grid_blocks(target)) == 0);
    }
    assert_true(!strcmp(texture_name(target, block_of(target, only_voxel(target)).textures[3]), "dirt"));
    karst_grid_destroy(target);
    karst_grid_destroy(source);
    assert_int_equal(allocator.live_bytes, 0);
}

/// Shows grids in a row along X, two units apart and each turned about Y, and flattens that.
static karst_grid *flattened(karst_grid *const *grids, int count, double degrees, double voxel_size) {
    karst_scene *scene = NULL;
    karst_grid *flat = NULL;
    assert_ok(karst_scene_create(NULL, &scene));
    for (int i = 0; i < count; i++) {
        const karst_transform place = {{2.0 * i, 0, 0}, karst_quat_turn((karst_dvec3){0, 1, 0}, degrees), {1, 1, 1}};
        karst_grid_id id;
        karst_entity entity;
        assert_ok(karst_scene_add_grid(scene, grids[i], NULL, &id));
        assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = &place), &entity));
        assert_ok(karst_entity_show(scene, entity, id, 1));
    }
    assert_ok(karst_scene_flatten(scene, voxel_size, &flat));
    karst_scene_destroy(scene);
    for (int i = 0; i < count; i++) karst_grid_destroy(grids[i]);
    return flat;
}

TEST(flattening_turns_blocks) {
    karst_grid *flat = flattened((karst_grid *[]){lone_block("stairs_north")}, 1, 180, 1);
    assert_int_equal(only_voxel(flat), id_of(flat, "stairs_south"));
    karst_grid_destroy(flat);

    karst_grid *oven = lone_block("stone");
    assert_ok(karst_blocks_set(karst_grid_blocks(oven), 1, KARST_DESC(karst_block, .name = "oven", .textures = {5})));
    flat = flattened(&oven, 1, 180, 0.5);
    assert_int_equal(block_of(flat, karst_grid_get(flat, bounds_of(flat).min)).textures[1], 5);
    karst_grid_destroy(flat);
}

TEST(sampling_follows_a_blocks_shape) {
    for (uint64_t side = 4; side <= 256; side *= 8) {
        karst_grid *flat = flattened((karst_grid *[]){lone_block("stairs_north")}, 1, 0, 1 / (double)side);
        const int32_t last = (int32_t)side - 1;
        assert_int_equal(karst_grid_count(flat), side * side * side / 4 * 3);
        assert_int_equal(karst_grid_get(flat, (karst_ivec3){0, last, last}), KARST_AIR);
        assert_int_equal(karst_grid_get(flat, (karst_ivec3){0, last, 0}),
                         karst_blocks_look(karst_grid_blocks(flat), id_of(flat, "stairs_north")));
        karst_grid_destroy(flat);
    }
}

/// Grass over blue dirt, which in turn looks like grass when covered.
static karst_grid *odd_grass(void) {
    karst_grid *grid = lone_block("grass");
    karst_block dirt = block_of(grid, id_of(grid, "dirt"));
    dirt.look = KARST_RGB(0, 0, 255);
    dirt.covered = id_of(grid, "grass");
    assert_ok(karst_blocks_set(karst_grid_blocks(grid), id_of(grid, "dirt"), &dirt));
    return grid;
}

TEST(flattening_keeps_apart_different_blocks_of_one_name) {
    for (int cells = 1; cells <= 2; cells++) {
        karst_grid *flat = flattened(
            (karst_grid *[]){lone_block("grass"), odd_grass(), odd_grass(), lone_block("grass")}, 4, 0, 1.0 / cells);
        karst_voxel row[4];
        for (int i = 0; i < 4; i++) row[i] = karst_grid_get(flat, (karst_ivec3){2 * i * cells, 0, 0});
        assert_true(row[0] == id_of(flat, "grass") && row[3] == row[0] && row[1] != row[0] && row[2] == row[1]);
        const karst_block dirt = block_of(flat, block_of(flat, row[1]).covered);
        assert_true(dirt.look == KARST_RGB(0, 0, 255) && dirt.covered == row[1] && !strncmp(dirt.name, "dirt#", 5));
        assert_int_equal(karst_blocks_last_id(karst_grid_blocks(flat)), id_of(flat, "lamp") + 2);
        karst_grid_destroy(flat);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_and_faces_turn_as_cells_do),
        cmocka_unit_test(a_turn_uses_the_blocks_that_the_set_has),
        cmocka_unit_test(a_turn_that_runs_out_of_memory_adds_no_block),
        cmocka_unit_test(flattening_turns_blocks),
        cmocka_unit_test(sampling_follows_a_blocks_shape),
        cmocka_unit_test(flattening_keeps_apart_different_blocks_of_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
