// The picture as rasterised meshes, by the reference host's painter.
#ifndef STUDIO_VIEW_MESHES_H
#define STUDIO_VIEW_MESHES_H

#include "ground.h"
#include "screen.h"
#include "subject.h"

#include "painter/painter.h"

/// Zeros hold nothing.
typedef struct meshes {
    painter *brush;
    GLuint framebuffer, colors, depths;
    extent size;
    painter_counters latest;
    uint64_t remeshed; ///< Meshes that have come, changed or gone so far.
} meshes;

/// The other modes need rays.
static inline bool meshes_can_show(karst_render_mode mode) {
    return mode == KARST_RENDER_LIT || mode == KARST_RENDER_SHADED || mode == KARST_RENDER_FLAT;
}

/// Draws into `colors`. Unless it `waits`, meshes that are not ready are counted in `latest.pending`.
problem meshes_draw(meshes *raster, const subject *shown, const ground *land, bool waits);

/// Copies what was last drawn.
karst_status meshes_read(const meshes *raster, canvas *sheet);

void meshes_release(meshes *raster);

#endif
