// The window that edits a set's blocks, materials and textures.
#ifndef STUDIO_EDITOR_H
#define STUDIO_EDITOR_H

#include "shelf.h"
#include "studio.h"

enum { NAME_CAPACITY = KARST_NAME_MAX + 1, PATH_CAPACITY = 4096 };

/// A list takes this many frames to find its size, and only then can it scroll to an item.
enum { REVEALING_FRAMES = 3 };

typedef struct editor {
    bool is_open;
    stock_kind kind;
    uint32_t selected[STOCK_KINDS];
    unsigned list_age, chooser_age; ///< In frames since each was opened.
    char filter[FILTER_CAPACITY], chooser_filter[FILTER_CAPACITY];
    shelf items, choices;
    bool has_chooser; ///< In this frame.

    char name[NAME_CAPACITY], new_tag[NAME_CAPACITY], path[PATH_CAPACITY];
    bool is_typing_name;
    char fault[1024]; ///< Why the last change was refused.

    /// The change that is going on, as in a drag. It becomes one undo step when no field is in use any more.
    struct change {
        const char *label; ///< NULL for none.
        uint64_t first_hash;
        bool has_failed;
    } change;
    uint64_t set_hash;  ///< At the start of this frame.
    unsigned in_fields; ///< All that fields have reported in this frame.
} editor;

karst_status editor_create(editor **created);

/// These two ignore NULL.
void editor_destroy(editor *edits);
void editor_leave_scene(editor *edits);

/// Answers its action, and shows the window if that is open.
void editor_show(studio *app);

// For its forms.

editor *editor_of(const studio *app);

/// Notes a change to the set, or shows why it was refused. Tells whether it was made.
bool editor_change(studio *app, karst_status status, const char *label);

void editor_refuse(editor *edits, const char *reason);

/// Takes what a field reports, and tells whether its value has changed.
bool editor_field(editor *edits, unsigned result);

/// Leaves room for the preview beside the next field.
void editor_beside_preview(void);

/// The field that renames. Gives the new name once it has been typed, or NULL.
const char *editor_name_field(editor *edits, const char *name);

/// A field for a number. Dragging stops at the limits, and a typed number is left for the library to judge.
bool editor_number(studio *app, const char *label, float *value, float least, float most);

/// The fields beside the preview, and those below it.
typedef struct form {
    void (*head)(studio *app, karst_blocks *blocks, uint32_t id);
    void (*body)(studio *app, karst_blocks *blocks, uint32_t id);
} form;

extern const form BLOCK_FORM, MATERIAL_FORM, TEXTURE_FORM;

#endif
