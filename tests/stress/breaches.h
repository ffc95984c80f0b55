// Ways to go just past each limit that the headers and the manual state. Each runs in a process of its own, in an empty
// folder, and so frees nothing.
#ifndef KARST_TESTS_BREACHES_H
#define KARST_TESTS_BREACHES_H

#include "io/mc_writer.h"
#include "support/check.h"

#include <karst/karst.h>

/// It has one of `call`, `file`, `lua` and `arguments`.
typedef struct breach {
    const char *name;
    const char *says; ///< The error must hold this.
    karst_status (*call)(void);
    mc_file (*file)(void);       ///< To load,
    const karst_load_desc *desc; ///< with these options.
    const char *lua;             ///< With the module in `Voxel`, and an empty world in `world`.
    const char *arguments;       ///< For the program.
    bool is_slow;                ///< To set up, or to refuse: it is not one of the ordinary tests.
} breach;

#define CALL(function, ...)                                                                                            \
    { #function, __VA_ARGS__, .call = function }
#define LOAD(function, ...)                                                                                            \
    { #function, __VA_ARGS__, .file = function }

/// A case says this where the 1 GiB that it may have runs out before the limit can be known to be passed.
#define OUT_OF_MEMORY "out of memory"

/// Each ends in a row of zeros.
extern const breach STORE_BREACHES[], SCENE_BREACHES[], FILE_BREACHES[], BOMB_BREACHES[], COMMAND_BREACHES[];

/// What a call has done so far only sets the scene, and is not timed.
void start_clock(void);

karst_grid *plain_grid(void);

/// From the origin to `corner`.
karst_grid *solid_grid(karst_ivec3 corner);

/// Of natural terrain.
karst_grid *natural_grid(void);

/// A text of this many letters.
char *letters(size_t count);

mc_file zeros(size_t size);

mc_file repeated(mc_file part, size_t count);

#define STONE KARST_RGB(120, 120, 120)
#define ORIGIN ((karst_ivec3){0, 0, 0})

#endif
