// The inside of a toolbox.
#ifndef KARST_SCRIPT_TOOLBOX_H
#define KARST_SCRIPT_TOOLBOX_H

#include "script/operation.h"

#include <limits.h>
#include <stdatomic.h>

/// Something that some operations keep between calls, such as a renderer or the physics. It goes with the scene.
typedef struct toolbox_part {
    karst_status (*create)(karst_toolbox *toolbox, void **made);
    void (*destroy)(karst_toolbox *toolbox, void *made);
} toolbox_part;

typedef struct held_part {
    const toolbox_part *kind;
    void *made;
} held_part;

typedef ARRAY(held_part) part_array;
typedef struct transaction transaction;

/// A tool that is not in the table, but was found at run time. Only JSON calls it, and always in a transaction.
typedef struct added_tool added_tool;
struct added_tool {
    operation described; ///< Its `run` is not used.
    /// The arguments have been checked and read. Unlike an operation, it may run operations.
    karst_status (*run)(const added_tool *self, json_t *arguments, operation_call *call);
    void (*destroy)(karst_toolbox *toolbox, added_tool *self);
    added_tool *next;
};

/// A script that hears of frames.
typedef struct frame_listener {
    karst_status (*hear)(struct frame_listener *self, double seconds);
    struct frame_listener *next;
} frame_listener;

struct karst_toolbox {
    karst_allocator allocator;      ///< Keeps to the limit on memory.
    karst_allocator host_allocator; ///< Does not.
    size_t memory_limit;
    atomic_size_t memory_used; ///< Counted only under a limit.
    atomic_bool has_met_limit; ///< As against the system refusing.
    double time_limit, deadline;
    uint32_t timed_calls; ///< Under way, one inside another.
    frame_listener *listeners;
    bool is_in_frame;
    karst_tasks tasks;
    karst_scene *scene;
    uint64_t scene_serial; ///< Rises when the scene is replaced, which ends all handles.
    bool is_unsafe;
    bool is_running;     ///< An operation is, so that its callbacks must not start another.
    bool is_declaring;   ///< A file of tools is being read. It counts as running.
    char root[PATH_MAX]; ///< With no links in it.
    karst_note_fn *note;
    karst_leaving_fn *leaving;
    void *user;
    part_array parts;
    transaction *transaction; ///< The open one, or NULL.
    added_tool *added;        ///< The first.
};

/// Destroys the added tools from a link of their list on.
void kst_toolbox_drop_tools(karst_toolbox *toolbox, added_tool **link);

/// Gives a part, and makes it the first time.
karst_status kst_toolbox_part(karst_toolbox *toolbox, const toolbox_part *kind, void **made);

/// Takes over a scene in place of the old one, and drops all parts. The operation must not be one that CHANGES. During
/// a frame, whose caller still uses the old scene, it fails and destroys the new one.
karst_status kst_toolbox_replace_scene(karst_toolbox *toolbox, karst_scene *scene);

/// Calls the functions that scripts gave to `onFrame`. They may call operations, so look up grids and components anew
/// afterwards; the scene and the parts stay. Fails if one of them does, or if a frame is already under way.
karst_status kst_toolbox_frame(karst_toolbox *toolbox, double seconds);

/// Fails with KARST_ERROR_LIMIT once the call has used up its time. It takes nanoseconds. Any thread.
karst_status kst_toolbox_check_time(const karst_toolbox *toolbox);

/// A karst_progress_fn whose `user` is the toolbox, and which cancels when the time is up.
bool kst_toolbox_progress(void *toolbox, double fraction);

/// Around whatever has the time limit. Only the outermost pair counts.
void kst_toolbox_start_clock(karst_toolbox *toolbox);
static inline void kst_toolbox_stop_clock(karst_toolbox *toolbox) { toolbox->timed_calls--; }

/// Puts the limit on memory in front of the host's allocator.
void kst_toolbox_limit_memory(karst_toolbox *toolbox);

/// Counts memory against the limit, or gives false. Any thread.
bool kst_toolbox_charge(karst_toolbox *toolbox, size_t size);
void kst_toolbox_refund(karst_toolbox *toolbox, size_t size);

/// Refuses a path that leads outside the root.
karst_status kst_toolbox_check_output(const karst_toolbox *toolbox, const char *path);

#endif
