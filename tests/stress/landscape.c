// Makes and edits the worlds that the subsystems must agree about.
#include "landscape.h"

#include "core/edits.h"

enum { REACH = 10, HEIGHT_REACH = 7 };

static const karst_block_box WHOLE = {{0, 0, 0}, {16, 16, 16}}, SLAB = {{0, 0, 0}, {16, 8, 16}},
                             SHELF = {{0, 11, 0}, {16, 16, 16}}, POST = {{6, 0, 6}, {10, 16, 10}},
                             PUDDLE = {{0, 0, 0}, {16, 13, 16}},
                             STAIRS[] = {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 9}}};

static const karst_block BLOCKS[] = {
    {.name = "test slab", .boxes = &SLAB, .box_count = 1},
    {.name = "test shelf", .boxes = &SHELF, .box_count = 1},
    {.name = "test post", .boxes = &POST, .box_count = 1},
    {.name = "test stairs", .boxes = STAIRS, .box_count = 2},
    {.name = "test glass", .render_class = KARST_TRANSPARENT},
    {.name = "test leaves", .render_class = KARST_CUTOUT, .flags = KARST_BLOCK_NO_SUPPORT},
    {.name = "test thorns", .flags = KARST_BLOCK_NO_WALKING},
    {.name = "test curtain", .flags = KARST_BLOCK_NO_COLLISION},
    {.name = "test reed", .flags = KARST_BLOCK_NO_COLLISION | KARST_BLOCK_NO_SUPPORT, .boxes = &POST, .box_count = 1},
    {.name = "test water", .flags = KARST_BLOCK_LIQUID, .render_class = KARST_TRANSPARENT},
    {.name = "test puddle", .flags = KARST_BLOCK_LIQUID, .boxes = &PUDDLE, .box_count = 1},
};

karst_block landscape_block(const landscape *world, karst_voxel value) {
    karst_block block = {.struct_size = sizeof block};
    if (!karst_blocks_get(karst_grid_blocks(world->grid), value, &block)) block = (karst_block){0};
    if (block.box_count == 0) {
        block.boxes = &WHOLE;
        block.box_count = 1;
    }
    return block;
}

static karst_voxel random_solid(const landscape *world, rng *random) {
    if (!world->kind.has_blocks || rng_one_in(random, 4)) return RED + rng_below(random, 3);
    return karst_blocks_find(karst_grid_blocks(world->grid), BLOCKS[rng_below(random, COUNT_OF(BLOCKS))].name);
}

static void apply(landscape *world, const edit *change) {
    assert_ok(edit_apply_to_grid(change, world->grid, NULL));
    edit_apply_to_dense(change, &world->array);
}

static void follow_the_grid(landscape *world) {
    const karst_box room = world->array.box;
    const karst_dbox region = {{room.min.x, room.min.y, room.min.z}, {room.max.x + 1, room.max.y + 1, room.max.z + 1}};
    assert_ok(
        karst_collision_update_scene(world->collision, world->scene,
                                     KARST_DESC(karst_collision_update_desc, .regions = &region, .region_count = 1)));
    // Meshes show only what is loaded.
    karst_grid *loaded;
    assert_ok(karst_grid_copy(world->grid, world->kind.stored == STORED_ENDLESS ? &room : NULL, &loaded));
    host_flush(&world->meshes, world->kind.stored == STORED_ENDLESS ? loaded : world->grid);
    karst_grid_destroy(loaded);
}

void landscape_edit(landscape *world, uint64_t seed, int edits) {
    static const edit_kind KINDS[] = {EDIT_VOXEL, EDIT_VOXEL, EDIT_VOXEL, EDIT_BOX, EDIT_BALL, EDIT_CAPSULE};
    rng random = {seed};
    for (int i = 0; i < edits; i++) {
        edit change = {.kind = KINDS[rng_below(&random, COUNT_OF(KINDS))]};
        change.desc = *KARST_DESC(karst_edit_desc, .flags = KARST_EDIT_CLIP);
        change.start = random_cell(&random, world->array.box);
        change.end = random_cell(
            &random, cube_around(change.start, change.kind == EDIT_BALL || change.kind == EDIT_VOXEL ? 0 : 3));
        if (change.kind == EDIT_BALL || change.kind == EDIT_CAPSULE) change.radius = rng_real(&random, 0, 2.2);
        change.value = rng_one_in(&random, 3) ? KARST_AIR : random_solid(world, &random);
        apply(world, &change);
    }
    follow_the_grid(world);
}

/// Patches of floor, so that there is somewhere to walk, with a few holes right through.
static void lay_ground(landscape *world, rng *random) {
    const karst_box room = world->array.box;
    for (int32_t z = room.min.z; z <= room.max.z; z += 3) {
        for (int32_t x = room.min.x; x <= room.max.x; x += 3) {
            const int32_t top = room.min.y + rng_between(random, 2, 3);
            edit patch = {.kind = EDIT_BOX, .start = {x, room.min.y, z}, .end = {x + 2, top, z + 2}};
            patch.desc = *KARST_DESC(karst_edit_desc, .flags = KARST_EDIT_CLIP);
            patch.value = rng_one_in(random, 12) ? KARST_AIR : random_solid(world, random);
            apply(world, &patch);
        }
    }
}

static karst_box room_around(karst_ivec3 middle) {
    const karst_ivec3 reach = {REACH, HEIGHT_REACH, REACH};
    return between(minus(middle, reach), plus(middle, reach));
}

static void create_endless(landscape *world) {
    karst_generator *generator;
    karst_ground found = {.struct_size = sizeof found};
    karst_ivec3 middle = world->kind.middle;
    assert_ok(karst_generator_create(NULL, &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &world->grid));
    assert_ok(karst_grid_ground(world->grid, at(middle.x, KARST_COORD_MAX, middle.z), &found));
    karst_grid_destroy(world->grid);

    middle.y = (int32_t)found.height + 2;
    world->array = dense_create(room_around(middle));
    const karst_box *room = &world->array.box;
    assert_ok(karst_generator_read(generator, *room, 0, world->array.values, box_volume(*room)));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .extent = room),
                                        &world->grid));
    karst_generator_destroy(generator);
    if (world->kind.stored != STORED_STREAMED) return;

    karst_stream *stream;
    const karst_dvec3 eye = {middle.x, middle.y, middle.z};
    assert_ok(karst_stream_create(world->grid, NULL, &stream));
    assert_ok(karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .position = eye, .load_radius = 32), NULL));
    assert_ok(karst_stream_flush(stream));
    karst_stream_destroy(stream);
}

static void create_subsystems(landscape *world) {
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_create(NULL, &world->scene));
    assert_ok(karst_scene_add_grid(world->scene, world->grid, NULL, &id));
    assert_ok(karst_entity_spawn(world->scene, NULL, &entity));
    assert_ok(karst_entity_show(world->scene, entity, id, 1));
    assert_ok(karst_entity_set_collider(world->scene, entity, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS)));
    assert_ok(karst_physics_create(world->scene, NULL, &world->physics));
    assert_ok(karst_collision_create(KARST_DESC(karst_collision_desc, .section_side = 16), &world->collision));
    assert_ok(karst_map_create(NULL, &world->map));
    assert_ok(karst_navigator_create(KARST_DESC(karst_navigator_desc, .flags = KARST_ROUTE_FOUR_WAY,
                                                .height = WALKER_HEIGHT / 16.0F, .max_step = WALKER_STEP / 16.0F,
                                                .max_drop = WALKER_DROP / 16.0F),
                                     &world->navigator));
    const karst_mesh_desc *descs[MESH_PROFILES] = {NULL, KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_SIMPLE),
                                                   KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_WATERTIGHT)};
    world->meshes = host_create(KARST_DESC(karst_mesh_cache_desc, .section_side = 16));
    for (int i = 0; i < MESH_PROFILES; i++) world->profiles[i] = host_add_profile(&world->meshes, descs[i]);
}

landscape landscape_create(landscape_kind kind, uint64_t seed) {
    landscape world = {.kind = kind};
    rng random = {seed};
    const bool is_endless = kind.stored == STORED_ENDLESS || kind.stored == STORED_STREAMED;
    if (is_endless) {
        create_endless(&world);
    } else {
        world.array = dense_create(room_around(kind.middle));
        world.grid = new_grid(KARST_DESC(karst_grid_desc, .extent = &world.array.box));
    }
    for (size_t i = 0; i < COUNT_OF(BLOCKS); i++) {
        karst_block block = BLOCKS[i];
        block.struct_size = sizeof block;
        assert_ok(karst_blocks_add(karst_grid_blocks(world.grid), &block, NULL));
    }
    if (!is_endless) lay_ground(&world, &random);
    create_subsystems(&world);
    landscape_edit(&world, rng_next(&random), 50);
    if (kind.stored == STORED_PACKED) assert_ok(karst_grid_pack(world.grid));
    return world;
}

void landscape_destroy(landscape *world) {
    host_destroy(&world->meshes);
    karst_navigator_destroy(world->navigator);
    karst_map_destroy(world->map);
    karst_collision_destroy(world->collision);
    karst_physics_destroy(world->physics);
    karst_scene_destroy(world->scene);
    karst_grid_destroy(world->grid);
    dense_destroy(&world->array);
}
