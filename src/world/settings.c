// Reads settings against their table, and names what is wrong with one.
#include "world/settings.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct named_setting {
    char key[64];
    const setting_spec *spec;
    const char *usual;
} named_setting;

static named_setting setting_at(const setting_table *table, uint32_t number) {
    const bool is_plain = number < table->plain_count;
    const uint32_t field = is_plain ? 0 : (number - table->plain_count) % table->field_count;
    const setting_group *group = is_plain ? NULL : &table->groups[(number - table->plain_count) / table->field_count];
    named_setting found = {.spec = group ? &table->fields[field] : &table->plain[number]};
    found.usual = group ? group->usual[field] : found.spec->usual;
    (void)snprintf(found.key, sizeof found.key, "%s%s%s", group ? group->name : "", group ? "." : "", found.spec->key);
    return found;
}

static karst_status read_number(const named_setting *setting, const char *text, int64_t *number) {
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (end != text && !*end && errno == 0 && *number >= setting->spec->least && *number <= setting->spec->most)
        return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT,
                "the setting %s is \"%.80s\"; it must be a whole number from %" PRId64 " to %" PRId64, setting->key,
                text, setting->spec->least, setting->spec->most);
}

static void list_word(char *list, size_t size, const char *word) {
    const size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s", used ? ", " : "", word);
}

static karst_status refuse_block(const named_setting *setting, const char *text, const karst_blocks *blocks) {
    char list[768] = "";
    karst_block block = {.struct_size = sizeof block};
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        if (!karst_blocks_get(blocks, id, &block) || !block.name) continue;
        const bool fits = strlen(list) + strlen(block.name) + sizeof ", , ..." <= sizeof list;
        list_word(list, sizeof list, fits ? block.name : "...");
        if (!fits) break;
    }
    return FAIL(
        KARST_ERROR_ARGUMENT,
        "the setting %s is \"%.80s\", which the block set lacks; use a colour as #rrggbb, nothing, or one of its "
        "blocks: %s",
        setting->key, text, list[0] ? list : "it has none");
}

static karst_status read_block(const named_setting *setting, const char *text, const karst_blocks *blocks,
                               int64_t *voxel) {
    const bool is_color = text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6;
    *voxel = is_color ? (int64_t)(KARST_RGB(0, 0, 0) | (karst_voxel)strtoul(text + 1, NULL, 16))
                      : karst_blocks_find(blocks, text);
    return *voxel || !text[0] ? KARST_OK : refuse_block(setting, text, blocks);
}

static karst_status read_choice(const named_setting *setting, const char *text, int64_t *number) {
    *number = 0;
    for (const char *choice = setting->spec->choices; *choice; ++*number) {
        const size_t length = strcspn(choice, ",");
        if (strlen(text) == length && memcmp(text, choice, length) == 0) return KARST_OK;
        choice += length + strspn(choice + length, ", ");
    }
    return FAIL(KARST_ERROR_ARGUMENT, "the setting %s is \"%.80s\"; it must be one of %s", setting->key, text,
                setting->spec->choices);
}

/// Lists the settings that the key comes nearest to: a group's fields, the groups, or the plain ones.
static karst_status refuse_key(const setting_table *table, const char *key) {
    const size_t length = strcspn(key, ".");
    const bool is_grouped = key[length] && table->group_count;
    bool is_known_group = false;
    char list[384] = "";
    for (uint32_t i = 0; is_grouped && i < table->group_count; i++)
        is_known_group |= strlen(table->groups[i].name) == length && memcmp(table->groups[i].name, key, length) == 0;
    for (uint32_t i = 0; is_known_group && i < table->field_count; i++)
        list_word(list, sizeof list, table->fields[i].key);
    for (uint32_t i = 0; is_grouped && !is_known_group && i < table->group_count; i++)
        list_word(list, sizeof list, table->groups[i].name);
    for (uint32_t i = 0; !is_grouped && i < table->plain_count; i++) list_word(list, sizeof list, table->plain[i].key);
    return FAIL(KARST_ERROR_ARGUMENT, "there is no setting \"%.60s\"; %s %s", key,
                !is_grouped      ? "use"
                : is_known_group ? "after the dot, use"
                                 : "before the dot, use",
                list);
}

static karst_status check_key(const setting_table *table, const char *key) {
    for (uint32_t number = 0; number < setting_total(table); number++) {
        if (strcmp(setting_at(table, number).key, key) == 0) return KARST_OK;
    }
    return refuse_key(table, key);
}

bool kst_setting_is_block(const setting_table *table, uint32_t number) {
    return setting_at(table, number).spec->kind == SETTING_BLOCK;
}

karst_status kst_settings_read(const setting_table *table, const karst_generator_desc *given, const word_array *voxels,
                               int64_t *numbers, byte_writer *text) {
    size_t slot = 0;
    for (uint32_t i = 0; i < given->setting_count; i++) TRY(check_key(table, given->settings[i].key));
    for (uint32_t number = 0; number < setting_total(table); number++) {
        const named_setting setting = setting_at(table, number);
        const char *value = setting.usual;
        char digits[24];
        for (uint32_t i = 0; i < given->setting_count; i++) {
            if (strcmp(given->settings[i].key, setting.key) == 0) value = given->settings[i].value;
        }
        if (setting.spec->kind == SETTING_BLOCK && !voxels)
            TRY(read_block(&setting, value, given->blocks, &numbers[number]));
        if (setting.spec->kind == SETTING_BLOCK && voxels)
            numbers[number] = slot < voxels->count ? voxels->items[slot++] : KARST_AIR;
        if (setting.spec->kind == SETTING_CHOICE) TRY(read_choice(&setting, value, &numbers[number]));
        if (setting.spec->kind == SETTING_NUMBER) {
            TRY(read_number(&setting, value, &numbers[number]));
            (void)snprintf(digits, sizeof digits, "%" PRId64, numbers[number]);
            value = digits;
        }
        write_bytes(text, setting.key, strlen(setting.key) + 1);
        write_bytes(text, value, strlen(value) + 1);
    }
    return text->status;
}
