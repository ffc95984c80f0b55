// A scene with physics, and calls on it that are not expected to fail.
#ifndef KARST_TESTS_PLAYGROUND_H
#define KARST_TESTS_PLAYGROUND_H

#include <karst/karst.h>

#define STONE KARST_RGB(120, 120, 120)
#define TICK (1.0 / 60)

typedef struct playground {
    karst_scene *scene;
    karst_physics *physics;
} playground;

/// Either may be NULL.
playground open_playground(const karst_allocator *allocator, const karst_tasks *tasks);

void close_playground(playground *play);

/// Saves the scene as .karst bytes, and goes on from those with a new physics.
void reopen_playground(playground *play);

/// Spawns an entity with a collider, and with a body unless that is NULL.
karst_entity add_shape(const playground *play, const karst_transform *where, const karst_collider *collider,
                       const karst_body *body);

/// A static box 200 wide whose top is at y = 0.
karst_entity add_floor(const playground *play);

karst_entity add_crate(const playground *play, karst_dvec3 center, double side, const karst_body *body);

/// Takes over the grid.
karst_entity add_voxels(const playground *play, const karst_transform *where, karst_grid *grid, double voxel_size,
                        const karst_body *body);

/// A new grid with a box of stone.
karst_grid *stone_box(karst_ivec3 corner, karst_ivec3 opposite);

void run_for(const playground *play, double seconds);

karst_transform pose_of(const playground *play, karst_entity entity);

karst_body body_of(const playground *play, karst_entity entity);

karst_mass mass_of(const playground *play, karst_entity entity);

karst_physics_stats physics_stats(const playground *play);

bool is_asleep(const playground *play, karst_entity entity);

uint64_t playground_hash(const playground *play);

#define DYNAMIC KARST_DESC(karst_body, .kind = KARST_BODY_DYNAMIC)

#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

void check_near(double value, double expected, double tolerance, const char *name, const char *file, int line);

/// Registers a built-in type again as a loader would, so that any bytes can be set.
karst_component unchecked_type(playground *play, const char *name);

#endif
