// The scene builtin:demo: endless natural terrain in autumn, with a temple, boats and lanterns as edits. It is made
// through the public API alone, and is the same on every machine.
#ifndef KARST_DEMO_H
#define KARST_DEMO_H

#include <karst/camera.h>
#include <karst/light.h>

/// The middle of the temple's terrace.
extern const karst_ivec3 DEMO_TEMPLE;

/// The first view is from the sky, of a lake. A walker starts on the shore and looks at the temple, by these degrees
/// from -Z towards +X, and up.
extern const karst_dvec3 DEMO_SHORE;
enum { DEMO_SHORE_HEADING = 58, DEMO_SHORE_PITCH = 6 };

/// Makes the scene as an endless grid, which the caller owns.
karst_status demo_build(karst_grid **grid);

/// Gives a scene that shows it a sun that sets between the mountains.
karst_status demo_light(karst_scene *scene, double voxel_size);

/// Gives a camera the view that the scene is composed for, and its field of view unless it has one.
void demo_aim(karst_camera *camera);

#endif
