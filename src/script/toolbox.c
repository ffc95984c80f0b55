// Makes toolboxes, keeps their parts, and runs operations on them.
#include "script/toolbox.h"

#include "base/desc.h"
#include "io/system_error.h"
#include "script/transaction.h"

#include <karst/history.h>
#include <stdlib.h>

karst_status karst_toolbox_create(const karst_toolbox_desc *desc, karst_toolbox **toolbox) {
    REQUIRE(toolbox);
    karst_toolbox_desc options;
    TRY(DESC_READ(karst_toolbox_desc, &options, desc));
    if (options.flags & ~(uint32_t)KARST_TOOLBOX_UNSAFE)
        return FAIL(KARST_ERROR_ARGUMENT, "the flags are %#x; only KARST_TOOLBOX_UNSAFE is known", options.flags);
    karst_toolbox fresh = {.scene = options.scene,
                           .is_unsafe = options.flags,
                           .note = options.note,
                           .leaving = options.leaving,
                           .user = options.user};
    if (!(options.max_seconds >= 0))
        return FAIL(KARST_ERROR_ARGUMENT, "the time limit is %g; it must be 0 or more seconds", options.max_seconds);
    fresh.time_limit = options.max_seconds;
    fresh.memory_limit = options.max_bytes < SIZE_MAX ? (size_t)options.max_bytes : SIZE_MAX;
    TRY(kst_allocator_read(&fresh.host_allocator, options.allocator));
    TRY(DESC_READ(karst_tasks, &fresh.tasks, options.tasks));
    fresh.tasks.struct_size = sizeof fresh.tasks;
    const char *root = options.root ? options.root : ".";
    if (!realpath(root, fresh.root)) return error_at(root, fail_with_errno("open"));
    karst_toolbox *made = kst_allocate(&fresh.host_allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = fresh;
    kst_toolbox_limit_memory(made);
    const karst_status status =
        made->scene ? KARST_OK
                    : karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = &made->allocator), &made->scene);
    if (status != KARST_OK) karst_toolbox_destroy(made);
    if (status == KARST_OK) *toolbox = made;
    return status;
}

karst_status kst_toolbox_replace_scene(karst_toolbox *toolbox, karst_scene *scene) {
    if (toolbox->is_in_frame) {
        karst_scene_destroy(scene);
        return FAIL(KARST_ERROR_CONFLICT, "the scene cannot be replaced during a frame");
    }
    if (scene && toolbox->leaving) toolbox->leaving(toolbox->user);
    if (toolbox->transaction && !toolbox->transaction->scene) kst_transaction_swap(toolbox, toolbox->transaction);
    while (toolbox->parts.count) {
        const held_part last = toolbox->parts.items[--toolbox->parts.count];
        last.kind->destroy(toolbox, last.made);
    }
    karst_scene_destroy(toolbox->scene);
    toolbox->scene = scene;
    toolbox->scene_serial++;
    return KARST_OK;
}

void kst_toolbox_drop_tools(karst_toolbox *toolbox, added_tool **link) {
    while (*link) {
        added_tool *first = *link;
        *link = first->next;
        first->destroy(toolbox, first);
    }
}

void karst_toolbox_destroy(karst_toolbox *toolbox) {
    if (!toolbox) return;
    kst_toolbox_drop_tools(toolbox, &toolbox->added);
    kst_toolbox_replace_scene(toolbox, NULL);
    ARRAY_FREE(&toolbox->allocator, &toolbox->parts);
    kst_release(&toolbox->host_allocator, toolbox, sizeof *toolbox);
}

karst_scene *karst_toolbox_scene(const karst_toolbox *toolbox) { return toolbox ? toolbox->scene : NULL; }

karst_status karst_toolbox_set_scene(karst_toolbox *toolbox, karst_scene *scene) {
    REQUIRE(toolbox);
    REQUIRE(scene);
    if (toolbox->is_running || toolbox->transaction)
        return FAIL(KARST_ERROR_CONFLICT, "the scene cannot be replaced during a call");
    if (scene != toolbox->scene) kst_toolbox_replace_scene(toolbox, scene);
    return KARST_OK;
}

karst_status kst_toolbox_part(karst_toolbox *toolbox, const toolbox_part *kind, void **made) {
    for (size_t i = 0; i < toolbox->parts.count; i++) {
        *made = toolbox->parts.items[i].made;
        if (toolbox->parts.items[i].kind == kind) return KARST_OK;
    }
    TRY(kind->create(toolbox, made));
    const karst_status status = ARRAY_PUSH(&toolbox->allocator, &toolbox->parts, (held_part){kind, *made});
    if (status != KARST_OK) kind->destroy(toolbox, *made);
    return status;
}

karst_status kst_toolbox_frame(karst_toolbox *toolbox, double seconds) {
    if (toolbox->is_in_frame) return FAIL(KARST_ERROR_CONFLICT, "a frame cannot start during another");
    const bool was_running = toolbox->is_running;
    karst_status status = KARST_OK;
    toolbox->is_running = false;
    toolbox->is_in_frame = true;
    for (frame_listener *each = toolbox->listeners; each && status == KARST_OK; each = each->next)
        status = each->hear(each, seconds);
    toolbox->is_in_frame = false;
    toolbox->is_running = was_running;
    return status;
}

karst_status kst_operation_run(const operation *chosen, operation_call *call) {
    karst_toolbox *toolbox = call->toolbox;
    karst_scene *before = NULL;
    if (toolbox->is_running)
        return FAIL(KARST_ERROR_CONFLICT, "it cannot be called %s",
                    toolbox->is_declaring ? "while tools are declared" : "from the callback of another operation");
    if (chosen->effect == CHANGES) TRY(karst_scene_freeze(toolbox->scene, &before));
    call->scene = toolbox->scene;
    if (toolbox->transaction) call->picture = toolbox->transaction->picture;
    toolbox->is_running = true;
    kst_toolbox_start_clock(toolbox);
    karst_status status = chosen->run(call);
    if (status == KARST_ERROR_CANCELLED && kst_toolbox_check_time(toolbox) != KARST_OK) status = KARST_ERROR_LIMIT;
    kst_toolbox_stop_clock(toolbox);
    toolbox->is_running = false;
    if (status != KARST_OK && before && karst_scene_restore(toolbox->scene, before) != KARST_OK)
        status = KARST_ERROR_MEMORY;
    karst_scene_destroy(before);
    return status;
}
