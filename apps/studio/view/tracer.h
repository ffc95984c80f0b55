// The renderers, and the GPU or CPU that they draw on.
#ifndef STUDIO_VIEW_TRACER_H
#define STUDIO_VIEW_TRACER_H

#include "studio.h"

#include "cli/backend.h"

/// Each has a renderer of its own, as that holds the light of one view.
typedef enum purpose { FOR_WINDOW, FOR_SCREENSHOT, PURPOSES } purpose;

typedef struct tracer {
    studio *app;
    backend used;
    karst_renderer *renderers[PURPOSES];
    uint64_t generation; ///< Rises with each change of back end, which loses all refined light.
} tracer;

/// Reports a failure. The caller closes it either way.
exit_code tracer_open(tracer *rays, studio *app);
void tracer_close(tracer *rays);

/// Moves to a GPU or to the CPU, or says why it cannot.
void tracer_switch(tracer *rays, bool wants_gpu);

/// If the GPU fails and was not demanded, it says so and draws on the CPU from then on.
karst_status tracer_draw(tracer *rays, purpose use, const karst_scene *scene, const karst_camera *camera,
                         const karst_picture *picture);

/// Frees a renderer, with the light and the voxels that it holds.
void tracer_forget(tracer *rays, purpose use);

#endif
