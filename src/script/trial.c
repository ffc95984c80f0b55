// Trials: stretches of a scene's life that leave no trace in it, or in its history.
#include "script/toolbox.h"

/// It is a part itself, so that what it has set aside goes with the scene.
typedef struct trial {
    karst_history *history; ///< Among `earlier`.
    part_array earlier;
} trial;

static void drop_parts(karst_toolbox *toolbox, part_array *parts) {
    while (parts->count) {
        const held_part last = parts->items[--parts->count];
        last.kind->destroy(toolbox, last.made);
    }
    ARRAY_FREE(&toolbox->allocator, parts);
}

static karst_status create_trial(karst_toolbox *toolbox, void **made) {
    *made = kst_allocate_zeroed(&toolbox->allocator, sizeof(trial));
    return *made ? KARST_OK : KARST_ERROR_MEMORY;
}

static void destroy_trial(karst_toolbox *toolbox, void *made) {
    drop_parts(toolbox, &((trial *)made)->earlier);
    kst_release(&toolbox->allocator, made, sizeof(trial));
}

static const toolbox_part TRIAL = {create_trial, destroy_trial};

static trial *trial_of(const karst_toolbox *toolbox) {
    return toolbox->parts.count && toolbox->parts.items[0].kind == &TRIAL ? toolbox->parts.items[0].made : NULL;
}

static karst_status check_between_frames(const karst_toolbox *toolbox) {
    REQUIRE(toolbox);
    return toolbox->is_in_frame ? FAIL(KARST_ERROR_CONFLICT, "a trial cannot begin or end during a frame") : KARST_OK;
}

karst_status karst_toolbox_begin_trial(karst_toolbox *toolbox) {
    TRY(check_between_frames(toolbox));
    if (trial_of(toolbox)) return FAIL(KARST_ERROR_CONFLICT, "a trial has begun already");
    karst_history *history;
    TRY(karst_toolbox_history(toolbox, &history));
    const part_array earlier = toolbox->parts;
    toolbox->parts = (part_array){0};
    void *made;
    karst_status status = kst_toolbox_part(toolbox, &TRIAL, &made);
    if (status == KARST_OK) status = karst_history_commit(history, NULL);
    if (status == KARST_OK) {
        *(trial *)made = (trial){history, earlier};
    } else {
        drop_parts(toolbox, &toolbox->parts);
        toolbox->parts = earlier;
    }
    return status;
}

karst_status karst_toolbox_end_trial(karst_toolbox *toolbox) {
    TRY(check_between_frames(toolbox));
    trial *ending = trial_of(toolbox);
    if (!ending) return FAIL(KARST_ERROR_CONFLICT, "no trial has begun");
    TRY(karst_history_cancel(ending->history));
    const part_array earlier = ending->earlier;
    ending->earlier = (part_array){0};
    drop_parts(toolbox, &toolbox->parts);
    toolbox->parts = earlier;
    return KARST_OK;
}
