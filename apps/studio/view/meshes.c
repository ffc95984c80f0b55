// Gives the painter a framebuffer with depths, which the window lacks.
#include "meshes.h"

void meshes_release(meshes *raster) {
    painter_destroy(raster->brush);
    if (raster->framebuffer) {
        glDeleteFramebuffers(1, &raster->framebuffer);
        glDeleteRenderbuffers(1, &raster->depths);
        glDeleteTextures(1, &raster->colors);
    }
    *raster = (meshes){0};
}

static problem bind_framebuffer(meshes *raster, extent size) {
    if (!raster->framebuffer) {
        glGenFramebuffers(1, &raster->framebuffer);
        glGenRenderbuffers(1, &raster->depths);
        glGenTextures(1, &raster->colors);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, raster->framebuffer);
    if (is_same_extent(size, raster->size)) return NULL;
    const GLsizei width = (GLsizei)size.width, height = (GLsizei)size.height;
    glBindTexture(GL_TEXTURE_2D, raster->colors);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, raster->colors, 0);
    glBindRenderbuffer(GL_RENDERBUFFER, raster->depths);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, raster->depths);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return "OpenGL has no room for a picture of this size";
    raster->size = size;
    return NULL;
}

problem meshes_draw(meshes *raster, const subject *shown, const ground *land, bool waits) {
    const painter_desc desc = {.mesh_flags = KARST_MESH_OCCLUSION, .workers = land->workers};
    if (!raster->brush) TRY(painter_create(&desc, &raster->brush));
    TRY(bind_framebuffer(raster, shown->size));
    const double voxel_size = ground_voxel_size(land);
    const painter_frame frame = {.camera = shown->camera,
                                 .width = shown->size.width,
                                 .height = shown->size.height,
                                 .seconds = shown->seconds,
                                 .fog = land->reach.distance * voxel_size,
                                 .clarity = land->reach.detail * voxel_size,
                                 .flat = shown->mode == KARST_RENDER_FLAT,
                                 .wait = waits};
    const problem result = painter_draw(raster->brush, shown->scene, &frame, &raster->latest);
    raster->remeshed += raster->latest.events;
    if (result) raster->latest.pending = 0; // Drawing again would only fail again.
    return result;
}

karst_status meshes_read(const meshes *raster, canvas *sheet) {
    const karst_status status = canvas_resize(sheet, raster->size);
    if (status != KARST_OK) return status;
    const extent size = raster->size;
    glBindFramebuffer(GL_FRAMEBUFFER, raster->framebuffer);
    for (uint32_t row = 0; row < size.height; row++) {
        glReadPixels(0, (GLint)(size.height - 1 - row), (GLsizei)size.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     sheet->pixels + (size_t)row * size.width * 4);
    }
    return KARST_OK;
}
