// The settings of an endless grid's generator: its numbers, its blocks, and a group for each biome.
#include "state.h"
#include "terrain.h"

#include <string.h>

#define GENERATORS "natural, layered"

/// The field that chooses the generator itself. No setting has a capital.
static const char kind_field[] = "Kind";

typedef struct terrain_editor {
    inspector *self;
    const karst_grid *grid;
    karst_generator_desc about;
    karst_generator *varied; ///< It replaces the grid's only after the last row, since the rows point into that.
} terrain_editor;

static const char *take_setting(void *user, const address *at, const char *text) {
    terrain_editor *editor = user;
    const bool is_kind = at->field == kind_field;
    bool is_same = is_kind && strcmp(text, editor->about.name) == 0;
    for (uint32_t i = 0; i < editor->about.setting_count; i++) {
        const karst_setting *setting = &editor->about.settings[i];
        is_same |= strcmp(setting->key, at->field) == 0 && strcmp(setting->value, text) == 0;
    }
    if (is_same || editor->varied) return NULL;
    return error_of(terrain_vary(editor->grid, is_kind ? NULL : at->field, text, &editor->varied));
}

static karst_hints hints_at(const terrain_editor *editor, uint32_t index) {
    karst_hints hints = {.struct_size = sizeof hints};
    (void)karst_generator_hints(karst_grid_generator(editor->grid), index, &hints);
    return hints;
}

static void show_setting(terrain_editor *editor, const char *key, const char *value, const karst_hints *hints) {
    const char *dot = strchr(key, '.');
    const phrase word = readable(value);
    row shown = {ROW_CHOICE,
                 {.section = GENERATOR_SECTION, .field = key},
                 dot ? dot + 1 : key,
                 .texts = {value},
                 .take = take_setting,
                 .user = editor,
                 .waits_for_release = true};
    if (hints->flags & KARST_HINT_BLOCK) {
        shown.options = block_options(karst_grid_blocks(editor->grid));
        shown.shown = *value ? value : "None";
    } else if (hints->choices) {
        shown.options = word_options(hints->choices, false);
        shown.shown = word.text;
    } else {
        shown.kind = ROW_WHOLE;
        shown.least = hints->min;
        shown.most = hints->max;
    }
    form_row(&editor->self->sheet, &shown);
}

/// A key's part before its dot, "blocks" for any other block, or nothing.
static phrase group_at(const terrain_editor *editor, uint32_t index) {
    const char *key = editor->about.settings[index].key, *dot = strchr(key, '.');
    if (dot) return readable(formatted("%.*s", (int)(dot - key), key));
    return readable(hints_at(editor, index).flags & KARST_HINT_BLOCK ? "blocks" : "");
}

static void show_group(terrain_editor *editor, const char *title, uint32_t first) {
    for (uint32_t i = first; i < editor->about.setting_count; i++) {
        if (strcmp(group_at(editor, i).text, title) != 0) continue;
        const karst_setting *setting = &editor->about.settings[i];
        const karst_hints hints = hints_at(editor, i);
        gui_push_number(i);
        show_setting(editor, setting->key, terrain_setting(editor->grid, setting, &hints), &hints);
        gui_pop_number();
    }
}

static void show_settings(terrain_editor *editor) {
    show_setting(editor, kind_field, editor->about.name, &(karst_hints){.choices = GENERATORS});
    show_group(editor, "", 0);
    phrase last = {""};
    gui_indent(true);
    for (uint32_t i = 0; i < editor->about.setting_count; i++) {
        const phrase title = group_at(editor, i);
        if (!*title.text || strcmp(title.text, last.text) == 0) continue;
        last = title;
        if (!form_begin_section(title.text, false, NULL)) continue;
        show_group(editor, title.text, i);
        form_end_section();
    }
    gui_indent(false);
}

static bool is_built_in(const char *name) {
    uint64_t index = 0;
    while (*choice_at(GENERATORS, index).text && strcmp(choice_at(GENERATORS, index).text, name) != 0) index++;
    return *choice_at(GENERATORS, index).text != '\0';
}

static void show_hosts_settings(const karst_generator_desc *about) {
    size_t first, end;
    gui_fact(kind_field, about->name, 0);
    form_pages(about->setting_count, 16, &first, &end);
    for (; first < end; first++) gui_fact(readable(about->settings[first].key).text, about->settings[first].value, 0);
    gui_wrapped_text(GUI_FAINT, "Only the program that made this generator can run or change it.");
}

void generator_section(inspector *self, karst_grid_id id) {
    form *sheet = &self->sheet;
    terrain_editor editor = {self, karst_scene_grid(form_scene(sheet), id), {.struct_size = sizeof editor.about}, NULL};
    if (karst_generator_describe(karst_grid_generator(editor.grid), &editor.about) != KARST_OK) return;
    if (!form_begin_section(GENERATOR_SECTION, true, NULL)) return;
    if (is_built_in(editor.about.name)) {
        show_settings(&editor);
    } else {
        show_hosts_settings(&editor.about);
    }
    form_end_section();
    if (!editor.varied) return;
    karst_generator_desc varied = {.struct_size = sizeof varied};
    (void)karst_generator_describe(editor.varied, &varied);
    if (strcmp(varied.name, editor.about.name) != 0)
        drafts_drop_section(&sheet->drafts, sheet->entity, GENERATOR_SECTION);
    studio_commit(sheet->app, terrain_replace(form_scene(sheet), id, editor.varied), "change terrain");
    karst_generator_destroy(editor.varied);
}
