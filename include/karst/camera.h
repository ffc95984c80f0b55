// Cameras: where a picture is taken from, and which ray each pixel gets. All calls here are safe on any thread.
#ifndef KARST_CAMERA_H
#define KARST_CAMERA_H

#include "base.h"

/// How a camera's rays spread.
typedef int32_t karst_projection;
enum {
    KARST_PERSPECTIVE = 0,  ///< Rays that fan out from the eye.
    KARST_ORTHOGRAPHIC = 1, ///< Parallel rays that start on the plane through the eye.
};

/// Pictures have at most this many pixels a side.
#define KARST_PICTURE_MAX_SIDE 32768

/// A point of view. The picture's size gives its aspect.
typedef struct karst_camera {
    uint32_t struct_size;
    karst_projection projection; ///< Default: perspective.
    karst_dvec3 eye;             ///< Where it is.
    karst_dvec3 target;          ///< A point that shows in the middle of the picture.
    karst_dvec3 up;              ///< Default: +Y, or -Z for a camera that looks straight down (+Z straight up).
    double fov_degrees;          ///< Vertical, above 0 and below 180. Default: 60.
    double view_height;          ///< Orthographic only. Default: what `fov_degrees` spans at the target.
} karst_camera;

/// The ray, of unit length, through the point (x, y) of a picture. (0, 0) is the top left corner, so the centre of
/// the first pixel is (0.5, 0.5).
KARST_API karst_status karst_camera_ray(const karst_camera *camera, uint32_t width, uint32_t height, double x, double y,
                                        karst_ray *ray);

/// Moves the eye and target so that `box` fills a picture of this size. The camera keeps its projection, its field of
/// view and the direction it looks in; if its eye equals its target, it looks from above the +X +Z corner.
KARST_API karst_status karst_camera_frame(karst_camera *camera, karst_box box, uint32_t width, uint32_t height);

#endif
