// Lays a scene out as JSON, with a line for each fact so that differences read well. Defaults are left out.
#include "base/error.h"
#include "base/map.h"
#include "io/fields.h"
#include "io/json.h"
#include "io/json_folder.h"
#include "io/json_text.h"
#include "scene/scene.h"
#include "voxel/blocks.h"

/// An entity, at its place in pre-order. A link of 0 is none, as the first entity is nobody's child or sibling.
typedef struct listed_entity {
    karst_entity id;
    uint32_t next_sibling, last_child;
} listed_entity;

typedef struct json_writer {
    const karst_scene *scene;
    const karst_save_desc *desc;
    byte_writer out;
    uint32_t depth;
    bool is_first; ///< Nothing has been written yet in the innermost object or array.
    scene_folder folder;
    ARRAY(listed_entity) entities;
    hash_map places;      ///< By entity id.
    hash_map set_numbers; ///< Of block sets.
} json_writer;

static void break_line(json_writer *writer) {
    write_text(&writer->out, "\n");
    for (uint32_t i = 0; i < writer->depth; i++) write_text(&writer->out, "  ");
}

static void put_string(json_writer *writer, const char *text) { kst_json_put_text(&writer->out, text, strlen(text)); }

/// Starts the line of a member, or without a key that of an element, and gives the output for its value.
static byte_writer *begin(json_writer *writer, const char *key) {
    if (!writer->is_first) write_text(&writer->out, ",");
    writer->is_first = false;
    break_line(writer);
    if (key) {
        put_string(writer, key);
        write_text(&writer->out, ": ");
    }
    return &writer->out;
}

static void open_nest(json_writer *writer, const char *key, const char *bracket) {
    write_text(begin(writer, key), bracket);
    writer->depth++;
    writer->is_first = true;
}

static void close_nest(json_writer *writer, const char *bracket) {
    writer->depth--;
    if (!writer->is_first) break_line(writer);
    write_text(&writer->out, bracket);
    writer->is_first = false;
}

static void put_name(json_writer *writer, const char *key, const char *name) {
    if (name[0]) kst_json_put_text(begin(writer, key), name, strlen(name));
}

static void put_type(json_writer *writer, const karst_component_desc *type) {
    open_nest(writer, NULL, "{");
    put_name(writer, "name", type->name);
    kst_json_put_unsigned(begin(writer, "size"), type->size);
    if (type->flags & KARST_COMPONENT_LIST) write_text(begin(writer, "list"), "true");
    open_nest(writer, "fields", "[");
    for (size_t i = 0; i < type->field_count; i++) {
        const karst_field *field = &type->fields[i];
        write_text(begin(writer, NULL), "{\"name\": ");
        put_string(writer, field->name);
        write_text(&writer->out, ", \"type\": ");
        put_string(writer, field_kind_of(field->type).name);
        if (field_count(field) > 1) {
            write_text(&writer->out, ", \"count\": ");
            kst_json_put_unsigned(&writer->out, field->count);
        }
        write_text(&writer->out, ", \"offset\": ");
        kst_json_put_unsigned(&writer->out, field->offset);
        write_text(&writer->out, "}");
    }
    close_nest(writer, "]");
    close_nest(writer, "}");
}

static karst_status put_types(json_writer *writer) {
    open_nest(writer, "types", "[");
    for (karst_component type = KARST_PLACED_GRID; (type = karst_component_next(writer->scene, type)).id;) {
        karst_component_desc described = {.struct_size = sizeof described};
        TRY(karst_component_describe(writer->scene, type, &described));
        put_type(writer, &described);
    }
    close_nest(writer, "]");
    return KARST_OK;
}

static karst_status put_grid(json_writer *writer, karst_grid_id id) {
    const karst_grid *grid = karst_scene_grid(writer->scene, id);
    const char *name = karst_scene_grid_name(writer->scene, id);
    voxel_file_name file;
    TRY(kst_folder_add_grid(&writer->folder, grid, name, &file));
    const uint64_t identity = kst_blocks_identity(karst_grid_blocks(grid));
    uint32_t set = (uint32_t)writer->set_numbers.count;
    if (!map_get(&writer->set_numbers, identity, &set))
        TRY(kst_map_add(writer->out.allocator, &writer->set_numbers, identity, set));

    open_nest(writer, NULL, "{");
    kst_json_put_unsigned(begin(writer, "id"), id.id);
    put_name(writer, "name", name);
    put_name(writer, "file", file.text);
    kst_json_put_unsigned(begin(writer, "block_set"), set);
    close_nest(writer, "}");
    return KARST_OK;
}

static karst_status put_grids(json_writer *writer) {
    size_t count = 0, done = 0;
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(writer->scene, id)).id;) count++;
    open_nest(writer, "grids", "[");
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(writer->scene, id)).id; done++) {
        TRY(report_progress(writer->desc->progress, writer->desc->user, (double)done / (double)count));
        TRY(put_grid(writer, id));
    }
    close_nest(writer, "]");
    return KARST_OK;
}

static void put_item(json_writer *writer, const char *key, const karst_component_desc *type, const uint8_t *data) {
    open_nest(writer, key, "{");
    for (size_t i = 0; i < type->field_count; i++) {
        const karst_field *field = &type->fields[i];
        byte_writer *out = begin(writer, field->name);
        if (field->type == KARST_FIELD_TEXT) {
            kst_json_put_text(out, (const char *)data + field->offset, field_length(field, data));
        } else {
            kst_json_put_values(out, field->type, data + field->offset, field_count(field));
        }
    }
    close_nest(writer, "}");
}

static void put_component(json_writer *writer, const karst_component_desc *type, const uint8_t *items, size_t count) {
    const bool is_list = type->flags & KARST_COMPONENT_LIST;
    if (is_list) open_nest(writer, type->name, "[");
    for (size_t i = 0; i < count; i++) put_item(writer, is_list ? NULL : type->name, type, items + i * type->size);
    if (is_list) close_nest(writer, "]");
}

/// All but the placed grid, which has keys of its own.
static karst_status put_components(json_writer *writer, const char *key, karst_entity entity) {
    bool has_any = false;
    for (karst_component type = KARST_PLACED_GRID; (type = karst_component_next(writer->scene, type)).id;) {
        karst_component_desc described = {.struct_size = sizeof described};
        TRY(karst_component_describe(writer->scene, type, &described));
        const void *items;
        size_t count;
        TRY(component_items(writer->scene, entity, type, described.flags, &items, &count));
        if (!count) continue;
        if (!has_any) open_nest(writer, key, "{");
        has_any = true;
        put_component(writer, &described, items, count);
    }
    if (has_any) close_nest(writer, "}");
    return KARST_OK;
}

static void put_unless(json_writer *writer, const char *key, const void *values, const void *usual, size_t size) {
    if (memcmp(values, usual, size) != 0)
        kst_json_put_values(begin(writer, key), KARST_FIELD_F64, values, size / sizeof(double));
}

static void put_siblings(json_writer *writer, const char *key, uint32_t first) {
    write_text(begin(writer, key), "[");
    kst_json_put_unsigned(&writer->out, first);
    for (uint32_t place = first; (place = writer->entities.items[place].next_sibling);) {
        write_text(&writer->out, ", ");
        kst_json_put_unsigned(&writer->out, place);
    }
    write_text(&writer->out, "]");
}

static karst_status put_entity(json_writer *writer, uint32_t place) {
    const karst_transform *unmoved = KARST_AT(0, 0, 0);
    const karst_entity entity = writer->entities.items[place].id;
    karst_entity_info info = {.struct_size = sizeof info};
    const void *data;
    TRY(karst_entity_get(writer->scene, entity, &info));
    TRY(karst_component_get(writer->scene, entity, KARST_PLACED_GRID, &data));
    const karst_placed_grid *placed = data;

    open_nest(writer, NULL, "{");
    kst_json_put_unsigned(begin(writer, "id"), entity.id);
    put_name(writer, "name", info.name);
    if (!info.enabled) write_text(begin(writer, "enabled"), "false");
    put_unless(writer, "position", &info.transform.position, &unmoved->position, sizeof unmoved->position);
    put_unless(writer, "rotation", &info.transform.rotation, &unmoved->rotation, sizeof unmoved->rotation);
    put_unless(writer, "scale", &info.transform.scale, &unmoved->scale, sizeof unmoved->scale);
    if (placed) {
        kst_json_put_unsigned(begin(writer, "grid"), placed->grid.id);
        put_unless(writer, "voxel_size", &placed->voxel_size, &(double){1}, sizeof(double));
    }
    TRY(put_components(writer, "components", entity));
    if (info.child_count > 0) put_siblings(writer, "children", place + 1);
    close_nest(writer, "}");
    return writer->out.status;
}

static karst_status list_entities(json_writer *writer) {
    uint32_t last_root = 0;
    for (karst_entity entity = {0}; (entity = karst_scene_next(writer->scene, entity)).id;) {
        const uint32_t place = (uint32_t)writer->entities.count;
        karst_entity_info info = {.struct_size = sizeof info};
        TRY(karst_entity_get(writer->scene, entity, &info));
        TRY(ARRAY_PUSH(writer->out.allocator, &writer->entities, (listed_entity){.id = entity}));
        TRY(kst_map_add(writer->out.allocator, &writer->places, entity.id, place));
        uint32_t parent;
        const bool is_child = map_get(&writer->places, info.parent.id, &parent);
        uint32_t *last = is_child ? &writer->entities.items[parent].last_child : &last_root;
        if (*last || !is_child) writer->entities.items[*last].next_sibling = place;
        *last = place;
    }
    return KARST_OK;
}

static karst_status put_scene(json_writer *writer) {
    TRY(list_entities(writer));
    write_text(&writer->out, "{");
    kst_json_put_unsigned(begin(writer, "karst"), JSON_FORMAT_VERSION);
    kst_json_put_unsigned(begin(writer, "serial"), karst_scene_serial(writer->scene));
    TRY(put_types(writer));
    TRY(put_components(writer, "settings", KARST_SCENE_SETTINGS));
    TRY(put_grids(writer));
    if (writer->entities.count > 0) put_siblings(writer, "roots", 0);
    open_nest(writer, "entities", "[");
    for (uint32_t place = 0; place < writer->entities.count; place++) TRY(put_entity(writer, place));
    close_nest(writer, "]");
    close_nest(writer, "}\n");
    return writer->out.status;
}

karst_status kst_json_save(const karst_scene *scene, const char *path, const karst_save_desc *desc) {
    const karst_allocator allocator = scene->allocator;
    json_writer writer = {scene, desc, writer_of(&allocator), .depth = 1, .is_first = true};
    writer.folder = (scene_folder){.allocator = &allocator, .path = path};
    const karst_status status = kst_folder_commit(&writer.folder, put_scene(&writer), &writer.out.bytes, desc);
    writer_free(&writer.out);
    ARRAY_FREE(&allocator, &writer.entities);
    kst_map_free(&allocator, &writer.places);
    kst_map_free(&allocator, &writer.set_numbers);
    return status;
}
