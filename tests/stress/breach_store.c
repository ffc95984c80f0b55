// Past the limits of grids, block sets, generators, endless worlds, streams and meshes.
#include "breaches.h"

#include <string.h>

karst_grid *plain_grid(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    return grid;
}

karst_grid *solid_grid(karst_ivec3 corner) {
    karst_grid *grid = plain_grid();
    assert_ok(karst_grid_fill_box(grid, ORIGIN, corner, STONE, NULL));
    return grid;
}

karst_grid *natural_grid(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create_endless(NULL, &grid));
    return grid;
}

char *letters(size_t count) {
    char *text = calloc(count + 1, 1);
    assert_non_null(text);
    return memset(text, 'a', count);
}

static karst_voxel keep_color(__attribute__((unused)) void *user, __attribute__((unused)) karst_ivec3 cell,
                              karst_voxel value) {
    return value;
}

static karst_status coordinate(void) {
    return karst_grid_set(plain_grid(), (karst_ivec3){KARST_COORD_MAX + 1, 0, 0}, STONE, NULL);
}

static karst_status radius(void) { return karst_grid_fill_ball(plain_grid(), ORIGIN, KARST_COORD_MAX + 1.0, 0, NULL); }

static karst_status grid_bytes(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create(KARST_DESC(karst_grid_desc, .max_bytes = 1 << 20), &grid));
    return karst_grid_fill_ball(grid, ORIGIN, 5000, STONE, NULL);
}

static karst_status leaves_of_a_ball(void) { return karst_grid_fill_ball(plain_grid(), ORIGIN, 8800, STONE, NULL); }

static karst_status leaves_of_a_carved_ball(void) {
    return karst_grid_fill_ball(solid_grid((karst_ivec3){29999, 29999, 29999}), (karst_ivec3){15000, 15000, 15000},
                                8800, KARST_AIR, NULL);
}

static karst_status leaves_of_a_painted_ball(void) {
    return karst_grid_fill_ball(solid_grid((karst_ivec3){29999, 29999, 29999}), (karst_ivec3){15000, 15000, 15000},
                                8800, STONE + 1, KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT));
}

static karst_status leaves_of_a_colored_box(void) {
    return karst_grid_fill_box(plain_grid(), ORIGIN, (karst_ivec3){1625, 1625, 1625}, STONE,
                               KARST_DESC(karst_edit_desc, .color = keep_color));
}

static karst_blocks *new_set(void) { return karst_grid_blocks(plain_grid()); }

#define ADD_BLOCK(...) karst_blocks_add(new_set(), KARST_DESC(karst_block, __VA_ARGS__), NULL)

static karst_status block_name(void) { return ADD_BLOCK(.name = letters(KARST_NAME_MAX + 1)); }

static karst_status block_boxes(void) {
    static const karst_block_box BOXES[KARST_BLOCK_MAX_PARTS + 1];
    return ADD_BLOCK(.name = "a", .boxes = BOXES, .box_count = COUNT_OF(BOXES));
}

static karst_status block_tags(void) {
    static const char *const TAGS[KARST_BLOCK_MAX_PARTS + 1];
    return ADD_BLOCK(.name = "a", .tags = TAGS, .tag_count = COUNT_OF(TAGS));
}

static karst_status block_variants(void) {
    static const karst_block_variant VARIANTS[KARST_BLOCK_MAX_PARTS + 1];
    return ADD_BLOCK(.name = "a", .variants = VARIANTS, .variant_count = COUNT_OF(VARIANTS));
}

static karst_status variant_weight(void) {
    return ADD_BLOCK(.name = "a", .variants = &(karst_block_variant){.weight = 65536}, .variant_count = 1);
}

static karst_status block_id_gap(void) {
    return karst_blocks_set(new_set(), 65537, KARST_DESC(karst_block, .name = "a"));
}

static karst_status block_ids(void) {
    karst_blocks *set = new_set();
    for (karst_voxel id = 0xFFFF; id <= KARST_BLOCK_MAX; id += 0x10000) {
        assert_ok(karst_blocks_set(set, id, KARST_DESC(karst_block, .name = "a")));
        assert_ok(karst_blocks_remove(set, id));
    }
    start_clock();
    return karst_blocks_add(set, KARST_DESC(karst_block, .name = "a"), NULL);
}

static karst_status materials(void) {
    karst_blocks *set = new_set();
    uint32_t id;
    for (int i = 1; i < 255; i++)
        assert_ok(karst_blocks_add_material(set, KARST_DESC(karst_material, .strength = (float)i), &id));
    return karst_blocks_add_material(set, KARST_DESC(karst_material, .metal = 1), &id);
}

static karst_status add_texture(karst_blocks *set, uint32_t width, uint32_t height, uint32_t frames) {
    const uint8_t *pixels = calloc((size_t)width * height * frames, 4);
    uint32_t id;
    return karst_blocks_add_texture(
        set,
        KARST_DESC(karst_texture, .width = width, .height = height, .frames = frames, .name = "a", .pixels = pixels),
        &id);
}

static karst_status texture_side(void) { return add_texture(new_set(), KARST_TEXTURE_MAX_SIDE + 1, 1, 1); }

static karst_status texture_pixels(void) { return add_texture(new_set(), 1, 1, KARST_TEXTURE_MAX_PIXELS + 1); }

static karst_status atlas_side(void) {
    karst_blocks *set = new_set();
    karst_atlas *atlas;
    assert_ok(add_texture(set, 64, 64, 1));
    assert_ok(karst_atlas_create(KARST_DESC(karst_atlas_desc, .max_side = 64), &atlas));
    return karst_atlas_update(atlas, set);
}

static karst_status pool_threads(void) {
    return karst_pool_create(KARST_DESC(karst_pool_desc, .threads = KARST_POOL_MAX_THREADS + 1), &(karst_pool *){NULL});
}

static karst_status section_side(void) {
    return karst_grid_mesh(plain_grid(), (karst_box){.max.x = KARST_SECTION_MAX_SIDE}, NULL, &(karst_mesh *){NULL});
}

static karst_status cached_sections(void) {
    karst_mesh_cache *cache;
    assert_ok(karst_mesh_cache_create(NULL, &cache));
    assert_ok(karst_mesh_cache_add_profile(cache, NULL, NULL));
    return karst_mesh_cache_flush(cache, solid_grid((karst_ivec3){32768, 0, 32767}));
}

static karst_status level(void) {
    return karst_grid_coarsen(plain_grid(), KARST_DESC(karst_level_desc, .level = KARST_LEVEL_MAX + 1),
                              &(karst_grid *){NULL});
}

static karst_status generator_setting(void) {
    const karst_setting setting = {"relief", "2001"};
    return karst_generator_create(KARST_DESC(karst_generator_desc, .settings = &setting, .setting_count = 1),
                                  &(karst_generator *){NULL});
}

static karst_status noise_wavelength(void) {
    const int32_t zero = 0;
    return karst_noise(KARST_DESC(karst_noise_desc, .wavelength = 32769), &zero, NULL, &zero, 1, &(float){0});
}

/// Where no cube of natural terrain is uniform.
static karst_box sheet_of_cubes(int32_t side) { return (karst_box){ORIGIN, {64 * side, 0, 64 * side - 1}}; }

static karst_status generated_cubes(void) {
    return karst_grid_generate(karst_grid_generator(natural_grid()), sheet_of_cubes(2048), NULL, &(karst_grid *){NULL});
}

static karst_status endless_copy(void) {
    const karst_box box = sheet_of_cubes(256);
    return karst_grid_copy(natural_grid(), &box, &(karst_grid *){NULL});
}

static karst_status endless_edit(void) {
    return karst_grid_fill_box(natural_grid(), ORIGIN, sheet_of_cubes(256).max, STONE,
                               KARST_DESC(karst_edit_desc, .color = keep_color));
}

static karst_status endless_paste(void) {
    return karst_grid_paste(natural_grid(), solid_grid(sheet_of_cubes(256).max), NULL, NULL);
}

static karst_status endless_block_id(void) { return karst_grid_set(natural_grid(), ORIGIN, KARST_BLOCK_MAX, NULL); }

static karst_status leave_empty(__attribute__((unused)) void *user, __attribute__((unused)) karst_box box,
                                __attribute__((unused)) uint32_t level, karst_voxel *values) {
    values[0] = KARST_AIR;
    return KARST_OK;
}

/// Its generator cannot vouch for any of its air.
static karst_grid *unknown_air(void) {
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(
        karst_generator_create(KARST_DESC(karst_generator_desc, .name = "air", .generate = leave_empty), &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    return grid;
}

static karst_status endless_ray(void) {
    return karst_grid_raycast(unknown_air(), &(karst_ray){.direction = {1, 0, 0}}, &(karst_hit){0});
}

static karst_status endless_column(void) {
    return karst_grid_ground(unknown_air(), ORIGIN, &(karst_ground){.struct_size = sizeof(karst_ground)});
}

static karst_status overlap_sky(karst_grid *grid) {
    karst_scene *scene;
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    assert_ok(karst_entity_spawn(scene, NULL, &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    return karst_scene_overlap_box(scene, (karst_dbox){{0, 9000, 0}, {64 * 257, 9001, 64 * 256}}, NULL, 0, &(size_t){0},
                                   NULL);
}

static karst_status endless_overlap(void) { return overlap_sky(natural_grid()); }

static karst_status generated_overlap(void) { return overlap_sky(unknown_air()); }

static karst_status far_levels(void) {
    return karst_stream_create(natural_grid(), KARST_DESC(karst_stream_desc, .far_levels = KARST_LEVEL_MAX + 1),
                               &(karst_stream *){NULL});
}

static karst_status viewer_reach(void) {
    karst_stream *stream;
    assert_ok(karst_stream_create(natural_grid(), NULL, &stream));
    return karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .load_radius = KARST_VIEWER_MAX_REACH + 1),
                                   NULL);
}

const breach STORE_BREACHES[] = {
    CALL(coordinate, "1073741824"),
    CALL(radius, "1073741824"),
    CALL(grid_bytes, "max_bytes"),
    CALL(leaves_of_a_ball, "67108864"),
    CALL(leaves_of_a_carved_ball, "67108864"),
    CALL(leaves_of_a_painted_ball, "67108864"),
    CALL(leaves_of_a_colored_box, "67108864"),
    CALL(block_name, "1023"),
    CALL(block_boxes, "64"),
    CALL(block_tags, "64"),
    CALL(block_variants, "64"),
    CALL(variant_weight, "65535"),
    CALL(block_id_gap, "65536"),
    CALL(block_ids, "16777215", .is_slow = true),
    CALL(materials, "254"),
    CALL(texture_side, "4096"),
    CALL(texture_pixels, "16777216"),
    CALL(atlas_side, "64 by 64"),
    CALL(pool_threads, "1024"),
    CALL(section_side, "64"),
    CALL(cached_sections, "1048576"),
    CALL(level, "12"),
    CALL(generator_setting, "2000"),
    CALL(noise_wavelength, "32768"),
    CALL(generated_cubes, "4194304", .is_slow = true),
    CALL(endless_copy, "65536"),
    CALL(endless_edit, "65536"),
    CALL(endless_paste, "65536"),
    CALL(endless_block_id, "16777215"),
    CALL(endless_ray, "4096", .is_slow = true),
    CALL(endless_column, "no ground lies within", .is_slow = true),
    CALL(endless_overlap, "65536"),
    CALL(generated_overlap, "4096", .is_slow = true),
    CALL(far_levels, "12"),
    CALL(viewer_reach, "8192"),
    {0},
};
