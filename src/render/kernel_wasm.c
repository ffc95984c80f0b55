// The steps of light_kernel.h, compiled for WebAssembly.
#include "base/lanes.h"
#include "render/lit_lanes.h"
#include "render/path_lanes.h"

const light_kernel kst_light_wasm = LIGHT_KERNEL(escape_paths, bounce_paths);
