// Edits any component from the description of its fields.
#include "items.h"
#include "state.h"

#include <karst/vista.h>

#include <stdlib.h>
#include <string.h>

/// So that a frame costs the same for a list or an array of any length.
enum { ITEMS_A_PAGE = 5, ARRAY_ROWS_A_PAGE = 8 };

typedef struct field_editor {
    inspector *self;
    const char *component;
    const karst_field *field;
    karst_hints hints;
    size_t item;
    const uint8_t *bytes; ///< A copy of the item.
    uint64_t bit;         ///< Of a field of flags.
} field_editor;

static items items_named(const inspector *self, const char *name) {
    const karst_scene *scene = form_scene(&self->sheet);
    return items_of(scene, self->sheet.entity, karst_component_find(scene, name));
}

size_t component_count(const inspector *self, const char *name) { return items_named(self, name).count; }

/// An endless scene is drawn with fog until it has an environment, and must not lose that to the first change.
static karst_status start_item(const inspector *self, const karst_scene *owner, const items *held, void *item) {
    karst_environment light = {.struct_size = sizeof light};
    if (strcmp(held->desc.name, ENVIRONMENT_TYPE) != 0 || held->desc.size != sizeof light)
        return karst_component_init(owner, held->type, item);
    const karst_status status = karst_vista_environment(form_scene(&self->sheet), NULL, &light);
    memcpy(item, &light, sizeof light);
    return status;
}

/// Gives the entity's items, and a copy of them that has a new one after the last.
static karst_status begin_change(inspector *self, const char *name, items *held, uint8_t **copy) {
    karst_scene *scene = form_scene(&self->sheet);
    const karst_status status =
        karst_component_find(scene, name).id ? KARST_OK : karst_builtin_register(scene, name, NULL);
    *held = items_named(self, name);
    *copy = status == KARST_OK ? items_copy(held) : NULL;
    if (!*copy) return status == KARST_OK ? KARST_ERROR_MEMORY : status;
    return start_item(self, scene, held, *copy + held->count * held->desc.size);
}

karst_status component_add(inspector *self, const char *name) {
    items held;
    uint8_t *copy;
    karst_status status = begin_change(self, name, &held, &copy);
    if (status == KARST_OK)
        status = items_set(form_scene(&self->sheet), self->sheet.entity, &held, copy, held.count + 1);
    free(copy);
    return status;
}

static void remove_item(inspector *self, const char *name, size_t index) {
    items held;
    uint8_t *copy;
    karst_status status = begin_change(self, name, &held, &copy);
    if (status == KARST_OK) {
        const size_t size = held.desc.size;
        memmove(copy + index * size, copy + (index + 1) * size, (held.count - index - 1) * size);
        status = items_set(form_scene(&self->sheet), self->sheet.entity, &held, copy, held.count - 1);
    }
    free(copy);
    if (studio_commit(self->sheet.app, status, "remove item"))
        drafts_drop_section(&self->sheet.drafts, self->sheet.entity, name);
}

void component_remove(inspector *self, const char *name) {
    form *sheet = &self->sheet;
    karst_scene *scene = form_scene(sheet);
    const karst_status status = karst_component_remove(scene, sheet->entity, karst_component_find(scene, name));
    if (!studio_commit(sheet->app, status, formatted("remove %s", readable(name).text))) return;
    drafts_drop_section(&sheet->drafts, sheet->entity, name);
    if (!component_count(self, BODY_TYPE)) drafts_drop_section(&sheet->drafts, sheet->entity, BODY_TYPE);
}

static const char *read_text(const char *text, size_t room, uint8_t *target) {
    const size_t length = strnlen(text, room + 1);
    if (length > room) return formatted("it has %zu bytes; it may have up to %zu", strlen(text), room);
    memset(target, 0, room);
    memcpy(target, text, length);
    return NULL;
}

static const char *take_value(void *user, const address *at, const char *text) {
    const field_editor *editor = user;
    const karst_field *field = editor->field;
    items held;
    uint8_t *copy;
    const karst_status status = begin_change(editor->self, editor->component, &held, &copy);
    const char *error = error_of(status);
    if (status == KARST_OK) {
        uint8_t *target = copy + at->item * held.desc.size + value_offset(field, at->element);
        error = field->type == KARST_FIELD_TEXT ? read_text(text, field->count, target)
                                                : value_read(field->type, &editor->hints, text, target);
    }
    if (!error)
        error =
            error_of(items_set(form_scene(&editor->self->sheet), at->entity, &held, copy, held.count + !held.count));
    free(copy);
    return error;
}

static uint64_t whole_at(const field_editor *editor, uint32_t element) {
    const karst_field *field = editor->field;
    return strtoull(value_text(field->type, editor->bytes + value_offset(field, element)).text, NULL, 10);
}

static const char *take_bit(void *user, const address *at, const char *text) {
    const field_editor *editor = user;
    const uint64_t bits = (whole_at(editor, 0) & ~editor->bit) | (*text == '1' ? editor->bit : 0);
    return take_value(user, at, value_text(KARST_FIELD_U64, &bits).text);
}

static row row_of(field_editor *editor, row_kind kind) {
    const karst_hints range = hints_within(editor->field->type, editor->hints);
    return (row){kind,
                 {.section = editor->component, .item = editor->item, .field = editor->field->name},
                 .take = take_value,
                 .user = editor,
                 .least = range.min,
                 .most = range.max};
}

static void show_text(field_editor *editor) {
    char text[KARST_COMPONENT_MAX_SIZE + 1];
    memcpy(text, editor->bytes + editor->field->offset, editor->field->count);
    text[editor->field->count] = '\0';
    row shown = row_of(editor, ROW_TEXT);
    shown.texts[0] = text;
    form_row(&editor->self->sheet, &shown);
}

static void show_bits(field_editor *editor) {
    for (uint32_t i = 0; *choice_at(editor->hints.choices, i).text; i++) {
        const phrase name = choice_at(editor->hints.choices, i);
        editor->bit = UINT64_C(1) << i;
        row shown = row_of(editor, ROW_SWITCH);
        shown.at.field = name.text;
        shown.texts[0] = whole_at(editor, 0) & editor->bit ? "1" : "0";
        shown.take = take_bit;
        form_row(&editor->self->sheet, &shown);
    }
}

static row_kind kind_of(const field_editor *editor) {
    const karst_field_type type = editor->field->type;
    if (type == KARST_FIELD_BOOL) return ROW_SWITCH;
    if (type == KARST_FIELD_ENTITY || type == KARST_FIELD_GRID || editor->hints.choices) return ROW_CHOICE;
    if (editor->hints.flags & KARST_HINT_COLOR && editor->field->count == 3) return ROW_COLOR;
    return type == KARST_FIELD_F32 || type == KARST_FIELD_F64 ? ROW_REAL : ROW_WHOLE;
}

/// Gives a row of choices its options, and describes the one that it has.
static entry offer_options(const field_editor *editor, row *shown) {
    const karst_scene *scene = form_scene(&editor->self->sheet);
    const char *words = editor->hints.choices;
    shown->options = words                                     ? word_options(words, true)
                     : editor->field->type == KARST_FIELD_GRID ? grid_options(scene)
                                                               : entity_options(scene);
    shown->options.has_none &= strcmp(editor->component, GRID_TYPE) != 0;
    return shown->options.describe(shown->options.source, whole_at(editor, shown->at.element) + (words != NULL));
}

static void show_elements(field_editor *editor, uint32_t first, uint32_t count) {
    const karst_field *field = editor->field;
    row shown = row_of(editor, kind_of(editor));
    phrase texts[ROW_MOST_VALUES], label;
    entry chosen;
    shown.at.element = first;
    shown.count = count;
    for (uint32_t i = 0; i < count; i++) {
        texts[i] = value_text(field->type, editor->bytes + value_offset(field, first + i));
        shown.texts[i] = texts[i].text;
    }
    if (count < field->count) {
        const char *last = count > 1 ? formatted("–%u", first + count) : "";
        copy_text(label.text, sizeof label.text, formatted("%s %u%s", field->name, first + 1, last));
        shown.label = label.text;
    }
    if (shown.kind == ROW_CHOICE) {
        chosen = offer_options(editor, &shown);
        shown.shown = chosen.label.text;
    }
    form_row(&editor->self->sheet, &shown);
}

static void show_array(field_editor *editor) {
    const uint32_t count = editor->field->count;
    const bool stands_alone = kind_of(editor) == ROW_SWITCH || kind_of(editor) == ROW_CHOICE;
    const uint32_t across = stands_alone ? 1 : count % 3 ? ROW_MOST_VALUES : 3;
    size_t first, end;
    form_pages(count, (size_t)across * ARRAY_ROWS_A_PAGE, &first, &end);
    for (; first < end; first += across) {
        gui_push_number(first);
        show_elements(editor, (uint32_t)first, end - first < across ? (uint32_t)(end - first) : across);
        gui_pop_number();
    }
}

/// `owner` is the scene that describes the type.
static void show_item(inspector *self, const karst_scene *owner, const items *described, size_t index) {
    _Alignas(uint64_t) uint8_t bytes[KARST_COMPONENT_MAX_SIZE];
    const karst_component_desc *desc = &described->desc;
    const items held = items_named(self, desc->name);
    if (index < held.count) {
        memcpy(bytes, held.bytes + index * desc->size, desc->size);
    } else if (start_item(self, owner, described, bytes) != KARST_OK) {
        return;
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        field_editor editor = {self,  desc->name, &desc->fields[i], {.struct_size = sizeof editor.hints}, index,
                               bytes, 0};
        (void)karst_component_hints(owner, described->type, i, &editor.hints);
        if (editor.hints.flags & KARST_HINT_INTERNAL) continue;
        gui_push_number(i);
        if (editor.field->type == KARST_FIELD_TEXT) {
            show_text(&editor);
        } else if (editor.hints.flags & KARST_HINT_BITS) {
            show_bits(&editor);
        } else {
            show_array(&editor);
        }
        gui_pop_number();
    }
}

static void show_list(inspector *self, const items *held) {
    size_t first, end, removed = SIZE_MAX;
    form_pages(held->count, ITEMS_A_PAGE, &first, &end);
    gui_indent(true);
    for (size_t i = first; i < end; i++) {
        bool is_kept = true;
        if (form_begin_section(formatted("Item %zu", i + 1), true, &is_kept)) {
            show_item(self, form_scene(&self->sheet), held, i);
            form_end_section();
        }
        if (!is_kept) removed = i;
    }
    gui_indent(false);
    if (removed != SIZE_MAX) remove_item(self, held->desc.name, removed);
    if (gui_button("Add item") && studio_commit(self->sheet.app, component_add(self, held->desc.name), "add item"))
        *gui_kept_number("page") = (int)(held->count / ITEMS_A_PAGE);
}

void component_rows(inspector *self, const char *name) {
    const karst_scene *owner = form_scene(&self->sheet);
    items held = items_named(self, name);
    if (!held.type.id) {
        owner = self->builtins;
        held = items_of(owner, (karst_entity){0}, karst_component_find(owner, name));
    }
    if (items_are_list(&held)) {
        show_list(self, &held);
    } else if (held.desc.field_count) {
        show_item(self, owner, &held, 0);
    } else {
        gui_text(GUI_FAINT, "It has no fields.");
    }
}

void component_section(inspector *self, const char *name, const char *note) {
    bool is_kept = true;
    if (self->added.id && self->added.id == items_named(self, name).type.id) {
        gui_scroll_here();
        self->added.id = 0;
    }
    if (form_begin_section(readable(name).text, true, component_count(self, name) ? &is_kept : NULL)) {
        component_rows(self, name);
        if (note) gui_wrapped_text(GUI_FAINT, note);
        form_end_section();
    }
    if (!is_kept) component_remove(self, name);
}
