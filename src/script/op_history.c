// Operations that take changes back, and make them again.
#include "script/grids.h"
#include "script/transaction.h"

#include <karst/history.h>

/// Nothing is held for undoing until the first checkpoint, so edits do not pay for it.
typedef struct past {
    karst_history *history;
} past;

static karst_status create_past(karst_toolbox *toolbox, void **made) {
    *made = kst_allocate_zeroed(&toolbox->allocator, sizeof(past));
    return *made ? KARST_OK : KARST_ERROR_MEMORY;
}

static void destroy_past(karst_toolbox *toolbox, void *made) {
    karst_history_destroy(((past *)made)->history);
    kst_release(&toolbox->allocator, made, sizeof(past));
}

static const toolbox_part PAST = {create_past, destroy_past};

karst_status karst_toolbox_history(karst_toolbox *toolbox, karst_history **history) {
    REQUIRE(toolbox);
    REQUIRE(history);
    void *part;
    TRY(kst_toolbox_part(toolbox, &PAST, &part));
    past *kept = part;
    if (!kept->history) TRY(karst_history_create(toolbox->scene, NULL, &kept->history));
    *history = kept->history;
    return KARST_OK;
}

/// The result is made before the step, so that nothing can fail after it.
static karst_status take_step(operation_call *call, karst_status (*step)(karst_history *history), bool may_start) {
    const transaction *open = call->toolbox->transaction;
    if (open && open->has_many_steps)
        return FAIL(KARST_ERROR_CONFLICT, "a tool cannot use the history, which its failure would not put back");
    void *part;
    TRY(kst_toolbox_part(call->toolbox, &PAST, &part));
    karst_history **history = &((past *)part)->history;
    if (!*history && !may_start)
        return FAIL(KARST_ERROR_ARGUMENT, "there has been no checkpoint since the scene was opened");
    TRY(reply(call, json_pack("{si si}", "undoSteps", 0, "redoSteps", 0)));
    TRY(*history ? step(*history) : karst_history_create(call->scene, NULL, history));
    karst_history_stats stats = {.struct_size = sizeof stats};
    TRY(karst_history_measure(*history, &stats));
    (void)json_integer_set(json_object_get(call->result, "undoSteps"), (json_int_t)stats.undo_steps);
    (void)json_integer_set(json_object_get(call->result, "redoSteps"), (json_int_t)stats.redo_steps);
    return KARST_OK;
}

static karst_status commit(karst_history *history) { return karst_history_commit(history, NULL); }

static karst_status checkpoint(operation_call *call) { return take_step(call, commit, true); }

static karst_status undo(operation_call *call) { return take_step(call, karst_history_undo, false); }

static karst_status redo(operation_call *call) { return take_step(call, karst_history_redo, false); }

#define HISTORY_STEP                                                                                                   \
    .returns = "How many `undoSteps` and `redoSteps` there are now.",                                                  \
    .result_type = "{undoSteps: integer, redoSteps: integer}", .effect = CHANGES_WHOLE, .params = NO_PARAMS

static const param NO_PARAMS[] = {{0}};

static const operation checkpoint_operation = {
    .name = "checkpoint",
    .summary = "Marks the whole scene as it is, for undo to come back to. Checkpoints are not saved, so they serve a "
               "script or "
               "an MCP session, but not `karst tool`. Past 256 MiB, the oldest are forgotten.",
    HISTORY_STEP,
    .run = checkpoint,
};

static const operation undo_operation = {
    .name = "undo",
    .summary = "Goes back to the latest checkpoint or, if nothing has changed since, to the one before. Destroyed "
               "handles come back too.",
    HISTORY_STEP,
    .run = undo,
};

static const operation redo_operation = {
    .name = "redo",
    .summary = "Takes back an undo, unless something has changed since.",
    HISTORY_STEP,
    .run = redo,
};

const operation_group kst_history_operations = {
    "Undo", (const operation *const[]){&checkpoint_operation, &undo_operation, &redo_operation, NULL}};
