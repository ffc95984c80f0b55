// The scene that a command works on: a file, or one that is built in.
#ifndef KARST_CLI_INPUT_H
#define KARST_CLI_INPUT_H

#include "command.h"

#include <karst/codec.h>
#include <karst/component.h>

#define INPUT_HELP                                                                                                     \
    "IN has any format that `karst formats` lists as read, plain or inside gzip, xz\n"                                 \
    "or zstd; its content decides, not its name. builtin:demo is an endless world\n"                                   \
    "made by code, and builtin:blocks a small island.\n"

extern const option FRAME_OPTION, KEEP_SCENE_OPTION, VOXEL_SIZE_OPTION, BLOCKS_OPTION, RESOLUTION_OPTION, SOLID_OPTION,
    RESOURCE_PACK_OPTION, SKIP_DAMAGED_OPTION, COLOR_MAP_OPTION, WHITE_HEIGHT_OPTION, BOX_OPTION;

/// The options that every command has, for its table. Each adds BOX_OPTION, or a --box of its own.
#define INPUT_OPTIONS                                                                                                  \
    &FRAME_OPTION, &KEEP_SCENE_OPTION, &VOXEL_SIZE_OPTION, &BLOCKS_OPTION, &RESOLUTION_OPTION, &SOLID_OPTION,          \
        &RESOURCE_PACK_OPTION, &SKIP_DAMAGED_OPTION, &COLOR_MAP_OPTION, &WHITE_HEIGHT_OPTION

bool is_builtin(const char *input);
bool is_demo(const char *input);

/// Makes a scene of one entity. The caller destroys it even after a failure.
karst_status show_alone(karst_grid *grid, double voxel_size, karst_scene **scene);

/// `*scene` starts as NULL, and the caller destroys it even after a failure.
exit_code load_input(const settings *given, karst_scene **scene);

/// Likewise, but --box only spares an import the reading of what lies outside it.
exit_code load_uncut(const settings *given, karst_scene **scene);

typedef struct input_reader {
    const settings *given;
    bool is_uncut;
    karst_progress_fn *progress;
    karst_note_fn *note;
    void *user;
    kept_error *failed;
} input_reader;

/// What both of those do, but on any thread and without printing.
exit_code read_input(const input_reader *reader, karst_scene **scene);

#endif
