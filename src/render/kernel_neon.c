// The steps of light_kernel.h, compiled for NEON.
#include "base/lanes.h"
#include "render/lit_lanes.h"

const light_kernel kst_light_neon = LIGHT_KERNEL;
