// Mends a scene that was loaded with invalid values, and keeps those as drafts.
#include "inspector.h"
#include "items.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

typedef struct mending {
    karst_scene *scene;
    drafts *faults;
    karst_entity entity;
    items held;
} mending;

/// For the check that has just failed.
static karst_status keep_fault(const mending *job, size_t index, const karst_field *field, uint32_t element,
                               const uint8_t *bad, const uint8_t *usual) {
    const size_t offset = value_offset(field, element);
    const phrase text = value_text(field->type, bad + offset), kept = value_text(field->type, usual + offset);
    const draft fault = {{job->entity, job->held.desc.name, index, field->name, element},
                         text.text,
                         karst_last_error(),
                         .kept = kept.text};
    return drafts_add(job->faults, &fault) ? KARST_OK : KARST_ERROR_MEMORY;
}

/// Tries each value of a field alone among the defaults, and gives the default to those that fail.
static karst_status mend_field(const mending *job, size_t index, const karst_field *field, uint8_t *item) {
    _Alignas(uint64_t) uint8_t usual[KARST_COMPONENT_MAX_SIZE], probe[KARST_COMPONENT_MAX_SIZE];
    karst_status status = karst_component_init(job->scene, job->held.type, usual);
    for (uint32_t i = 0; i < field->count && status == KARST_OK; i++) {
        const size_t offset = value_offset(field, i), size = value_size(field->type);
        memcpy(probe, usual, job->held.desc.size);
        memcpy(probe + offset, item + offset, size);
        if (karst_component_check(job->scene, job->held.type, probe, NULL) == KARST_OK) continue;
        status = keep_fault(job, index, field, i, item, usual);
        memcpy(item + offset, usual + offset, size);
    }
    return status;
}

/// The library's own records have no defaults that make sense, so a bad one is left out.
static karst_status mend_items(const mending *job, uint8_t *copy, size_t *count) {
    const karst_component_desc *desc = &job->held.desc;
    const bool is_internal = karst_builtin_hints(desc->name) & KARST_HINT_INTERNAL;
    karst_status status = KARST_OK;
    for (size_t i = 0, bad; i < job->held.count && status == KARST_OK; i++) {
        uint8_t *item = memmove(copy + (*count)++ * desc->size, copy + i * desc->size, desc->size);
        if (karst_component_check(job->scene, job->held.type, item, &bad) == KARST_OK) continue;
        if (is_internal) {
            status = keep_fault(job, i, &desc->fields[bad], 0, item, item);
            --*count;
        }
        for (; !is_internal && bad < desc->field_count && status == KARST_OK; bad++)
            status = mend_field(job, i, &desc->fields[bad], item);
    }
    return status;
}

static karst_status mend(const mending *job) {
    const size_t known = job->faults->count;
    size_t count = 0;
    uint8_t *copy = items_copy(&job->held);
    karst_status status = copy ? mend_items(job, copy, &count) : KARST_ERROR_MEMORY;
    // What is still refused, as a body among the settings, can only go.
    if (status == KARST_OK && job->faults->count > known &&
        items_set(job->scene, job->entity, &job->held, copy, count) != KARST_OK)
        status = karst_component_remove(job->scene, job->entity, job->held.type);
    free(copy);
    return status;
}

karst_status inspector_admit(studio *app, karst_scene *scene) {
    drafts *faults = &app->inspector->arriving;
    drafts_free(faults);
    adopt_builtins(scene);
    karst_status status = KARST_OK;
    for (size_t i = 0; karst_builtin_name(i) && status == KARST_OK; i++) {
        const karst_component type = karst_component_find(scene, karst_builtin_name(i));
        for (karst_entity entity = KARST_SCENE_SETTINGS; type.id && entity.id && status == KARST_OK;) {
            status = mend(&(mending){scene, faults, entity, items_of(scene, entity, type)});
            if (status == KARST_OK) status = items_next_holder(scene, type, &entity);
        }
    }
    if (status != KARST_OK) drafts_free(faults);
    if (faults->count) {
        studio_notify(app, GUI_BAD,
                      formatted("Defaults stand in for %zu invalid value%s. The hierarchy marks where.", faults->count,
                                faults->count > 1 ? "s" : ""));
    }
    return status;
}
