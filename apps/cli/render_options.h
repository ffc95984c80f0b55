// The options of `karst render`.
#ifndef KARST_CLI_RENDER_OPTIONS_H
#define KARST_CLI_RENDER_OPTIONS_H

#include "command.h"

#define DEFAULT_WIDTH 1920
#define DEFAULT_HEIGHT 1080
#define DEFAULT_ANTIALIAS 2
#define DEFAULT_CACHE_FRAMES 16
#define DEFAULT_PATHS 64
#define DEFAULT_BOUNCES 4

extern const option *const RENDER_OPTIONS[];

/// `karst view` has these too.
extern const option EYE_OPTION, TARGET_OPTION, FOV_OPTION, ORTHO_OPTION, MODE_OPTION, DETAIL_OPTION, DISTANCE_OPTION,
    BACKEND_OPTION, DEVICE_OPTION, KERNEL_OPTION;

const char *mode_name(karst_render_mode mode);

#endif
