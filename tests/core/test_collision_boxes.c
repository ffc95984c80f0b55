// The boxes for a host's own physics engine are just what collides, and are merged.
#include "box_host.h"
#include "grids.h"
#include "playground.h"
#include "support/check.h"
#include "support/random.h"

typedef struct kit {
    karst_grid *grid;
    karst_voxel rock, slab, stairs, post, water, fern;
} kit;

static karst_voxel add_block(const karst_grid *grid, const karst_block *block) {
    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(grid), block, &id));
    return id;
}

static const karst_block_box steps[] = {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 4}}};

static kit open_kit(void) {
    const karst_block_box post = {{4, 0, 4}, {12, 16, 12}};
    kit made = {.grid = new_grid(NULL)};
    made.rock = add_block(made.grid, KARST_DESC(karst_block, .name = "rock"));
    made.slab = add_block(made.grid, KARST_DESC(karst_block, .name = "slab", .boxes = steps, .box_count = 1));
    made.stairs = add_block(made.grid, KARST_DESC(karst_block, .name = "stairs", .boxes = steps, .box_count = 2));
    made.post = add_block(made.grid, KARST_DESC(karst_block, .name = "post", .boxes = &post, .box_count = 1));
    made.water = add_block(made.grid, KARST_DESC(karst_block, .name = "water", .flags = KARST_BLOCK_LIQUID));
    made.fern = add_block(made.grid, KARST_DESC(karst_block, .name = "fern", .flags = KARST_BLOCK_NO_COLLISION));
    return made;
}

static void update_grid(box_host *host, const karst_grid *grid, const karst_collision_update_desc *desc) {
    assert_ok(karst_collision_update(host->collision, grid, desc));
    follow_boxes(host);
}

static void edit_within(const kit *parts, karst_box cells, rng *random) {
    const karst_voxel values[] = {KARST_AIR,   KARST_AIR,     STONE,       KARST_RGB(1, 2, 3), parts->rock, 999,
                                  parts->slab, parts->stairs, parts->post, parts->water,       parts->fern};
    karst_ivec3 at[2];
    for (uint32_t round = rng_one_in(random, 2) ? 40 : 1, i = 0; i < round; i++) {
        for (int corner = 0; corner < 2; corner++) {
            at[corner] = (karst_ivec3){rng_between(random, cells.min.x, cells.max.x),
                                       rng_between(random, cells.min.y, cells.max.y),
                                       rng_between(random, cells.min.z, cells.max.z)};
        }
        assert_ok(
            karst_grid_fill_box(parts->grid, at[0], at[round == 1], values[rng_below(random, COUNT_OF(values))], NULL));
    }
}

static void check_same_boxes(const box_host *a, const box_host *b) {
    size_t count;
    const karst_collision_section *first = karst_collision_sections(a->collision, &count);
    const karst_collision_section *second = karst_collision_sections(b->collision, NULL);
    assert_int_equal(b->held_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(first[i].box_count, second[i].box_count);
        assert_memory_equal(first[i].boxes, second[i].boxes, first[i].box_count * sizeof *first[i].boxes);
    }
}

static bool all_but_one(void *user, const karst_blocks *blocks, karst_voxel value) {
    return blocks && value != *(const karst_voxel *)user;
}

TEST(boxes_equal_the_voxels_after_every_edit_however_those_are_stored) {
    const int32_t starts[] = {-3, -12345678, KARST_COORD_MAX - 69};
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    for (uint32_t round = 0; round < 6; round++) {
        rng random = {round};
        kit parts = open_kit();
        const uint32_t side = 16U << round / 2;
        const karst_box cells = {{starts[round % 3], -18, -6}, {starts[round % 3] + 69, 17, 17}};
        karst_voxel passable = KARST_AIR;
        box_host host = open_box_host(KARST_DESC(karst_collision_desc, .section_side = side));
        box_host fresh =
            open_box_host(KARST_DESC(karst_collision_desc, .section_side = side, .tasks = karst_pool_tasks(pool)));
        karst_collision_update_desc desc = {sizeof desc, .user = &passable};
        for (int edit = 0; edit < 36; edit++) {
            edit_within(&parts, cells, &random);
            if (edit % 10 == 9) reload(&parts.grid, NULL);
            if (edit == 20 || edit == 28) {
                desc.collides = all_but_one;
                desc.policy = passable = edit == 20 ? STONE : parts.stairs;
            }
            update_grid(&host, parts.grid, &desc);
            check_boxes(&host, 0, parts.grid, cells, passable);
        }
        reload(&parts.grid, NULL);
        update_grid(&fresh, parts.grid, &desc);
        check_same_boxes(&host, &fresh);
        close_box_host(&host);
        close_box_host(&fresh);
        karst_grid_destroy(parts.grid);
    }
    karst_pool_destroy(pool);
}

// Seams are where a host's bodies catch, so a flat floor must have none but at the sections' borders.
TEST(a_flat_floor_is_one_box_a_section_whatever_it_is_made_of) {
    const kit parts = open_kit();
    box_host host = open_box_host(NULL);
    for (int32_t x = -96; x < 128; x++) {
        const karst_voxel value = x % 3 ? KARST_RGB(x & 255, 9, 9) : parts.rock;
        assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){x, -4, 0}, (karst_ivec3){x, -1, 31}, value, NULL));
    }
    assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){-96, 0, 0}, (karst_ivec3){127, 0, 31}, parts.slab, NULL));
    assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){0, 1, 0}, (karst_ivec3){9, 40, 9}, parts.water, NULL));
    update_grid(&host, parts.grid, NULL);
    assert_int_equal(host.held_count, 14);
    assert_int_equal(host.stats.boxes, 14);
    const karst_collision_box cubes = {{0, 28, 0}, {32, 32, 32}}, slabs = {{0, 0, 0}, {32, 0.5F, 32}};
    for (size_t i = 0; i < host.held_count; i++)
        assert_memory_equal(host.held[i].boxes, host.held[i].corner.y < 0 ? &cubes : &slabs, sizeof cubes);

    // Stairs share the slabs' box, and their upper steps join along the row.
    assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){2, 0, 5}, (karst_ivec3){20, 0, 5}, parts.stairs, NULL));
    update_grid(&host, parts.grid, NULL);
    assert_int_equal(host.stats.boxes, 15);
    close_box_host(&host);
    karst_grid_destroy(parts.grid);
}

TEST(redefining_a_block_rebuilds_only_the_sections_whose_shape_it_changes) {
    const kit parts = open_kit();
    karst_blocks *blocks = karst_grid_blocks(parts.grid);
    box_host host = open_box_host(NULL);
    assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){0, -1, 0}, (karst_ivec3){99, -1, 9}, parts.rock, NULL));
    assert_ok(karst_grid_fill_box(parts.grid, (karst_ivec3){40, 3, 2}, (karst_ivec3){40, 5, 2}, parts.fern, NULL));
    update_grid(&host, parts.grid, NULL);
    assert_ok(karst_blocks_set(blocks, parts.rock, KARST_DESC(karst_block, .name = "rock", .look = STONE, .glow = 2)));
    update_grid(&host, parts.grid, NULL);
    assert_int_equal(host.stats.rebuilt + host.changes[0], 0);

    const karst_block_box stem = {{7, 0, 1}, {10, 16, 15}};
    assert_ok(
        karst_blocks_set(blocks, parts.fern, KARST_DESC(karst_block, .name = "fern", .boxes = &stem, .box_count = 1)));
    update_grid(&host, parts.grid, NULL);
    assert_true(host.stats.rebuilt == 1 && host.changes[0] == 1 && host.stats.boxes == 5);
    const karst_collision_box expected = {{8.4375F, 3, 2.0625F}, {8.625F, 6, 2.9375F}};
    assert_memory_equal(karst_collision_events(host.collision, NULL)->section.boxes, &expected, sizeof expected);

    assert_ok(
        karst_blocks_set(blocks, parts.fern, KARST_DESC(karst_block, .name = "fern", .boxes = steps, .box_count = 1)));
    assert_ok(karst_blocks_set(blocks, parts.rock,
                               KARST_DESC(karst_block, .name = "rock", .flags = KARST_BLOCK_NO_COLLISION)));
    update_grid(&host, parts.grid, NULL);
    assert_true(host.changes[KARST_SECTION_REMOVED] == 4 && host.changes[KARST_SECTION_REPLACED] == 1);
    close_box_host(&host);
    karst_grid_destroy(parts.grid);
}

TEST(ground_that_is_not_loaded_has_its_boxes_and_keeps_them_through_edits_elsewhere) {
    karst_grid *land, *untouched;
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_create_endless(NULL, &land));
    assert_ok(karst_grid_ground(land, (karst_ivec3){0, 1000, 0}, &ground));
    const int32_t y = (int32_t)ground.height & -32;
    const karst_box cells = {{-32, y - 32, -32}, {31, y + 31, 31}};
    const karst_dbox region = {{-31, y - 31, -31}, {31, y + 31, 31}};
    const karst_collision_update_desc *desc =
        KARST_DESC(karst_collision_update_desc, .regions = &region, .region_count = 1);
    box_host host = open_box_host(NULL);
    assert_status(karst_collision_update(host.collision, land, NULL), KARST_ERROR_ARGUMENT);
    assert_error_mentions("needs regions");
    update_grid(&host, land, desc);
    assert_true(host.stats.rebuilt == 8 && host.stats.boxes > 20);
    check_boxes(&host, 0, land, cells, KARST_AIR);
    untouched = frozen_copy(land);

    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){9000, 0, 0}, 4000, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){16, y - 16, 16}, 9, STONE,
                                   KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT)));
    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){-16, y - 16, -16}, 9, KARST_AIR, NULL));
    update_grid(&host, land, desc);
    assert_true(host.stats.rebuilt == 1 && host.changes[0] == 1);
    check_boxes(&host, 0, land, cells, KARST_AIR);

    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){3000, y, 0}, 2990, KARST_AIR, NULL)); // Kept as a shape.
    update_grid(&host, land, desc);
    assert_true(host.stats.rebuilt >= 2 && host.stats.rebuilt <= 4);
    check_boxes(&host, 0, land, cells, KARST_AIR);
    update_grid(&host, untouched, desc);
    check_boxes(&host, 0, untouched, cells, KARST_AIR);
    karst_grid_destroy(untouched);
    karst_grid_destroy(land);
    close_box_host(&host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_equal_the_voxels_after_every_edit_however_those_are_stored),
        cmocka_unit_test(a_flat_floor_is_one_box_a_section_whatever_it_is_made_of),
        cmocka_unit_test(redefining_a_block_rebuilds_only_the_sections_whose_shape_it_changes),
        cmocka_unit_test(ground_that_is_not_loaded_has_its_boxes_and_keeps_them_through_edits_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
