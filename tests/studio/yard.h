// A small scene for the studio's tests.
#ifndef KARST_TESTS_YARD_H
#define KARST_TESTS_YARD_H

#include <karst/component.h>

#define YARD_PATH "yard.karst"
#define GROUND_COLOR 0x408040U
#define CRATE_COLOR 0xC08020U

/// The arguments that open it in exact colours, looking at the middle of the crate.
#define YARD_ARGUMENTS YARD_PATH " --mode flat --eye 2,18,26 --target 2,8,2"

/// Saves the scene: "ground" is 32 voxels a side about the origin, and 4 thick below y = 0. "crate" is a cube of 4 at
/// (0, 6, 0), with no body. "marker" is an empty root.
void save_yard(void);

karst_entity entity_named(const karst_scene *scene, const char *name);
karst_entity_info info_of(const karst_scene *scene, const char *name);
karst_grid *grid_of(const karst_scene *scene, const char *name);

#endif
