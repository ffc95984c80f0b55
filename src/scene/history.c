// Undo and redo: a row of frozen copies, which share all that the steps between them left alone.
#include "base/desc.h"
#include "base/error.h"
#include "scene/copy.h"

#include <karst/history.h>

static const uint64_t default_budget = UINT64_C(256) << 20;

typedef struct history_state {
    karst_scene *frozen;
    label *step;    ///< The label of the step that led here.
    uint64_t bytes; ///< What the state before holds for undoing that step.
    uint64_t serial;
} history_state;

struct karst_history {
    karst_scene *scene;
    uint64_t max_bytes, bytes, last_serial;
    ARRAY(history_state) states;
    size_t oldest, current; ///< States before the oldest are forgotten, and moved out of the way now and then.
};

static void drop_state(karst_history *history, size_t index) {
    history_state *state = &history->states.items[index];
    history->bytes -= state->bytes;
    karst_scene_destroy(state->frozen);
    kst_label_drop(&history->scene->allocator, state->step);
}

static karst_scene *current_state(const karst_history *history) {
    return history->states.items[history->current].frozen;
}

karst_status karst_history_create(karst_scene *scene, const karst_history_desc *desc, karst_history **history) {
    REQUIRE(history);
    karst_history_desc options;
    TRY(kst_scene_check_editable(scene));
    TRY(DESC_READ(karst_history_desc, &options, desc));
    karst_history *made = kst_allocate(&scene->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = (karst_history){.scene = scene, .max_bytes = options.max_bytes ? options.max_bytes : default_budget};
    history_state first = {.serial = ++made->last_serial};
    karst_status status = ARRAY_RESERVE(&scene->allocator, &made->states, 1);
    if (status == KARST_OK) status = kst_scene_freeze(scene, NULL, &first.frozen);
    if (status != KARST_OK) {
        karst_history_destroy(made);
        return status;
    }
    made->states.items[made->states.count++] = first;
    *history = made;
    return KARST_OK;
}

void karst_history_destroy(karst_history *history) {
    if (!history) return;
    for (size_t index = history->oldest; index < history->states.count; index++) drop_state(history, index);
    ARRAY_FREE(&history->scene->allocator, &history->states);
    kst_release(&history->scene->allocator, history, sizeof *history);
}

/// Freezes the scene as the step after the current one, and makes room to keep it.
static karst_status prepare_step(karst_history *history, const char *text, history_state *next) {
    const karst_allocator *allocator = &history->scene->allocator;
    *next = (history_state){.serial = ++history->last_serial};
    TRY(ARRAY_RESERVE(allocator, &history->states, 1));
    TRY(kst_label_create(allocator, "a step's label", text, &next->step));
    karst_status status = kst_scene_freeze(history->scene, current_state(history), &next->frozen);
    if (status == KARST_OK) status = kst_scene_unshared_bytes(current_state(history), next->frozen, &next->bytes);
    if (status == KARST_OK) return KARST_OK;
    karst_scene_destroy(next->frozen);
    kst_label_drop(allocator, next->step);
    return status;
}

static void forget_oldest_steps(karst_history *history) {
    history_state *states = history->states.items;
    while (history->bytes > history->max_bytes && history->oldest + 1 < history->current) {
        drop_state(history, history->oldest++);
        history->bytes -= states[history->oldest].bytes;
        states[history->oldest].bytes = 0;
    }
    if (history->oldest <= history->states.count / 2) return;
    history->states.count -= history->oldest;
    history->current -= history->oldest;
    memmove(states, states + history->oldest, history->states.count * sizeof *states);
    history->oldest = 0;
}

static void keep_step(karst_history *history, const history_state *next) {
    while (history->states.count > history->current + 1) drop_state(history, --history->states.count);
    history->states.items[history->states.count++] = *next;
    history->bytes += next->bytes;
    history->current++;
    forget_oldest_steps(history);
}

static bool has_open_transaction(const karst_history *history) {
    return !kst_scene_unchanged(history->scene, current_state(history));
}

karst_status karst_history_commit(karst_history *history, const char *step_label) {
    REQUIRE(history);
    if (!has_open_transaction(history)) return KARST_OK;
    history_state next;
    TRY(prepare_step(history, step_label, &next));
    keep_step(history, &next);
    return KARST_OK;
}

/// Restoring gives grids new versions. Freezing them again keeps a later packing from looking like an edit; without the
/// memory for that, the old copy is as good in every other way.
static void refresh_current(karst_history *history) {
    karst_scene *old = current_state(history);
    if (kst_scene_freeze(history->scene, old, &history->states.items[history->current].frozen) == KARST_OK)
        karst_scene_destroy(old);
}

static karst_status go_to(karst_history *history, size_t index) {
    TRY(karst_scene_restore(history->scene, history->states.items[index].frozen));
    history->current = index;
    refresh_current(history);
    return KARST_OK;
}

karst_status karst_history_cancel(karst_history *history) {
    REQUIRE(history);
    return go_to(history, history->current);
}

/// The open transaction is kept for redoing, but only once taking it back has worked.
static karst_status undo_open_transaction(karst_history *history) {
    history_state next;
    TRY(prepare_step(history, NULL, &next));
    const karst_status status = go_to(history, history->current);
    if (status != KARST_OK) {
        karst_scene_destroy(next.frozen);
        return status;
    }
    keep_step(history, &next);
    history->current--;
    return KARST_OK;
}

karst_status karst_history_undo(karst_history *history) {
    REQUIRE(history);
    if (has_open_transaction(history)) return undo_open_transaction(history);
    if (history->current == history->oldest) return FAIL(KARST_ERROR_ARGUMENT, "there is nothing to undo");
    return go_to(history, history->current - 1);
}

karst_status karst_history_redo(karst_history *history) {
    REQUIRE(history);
    if (history->current + 1 == history->states.count) return FAIL(KARST_ERROR_ARGUMENT, "there is nothing to redo");
    if (has_open_transaction(history)) {
        return FAIL(KARST_ERROR_ARGUMENT, "a transaction is open, which redoing would lose; commit or cancel it");
    }
    return go_to(history, history->current + 1);
}

karst_status karst_history_measure(const karst_history *history, karst_history_stats *stats) {
    REQUIRE(history);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_history_stats"));
    const history_state *now = &history->states.items[history->current];
    karst_history_stats facts = {.is_open = has_open_transaction(history),
                                 .state = now->serial,
                                 .undo_steps = history->current - history->oldest,
                                 .redo_steps = history->states.count - 1 - history->current,
                                 .bytes = history->bytes};
    if (facts.undo_steps) facts.undo_label = label_text(now->step);
    if (facts.redo_steps) facts.redo_label = label_text(now[1].step);
    kst_desc_fill(stats, &facts, sizeof facts);
    return KARST_OK;
}
