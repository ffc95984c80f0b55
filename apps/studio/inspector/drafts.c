// Keeps drafts in order of entity, since the hierarchy asks about each of its rows and a file may bring thousands.
#include "drafts.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

void drafts_free(drafts *all) {
    for (size_t i = 0; i < all->count; i++) free(all->items[i].bytes);
    free(all->items);
    *all = (drafts){0};
}

static bool keep_texts(draft *copy) {
    const char **const texts[] = {&copy->at.section, &copy->at.field, &copy->text, &copy->error, &copy->kept};
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++) size += strlen(*texts[i]) + 1;
    char *next = copy->bytes = malloc(size);
    for (size_t i = 0; next && i < COUNT_OF(texts); i++) {
        const size_t length = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(next, *texts[i], length);
        next += length;
    }
    return next != NULL;
}

bool drafts_add(drafts *all, const draft *added) {
    if (all->count == all->capacity) {
        draft *larger = realloc(all->items, (2 * all->count + 4) * sizeof *larger);
        if (!larger) return false;
        all->items = larger;
        all->capacity = 2 * all->count + 4;
    }
    draft *copy = &all->items[all->count];
    *copy = *added;
    copy->order = ++all->last_order;
    if (!keep_texts(copy)) return false;
    all->count++;
    return true;
}

static int by_entity(const void *first, const void *second) {
    const draft *a = first, *b = second;
    if (a->at.entity.id != b->at.entity.id) return a->at.entity.id < b->at.entity.id ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/// How many drafts are of entities before this one, or if `with_own` of this one too.
static size_t count_before(const drafts *all, karst_entity entity, bool with_own) {
    size_t low = 0, high = all->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const uint64_t id = all->items[middle].at.entity.id;
        if (id < entity.id || (with_own && id == entity.id)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

draft *drafts_of(drafts *all, karst_entity entity, size_t *count) {
    if (all->sorted_count < all->count) qsort(all->items, all->count, sizeof *all->items, by_entity);
    all->sorted_count = all->count;
    const size_t first = count_before(all, entity, false);
    *count = count_before(all, entity, true) - first;
    return *count ? &all->items[first] : NULL;
}

draft *drafts_find(drafts *all, const address *at) {
    size_t count;
    draft *own = drafts_of(all, at->entity, &count);
    for (size_t i = 0; i < count; i++) {
        const address *other = &own[i].at;
        if (other->item == at->item && other->element == at->element && strcmp(other->field, at->field) == 0 &&
            strcmp(other->section, at->section) == 0)
            return &own[i];
    }
    return NULL;
}

void drafts_drop(drafts *all, draft *dropped) {
    if (!dropped) return;
    const size_t index = (size_t)(dropped - all->items);
    free(dropped->bytes);
    memmove(dropped, dropped + 1, (--all->count - index) * sizeof *dropped);
    all->sorted_count -= index < all->sorted_count;
}

void drafts_drop_section(drafts *all, karst_entity entity, const char *section) {
    size_t count;
    draft *own = drafts_of(all, entity, &count);
    while (count--) {
        if (strcmp(own[count].at.section, section) == 0) drafts_drop(all, &own[count]);
    }
}

draft *drafts_latest(drafts *all, uint64_t state) {
    draft *latest = NULL;
    for (size_t i = 0; i < all->count; i++) {
        draft *each = &all->items[i];
        if (each->state == state && (!latest || each->order > latest->order)) latest = each;
    }
    return latest;
}
