// A block set on the GPU: its atlas, and its blocks' glow by id. No mesh depends on either.
#ifndef GL_HOST_PALETTE_H
#define GL_HOST_PALETTE_H

#include "painter.h"
#include "shaders.h"

#include <karst/atlas.h>

/// All zeros is empty.
typedef struct palette {
    karst_atlas *atlas;
    uint64_t atlas_revision;
    GLuint atlas_texture, glow_texture;
    float *glows; ///< As last uploaded.
    uint32_t glow_rows;
    bool in_use; ///< In this frame.
} palette;

/// Uploads what has changed.
problem palette_upload(palette *looks, const karst_blocks *blocks, painter_counters *counters);

void palette_bind(const palette *looks);

void palette_release(palette *looks);

#endif
