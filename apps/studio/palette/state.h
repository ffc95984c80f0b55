// What the palette's files share.
#ifndef STUDIO_PALETTE_STATE_H
#define STUDIO_PALETTE_STATE_H

#include "palette.h"
#include "pick.h"
#include "shelf.h"

enum { HOTBAR_SLOTS = 9, MOST_RECENT = 12, MOST_SWATCHES = 256 };

/// The commonest colours of a grid, as they were when last counted.
typedef struct swatches {
    karst_grid_id grid;
    uint64_t version;
    size_t count;
    karst_voxel values[MOST_SWATCHES];
} swatches;

typedef struct palette {
    icons *icons;
    karst_blocks *builtin;
    struct editor *editor;

    pick chosen;
    bool has_chosen; ///< Or built, in this scene. Until then the choice suits the grid.

    /// The grid whose blocks and colours are on offer, or none.
    karst_grid_id grid;

    bool shows_colors;
    bool reveals_chosen;
    char filter[FILTER_CAPACITY];
    shelf own_blocks, offered_blocks;

    float channels[3]; ///< The picker's, which are finer than a voxel's.
    char hex[16];
    bool is_typing_hex;
    karst_voxel recent[MOST_RECENT]; ///< Matte, from the latest.
    size_t recent_count;
    swatches common;

    pick slots[HOTBAR_SLOTS]; ///< None until play first starts.
    size_t slot;
    bool shows_hotbar;
} palette;

/// The set of the grid on offer, or NULL.
karst_blocks *palette_blocks(const studio *app);

/// Chooses a value of a set, which is that of `origin` if that is a grid.
void palette_take(studio *app, const karst_blocks *blocks, karst_voxel value, karst_grid_id origin);

/// A block's name, or a colour as text from `formatted`.
const char *palette_name(const pick *named);

// In colors.c.

void colors_show(studio *app);
void colors_remember(palette *state, karst_voxel color);

/// Those of the grid on offer. With `recounts`, they catch up with its edits, at a cost that follows its size.
const swatches *colors_of_grid(studio *app, bool recounts);

// In hotbar.c.

/// Moves to the slot that has the choice, or else puts it in the present one.
void hotbar_hold_chosen(studio *app);

#endif
