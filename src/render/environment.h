// Takes a host's environment to the numbers that shading uses.
#ifndef KARST_RENDER_ENVIRONMENT_H
#define KARST_RENDER_ENVIRONMENT_H

#include "render/daylight.h"

#include <karst/light.h>

extern const struct builtin_type kst_environment_type;

/// Copies and checks one, or gives the default for NULL. Fields that the caller's struct is too old for are defaults.
karst_status kst_environment_read(karst_environment *checked, const karst_environment *given);

/// For an eye at a height in the world. It has no bounces and no emitters yet.
outdoors kst_daylight_of(const karst_environment *checked, double eye_height);

#endif
