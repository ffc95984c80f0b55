// What the files of this folder share.
#ifndef STUDIO_FILES_PARTS_H
#define STUDIO_FILES_PARTS_H

#include "autosave.h"
#include "browser.h"
#include "files.h"

#include "console/console.h"

#include <karst/world_file.h>

/// What Lua takes for the main grid.
#define WORLD_NAME "world"

/// What the user has asked for that gives up the scene. It waits for saves, and for an answer about changes.
typedef enum intent { NO_INTENT, TO_QUIT, TO_START_ANEW, TO_START_TERRAIN, TO_OPEN, TO_RECOVER } intent;

typedef enum dialog {
    NO_DIALOG,
    CHANGES_DIALOG,
    OPEN_DIALOG,
    OPENING_DIALOG,
    SAVE_AS_DIALOG,
    EXPORT_DIALOG,
    REPLACE_DIALOG,
    EXPORTED_DIALOG,
    PROBLEM_DIALOG,
} dialog;

typedef struct export_options {
    karst_mesher mesher;
    bool is_flat, is_watertight, is_centered, has_region;
    karst_box region;
} export_options;

typedef struct files {
    origin source;
    struct stat seen;        ///< The file, as this studio last read or wrote it.
    karst_world_file *world; ///< If the scene came from a .karstworld that could be opened for writing.
    struct stat world_facts;

    bool has_changes; ///< Of the edited scene, as of the next two.
    uint64_t judged_revision, judged_saved_state;
    uint64_t newly_saved; ///< A state that the document is yet to hear of, as play has another history; or 0.
    bool is_replacing;    ///< Whether it is this part that replaces the scene, and not Lua.

    intent intent;
    char intended_path[PATH_MAX];
    struct opening *opening;
    struct saving *savings; ///< A queue, whose first is at work.
    autosave autosave;

    slot offered;
    origin offered_source;
    struct stat offered_facts;

    dialog dialog, shown_dialog;
    dialog asking_dialog;  ///< To which REPLACE_DIALOG goes back.
    bool has_open_chooser; ///< In this frame. It takes Escape for itself.
    char target[PATH_MAX];
    kept_error message;
    notes losses;
    browser browser;
    const char *extension, *export_extension;
    bool keeps_objects, is_endless;
    export_options export;
} files;

// files.c

/// The scene's name, for people.
const char *name_of_origin(const origin *source);

/// Asks to give up the scene. `path` is for TO_OPEN.
void intend(studio *app, intent wanted, const char *path);

/// Does what is intended, whatever has changed.
void carry_out_intent(studio *app);

/// Puts a scene in place of the one that is open, and takes it over.
bool adopt_scene(studio *app, karst_scene *scene, const origin *source, bool is_saved);

// starters.c

/// The caller destroys the scene even after a failure.
karst_status make_starter(bool is_terrain, karst_scene **scene);

// opening.c

typedef enum opening_kind { FROM_COMMAND_LINE, FROM_USER, FROM_AUTOSAVE } opening_kind;

void open_new(studio *app, bool is_terrain);
void opening_begin(studio *app, opening_kind kind, const char *path);
void opening_update(studio *app);
void opening_cancel(studio *app);
void opening_dialog(studio *app);

// saving.c

/// Saves to the scene's own file, or asks for a name.
void save_in_place(studio *app);

/// With NULL for `export`, the file becomes the scene's own.
void saving_begin(studio *app, const char *path, const export_options *export);

void saving_update(studio *app);
void saving_wait(studio *app);

// recovery.c

/// Offers the newest autosave that was left behind, and tells whether there is one.
bool offer_first(files *state);

void show_offer(studio *app);

// dialogs.c

void show_file_dialog(studio *app);
void show_file_problem(studio *app, const char *text);
void ask_to_replace(studio *app, const char *path, const char *question);

/// Ends a row of buttons. Tells whether the user has clicked this one, or pressed Escape.
bool wants_to_cancel(const studio *app);

/// Closes the dialog, and forgets what it was asked for.
void dismiss_dialog(files *state);

// choosing.c

/// Starts the dialog to open, to save as or to export.
void choose_file(studio *app, dialog which);

void open_dialog(studio *app);
void save_dialog(studio *app);

#endif
