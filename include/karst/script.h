// Lua 5.4 over a toolbox: `require "karst"` gives a script the toolbox's operations. Link karst-script. A script counts
// as a user of its toolbox, whose limits and KARST_TOOLBOX_UNSAFE apply to it. One thread at a time may use them.
#ifndef KARST_SCRIPT_H
#define KARST_SCRIPT_H

#include "toolbox.h"

/// A Lua state. Its globals and frame functions last from one call to the next.
typedef struct karst_script karst_script;

/// The options of a script.
typedef struct karst_script_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// Gets the text of each `print`, with its line break, in one piece. If it fails, so does `print`. It must not call
    /// the script. Default: the text is dropped.
    karst_write_fn *print;
    void *user;
} karst_script_desc;

/// Makes a script, which the caller owns and destroys before the toolbox.
KARST_API karst_status karst_script_create(karst_toolbox *toolbox, const karst_script_desc *desc,
                                           karst_script **script);

/// NULL is ignored.
KARST_API void karst_script_destroy(karst_script *script);

// The calls below run Lua. An error in it gives KARST_ERROR_ARGUMENT with the file and line, the time limit
// KARST_ERROR_LIMIT, and the limit on memory KARST_ERROR_MEMORY. Unlike other calls, one that fails keeps what the
// script did until then; the script stays usable. `arguments` end in NULL, or are NULL, and become `...` and `arg`.

/// Runs a file. From then on `require` looks for Lua files in its folder, and not in the working folder.
KARST_API karst_status karst_script_run_file(karst_script *script, const char *path, const char *const *arguments);

/// Fails as running would if a file cannot be read or is not Lua. It runs none of it.
KARST_API karst_status karst_script_check_file(karst_script *script, const char *path);

/// Runs text, which errors call by `name`.
KARST_API karst_status karst_script_run_text(karst_script *script, const char *name, const char *text,
                                             const char *const *arguments);

/// Runs what was typed at a console, and prints the values of an expression. If the text only lacks its end, nothing
/// runs and `*is_unfinished` is set: call again with the next line added. With NULL for that, it is an error.
KARST_API karst_status karst_script_evaluate(karst_script *script, const char *text, bool *is_unfinished);

/// Calls the functions that the script gave to `onFrame`, in order, with the seconds since the last frame. One that
/// fails is dropped, and those after it miss this frame.
KARST_API karst_status karst_script_run_frame(karst_script *script, double seconds);

/// The Lua calls that led to the latest of these calls' error, one a line, or "" if its message names the only one.
/// The text lasts until the next of these calls.
KARST_API const char *karst_script_traceback(const karst_script *script);

/// Adds the tools that a folder's .lua files declare (docs/toolbox.md), each file in a script of its own that the
/// toolbox owns. A file that fails is left out, and the toolbox's `note` hears why. Only a folder that cannot be read
/// is an error.
KARST_API karst_status karst_toolbox_add_folder(karst_toolbox *toolbox, const char *folder,
                                                const karst_script_desc *desc);

#endif
