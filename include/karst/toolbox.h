// The toolbox: a scene, and the one table of operations on it that Lua, `karst tool` and `karst mcp` all offer. Link
// karst-script. One thread at a time may use a toolbox.
#ifndef KARST_TOOLBOX_H
#define KARST_TOOLBOX_H

#include "codec.h"
#include "history.h"
#include "physics.h"
#include "tasks.h"

/// Owns a scene, and runs operations on it.
typedef struct karst_toolbox karst_toolbox;

enum {
    /// Lets operations write anywhere, and scripts use `io`, `os` and native modules.
    KARST_TOOLBOX_UNSAFE = 1 << 0,
};

/// Hears that the toolbox is about to give up its scene for another. Destroy whatever must not outlive that scene.
typedef void karst_leaving_fn(void *user);

/// The options of karst_toolbox_create.
typedef struct karst_toolbox_desc {
    uint32_t struct_size;
    uint32_t flags;           ///< KARST_TOOLBOX_UNSAFE, or 0.
    karst_scene *scene;       ///< The toolbox takes it over if it is made. Default: a new one.
    const char *root;         ///< Files are written only below this folder. Default: the working folder.
    const karst_tasks *tasks; ///< Copied; what it points to must outlive the toolbox.
    karst_note_fn *note;      ///< Hears what loads and saves note.
    void *user;
    const karst_allocator *allocator;
    /// Bytes for its scripts, its caches and the scenes that it makes, together. With a limit, nothing that shares the
    /// scene's memory, such as a frozen copy, may outlive the toolbox. Default: none.
    uint64_t max_bytes;
    double max_seconds;        ///< For each call of an operation, or run, line or frame of a script. Default: none.
    karst_leaving_fn *leaving; ///< It gets `user` too.
    const void *reserved_pointer;
} karst_toolbox_desc;

/// Makes a toolbox, which the caller owns.
KARST_API karst_status karst_toolbox_create(const karst_toolbox_desc *desc, karst_toolbox **toolbox);

/// Frees it and its scene. NULL is ignored.
KARST_API void karst_toolbox_destroy(karst_toolbox *toolbox);

/// Its scene, which the host may use between calls. An operation that loads a file replaces it with another.
KARST_API karst_scene *karst_toolbox_scene(const karst_toolbox *toolbox);

/// The allocator that keeps to its limit on memory, for a scene that the host makes for it. The toolbox owns it.
KARST_API const karst_allocator *karst_toolbox_allocator(const karst_toolbox *toolbox);

/// Frees its scene, and takes over another.
KARST_API karst_status karst_toolbox_set_scene(karst_toolbox *toolbox, karst_scene *scene);

/// The history that its operations undo and redo, which starts now if there is none yet. The toolbox owns it, and it
/// lasts as long as the scene.
KARST_API karst_status karst_toolbox_history(karst_toolbox *toolbox, karst_history **history);

/// Likewise the physics that its operations step, push and blast with.
KARST_API karst_status karst_toolbox_physics(karst_toolbox *toolbox, karst_physics **physics);

/// Starts a trial, as for playing a scene in an editor: commits the history, and sets it and the physics aside. Until
/// the trial ends, operations and the two calls above get new ones. Trials do not nest, and one goes with its scene.
KARST_API karst_status karst_toolbox_begin_trial(karst_toolbox *toolbox);

/// Puts back the scene, the history and the physics as the trial found them, and destroys the trial's own. Neither call
/// may come during a frame.
KARST_API karst_status karst_toolbox_end_trial(karst_toolbox *toolbox);

/// Writes a JSON array of the tools, each as the Model Context Protocol has it: `name`, `description`, `inputSchema`
/// and `annotations`.
KARST_API karst_status karst_toolbox_list(const karst_toolbox *toolbox, karst_write_fn *write, void *user);

/// Hears of the scene after a call that has succeeded, as to save it. If it fails, so does the call.
typedef karst_status karst_keep_fn(void *user, const karst_scene *scene);

/// The options of karst_toolbox_call.
typedef struct karst_call_desc {
    uint32_t struct_size;
    uint32_t reserved;
    karst_write_fn *write;         ///< Gets the result, as JSON.
    karst_write_fn *write_picture; ///< Gets a PNG file, in one piece, if the tool draws one.
    karst_keep_fn *keep;           ///< Called last.
    void *user;
} karst_call_desc;

/// Runs the tool with a name on a JSON object of its arguments, which may be NULL for none. A failed call changes
/// nothing, also if it is a callback that fails.
KARST_API karst_status karst_toolbox_call(karst_toolbox *toolbox, const char *name, const char *arguments,
                                          const karst_call_desc *desc);

#endif
