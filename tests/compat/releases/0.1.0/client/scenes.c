// Scenes: scene, component, catalog, history, query, place, physics, character, water, destruction, collision, plane,
// tilemap and board.
#include "client.h"

static karst_entity spawn(karst_scene *scene, const char *name, karst_entity parent, const karst_transform *at) {
    karst_entity made;
    OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = name, .parent = parent, .transform = at),
                          &made));
    return made;
}

static karst_dvec3 position_of(const karst_scene *scene, karst_entity entity) {
    karst_transform world;
    OK(karst_entity_world_transform(scene, entity, &world));
    return world.position;
}

static void arrange(karst_scene *scene, karst_entity floor) {
    karst_history *history;
    OK(karst_history_create(scene, NULL, &history));
    const karst_entity flag = spawn(scene, "flag", spawn(scene, "mast", floor, KARST_AT(1, 2, 3)), KARST_AT(0, 5, 0));
    RESULT(karst_entity_info, info);
    FILL(info, karst_entity_get(scene, flag, &info.it));
    EXPECT(strcmp(info.it.name, "flag") == 0 && position_of(scene, flag).y == 7);
    EXPECT(karst_scene_find_path(scene, "floor/mast/flag", NO_ENTITY).id == flag.id);

    karst_component type;
    const void *health;
    OK(karst_component_register(scene,
                                KARST_DESC(karst_component_desc, .name = "health", .size = 4, .field_count = 1,
                                           .fields = &(karst_field){"points", KARST_FIELD_I32, 0, 1, 0}),
                                &type));
    OK(karst_component_set(scene, flag, type, &(int32_t){42}));
    OK(karst_history_commit(history, "flag"));
    OK(karst_history_undo(history));
    EXPECT(!karst_entity_exists(scene, flag));
    OK(karst_history_redo(history));
    OK(karst_component_get(scene, flag, type, &health));
    EXPECT(*(const int32_t *)health == 42);
    EXPECT(karst_builtin_hints("karst.environment") & KARST_HINT_SETTING);
    karst_history_destroy(history);
}

static void look(karst_scene *scene, karst_entity floor) {
    const karst_ray down = {{4.5, 10, 4.5}, {0, -1, 0}, 0};
    karst_scene_hit hit;
    karst_aim aim;
    OK(karst_scene_raycast(scene, &down, &hit, NULL));
    EXPECT(hit.entity.id == floor.id && hit.value == RED && hit.distance == 8 && hit.normal.y == 1);
    OK(karst_scene_aim(scene, &down, 0, &aim, NULL));
    EXPECT(aim.can_build && aim.build.y == 2);

    const karst_entity sign = spawn(scene, "sign", NO_ENTITY, KARST_AT(4.5, 30, 4.5));
    OK(karst_entity_set_surface_placement(scene, sign,
                                          KARST_DESC(karst_surface_placement, .ground = floor, .lift = 1)));
    OK(karst_scene_place(scene, NULL));
    EXPECT(position_of(scene, sign).y == 3);

    karst_water_sample wet;
    OK(karst_entity_set_water(scene, floor, &(karst_dbox){{0, 1, 0}, {2, 4, 2}}, 1));
    OK(karst_scene_sample_water(scene, &POINT(1, 2, 1), 1, &wet));
    EXPECT(wet.in_water && wet.depth == 2);
}

static void simulate(karst_scene *scene, karst_entity floor) {
    karst_physics *physics;
    const karst_entity ball = spawn(scene, "ball", NO_ENTITY, KARST_AT(12, 3, 4));
    const karst_entity ada = spawn(scene, "ada", NO_ENTITY, NULL);
    RESULT(karst_character, walker);
    FILL(walker, karst_character_init(&walker.it, POINT(8, 2, 12)));
    OK(karst_entity_set_character(scene, ada, &walker.it));
    OK(karst_entity_set_collider(scene, floor, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS)));
    OK(karst_entity_set_collider(scene, ball, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL)));
    OK(karst_entity_set_body(scene, ball, KARST_DESC(karst_body, .mass = 2)));
    OK(karst_physics_create(scene, NULL, &physics));
    OK(karst_physics_step(physics, 2));
    NEAR(position_of(scene, ball).y, 1.5);
    OK(karst_entity_steer(scene, ada, POINT(1, 0, 0), 0));
    OK(karst_physics_step(physics, 0.5));
    FILL(walker, karst_entity_character(scene, ada, &walker.it));
    EXPECT(walker.it.state & KARST_ON_GROUND && walker.it.position.x > 10);
    NEAR(walker.it.velocity.x, 6);

    karst_grid *grid = karst_scene_grid(scene, karst_scene_find_grid(scene, "ground"));
    RESULT(karst_wreckage, wreckage);
    OK(karst_grid_fill_box(grid, CELL(8, 1, 8), CELL(8, 20, 8), RED, NULL));
    OK(karst_scene_blast(scene, POINT(8.5, 10.5, 8.5), 0.5, INFINITY, NULL));
    OK(karst_physics_detach(physics, UINT64_MAX));
    FILL(wreckage, karst_physics_wreckage(physics, &wreckage.it));
    EXPECT(wreckage.it.piece_count == 1 && wreckage.it.pieces[0].voxels == 10);
    karst_physics_destroy(physics);
}

static void merge_boxes(karst_scene *scene, karst_entity floor) {
    karst_collision *collision;
    size_t count;
    OK(karst_entity_set_collider(scene, floor, KARST_DESC(karst_collider, .friction = 2)));
    OK(karst_collision_create(NULL, &collision));
    OK(karst_collision_update_scene(collision, scene, NULL));
    const karst_collision_section *section = karst_collision_sections(collision, &count);
    EXPECT(count == 1 && section->entity.id == floor.id && karst_collision_grids(collision, &count)->friction == 2);
    float volume = 0;
    for (const karst_collision_box *box = section->boxes; box < section->boxes + section->box_count; box++)
        volume += (box->max.x - box->min.x) * (box->max.y - box->min.y) * (box->max.z - box->min.z);
    EXPECT(volume == SIDE * SIDE + 1);
    karst_collision_destroy(collision);
}

static void play_on_tiles(karst_scene *scene, karst_entity floor) {
    karst_tile around[8], path[8];
    EXPECT(karst_tile_neighbors((karst_tile){0, 0}, false, NULL, around) == 4 && around[KARST_EAST].x == 1);
    OK(karst_entity_set_tilemap(
        scene, floor,
        KARST_DESC(karst_tilemap, .bounds = {{0, 0}, {3, 3}}, .space = {.tile_width = 2, .tile_height = 2})));
    const karst_entity pawn = spawn(scene, "pawn", NO_ENTITY, NULL);
    OK(karst_tilemap_set_position(scene, floor, pawn, (karst_tile_point){3, 2}));
    EXPECT(position_of(scene, pawn).x == 6 && position_of(scene, pawn).z == 4);

    karst_board *board;
    RESULT(karst_route, route);
    OK(karst_entity_set_occupant(scene, pawn, KARST_DESC(karst_occupant, .map = floor)));
    OK(karst_tilemap_set_walls(scene, floor, &(karst_wall){{0, 0}, KARST_EAST}, 1, true));
    OK(karst_board_create(KARST_DESC(karst_board_desc, .flags = KARST_ROUTE_FOUR_WAY), &board));
    OK(karst_board_update(board, scene, floor, NULL, 0, NULL));
    FILL(route, karst_board_path(board, NULL, (karst_tile){0, 0}, (karst_tile){1, 0}, path, 8, &route.it));
    EXPECT(route.it.length == 3 && karst_board_occupant(board, (karst_tile){3, 2}).id == pawn.id);
    karst_board_destroy(board);
}

void use_scenes(void) {
    void (*const uses[])(karst_scene *, karst_entity) = {arrange, look, simulate, merge_boxes, play_on_tiles};
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        karst_entity floor;
        karst_scene *scene = make_yard(&floor);
        uses[i](scene, floor);
        karst_scene_destroy(scene);
    }
}
