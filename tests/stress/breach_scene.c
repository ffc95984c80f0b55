// Past the limits of scenes, physics, navigation and pictures.
#include "breaches.h"

#include <stdio.h>

/// The scene of the latest of the two calls below, and its entity.
static karst_scene *scene;
static karst_entity entity;

static karst_scene *one_entity(void) {
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_entity_spawn(scene, NULL, &entity));
    return scene;
}

static karst_scene *showing(karst_grid *grid) {
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(one_entity(), grid, NULL, &id));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    assert_ok(karst_entity_set_collider(scene, entity, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS)));
    return scene;
}

static karst_physics *physics_of(karst_scene *stepped) {
    karst_physics *physics;
    assert_ok(karst_physics_create(stepped, NULL, &physics));
    return physics;
}

static karst_status entities(void) {
    karst_status status = KARST_OK;
    one_entity();
    for (uint32_t i = 0; i < KARST_ENTITY_MAX && status == KARST_OK; i++) {
        if (i % 4096 == 0) start_clock();
        status = karst_entity_spawn(scene, NULL, NULL);
    }
    return status;
}

static karst_status entity_name(void) {
    return karst_entity_spawn(one_entity(), KARST_DESC(karst_entity_desc, .name = letters(KARST_NAME_MAX + 1)), NULL);
}

static karst_status component_size(void) {
    return karst_component_register(
        one_entity(), KARST_DESC(karst_component_desc, .name = "a", .size = KARST_COMPONENT_MAX_SIZE + 1), NULL);
}

static karst_status component_types(void) {
    karst_status status = KARST_OK;
    one_entity();
    for (int i = 0; i <= KARST_COMPONENT_MAX_TYPES && status == KARST_OK; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        status = karst_component_register(scene, KARST_DESC(karst_component_desc, .name = name), NULL);
    }
    return status;
}

static karst_status list_bytes(void) {
    const karst_field field = {.name = "a", .type = KARST_FIELD_U8};
    karst_component type;
    assert_ok(karst_component_register(one_entity(),
                                       KARST_DESC(karst_component_desc, .name = "a", .size = 1, .fields = &field,
                                                  .field_count = 1, .flags = KARST_COMPONENT_LIST),
                                       &type));
    return karst_component_set_list(scene, entity, type, NULL, KARST_LIST_MAX_BYTES + 1);
}

static karst_status set_body(const karst_body *body) {
    one_entity();
    assert_ok(karst_entity_set_collider(scene, entity, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL)));
    return karst_entity_set_body(scene, entity, body);
}

static karst_status speed(void) { return set_body(KARST_DESC(karst_body, .velocity.x = KARST_SPEED_MAX + 1)); }

static karst_status spin(void) { return set_body(KARST_DESC(karst_body, .spin.x = KARST_SPIN_MAX + 1)); }

static karst_status body_side(void) {
    showing(solid_grid((karst_ivec3){KARST_BODY_MAX_SIDE, 999, 999}));
    const karst_status status = karst_entity_set_body(scene, entity, KARST_DESC(karst_body, .density = 1));
    return status != KARST_OK ? status : karst_physics_step(physics_of(scene), 0.01);
}

static karst_status substeps(void) {
    karst_physics_settings settings = {.struct_size = sizeof settings};
    assert_ok(karst_physics_settings_init(&settings));
    settings.substeps = 65;
    return karst_scene_set_physics(one_entity(), &settings);
}

static karst_status step_seconds(void) { return karst_physics_step(physics_of(one_entity()), 60.01); }

static karst_status cast_travel(void) {
    return karst_physics_cast(physics_of(one_entity()), &(karst_cast){.radius = 1, .travel.x = 100001}, 1,
                              &(karst_cast_hit){0}, NULL);
}

static karst_status anchors(void) {
    static const karst_box BOXES[KARST_ANCHORS_MAX + 1];
    showing(plain_grid());
    return karst_entity_set_anchors(scene, entity, BOXES, COUNT_OF(BOXES));
}

static karst_status ground_span(void) {
    return karst_scene_set_destruction(one_entity(), KARST_DESC(karst_destruction_settings, .ground_span = 2049));
}

static karst_status cut_surface(void) {
    karst_grid *grid = solid_grid((karst_ivec3){8195, 7, 8191}), *before;
    showing(grid);
    assert_ok(karst_grid_freeze(grid, &before));
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){0, 4, 0}, (karst_ivec3){9999, 7, 9999}, KARST_AIR, NULL));
    return karst_entity_note_cut(scene, entity, before, NULL);
}

static karst_status endless_blast(void) {
    return karst_scene_blast(showing(natural_grid()), (karst_dvec3){0, 0, 0}, 8200, 1, NULL);
}

static karst_status step_character(karst_dvec3 position, double voxel_size) {
    karst_character character = {.struct_size = sizeof character};
    assert_ok(karst_character_init(&character, (karst_dvec3){0, 0, 0}));
    character.position = position;
    karst_grid *grid = plain_grid();
    assert_ok(karst_grid_fill_ball(grid, ORIGIN, 700, STONE, NULL));
    start_clock();
    const karst_grid_site *site = KARST_DESC(karst_grid_site, .voxel_size = voxel_size);
    return karst_character_step(&character, grid, 0.01, KARST_DESC(karst_character_step_desc, .site = site));
}

static karst_status character_position(void) { return step_character((karst_dvec3){1.01e12, 0, 0}, 1); }

static karst_status character_surroundings(void) { return step_character((karst_dvec3){0, -0.9, 0}, 0.0005); }

static karst_status collision_sections(void) {
    karst_collision *collision;
    assert_ok(karst_collision_create(NULL, &collision));
    return karst_collision_update(collision, solid_grid((karst_ivec3){32768, 0, 32767}), NULL);
}

static karst_status walker_height(void) {
    return karst_navigator_create(KARST_DESC(karst_navigator_desc, .height = KARST_WALKER_MAX + 1),
                                  &(karst_navigator *){NULL});
}

static karst_status route_budget(void) {
    return karst_navigator_create(KARST_DESC(karst_navigator_desc, .budget = KARST_ROUTE_MAX_BUDGET + 1),
                                  &(karst_navigator *){NULL});
}

static karst_scene *tilemap(karst_tile last) {
    karst_grid_id tiles;
    assert_ok(karst_scene_add_grid(one_entity(), solid_grid((karst_ivec3){last.x, 0, last.y}), NULL, &tiles));
    const karst_tile_space space = {.tile_width = 1, .tile_height = 1};
    assert_ok(karst_entity_set_tilemap(scene, entity,
                                       KARST_DESC(karst_tilemap, .space = space, .bounds.max = last, .tiles = tiles)));
    return scene;
}

static karst_status update_board(karst_tile last) {
    karst_board *board;
    tilemap(last);
    assert_ok(karst_board_create(NULL, &board));
    return karst_board_update(board, scene, entity, NULL, 0, NULL);
}

static karst_status board_side(void) { return update_board((karst_tile){KARST_BOARD_MAX_SIDE, 0}); }

static karst_status board_tiles(void) { return update_board((karst_tile){8192, 8191}); }

static karst_status footprint_reach(void) {
    const karst_tile offset = {KARST_FOOTPRINT_REACH + 1, 0};
    karst_entity piece;
    assert_ok(karst_entity_spawn(tilemap((karst_tile){99, 99}), NULL, &piece));
    return karst_entity_set_occupant(scene, piece,
                                     KARST_DESC(karst_occupant, .map = entity, .offsets = &offset, .offset_count = 1));
}

static karst_status sprites_in_view(void) {
    karst_camera camera = {.struct_size = sizeof camera};
    karst_sprites *sprites;
    tilemap((karst_tile){2048, 2047});
    assert_ok(karst_tilemap_frame(scene, entity, 64, 64, &camera));
    assert_ok(karst_sprites_create(NULL, &sprites));
    assert_ok(karst_sprites_begin(sprites, &camera, 64, 64));
    return karst_sprites_add_tilemaps(sprites, scene);
}

static karst_status draw_map(uint32_t side, double scale) {
    karst_map *map;
    assert_ok(karst_map_create(NULL, &map));
    return karst_map_draw(map, natural_grid(),
                          KARST_DESC(karst_map_picture, .width = side, .height = side, .scale = scale,
                                     .pixels = calloc((size_t)side * side, 4)));
}

static karst_status map_columns(void) { return draw_map(3073, 1); }

static karst_status map_scale(void) { return draw_map(1, 65537); }

static karst_status draw(karst_picture picture) {
    static uint8_t pixels[4 * (KARST_PICTURE_MAX_SIDE + 1)];
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(NULL, &renderer));
    picture.struct_size = sizeof picture;
    picture.width += !picture.width;
    picture.height = 1;
    picture.pixels = pixels;
    return karst_renderer_draw(renderer, plain_grid(), KARST_DESC(karst_camera, .eye.z = 9), &picture);
}

static karst_status picture_side(void) { return draw((karst_picture){.width = KARST_PICTURE_MAX_SIDE + 1}); }

static karst_status antialias(void) { return draw((karst_picture){.antialias = KARST_ANTIALIAS_MAX + 1}); }

static karst_status samples(void) { return draw((karst_picture){.samples = KARST_SAMPLES_MAX + 1}); }

static karst_status bounces(void) { return draw((karst_picture){.bounces = KARST_BOUNCES_MAX + 1}); }

static karst_status baked_samples(void) {
    return karst_baker_create(KARST_DESC(karst_baker_desc, .samples = KARST_SAMPLES_MAX + 1), &(karst_baker *){NULL});
}

static karst_status light_cache(void) {
    return karst_renderer_create(KARST_DESC(karst_renderer_desc, .light_cache_bytes = KARST_LIGHT_CACHE_MIN - 1),
                                 &(karst_renderer *){NULL});
}

static karst_status vista_distance(void) {
    return karst_vista_create(showing(natural_grid()),
                              KARST_DESC(karst_vista_desc, .detail = 16, .distance = (16 << KARST_LEVEL_MAX) + 1),
                              &(karst_vista *){NULL});
}

const breach SCENE_BREACHES[] = {
    CALL(entities, OUT_OF_MEMORY, .is_slow = true),
    CALL(entity_name, "1023"),
    CALL(component_size, "16384"),
    CALL(component_types, "4096"),
    CALL(list_bytes, "1073741824"),
    CALL(speed, "10000"),
    CALL(spin, "1000"),
    CALL(body_side, "16384"),
    CALL(substeps, "64"),
    CALL(step_seconds, "60"),
    CALL(cast_travel, "100000"),
    CALL(anchors, "4096"),
    CALL(ground_span, "2048"),
    CALL(cut_surface, "4194304", .is_slow = true),
    CALL(endless_blast, "65536"),
    CALL(character_position, "1e+12"),
    CALL(character_surroundings, "262144", .is_slow = true),
    CALL(collision_sections, "max_sections", .is_slow = true),
    CALL(walker_height, "256"),
    CALL(route_budget, "4194304"),
    CALL(board_side, "65536"),
    CALL(board_tiles, "67108864"),
    CALL(footprint_reach, "31"),
    CALL(sprites_in_view, "4194304", .is_slow = true),
    CALL(map_columns, "max_columns"),
    CALL(map_scale, "65536"),
    CALL(picture_side, "32768"),
    CALL(antialias, "4"),
    CALL(samples, "1048576"),
    CALL(bounces, "256"),
    CALL(baked_samples, "1048576"),
    CALL(light_cache, "4096"),
    CALL(vista_distance, "1/4096"),
    {0},
};
