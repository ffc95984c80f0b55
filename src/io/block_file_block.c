// Reads one block of a block file.
#include "io/block_file.h"

#include "io/system_error.h"
#include "voxel/blocks.h"
#include "voxel/builtin_shapes.h"

#include <stddef.h>
#include <stdlib.h>

enum { BOX_SIDE = 16, MAX_WEIGHT = 65535, MAX_GLOW = 1000 };

#define GREY 0x808080U
#define WHITE 0xFFFFFFU

/// A block, and room for what it points to.
typedef struct block_entry {
    karst_block block;
    bool has_color; ///< Given here or by what it is like. Otherwise it follows from its own textures.
    const char *tags[KARST_BLOCK_MAX_PARTS];
    karst_block_box boxes[KARST_BLOCK_MAX_PARTS];
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
} block_entry;

/// Sets all of `*look` but its material, which is matte if it had none.
static karst_status get_color(const json_t *object, karst_voxel *look) {
    const json_t *value = json_object_get(object, "color");
    if (!value) return KARST_OK;
    const char *text = json_string_value(value);
    if (!text || text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return error_at("color", kst_json_refuse(value, "\"#rrggbb\""));
    *look = (*look ? voxel_material(*look) : KARST_MATTE) << MATERIAL_SHIFT | (uint32_t)strtoul(text + 1, NULL, 16);
    return KARST_OK;
}

static karst_status read_material(const block_file *file, json_t *object, uint32_t *id) {
    static const char *const KEYS[] = {"smoothness", "metal",      "emission", "transparency", "ior",
                                       "density",    "scattering", "strength", "weight",       NULL};
    karst_material material = {.struct_size = sizeof material};
    float *const fields[] = {&material.smoothness,   &material.metal,    &material.emission,
                             &material.transparency, &material.ior,      &material.density,
                             &material.scattering,   &material.strength, &material.weight};
    TRY(kst_json_check_keys(object, KEYS));
    for (size_t i = 0; KEYS[i]; i++) TRY(kst_json_get(object, KEYS[i], KARST_FIELD_F32, fields[i]));
    return karst_blocks_add_material(file->parsed, &material, id);
}

static karst_status read_look(block_file *file, json_t *object, block_entry *entry) {
    karst_block *block = &entry->block;
    uint32_t material = block->look ? voxel_material(block->look) : KARST_MATTE;
    TRY(kst_block_file_faces(file, object, block->textures));
    entry->has_color |= json_object_get(object, "color") != NULL;
    if (!entry->has_color) {
        uint32_t any_texture = 0;
        for (uint32_t face = 0; face < 6; face++) any_texture |= block->textures[face];
        for (uint32_t i = 0; i < block->variant_count * 6; i++) any_texture |= block->variants[i / 6].textures[i % 6];
        block->look = any_texture ? WHITE : GREY;
    }
    TRY(get_color(object, &block->look));
    json_t *given = json_object_get(object, "material");
    if (given) TRY(error_at("material", read_material(file, given, &material)));
    block->look = material << MATERIAL_SHIFT | voxel_rgb(block->look);

    TRY(kst_json_get(object, "glow", KARST_FIELD_F32, &block->glow));
    if (block->glow >= 0 && block->glow <= MAX_GLOW) return KARST_OK;
    return error_at("glow", kst_json_refuse(json_object_get(object, "glow"), "from 0 to 1000"));
}

static karst_status read_behaviour(const json_t *object, karst_block *block) {
    static const char *const CLASSES[] = {"opaque", "cutout", "transparent", NULL};
    static const char *const HIDINGS[] = {"default", "all", "like", "none", NULL};
    static const struct {
        const char *key;
        uint32_t flag;
        bool is_set_by;
    } FLAGS[] = {{"collides", KARST_BLOCK_NO_COLLISION, false},
                 {"supports", KARST_BLOCK_NO_SUPPORT, false},
                 {"walkable", KARST_BLOCK_NO_WALKING, false},
                 {"liquid", KARST_BLOCK_LIQUID, true},
                 {"smooth", KARST_BLOCK_SMOOTH, true}};
    const bool turns_clear =
        block->render_class == KARST_OPAQUE &&
        json_number_value(json_object_get(json_object_get(object, "material"), "transparency")) > 0;
    if (turns_clear) block->render_class = KARST_TRANSPARENT;
    if (turns_clear || json_object_get(object, "render")) block->hides = KARST_HIDES_DEFAULT;
    TRY(kst_json_get_choice(object, "render", CLASSES, &block->render_class));
    TRY(kst_json_get_choice(object, "hides", HIDINGS, &block->hides));
    for (size_t i = 0; i < sizeof FLAGS / sizeof *FLAGS; i++) {
        bool value = ((block->flags & FLAGS[i].flag) != 0) == FLAGS[i].is_set_by;
        TRY(kst_json_get(object, FLAGS[i].key, KARST_FIELD_BOOL, &value));
        block->flags = value == FLAGS[i].is_set_by ? block->flags | FLAGS[i].flag : block->flags & ~FLAGS[i].flag;
    }
    return KARST_OK;
}

/// Reads one element of a list into its place in the entry.
typedef karst_status part_fn(block_file *file, json_t *value, block_entry *entry, size_t index);

static karst_status read_tag(block_file *file, json_t *value, block_entry *entry, size_t index) {
    (void)file;
    entry->block.tags = entry->tags;
    entry->tags[index] = json_string_value(value);
    return json_string_length(value) ? KARST_OK : kst_json_refuse(value, "a string that is not empty");
}

static karst_status read_corner(const json_t *array, const uint8_t least[3], uint32_t most, uint8_t corner[3]) {
    if (json_array_size(array) != 3) return kst_json_refuse(array, "[x, y, z] in sixteenths, from 0 to 16");
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t value;
        const char name[] = {"xyz"[axis], '\0'};
        TRY(error_at(name, kst_json_read_whole(json_array_get(array, axis), least[axis], most, &value)));
        corner[axis] = (uint8_t)value;
    }
    return KARST_OK;
}

static karst_status read_box(block_file *file, json_t *value, block_entry *entry, size_t index) {
    (void)file;
    static const char *const KEYS[] = {"min", "max", NULL};
    TRY(kst_json_check_keys(value, KEYS));
    entry->block.boxes = entry->boxes;
    karst_block_box *box = &entry->boxes[index];
    *box = (karst_block_box){.max = {BOX_SIDE, BOX_SIDE, BOX_SIDE}};
    const json_t *min = json_object_get(value, "min"), *max = json_object_get(value, "max");
    if (min) TRY(error_at("min", read_corner(min, (uint8_t[3]){0}, BOX_SIDE - 1, box->min)));
    const uint8_t least[3] = {(uint8_t)(box->min[0] + 1), (uint8_t)(box->min[1] + 1), (uint8_t)(box->min[2] + 1)};
    return max ? error_at("max", read_corner(max, least, BOX_SIDE, box->max)) : KARST_OK;
}

/// A variant's face with no texture shows the block's, so it cannot have none.
static karst_status refuse_null(json_t *texture) {
    static const char EXPECTED[] = "a texture, or be left out for the block's: a variant cannot have none";
    if (json_is_null(texture)) return kst_json_refuse(texture, EXPECTED);
    for (void *at = json_object_iter(texture); at; at = json_object_iter_next(texture, at)) {
        const json_t *face = json_object_iter_value(at);
        if (json_is_null(face)) return error_at(json_object_iter_key(at), kst_json_refuse(face, EXPECTED));
    }
    return KARST_OK;
}

static karst_status read_variant(block_file *file, json_t *value, block_entry *entry, size_t index) {
    static const char *const KEYS[] = {"weight", "color", "texture", NULL};
    TRY(kst_json_check_keys(value, KEYS));
    entry->block.variants = entry->variants;
    karst_block_variant *variant = &entry->variants[index];
    *variant = (karst_block_variant){0};
    TRY(kst_json_get_whole(value, "weight", 1, MAX_WEIGHT, &variant->weight));
    TRY(get_color(value, &variant->look));
    TRY(error_at("texture", refuse_null(json_object_get(value, "texture"))));
    return kst_block_file_faces(file, value, variant->textures);
}

static karst_status get_parts(block_file *file, const json_t *object, const char *key, part_fn *read_part,
                              block_entry *entry, uint32_t *count) {
    json_t *list = NULL;
    TRY(kst_json_get_array(object, key, &list));
    if (!list) return KARST_OK;
    if (json_array_size(list) > KARST_BLOCK_MAX_PARTS) return error_at(key, kst_json_refuse(list, "of at most 64"));
    *count = (uint32_t)json_array_size(list);
    for (size_t i = 0; i < *count; i++)
        TRY(kst_json_error_in(key, i, NULL, read_part(file, json_array_get(list, i), entry, i)));
    return KARST_OK;
}

static karst_status read_shape(block_file *file, const json_t *object, block_entry *entry) {
    const json_t *value = json_object_get(object, "shape");
    if (!value) return KARST_OK;
    if (json_array_size(value)) return get_parts(file, object, "shape", read_box, entry, &entry->block.box_count);
    const char *names[SHAPE_COUNT + 2] = {[SHAPE_COUNT] = "stairs"};
    for (size_t i = 0; i < SHAPE_COUNT; i++) names[i] = kst_named_shapes()[i].name;
    int32_t index = CUBE;
    if (kst_json_get_choice(object, "shape", names, &index) != KARST_OK)
        return FAIL(KARST_ERROR_CORRUPT, "%s, or an array of boxes", karst_last_error());
    const named_shape *shape = &kst_named_shapes()[index == SHAPE_COUNT ? STAIRS_NORTH : index];
    entry->block.box_count = shape->box_count;
    entry->block.boxes = shape->boxes;
    return KARST_OK;
}

/// Starts from the block that it is "like", or else from the base's of its name. New textures take the place of
/// its variants.
static karst_status inherit(const block_file *file, const json_t *object, const char *name, block_entry *entry) {
    karst_block *block = &entry->block;
    const json_t *like = json_object_get(object, "like");
    const char *source = json_is_string(like) ? json_string_value(like) : name;
    const karst_voxel parent = karst_blocks_find(file->parsed, source);
    const bool found = karst_blocks_get(file->parsed, parent, block);
    if (like && (!found || !json_is_string(like)))
        return error_at("like", kst_json_refuse(like, "the name of an earlier block, or of one of the base"));
    if (json_object_get(object, "texture")) block->variant_count = 0;
    if (block->covered == karst_blocks_find(file->parsed, name)) block->covered = KARST_AIR;
    block->name = name;
    entry->has_color = map_get(&file->colored, parent, &(uint32_t){0});
    return KARST_OK;
}

karst_status kst_block_file_block(block_file *file, json_t *object) {
    static const char *const KEYS[] = {"name",     "id",       "like",   "tags",   "color",   "material", "texture",
                                       "shape",    "render",   "hides",  "glow",   "covered", "variants", "collides",
                                       "supports", "walkable", "liquid", "smooth", NULL};
    TRY(kst_json_check_keys(object, KEYS));
    const char *name = "";
    TRY(kst_json_get_string(object, "name", &name));
    if (!name[0]) return FAIL(KARST_ERROR_CORRUPT, "name: it is missing; it must be a string that is not empty");
    uint32_t asked_id = 0;
    TRY(kst_json_get_whole(object, "id", 1, KARST_BLOCK_MAX, &asked_id));

    block_entry entry = {.block = {.struct_size = sizeof entry.block}};
    TRY(inherit(file, object, name, &entry));
    TRY(get_parts(file, object, "tags", read_tag, &entry, &entry.block.tag_count));
    TRY(get_parts(file, object, "variants", read_variant, &entry, &entry.block.variant_count));
    TRY(read_look(file, object, &entry));
    TRY(read_shape(file, object, &entry));
    TRY(read_behaviour(object, &entry.block));

    karst_voxel id = karst_blocks_find(file->parsed, name);
    TRY(id ? karst_blocks_set(file->parsed, id, &entry.block) : karst_blocks_add(file->parsed, &entry.block, &id));
    if (entry.has_color) TRY(kst_map_add(&file->allocator, &file->colored, id, 0));
    return asked_id ? kst_map_add(&file->allocator, &file->asked_ids, id, asked_id) : KARST_OK;
}
