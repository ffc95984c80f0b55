// Draws a scene's meshes with the part of OpenGL ES 3 that WebGL 2 has. It knows no window system: every call needs the
// same context to be current.
#ifndef GL_HOST_PAINTER_H
#define GL_HOST_PAINTER_H

#include "problem.h"

#include <karst/mesh.h>
#include <karst/scene.h>

typedef struct painter painter;

typedef struct painter_desc {
    karst_mesher mesher;
    uint32_t mesh_flags; ///< KARST_MESH_OCCLUSION and KARST_MESH_WATERTIGHT.
    uint32_t workers;    ///< Threads that mesh a grid in the background. With none, drawing does the meshing.
    bool baked;          ///< Lights each grid with the scene's environment, baked, in place of the fixed light.
} painter_desc;

/// Makes a painter, which the caller owns. It is for one scene.
problem painter_create(const painter_desc *desc, painter **made);

/// NULL is ignored.
void painter_destroy(painter *brush);

typedef struct painter_frame {
    karst_camera camera;
    uint32_t width, height;
    double seconds;        ///< The time at which animated textures are shown.
    double fog;            ///< The distance at which all has faded into the sky, in a lit perspective. Default: none.
    double clarity;        ///< Likewise, that at which the transparent has become opaque, as it is at far levels.
    float meshing_seconds; ///< How long it may spend on meshing one grid. Default: 0.004.
    bool flat;             ///< Like KARST_RENDER_FLAT: no light, and no sky.
    bool wait;             ///< Brings every mesh up to date first, however long that takes.
} painter_frame;

/// What one frame did. Those that are drawn or culled count once for each entity that shows them.
typedef struct painter_counters {
    uint64_t sections;          ///< That have a mesh.
    uint64_t resident;          ///< Of those, the ones with buffers on the GPU.
    uint64_t pending;           ///< Whose mesh or baked light is out of date.
    uint64_t events;            ///< From the mesh caches.
    uint64_t drawn, culled;     ///< Sections on screen, and off it.
    uint64_t uploaded;          ///< Sections sent to the GPU.
    uint64_t uploaded_textures; ///< Atlases and tables of glow.
    uint64_t uploaded_bytes;    ///< For both of those, and for sorted indices and baked light.
    uint64_t sorted;            ///< Sections whose transparent triangles were put in a new order.
    uint64_t draw_calls, triangles;
} painter_counters;

/// Follows the scene's changes, and draws it into the bound framebuffer, which needs a depth buffer and must not
/// convert to sRGB. It sets the state that it needs and does not restore it.
problem painter_draw(painter *brush, const karst_scene *scene, const painter_frame *frame, painter_counters *counters);

#endif
