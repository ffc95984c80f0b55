// Loads a block set: checks the document as a whole, and swaps the result in.
#include "io/block_file.h"

#include "io/input.h"
#include "io/json.h"
#include "io/system_error.h"
#include "voxel/block_table.h"
#include "voxel/blocks.h"
#include "voxel/held_values.h"

enum { BLOCK_FILE_VERSION = 1 };

/// `seen` maps each block that the file has defined to its place in the list.
static karst_status read_unique(block_file *file, json_t *object, uint32_t index, hash_map *seen) {
    const char *name = json_string_value(json_object_get(object, "name"));
    uint32_t earlier;
    if (name && map_get(seen, karst_blocks_find(file->parsed, name), &earlier))
        return FAIL(KARST_ERROR_CORRUPT, "name: blocks[%u] has it too; it must be unique", earlier);
    TRY(kst_block_file_block(file, object));
    return kst_map_add(&file->allocator, seen, karst_blocks_find(file->parsed, name), index);
}

static karst_status read_covered(const block_file *file, const json_t *object) {
    const json_t *given = json_object_get(object, "covered");
    if (!given) return KARST_OK;
    const karst_voxel id = karst_blocks_find(file->parsed, json_string_value(json_object_get(object, "name")));
    karst_block block = {.struct_size = sizeof block};
    (void)karst_blocks_get(file->parsed, id, &block);
    block.covered = json_is_string(given) ? karst_blocks_find(file->parsed, json_string_value(given)) : KARST_AIR;
    if (!json_is_null(given) && (!block.covered || block.covered == id))
        return kst_json_refuse(given, "the name of another block of this set, or null");
    return karst_blocks_set(file->parsed, id, &block);
}

static karst_status read_blocks(block_file *file, const json_t *document) {
    json_t *list = NULL;
    TRY(kst_json_get_array(document, "blocks", &list));
    hash_map seen = {0};
    karst_status status = KARST_OK;
    for (uint32_t i = 0; status == KARST_OK && i < json_array_size(list); i++) {
        json_t *object = json_array_get(list, i);
        status = kst_json_error_in("blocks", i, object, read_unique(file, object, i, &seen));
    }
    kst_map_free(&file->allocator, &seen);
    for (size_t i = 0; status == KARST_OK && i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        status = kst_json_error_in("blocks", i, object, error_at("covered", read_covered(file, object)));
    }
    return status;
}

static karst_status add_base(block_file *file) {
    file->has_base = true;
    return karst_blocks_add_builtin(file->parsed);
}

static karst_status read_document(block_file *file, json_t *document) {
    static const char *const KEYS[] = {"karst_blocks", "base", "seed", "textures", "blocks", NULL};
    if (json_object_get(document, "karst") || json_object_get(document, "entities"))
        return FAIL(KARST_ERROR_UNSUPPORTED, "it is a scene, not a block set");
    uint32_t version = BLOCK_FILE_VERSION, seed = 0;
    TRY(kst_json_get(document, "karst_blocks", KARST_FIELD_U32, &version));
    if (version != BLOCK_FILE_VERSION) {
        return FAIL(KARST_ERROR_UNSUPPORTED, "the block set has format version %u, and Karst %s reads version %d",
                    version, KARST_VERSION, BLOCK_FILE_VERSION);
    }
    TRY(kst_json_check_keys(document, KEYS));
    const json_t *base = json_object_get(document, "base");
    if (!base && !json_object_get(document, "blocks"))
        return FAIL(KARST_ERROR_CORRUPT, "a block set needs \"blocks\", a \"base\" or both");
    if (base && !(json_is_string(base) && strcmp(json_string_value(base), KARST_BUILTIN_BLOCKS) == 0))
        return error_at("base", kst_json_refuse(base, "\"" KARST_BUILTIN_BLOCKS "\""));
    if (base) TRY(add_base(file));
    TRY(kst_json_get(document, "seed", KARST_FIELD_U32, &seed));
    TRY(karst_blocks_set_seed(file->parsed, seed));
    TRY(kst_block_file_textures(file, document));
    return read_blocks(file, document);
}

static karst_status parse(block_file *file) {
    if (strcmp(file->path, KARST_BUILTIN_BLOCKS) == 0) return add_base(file);
    if (strncmp(file->path, "builtin:", strlen("builtin:")) == 0)
        return FAIL(KARST_ERROR_ARGUMENT, "the only built-in block set is " KARST_BUILTIN_BLOCKS);
    byte_array text = {0};
    json_t *document = NULL;
    karst_status status = kst_input_read(file->path, &file->allocator, &text);
    if (status == KARST_OK && !kst_is_json(text.items, text.count))
        status = FAIL(KARST_ERROR_UNSUPPORTED, "not a block set, which is a JSON object");
    if (status == KARST_OK) status = kst_json_parse(&text, &document);
    ARRAY_FREE(&file->allocator, &text);
    if (status == KARST_OK) status = read_document(file, document);
    json_decref(document);
    // What the set refuses is the file's fault, not the caller's.
    return status == KARST_ERROR_ARGUMENT ? KARST_ERROR_CORRUPT : status;
}

typedef struct reload {
    const karst_blocks *old, *draft;
    bool has_base;
} reload;

static karst_status refuse_lacking(void *user, karst_voxel held) {
    const reload *sets = user;
    karst_block block = {.struct_size = sizeof block};
    if (!karst_blocks_get(sets->old, held, &block) || karst_blocks_get(sets->draft, held, NULL)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "it lacks the block \"%.80s\", which voxels hold; add that%s", block.name,
                sets->has_base ? "" : ", or keep the built-in blocks with \"base\": \"" KARST_BUILTIN_BLOCKS "\"");
}

/// The set would speak of removing a block, which the file's author never asked for.
static karst_status swap_in(const block_file *file, karst_blocks *blocks, const karst_blocks *draft) {
    const karst_status status = karst_blocks_replace(blocks, draft);
    if (status == KARST_ERROR_ARGUMENT)
        TRY(kst_blocks_visit_held(blocks, refuse_lacking, &(reload){blocks, draft, file->has_base}));
    return status;
}

karst_status karst_blocks_load(karst_blocks *blocks, const char *path) {
    REQUIRE(blocks);
    REQUIRE(path);
    block_file file = {.path = path, .allocator = blocks->allocator};
    karst_blocks *draft = NULL;
    karst_status status = kst_blocks_create_beside(blocks, &file.parsed);
    if (status == KARST_OK) status = parse(&file);
    if (status == KARST_OK) status = kst_blocks_copy(blocks, false, &draft);
    if (status == KARST_OK) status = kst_block_file_reuse_materials(&file, blocks, draft);
    if (status == KARST_OK) status = kst_block_file_merge(&file, draft);
    if (status == KARST_OK) status = swap_in(&file, blocks, draft);
    karst_blocks_destroy(draft);
    karst_blocks_destroy(file.parsed);
    kst_map_free(&file.allocator, &file.asked_ids);
    kst_map_free(&file.allocator, &file.colored);
    return error_at(path, status);
}
