// Lists the options once when a chooser opens or its filter changes, and then draws only those in view.
#include "chooser.h"

#include "gui.h"
#include "text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A longer list scrolls, and has a filter.
enum { ROWS_IN_VIEW = 12 };

static entry entry_of(const char *value, const char *label) {
    entry made;
    copy_text(made.value, sizeof made.value, value);
    copy_text(made.label.text, sizeof made.label.text, label);
    return made;
}

/// `name` is NULL for one that is gone.
static entry reference(const char *noun, uint64_t id, const char *name) {
    const phrase digits = value_text(KARST_FIELD_U64, &id);
    if (!id) return entry_of(digits.text, "None");
    return entry_of(digits.text, !name ? "Deleted" : *name ? name : formatted("%s %" PRIu32, noun, (uint32_t)id));
}

static uint64_t next_entity(const void *scene, uint64_t id) { return karst_scene_next(scene, (karst_entity){id}).id; }

static entry describe_entity(const void *scene, uint64_t id) {
    karst_entity_info info = {.struct_size = sizeof info};
    const bool exists = karst_entity_get(scene, (karst_entity){id}, &info) == KARST_OK;
    return reference("Entity", id, exists ? info.name : NULL);
}

options entity_options(const karst_scene *scene) {
    return (options){next_entity, describe_entity, scene, .has_none = true};
}

static uint64_t next_grid(const void *scene, uint64_t id) {
    return karst_scene_next_grid(scene, (karst_grid_id){id}).id;
}

static entry describe_grid(const void *scene, uint64_t id) {
    return reference("Grid", id, karst_scene_grid_name(scene, (karst_grid_id){id}));
}

options grid_options(const karst_scene *scene) { return (options){next_grid, describe_grid, scene, .has_none = true}; }

static const char *block_name(const karst_blocks *blocks, uint64_t id) {
    karst_block block = {.struct_size = sizeof block};
    return id && karst_blocks_get(blocks, (karst_voxel)id, &block) ? block.name : NULL;
}

static uint64_t next_block(const void *blocks, uint64_t id) {
    while (++id <= karst_blocks_last_id(blocks)) {
        if (block_name(blocks, id)) return id;
    }
    return 0;
}

static entry describe_block(const void *blocks, uint64_t id) {
    const char *name = block_name(blocks, id);
    return name ? entry_of(name, name) : entry_of("", "None");
}

options block_options(const karst_blocks *blocks) {
    return (options){next_block, describe_block, blocks, true, "Find, or type #rrggbb"};
}

static uint64_t next_word(const void *choices, uint64_t id) { return *choice_at(choices, id).text ? id + 1 : 0; }

static entry describe_word(const void *choices, uint64_t id) {
    const phrase word = choice_at(choices, id - 1);
    return entry_of(word.text, readable(word.text).text);
}

static entry describe_number(const void *choices, uint64_t id) {
    return entry_of(formatted("%" PRIu64, id - 1), describe_word(choices, id).label.text);
}

options word_options(const char *choices, bool by_number) {
    return (options){next_word, by_number ? describe_number : describe_word, .source = choices};
}

static bool holds(const char *text, const char *part) {
    const size_t length = strlen(part);
    while (*text && SDL_strncasecmp(text, part, length) != 0) text++;
    return *text != '\0';
}

static void offer(chooser *open, const options *offered, uint64_t id) {
    if (*open->filter && !holds(offered->describe(offered->source, id).label.text, open->filter)) return;
    if (open->count == open->capacity) {
        uint64_t *larger = realloc(open->ids, (2 * open->count + ROWS_IN_VIEW) * sizeof *larger);
        if (!larger) return;
        open->ids = larger;
        open->capacity = 2 * open->count + ROWS_IN_VIEW;
    }
    open->ids[open->count++] = id;
}

static void gather(chooser *open, const options *offered) {
    open->count = 0;
    if (offered->has_none) offer(open, offered, 0);
    for (uint64_t id = 0; (id = offered->next(offered->source, id));) offer(open, offered, id);
}

/// Enter chooses the only match or, failing that, what was typed.
static bool show_filter(chooser *open, const options *offered, entry *chosen) {
    const char *hint = offered->typing_hint ? offered->typing_hint : "Find";
    const unsigned outcome = gui_text_field("##Find", open->filter, sizeof open->filter, hint);
    if (outcome & GUI_CHANGED) gather(open, offered);
    if (!(outcome & GUI_ENTERED) || !*open->filter) return false;
    *chosen = open->count == 1 ? offered->describe(offered->source, open->ids[0]) : entry_of(open->filter, "");
    return open->count == 1 || offered->typing_hint;
}

static bool show_options(const chooser *open, const options *offered, const char *value, entry *chosen) {
    const float height = gui_line_height();
    size_t first = 0, end = open->count;
    bool has_chosen = false;
    if (open->has_filter) gui_begin_rows(open->count, height, SIZE_MAX, &first, &end);
    for (size_t i = first; i < end; i++) {
        const entry each = offered->describe(offered->source, open->ids[i]);
        if (!gui_choice(each.label.text, strcmp(each.value, value) == 0)) continue;
        *chosen = each;
        has_chosen = true;
    }
    if (open->has_filter) gui_end_rows(open->count, height, end);
    return has_chosen;
}

bool chooser_list(chooser *open, uint64_t frame, const options *offered, const char *value, entry *chosen) {
    if (!open->frame || open->frame + 1 != frame) {
        open->filter[0] = '\0';
        gather(open, offered);
        open->has_filter = open->count > ROWS_IN_VIEW || offered->typing_hint;
        if (open->has_filter) gui_focus_next();
    }
    open->frame = frame;
    bool has_chosen = open->has_filter && show_filter(open, offered, chosen);
    if (open->has_filter) gui_begin_scroll("Options", ROWS_IN_VIEW * gui_row_height());
    has_chosen |= show_options(open, offered, value, chosen);
    if (open->has_filter) gui_end_scroll();
    if (has_chosen) gui_close_popup();
    return has_chosen;
}
