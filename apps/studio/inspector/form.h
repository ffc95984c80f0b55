// The rows of the inspector. Each shows values as text and hands back text. What is taken becomes one undo step, and
// what is refused becomes a draft, with its error under the row.
#ifndef STUDIO_INSPECTOR_FORM_H
#define STUDIO_INSPECTOR_FORM_H

#include "chooser.h"
#include "drafts.h"
#include "studio.h"

typedef struct form {
    studio *app;
    karst_entity entity; ///< Or KARST_SCENE_SETTINGS.
    uint64_t frame;
    drafts drafts;
    chooser chooser;
    double dragged;      ///< The number under the mouse, before rounding.
    uint64_t drag_frame; ///< The last in which it moved or was held.
    bool is_in_use;      ///< A field has the mouse or the keyboard.
    phrase open_step;    ///< The label of a change that is still going on, or empty.
} form;

typedef enum row_kind {
    ROW_REAL,
    ROW_WHOLE,
    ROW_TEXT,
    ROW_SWITCH, ///< "0" or "1".
    ROW_CHOICE,
    ROW_COLOR, ///< Three linear channels.
} row_kind;

enum { ROW_MOST_VALUES = 4 };

/// Changes the scene and gives NULL, or changes nothing and gives the error.
typedef const char *take_fn(void *user, const address *at, const char *text);

typedef struct row {
    row_kind kind;
    address at;                         ///< Of its first value. The entity is the form's.
    const char *label;                  ///< Default: the field's name, made readable.
    uint32_t count;                     ///< Default: 1.
    const char *texts[ROW_MOST_VALUES]; ///< They must outlast a change to the scene.
    take_fn *take;
    void *user;

    double least, most;     ///< Where a drag stops. Default: nowhere.
    double step;            ///< Of a drag, for each point. Default: it suits the number.
    bool waits_for_release; ///< A drag changes the scene only when it ends.

    options options;   ///< For a choice.
    const char *shown; ///< Its label.
} row;

static inline karst_scene *form_scene(const form *sheet) { return document_scene(&sheet->app->document); }

void form_begin(form *sheet, karst_entity entity);

/// Makes a drag that has ended an undo step.
void form_end(form *sheet);

/// A heading that folds, as gui_section. One that is open needs an end.
bool form_begin_section(const char *title, bool starts_open, bool *is_kept);
void form_end_section(void);

void form_row(form *sheet, const row *shown);

/// Lists the entity's drafts whose fields were not drawn in the last frame.
void form_hidden_drafts(form *sheet);

/// For `count` things of which a page holds only so many: draws the way between pages, and gives the range to show.
void form_pages(size_t count, size_t page_size, size_t *first, size_t *end);

/// What a take_fn gives for a call of the library.
const char *error_of(karst_status status);

#endif
