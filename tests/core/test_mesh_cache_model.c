// Whatever is done to a grid, its blocks and a cache, a host that applies the events ends with what fresh meshing
// gives.
#include "cache_host.h"
#include "support/allocator.h"

enum { BLOCKS = 5, TEXTURES = 2, PROFILES = 2, MOST_JOBS = 6, GLASS_MATERIAL = 7 };

static const karst_mesh_desc recipes[] = {
    {.struct_size = sizeof(karst_mesh_desc), .flags = KARST_MESH_PACKED},
    {.struct_size = sizeof(karst_mesh_desc), .flags = KARST_MESH_PACKED | KARST_MESH_OCCLUSION},
    {.struct_size = sizeof(karst_mesh_desc)},
    {.struct_size = sizeof(karst_mesh_desc), .flags = KARST_MESH_WATERTIGHT},
    {.struct_size = sizeof(karst_mesh_desc), .mesher = KARST_MESHER_SMOOTH},
    {.struct_size = sizeof(karst_mesh_desc), .mesher = KARST_MESHER_HYBRID},
};

typedef struct game {
    rng random;
    test_allocator allocator;
    cache_host host;
    karst_grid *grid, *saved;
    karst_box room, region;
    karst_mesh_profile profiles[PROFILES];
    const karst_mesh_desc *descs[PROFILES];
    karst_mesh_job *jobs[MOST_JOBS];
} game;

static karst_voxel any_look(rng *random) {
    return KARST_VOXEL(rng_one_in(random, 2) ? GLASS_MATERIAL : KARST_MATTE, 100 * rng_below(random, 2), 9, 9);
}

/// Air, a colour, a block or an id with no block.
static karst_voxel any_value(rng *random) {
    return rng_one_in(random, 4) ? any_look(random) : rng_below(random, BLOCKS + 2);
}

/// Mostly within a voxel of a section's border, where the rules are.
static karst_ivec3 any_cell(game *g) {
    const karst_ivec3 cell = random_cell(&g->random, g->room);
    int32_t axes[3] = {cell.x, cell.y, cell.z};
    for (int axis = 0; axis < 3; axis++) {
        if (!rng_one_in(&g->random, 4)) axes[axis] = rng_between(&g->random, -2, 1);
    }
    return at(axes[0], axes[1], axes[2]);
}

static void edit_voxels(game *g) {
    const karst_ivec3 cell = any_cell(g);
    const karst_ivec3 other = rng_one_in(&g->random, 4) ? any_cell(g) : cell;
    assert_ok(karst_grid_fill_box(g->grid, cell, other, any_value(&g->random), NULL));
}

/// Changes one thing, so that no other change can hide a failure to notice it.
static void change_block(game *g) {
    static const karst_block_box shapes[] = {{{0, 0, 0}, {16, 8, 16}}, {{4, 0, 4}, {12, 16, 12}}};
    rng *random = &g->random;
    const karst_voxel id = 1 + rng_below(random, BLOCKS);
    const karst_block_variant variants[] = {{.look = RED}, {.weight = 1 + rng_below(random, 2), .look = BLUE}};
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(karst_grid_blocks(g->grid), id, &block));
    switch (rng_below(random, 8)) {
    case 0:
        block.look = any_look(random);
        break;
    case 1:
        block.textures[3] = rng_below(random, TEXTURES + 1);
        break;
    case 2:
        block.render_class = rng_between(random, KARST_OPAQUE, KARST_TRANSPARENT);
        break;
    case 3:
        block.hides = rng_between(random, KARST_HIDES_ALL, KARST_HIDES_NONE);
        break;
    case 4:
        block.flags ^= KARST_BLOCK_SMOOTH;
        break;
    case 5:
        block.covered = block.covered ? 0 : id % BLOCKS + 1;
        break;
    case 6:
        block.boxes = &shapes[rng_below(random, 2)];
        block.box_count = rng_below(random, 2);
        break;
    default:
        block.variants = variants, block.variant_count = rng_below(random, 3);
    }
    assert_ok(karst_blocks_set(karst_grid_blocks(g->grid), id, &block));
}

static void change_seed_or_material(game *g) {
    karst_blocks *blocks = karst_grid_blocks(g->grid);
    const float transparency = 0.25F * (float)rng_below(&g->random, 3);
    if (rng_one_in(&g->random, 2)) {
        assert_ok(karst_blocks_set_seed(blocks, rng_below(&g->random, 1000)));
    } else {
        assert_ok(karst_blocks_set_material(blocks, GLASS_MATERIAL,
                                            KARST_DESC(karst_material, .transparency = transparency)));
    }
}

static void save_undo_or_pack(game *g) {
    karst_grid *saved = g->saved;
    switch (rng_below(&g->random, 3)) {
    case 0:
        g->saved = frozen_copy(g->grid);
        karst_grid_destroy(saved);
        break;
    case 1:
        karst_grid_destroy(g->grid);
        assert_ok(karst_grid_copy(saved, NULL, &g->grid));
        break;
    default:
        assert_ok(karst_grid_pack(g->grid));
    }
}

static void move_region(game *g) {
    const bool is_all = rng_one_in(&g->random, 2);
    g->region = is_all ? g->room : random_box(&g->random, g->room);
    assert_ok(karst_mesh_cache_set_region(g->host.cache, is_all ? NULL : &g->region));
}

static void replace_profile(game *g, uint32_t index) {
    if (g->descs[index]) assert_ok(karst_mesh_cache_remove_profile(g->host.cache, g->profiles[index]));
    g->descs[index] = &recipes[rng_below(&g->random, COUNT_OF(recipes))];
    g->profiles[index] = host_add_profile(&g->host, g->descs[index]);
}

static void update(game *g) {
    const karst_ivec3 cell = random_cell(&g->random, g->room);
    karst_mesh_update_desc desc = {.struct_size = sizeof desc, .focus = &(karst_dvec3){cell.x, cell.y, cell.z}};
    desc.max_meshes = rng_below(&g->random, 4);
    desc.flags = rng_one_in(&g->random, 2) ? KARST_MESH_UPDATE_MARK_ONLY : 0;
    assert_ok(karst_mesh_cache_update(g->host.cache, g->grid, &desc));
}

static void take_or_finish_job(game *g) {
    karst_mesh_job **job = &g->jobs[rng_below(&g->random, MOST_JOBS)];
    if (!*job) {
        assert_ok(karst_mesh_cache_take_job(g->host.cache, job));
        return;
    }
    if (!rng_one_in(&g->random, 4)) karst_mesh_job_run(*job);
    assert_ok(karst_mesh_cache_finish_job(g->host.cache, *job));
    *job = NULL;
}

static void check(game *g) {
    host_flush(&g->host, g->grid);
    for (uint32_t i = 0; i < PROFILES; i++) host_check(&g->host, g->profiles[i], g->descs[i], g->grid, g->region);
    for (size_t i = 0; i < g->host.count; i++) {
        const uint64_t profile = g->host.held[i].profile.id;
        assert_true(profile == g->profiles[0].id || profile == g->profiles[1].id);
    }
}

static void take_turn(game *g) {
    switch (rng_below(&g->random, 20)) {
    case 0:
        move_region(g);
        break;
    case 1:
        replace_profile(g, rng_below(&g->random, PROFILES));
        break;
    case 2:
        save_undo_or_pack(g);
        break;
    case 3:
        change_seed_or_material(g);
        break;
    case 4:
    case 5:
        change_block(g);
        break;
    case 6:
        host_poll(&g->host);
        break;
    case 7:
    case 8:
    case 9:
        update(g);
        break;
    case 10:
    case 11:
    case 12:
        take_or_finish_job(g);
        break;
    case 13:
    case 14:
    case 15:
        check(g);
        break;
    default:
        edit_voxels(g);
    }
}

static karst_grid *grid_with_blocks(const karst_allocator *allocator) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = allocator));
    static const uint8_t pixel[4] = {1, 2, 3, 255};
    for (uint32_t i = 0, id; i < BLOCKS; i++) {
        const char name[] = {(char)('a' + i), 0};
        const karst_texture *texture =
            KARST_DESC(karst_texture, .name = name, .width = 1, .height = 1, .pixels = pixel);
        if (i < TEXTURES) assert_ok(karst_blocks_add_texture(karst_grid_blocks(grid), texture, &id));
        assert_ok(karst_blocks_add(karst_grid_blocks(grid), KARST_DESC(karst_block, .name = name), &id));
    }
    return grid;
}

static void play(uint64_t seed, uint32_t side, uint32_t workers, uint32_t turns) {
    game g = {.random = {seed}, .room = {all(-18), all(13)}};
    g.region = g.room;
    test_allocator_init(&g.allocator);
    g.grid = grid_with_blocks(&g.allocator.interface);
    g.host = host_create(KARST_DESC(karst_mesh_cache_desc, .section_side = side, .workers = workers,
                                    .allocator = &g.allocator.interface));
    for (uint32_t i = 0; i < PROFILES; i++) replace_profile(&g, i);
    for (int i = 0; i < 30; i++) edit_voxels(&g);
    g.saved = frozen_copy(g.grid);
    for (uint32_t turn = 0; turn < turns; turn++) take_turn(&g);
    check(&g);
    for (uint32_t i = 0; i < MOST_JOBS; i++) {
        karst_mesh_job_run(g.jobs[i]);
        if (g.jobs[i]) assert_ok(karst_mesh_cache_finish_job(g.host.cache, g.jobs[i]));
    }
    assert_int_equal(host_poll(&g.host), 0);
    host_destroy(&g.host);
    karst_grid_destroy(g.saved);
    karst_grid_destroy(g.grid);
    assert_int_equal(g.allocator.live_bytes, 0);
}

TEST(a_host_ends_with_what_fresh_meshing_gives) {
    for (uint64_t seed = 0; seed < 12; seed++) play(seed, 16, 0, 300);
    play(100, 32, 0, 200);
    play(101, 64, 0, 40);
}

TEST(so_it_does_with_workers) {
    for (uint64_t seed = 0; seed < 3; seed++) play(200 + seed, 16, 2, 200);
}

/// These fill whole nodes of the tree, which the cache does not look inside.
TEST(so_it_does_with_large_uniform_boxes) {
    rng random = {5};
    karst_grid *grid = grid_with_blocks(NULL);
    cache_host host = host_create(NULL);
    const karst_mesh_profile plain = host_add_profile(&host, &recipes[0]),
                             shaded = host_add_profile(&host, &recipes[1]);
    const karst_box nodes = {all(-1), all(1)}, room = {all(-64), all(127)};
    for (int turn = 0; turn < 30; turn++) {
        const karst_box box = random_box(&random, nodes);
        const karst_ivec3 min = at(box.min.x * 64, box.min.y * 64, box.min.z * 64);
        const karst_ivec3 max = at(box.max.x * 64 + 63, box.max.y * 64 + 63, box.max.z * 64 + 63);
        const karst_render_class render_class = rng_one_in(&random, 2) ? KARST_OPAQUE : KARST_TRANSPARENT;
        if (turn % 3 == 2) {
            assert_ok(karst_blocks_set(karst_grid_blocks(grid), 1,
                                       KARST_DESC(karst_block, .name = "a", .render_class = render_class)));
        } else {
            assert_ok(karst_grid_fill_box(grid, min, max, rng_below(&random, 3), NULL));
        }
        host_flush(&host, grid);
        host_check(&host, plain, &recipes[0], grid, room);
        host_check(&host, shaded, &recipes[1], grid, room);
    }
    host_destroy(&host);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_ends_with_what_fresh_meshing_gives),
        cmocka_unit_test(so_it_does_with_workers),
        cmocka_unit_test(so_it_does_with_large_uniform_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
