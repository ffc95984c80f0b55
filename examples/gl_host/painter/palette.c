// Keeps a block set's two textures up to date.
#include "palette.h"

#include <stdlib.h>

/// The widest texture that every OpenGL ES 3 has.
enum { GLOW_COLUMNS = 2048 };

/// Makes the texture if there is none yet.
static void bind_for_upload(GLuint *texture) {
    if (!*texture) glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static problem update_atlas(palette *looks, const karst_blocks *blocks, painter_counters *counters) {
    if (!looks->atlas) {
        GLint side = 0;
        glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
        TRY_KARST(karst_atlas_create(KARST_DESC(karst_atlas_desc, .max_side = (uint32_t)side), &looks->atlas));
    }
    TRY_KARST(karst_atlas_update(looks->atlas, blocks));
    const karst_atlas_image image = karst_atlas_pixels(looks->atlas);
    if (looks->atlas_texture && image.revision == looks->atlas_revision) return NULL;

    bind_for_upload(&looks->atlas_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels);
    looks->atlas_revision = image.revision;
    counters->uploaded_textures++;
    counters->uploaded_bytes += (uint64_t)image.width * image.height * 4;
    return NULL;
}

static problem update_glows(palette *looks, const karst_blocks *blocks, painter_counters *counters) {
    const uint32_t highest = karst_blocks_last_id(blocks), rows = highest / GLOW_COLUMNS + 1;
    bool changed = rows != looks->glow_rows;
    if (changed) {
        float *glows = calloc((size_t)rows * GLOW_COLUMNS, sizeof *glows);
        if (!glows) return OUT_OF_MEMORY;
        free(looks->glows);
        looks->glows = glows;
        looks->glow_rows = rows;
    }
    for (karst_voxel id = 1; id <= highest; id++) {
        karst_block block = {.struct_size = sizeof block};
        const float glow = karst_blocks_get(blocks, id, &block) ? block.glow : 0;
        changed |= glow != looks->glows[id];
        looks->glows[id] = glow;
    }
    if (!changed) return NULL;

    bind_for_upload(&looks->glow_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, GLOW_COLUMNS, (GLsizei)rows, 0, GL_RED, GL_FLOAT, looks->glows);
    counters->uploaded_textures++;
    counters->uploaded_bytes += (uint64_t)rows * GLOW_COLUMNS * sizeof *looks->glows;
    return NULL;
}

problem palette_upload(palette *looks, const karst_blocks *blocks, painter_counters *counters) {
    TRY(update_atlas(looks, blocks, counters));
    return update_glows(looks, blocks, counters);
}

void palette_bind(const palette *looks) {
    glActiveTexture(GL_TEXTURE0 + UNIT_GLOW);
    glBindTexture(GL_TEXTURE_2D, looks->glow_texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_ATLAS);
    glBindTexture(GL_TEXTURE_2D, looks->atlas_texture);
}

void palette_release(palette *looks) {
    glDeleteTextures(1, &looks->atlas_texture);
    glDeleteTextures(1, &looks->glow_texture);
    karst_atlas_destroy(looks->atlas);
    free(looks->glows);
}
