// All that decides a picture.
#ifndef STUDIO_VIEW_SUBJECT_H
#define STUDIO_VIEW_SUBJECT_H

#include "canvas.h"

#include <karst/render.h>

typedef struct subject {
    const karst_scene *scene;
    karst_camera camera;
    karst_environment light;
    karst_render_mode mode;
    extent size;    ///< In pixels, at full resolution.
    double seconds; ///< For animated textures.
} subject;

static inline karst_picture picture_of(const subject *shown, const canvas *onto) {
    return (karst_picture){.struct_size = sizeof(karst_picture),
                           .mode = shown->mode,
                           .width = onto->size.width,
                           .height = onto->size.height,
                           .pixels = onto->pixels,
                           .seconds = shown->seconds,
                           .environment = &shown->light};
}

#endif
