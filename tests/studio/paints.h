// A scene for the palette's tests: the yard, whose crate is made of blocks.
#ifndef KARST_TESTS_PAINTS_H
#define KARST_TESTS_PAINTS_H

#include "robot.h"
#include "yard.h"

#define SPARE_COLOR 0x2040E0U
#define TRIM_COLOR 0xF0E0A0U

/// The crate's blocks, by id. It is made of the first, which looks like the second when covered. The third is spare.
enum { CRATE_BLOCK = 1, UNDER_BLOCK, SPARE_BLOCK };
#define CRATE_NAME "a##b"
#define UNDER_NAME "%s%n"
#define SPARE_NAME "spare"

/// The ground's material 1 is metal, and a few of its voxels are of that, in TRIM_COLOR.
enum { METAL = 1 };

/// Saves it as YARD_PATH.
void save_paints(void);

/// The block with a name, which must exist.
karst_block block_named(const karst_blocks *blocks, const char *name);

#endif
