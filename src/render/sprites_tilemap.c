// Turns the tiles of a scene's tilemaps into sprites.
#include "base/error.h"
#include "render/sprites.h"

#include <stdlib.h>

typedef struct layered_tile {
    karst_tile tile;
    int32_t layer;
    karst_voxel value;
} layered_tile;

typedef struct tile_reader {
    karst_sprites *list;
    placed_map map;
    const karst_grid *grid;
    tile_window window;
    ARRAY(layered_tile) seen;
    karst_status status;
} tile_reader;

/// The greatest height of an upright tile, in the plane's units.
static double greatest_rise(const tile_reader *reader) {
    const karst_blocks *blocks = reader->grid->blocks;
    if (!reader->map.about.upright_layers) return 0;
    double proportion = 1;
    for (uint32_t id = 1; id <= karst_blocks_last_texture_id(blocks); id++) {
        const texture_def *texture = kst_texture_def(blocks, id);
        if (texture) proportion = MAX(proportion, (double)texture->about.height / texture->about.width);
    }
    return proportion * reader->map.about.space.tile_width;
}

static karst_status note_row(tile_reader *reader, karst_tile_rect row, int32_t layer, karst_voxel value) {
    if (rect_is_empty(&row)) return KARST_OK;
    if ((uint64_t)rect_width(&row) > KARST_SPRITES_MAX - reader->seen.count)
        return FAIL(KARST_ERROR_LIMIT, "there are over %u tiles in view", KARST_SPRITES_MAX);
    TRY(ARRAY_RESERVE(&reader->list->allocator, &reader->seen, (size_t)rect_width(&row)));
    for (karst_tile tile = row.min; tile.x <= row.max.x; tile.x++)
        reader->seen.items[reader->seen.count++] = (layered_tile){tile, layer, value};
    return KARST_OK;
}

static bool note_cells(void *user, karst_box cells, karst_voxel value) {
    tile_reader *reader = user;
    const karst_tile_rect within = {{cells.min.x, cells.min.z}, {cells.max.x, cells.max.z}};
    for (int32_t y = within.min.y; y <= within.max.y && reader->status == KARST_OK; y++) {
        const karst_tile_rect row = kst_window_row(&reader->window, &within, y);
        for (int32_t layer = cells.min.y; layer <= cells.max.y && reader->status == KARST_OK; layer++)
            reader->status = note_row(reader, row, layer, value);
    }
    return reader->status == KARST_OK;
}

/// A visit's order follows how the grid is stored, which the list's must not.
static int by_layer_and_row(const void *first, const void *second) {
    const layered_tile *a = first, *b = second;
    return a->layer != b->layer ? a->layer - b->layer : tile_order(a->tile, b->tile);
}

static karst_sprite upright_sprite(const placed_map *map, karst_tile tile, const texture_def *texture) {
    const karst_tile_space *space = &map->about.space;
    const double down = space_down(space), width = space->tile_width;
    const double height = texture ? width * texture->about.height / texture->about.width : width;
    const karst_tile_point center = {tile.x, tile.y};
    const karst_plane_point to_corner = {-width / 2, down * (space->tile_height / 2 - height)};
    return (karst_sprite){.corner = dvec3_add(map_to_world(map, center), map_offset(map, to_corner)),
                          .across = map_offset(map, (karst_plane_point){width, 0}),
                          .down = map_offset(map, (karst_plane_point){0, down * height}),
                          .depth = down * space_project(space, center).y,
                          .order = map->about.order};
}

static karst_status add_tile(const tile_reader *reader, const layered_tile *seen) {
    static const uint32_t flags_of_class[] = {
        [KARST_OPAQUE] = KARST_SPRITE_OPAQUE, [KARST_CUTOUT] = KARST_SPRITE_CUTOUT, [KARST_TRANSPARENT] = 0};
    const karst_blocks *blocks = reader->grid->blocks;
    const karst_ivec3 cell = {seen->tile.x, seen->layer, seen->tile.y};
    const uint32_t *skin =
        kst_block_def(blocks, seen->value) ? kst_skin_at(blocks, seen->value, KARST_AIR, cell) : NULL;
    const bool is_upright = reader->map.about.upright_layers >> seen->layer & 1;
    const face_look face = face_look_of(blocks, seen->value, is_upright ? KARST_FACE_POS_Z : KARST_FACE_POS_Y, skin);
    karst_sprite sprite =
        is_upright ? upright_sprite(&reader->map, seen->tile, face.texture) : kst_flat_sprite(&reader->map, seen->tile);
    sprite.layer = seen->layer;
    sprite.texture = face.texture_id;
    sprite.flags = flags_of_class[kst_render_class(blocks, seen->value)];
    memcpy(sprite.tint, &face.color, sizeof sprite.tint);
    return kst_sprites_push(reader->list, blocks, &sprite);
}

static karst_status add_tilemap(tile_reader *reader) {
    reader->window = kst_tile_window(&reader->list->view, &reader->map, greatest_rise(reader));
    if (rect_is_empty(&reader->window.around)) return KARST_OK;
    const karst_box layers = tile_layers(&reader->window.around);
    reader->seen.count = 0;
    TRY(kst_grid_visit_all(reader->grid, layers, note_cells, reader));
    TRY(reader->status);
    if (reader->seen.count) qsort(reader->seen.items, reader->seen.count, sizeof(layered_tile), by_layer_and_row);
    for (size_t i = 0; i < reader->seen.count; i++) TRY(add_tile(reader, &reader->seen.items[i]));
    return KARST_OK;
}

static karst_status add_tilemaps(tile_reader *reader, const karst_scene *scene) {
    for (uint32_t slot = SCENE_SLOT; (slot = kst_builtin_next(scene, &kst_tilemap_type, slot)) != SCENE_SLOT;) {
        TRY(kst_slot_tilemap(scene, slot, &reader->map, NULL));
        reader->grid = karst_scene_grid(scene, reader->map.about.tiles);
        if (reader->grid) TRY(add_tilemap(reader));
    }
    return KARST_OK;
}

karst_status karst_sprites_add_tilemaps(karst_sprites *sprites, const karst_scene *scene) {
    TRY(kst_sprites_check(sprites));
    REQUIRE(scene);
    const size_t old_count = sprites->sprites.count;
    tile_reader reader = {.list = sprites};
    const karst_status status = add_tilemaps(&reader, scene);
    ARRAY_FREE(&sprites->allocator, &reader.seen);
    return sprites_settle(sprites, old_count, status);
}
