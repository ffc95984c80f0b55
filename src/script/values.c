// Reads arguments from JSON, and makes the JSON of results.
#include "script/values.h"

#include "base/vector.h"
#include "script/toolbox.h"
#include "voxel/blocks.h"

#include <inttypes.h>
#include <karst/component.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static karst_status refuse(const json_t *value, const char *expected) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "a table", [JSON_ARRAY] = "a list", [JSON_STRING] = "text", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",  [JSON_TRUE] = "true",    [JSON_FALSE] = "false", [JSON_NULL] = "nothing"};
    return FAIL(KARST_ERROR_ARGUMENT, "it must be %s, not %s", expected, kinds[value ? json_typeof(value) : JSON_NULL]);
}

static karst_status read_number(const param *wanted, const json_t *value, double *number) {
    const bool is_whole = wanted->type == PARAM_INTEGER;
    if (!json_is_number(value)) return refuse(value, is_whole ? "a whole number" : "a number");
    *number = json_number_value(value);
    if (is_whole && (*number != floor(*number) || fabs(*number) > 0x1p53))
        return FAIL(KARST_ERROR_ARGUMENT, "it is %.15g; it must be a whole number within 2^53", *number);
    if ((wanted->least == 0 && wanted->most == 0) || (*number >= wanted->least && *number <= wanted->most))
        return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "it is %.15g; it must be from %.15g to %.15g", *number, wanted->least,
                wanted->most);
}

/// `keys` has a letter for each number.
static bool read_numbers(json_t *value, const char *keys, double numbers[3]) {
    const size_t count = strlen(keys);
    if ((json_is_array(value) ? json_array_size(value) : json_object_size(value)) != count) return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : json_object_getn(value, keys + i, 1);
        if (!json_is_number(item)) return false;
        numbers[i] = json_number_value(item);
    }
    return true;
}

static karst_status read_point(json_t *value, bool is_pair, karst_dvec3 *point) {
    double numbers[3] = {0};
    if (!read_numbers(value, is_pair ? "xy" : "xyz", numbers))
        return FAIL(KARST_ERROR_ARGUMENT, "it must be %s",
                    is_pair ? "two numbers, in a list or as x and y" : "three numbers, in a list or as x, y and z");
    *point = (karst_dvec3){numbers[0], numbers[1], numbers[2]};
    return KARST_OK;
}

karst_status kst_cell_of_point(karst_dvec3 point, karst_ivec3 *cell) {
    if (fabs(point.x) <= KARST_COORD_MAX && fabs(point.y) <= KARST_COORD_MAX && fabs(point.z) <= KARST_COORD_MAX) {
        *cell = (karst_ivec3){(int32_t)point.x, (int32_t)point.y, (int32_t)point.z};
        if (cell->x == point.x && cell->y == point.y && cell->z == point.z) return KARST_OK;
    }
    return FAIL(KARST_ERROR_ARGUMENT, "it is (%.15g, %.15g, %.15g); a cell is three whole numbers within %d of 0",
                point.x, point.y, point.z, KARST_COORD_MAX);
}

static karst_status check_alive(const karst_scene *scene, karst_entity entity) {
    if (karst_entity_exists(scene, entity)) return KARST_OK;
    if (!entity.id) return FAIL(KARST_ERROR_ARGUMENT, "the entity is gone: its scene has been replaced");
    return FAIL(KARST_ERROR_ARGUMENT, "the entity #%" PRIu64 " has been destroyed", entity.id);
}

/// Reads "#id".
static bool read_id(const char *name, karst_entity *entity) {
    if (name[0] != '#' || !name[1] || name[1 + strspn(name + 1, "0123456789")]) return false;
    entity->id = strtoull(name + 1, NULL, 10);
    return true;
}

karst_entity kst_entity_find(const karst_scene *scene, const char *name) {
    karst_entity numbered;
    if (read_id(name, &numbered)) return karst_entity_exists(scene, numbered) ? numbered : (karst_entity){0};
    if (!name[0]) return (karst_entity){0}; // That would be any entity with no name.
    const karst_entity first = karst_scene_find(scene, name, (karst_entity){0});
    karst_entity_info info = {.struct_size = sizeof info};
    if (first.id && karst_entity_get(scene, first, &info) == KARST_OK && !info.parent.id) return first;
    const karst_entity at_path = karst_scene_find_path(scene, name, (karst_entity){0});
    return at_path.id ? at_path : first;
}

karst_status kst_entity_named(const karst_scene *scene, const char *name, karst_entity *entity) {
    if (read_id(name, entity)) return check_alive(scene, *entity);
    *entity = kst_entity_find(scene, name);
    if (entity->id) return KARST_OK;
    near_names near = {.wanted = name};
    for (karst_entity each = {0}; (each = karst_scene_next(scene, each)).id;) {
        karst_entity_info info = {.struct_size = sizeof info};
        if (karst_entity_get(scene, each, &info) == KARST_OK && info.name[0]) kst_near_offer(&near, info.name);
    }
    return kst_near_refuse(&near, "entity");
}

static karst_status read_entity(const karst_scene *scene, json_t *value, karst_entity *entity) {
    if (json_is_string(value)) return kst_entity_named(scene, json_string_value(value), entity);
    if (!json_is_integer(json_object_get(value, ENTITY_KEY))) return refuse(value, "an entity or its name");
    entity->id = (uint64_t)json_integer_value(json_object_get(value, ENTITY_KEY));
    return check_alive(scene, *entity);
}

karst_status kst_grid_shown(const karst_scene *scene, karst_entity entity, karst_grid **grid) {
    const void *data;
    if (karst_component_get(scene, entity, KARST_PLACED_GRID, &data) != KARST_OK) data = NULL;
    if (!data) TRY(check_alive(scene, entity));
    if (!data)
        return FAIL(KARST_ERROR_ARGUMENT, "the entity #%" PRIu64 " has no voxels: it is no world or shape", entity.id);
    *grid = karst_scene_grid(scene, ((const karst_placed_grid *)data)->grid);
    return KARST_OK;
}

static bool read_hex(const char *text, karst_voxel *color) {
    if (text[0] != '#') return false;
    karst_voxel rgb = 0;
    for (size_t i = 1; i <= 6; i++) {
        const unsigned digit = (unsigned)(text[i] - '0'), letter = (unsigned)((text[i] | ' ') - 'a');
        if (digit > 9 && letter > 5) return false;
        rgb = rgb << 4 | (digit <= 9 ? digit : 10 + letter);
    }
    if (!text[7]) *color = KARST_RGB(0, 0, 0) | rgb;
    return !text[7];
}

bool kst_color_of(const double rgb[3], karst_voxel *color) {
    for (size_t i = 0; i < 3; i++) {
        if (!(rgb[i] >= 0 && rgb[i] <= 1)) return false;
    }
    *color = KARST_RGB(lround(rgb[0] * 255), lround(rgb[1] * 255), lround(rgb[2] * 255));
    return true;
}

static karst_status refuse_color(void) {
    return FAIL(KARST_ERROR_ARGUMENT, "a colour must be \"#rrggbb\", or red, green and blue from 0 to 1");
}

karst_status kst_color_read(json_t *value, karst_voxel *color) {
    double rgb[3] = {0};
    if (json_is_string(value) && read_hex(json_string_value(value), color)) return KARST_OK;
    return read_numbers(value, "rgb", rgb) && kst_color_of(rgb, color) ? KARST_OK : refuse_color();
}

/// Numbers are not rounded to bytes.
static karst_status read_fine_color(json_t *value, karst_dvec3 *shares) {
    karst_voxel color = 0;
    TRY(kst_color_read(value, &color));
    double rgb[3] = {(color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0, (color & 0xFF) / 255.0};
    (void)read_numbers(value, "rgb", rgb);
    *shares = (karst_dvec3){rgb[0], rgb[1], rgb[2]};
    return KARST_OK;
}

karst_status kst_block_named(const karst_blocks *blocks, const char *name, karst_voxel *block) {
    *block = karst_blocks_find(blocks, name);
    if (*block || read_hex(name, block) || strcmp(name, "air") == 0) return KARST_OK;
    if (name[0] == '#') return refuse_color();
    near_names near = {.wanted = name};
    kst_near_offer(&near, "air");
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        karst_block about = {.struct_size = sizeof about};
        if (karst_blocks_get(blocks, id, &about)) kst_near_offer(&near, about.name);
    }
    return kst_near_refuse(&near, "block");
}

static karst_status read_choice(const param *wanted, const json_t *value, int64_t *index) {
    char list[512] = "";
    for (*index = 0; wanted->choices[*index]; ++*index) {
        if (json_is_string(value) && strcmp(json_string_value(value), wanted->choices[*index]) == 0) return KARST_OK;
        (void)snprintf(list + strlen(list), sizeof list - strlen(list), "%s\"%s\"", *index ? ", " : "",
                       wanted->choices[*index]);
    }
    return FAIL(KARST_ERROR_ARGUMENT, "it must be one of %s", list);
}

static karst_status read_text(const json_t *value, const char **text) {
    *text = json_string_value(value);
    if (!*text) return refuse(value, "text");
    return strlen(*text) == json_string_length(value) ? KARST_OK : FAIL(KARST_ERROR_ARGUMENT, "it holds a zero byte");
}

karst_status kst_argument_read(karst_toolbox *toolbox, const param *wanted, const karst_grid *grid, json_t *value,
                               argument *read) {
    *read = (argument){.is_given = true};
    double number = 0;
    karst_dvec3 point = {0};
    const char *text;
    if (json_is_string(value) && wanted->type != PARAM_JSON) TRY(read_text(value, &text));
    switch (wanted->type) {
    case PARAM_BOOL:
        read->flag = json_is_true(value);
        return json_is_boolean(value) ? KARST_OK : refuse(value, "true or false");
    case PARAM_INTEGER:
        TRY(read_number(wanted, value, &number));
        read->integer = (int64_t)number;
        return KARST_OK;
    case PARAM_NUMBER:
        return read_number(wanted, value, &read->number);
    case PARAM_TEXT:
        return read_text(value, &read->text);
    case PARAM_CHOICE:
        return read_choice(wanted, value, &read->integer);
    case PARAM_OUTPUT:
        TRY(read_text(value, &read->text));
        return kst_toolbox_check_output(toolbox, read->text);
    case PARAM_CELL:
        TRY(read_point(value, false, &point));
        return kst_cell_of_point(point, &read->cell);
    case PARAM_POINT:
    case PARAM_PAIR:
        return read_point(value, wanted->type == PARAM_PAIR, &read->point);
    case PARAM_COLOR:
        return read_fine_color(value, &read->point);
    case PARAM_ENTITY:
    case PARAM_GRID:
        if (wanted->may_be_gone && (json_is_string(value) || json_object_get(value, ENTITY_KEY))) {
            (void)read_entity(toolbox->scene, value, &read->entity);
            return KARST_OK;
        }
        TRY(read_entity(toolbox->scene, value, &read->entity));
        return wanted->type == PARAM_GRID ? kst_grid_shown(toolbox->scene, read->entity, &read->grid) : KARST_OK;
    case PARAM_BLOCK:
        if (json_is_string(value))
            return kst_block_named(karst_grid_blocks(grid), json_string_value(value), &read->block);
        return json_is_array(value) || json_is_object(value) ? kst_color_read(value, &read->block)
                                                             : refuse(value, "a block's name or a colour");
    case PARAM_JSON:
        read->json = value;
        return KARST_OK;
    default:
        return refuse(value, "a Lua function");
    }
}

static karst_status refuse_unknown_keys(const operation *chosen, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        near_names near = {.wanted = json_object_iter_key(at)};
        const param *each = chosen->params;
        for (; each->name && strcmp(each->name, near.wanted) != 0; each++) kst_near_offer(&near, each->name);
        if (!each->name) return kst_near_refuse(&near, "parameter");
    }
    return KARST_OK;
}

karst_status kst_arguments_read(karst_toolbox *toolbox, const operation *chosen, json_t *object,
                                argument read[MOST_PARAMS]) {
    if (object && !json_is_object(object)) return FAIL(KARST_ERROR_ARGUMENT, "the arguments must be a JSON object");
    TRY(refuse_unknown_keys(chosen, object));
    const karst_grid *grid = NULL;
    for (const param *each = chosen->params; each->name; each++, read++) {
        json_t *value = json_object_get(object, each->name);
        karst_status status = each->is_optional ? KARST_OK : FAIL(KARST_ERROR_ARGUMENT, "it is missing");
        *read = (argument){0};
        if (value && !json_is_null(value)) status = kst_argument_read(toolbox, each, grid, value, read);
        if (status != KARST_OK) kst_error_prefix("%s", each->name);
        TRY(status);
        if (each->type == PARAM_GRID && read->is_given) grid = read->grid;
    }
    return KARST_OK;
}

double kst_as_written(double value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.6g", value);
    return strtod(text, NULL);
}

json_t *kst_json_entity(karst_entity entity) {
    return entity.id ? json_pack("{sI}", ENTITY_KEY, (json_int_t)entity.id) : json_null();
}

json_t *kst_json_cell(karst_ivec3 cell) { return json_pack("{si si si}", "x", cell.x, "y", cell.y, "z", cell.z); }

json_t *kst_json_point(karst_dvec3 point) { return json_pack("{sf sf sf}", "x", point.x, "y", point.y, "z", point.z); }

json_t *kst_json_block(const karst_blocks *blocks, karst_voxel block) {
    karst_block about = {.struct_size = sizeof about};
    if (block == KARST_AIR) return json_string("air");
    if (karst_blocks_get(blocks, block, &about)) return json_string(about.name);
    return json_sprintf("#%06" PRIx32, voxel_rgb(karst_blocks_look(blocks, block)));
}
