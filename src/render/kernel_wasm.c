// The real-time mode's work on whole tiles, compiled for WebAssembly.
#include "base/lanes.h"
#include "render/lit_lanes.h"

const lit_kernel kst_lit_wasm = LIT_KERNEL;
