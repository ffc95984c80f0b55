// Makes resource packs, loads block states with them, and looks at the blocks.
#ifndef KARST_TESTS_PACK_WRITER_H
#define KARST_TESTS_PACK_WRITER_H

#include "scratch.h"

#include <karst/io.h>
#include <karst/karst.h>

/// Runs in a fresh folder, with an empty pack in the making and no notes.
#define pack_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_pack)

int leave_pack(void **state);

/// Removes any file at a path, as some file systems wait for the disk when one is written over.
const char *fresh(const char *path);

/// Adds a file at a path below "assets", or replaces it.
void pack_file(const char *path, const void *bytes, size_t size);

/// JSON with ' for ".
__attribute__((format(printf, 2, 3))) void pack_json(const char *path, const char *format, ...);

/// Pixels are 0xAARRGGBB.
void pack_png(const char *path, uint32_t width, uint32_t height, const uint32_t *pixels);

/// Adds the game's texture "block/NAME" in one colour.
void pack_plain(const char *name, uint32_t color);

/// A texel that tells where it is from: its column in red, its row in green and its texture's mark in blue.
static inline uint32_t chart_texel(uint32_t column, uint32_t row, uint32_t mark) {
    return 0xFF000000U | column << 20 | row << 12 | mark;
}

/// Adds the game's texture "block/NAME" of such texels.
void pack_chart(const char *name, uint32_t mark);

#define STONE_STATES "minecraft/blockstates/stone.json"
#define SAMPLE_MODEL "minecraft/models/block/m.json"
#define STONE_PNG "minecraft/textures/block/stone.png"
#define PACK_SAMPLE_STATES "stone dirt grass_block"

/// Adds those files, and an animation, for those states.
void pack_sample(void);

/// Writes the folder "pack".
void pack_save_folder(void);

typedef struct zip_style {
    const char *top; ///< Goes in front of "assets/".
    bool is_deflated, is_zip64, has_backslashes;
    bool is_jar; ///< It has other files too, sizes after the data, and a comment.
} zip_style;

/// Writes "pack.zip".
void pack_save_zip(zip_style style);

/// Writes "states.schem" with these states, which are separated by spaces, at x = 0, 2, 4 and so on.
void write_states(const char *states);

/// Loads such a schematic.
karst_status try_states(const char *states, const char *pack, const karst_allocator *allocator, karst_grid **grid);

/// Likewise with the pack as a folder. The grid lasts until the next call, or the end of the test.
const karst_grid *load_states(const char *states);

/// What the last load noted about the pack, a line each.
const char *pack_notes(void);

karst_block block_at(const karst_grid *grid, int index);

enum { FROM_WEST, FROM_EAST, FROM_BELOW, FROM_ABOVE, FROM_NORTH, FROM_SOUTH };

/// A cell as it is rendered, by row and column, in 0xAARRGGBB. Where nothing shows it is 0.
typedef struct cell_view {
    uint32_t at[16][16];
} cell_view;

/// `towards` points at the viewer.
cell_view view_along(const karst_grid *grid, int index, karst_dvec3 towards, karst_dvec3 up, double seconds);

/// Upright, or with north at the top from above, and south from below.
cell_view view_of(const karst_grid *grid, int index, int side);

int count_shown(const cell_view *view);

#endif
