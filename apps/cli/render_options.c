// Describes and reads each option of `karst render`.
#include "render_options.h"

#include "film.h"
#include "input.h"
#include "keys.h"
#include "light_options.h"
#include "shard.h"
#include "streaming.h"
#include "values.h"

#include <string.h>

#define MAX_REPEAT 1000000

static const char *const MODE_NAMES[] = {
    [KARST_RENDER_SHADED] = "shaded", [KARST_RENDER_FLAT] = "flat", [KARST_RENDER_NORMAL] = "normal",
    [KARST_RENDER_DEPTH] = "depth",   [KARST_RENDER_HEAT] = "heat", [KARST_RENDER_LIT] = "lit",
    [KARST_RENDER_PATH] = "path",
};

const char *mode_name(karst_render_mode mode) { return MODE_NAMES[mode]; }

static bool read_size(const char *value, settings *into) {
    return read_pair(value, KARST_PICTURE_MAX_SIDE, &into->width, &into->height);
}

static bool read_eye(const char *value, settings *into) {
    into->has_eye = true;
    return read_point(value, &into->eye);
}

static bool read_target(const char *value, settings *into) {
    into->has_target = true;
    return read_point(value, &into->target);
}

static bool read_fov(const char *value, settings *into) {
    return read_finite(value, &into->fov_degrees) && into->fov_degrees > 0 && into->fov_degrees < 180;
}

static bool read_ortho(const char *value, settings *into) {
    (void)value;
    into->ortho = true;
    return true;
}

static bool read_mode(const char *value, settings *into) {
    return read_choice(value, MODE_NAMES, sizeof MODE_NAMES / sizeof *MODE_NAMES, &into->mode);
}

static bool read_antialias(const char *value, settings *into) {
    return read_whole(value, 1, KARST_ANTIALIAS_MAX, &into->antialias);
}

static bool read_time(const char *value, settings *into) {
    return read_finite(value, &into->seconds) && into->seconds >= 0;
}

static bool read_detail(const char *value, settings *into) {
    return read_whole(value, LEAST_DETAIL, KARST_VIEWER_MAX_REACH, &into->detail);
}

static bool read_distance(const char *value, settings *into) {
    return read_whole(value, LEAST_DETAIL, UINT32_MAX, &into->distance);
}

static bool read_coarse(const char *value, settings *into) {
    (void)value;
    into->coarse = true;
    return true;
}

static bool read_quality(const char *value, settings *into) { return read_whole(value, 1, 100, &into->quality); }

static bool read_samples(const char *value, settings *into) {
    return read_whole(value, 1, KARST_SAMPLES_MAX, &into->samples);
}

static bool read_bounces(const char *value, settings *into) {
    return read_whole(value, 1, KARST_BOUNCES_MAX, &into->bounces);
}

static bool read_seed(const char *value, settings *into) { return read_whole(value, 0, UINT32_MAX, &into->seed); }

static bool read_no_cache(const char *value, settings *into) {
    (void)value;
    into->picture_flags |= KARST_PICTURE_NO_CACHE;
    return true;
}

static bool read_no_denoise(const char *value, settings *into) {
    (void)value;
    into->picture_flags |= KARST_PICTURE_NO_DENOISE;
    return true;
}

static bool read_aperture(const char *value, settings *into) { return read_ranged(value, 0, 1e15, &into->aperture); }

static bool read_focus(const char *value, settings *into) {
    return read_ranged(value, 0, 1e15, &into->focus) && into->focus > 0;
}

static bool read_turntable(const char *value, settings *into) {
    return read_whole(value, 1, MOST_FRAMES, &into->turntable);
}

static bool read_keys(const char *value, settings *into) {
    into->keys = value;
    return *value != '\0';
}

static bool read_fps(const char *value, settings *into) {
    return read_finite(value, &into->fps) && into->fps >= LEAST_FPS && into->fps <= MOST_FPS;
}

static bool read_shard(const char *value, settings *into) {
    return take_whole(&value, 1, MOST_SHARDS, &into->shard) && take_letter(&value, '/') &&
           read_whole(value, into->shard, MOST_SHARDS, &into->shard_count);
}

static bool read_backend(const char *value, settings *into) {
    static const char *const NAMES[] = {[BACKEND_AUTO] = "auto", [BACKEND_CPU] = "cpu", [BACKEND_GPU] = "gpu"};
    for (into->backend = BACKEND_AUTO; into->backend <= BACKEND_GPU; into->backend++) {
        if (strcmp(value, NAMES[into->backend]) == 0) return true;
    }
    return false;
}

static bool read_device(const char *value, settings *into) {
    into->has_device = true;
    return read_whole(value, 0, UINT32_MAX, &into->device);
}

static bool read_kernel(const char *value, settings *into) {
    into->has_kernel = true;
    into->kernel = KARST_KERNEL_AUTO;
    if (strcmp(value, "auto") == 0) return true;
    for (into->kernel = KARST_KERNEL_PLAIN; karst_kernel_name(into->kernel); into->kernel++) {
        if (strcmp(value, karst_kernel_name(into->kernel)) == 0) return true;
    }
    return false;
}

static bool read_repeat(const char *value, settings *into) { return read_whole(value, 1, MAX_REPEAT, &into->repeat); }

static bool read_stats(const char *value, settings *into) {
    (void)value;
    into->stats = true;
    return true;
}

const option EYE_OPTION = {
    "--eye", NULL, "x,y,z", "Where the camera is, in world units; +Y is up", "three finite numbers x,y,z", read_eye};

const option TARGET_OPTION = {
    "--target", NULL, "x,y,z", "What it looks at; give both or neither", "three finite numbers x,y,z", read_target};

const option FOV_OPTION = {
    "--fov", NULL, "DEG", "Vertical field of view (default 60; 25 to frame a scene)", "degrees above 0 and below 180",
    read_fov};

const option ORTHO_OPTION = {"--ortho", .help = "Parallel rays, spanning what --fov does at the target",
                             .read = read_ortho};

const option MODE_OPTION = {
    "--mode", NULL, "MODE", "See above (default lit)", "lit, path, shaded, flat, normal, depth or heat", read_mode};

const option DETAIL_OPTION = {
    "--detail",
    NULL,
    "VOXELS",
    "How far endless ground has full detail (default " TEXT_OF(DEFAULT_DETAIL) "; half in the studio)",
    "a whole number from " TEXT_OF(LEAST_DETAIL) " to " TEXT_OF(KARST_VIEWER_MAX_REACH),
    read_detail};

const option BACKEND_OPTION = {"--backend",        NULL,        "NAME", "auto (default), cpu or gpu",
                               "auto, cpu or gpu", read_backend};

const option DEVICE_OPTION = {
    "--device", NULL, "N", "The GPU to use, as numbered by karst devices", "a number from karst devices", read_device};

const option KERNEL_OPTION = {"--kernel",
                              NULL,
                              "NAME",
                              "On the CPU: auto, plain, sse4.1, avx2, avx512, neon or wasm",
                              "auto, plain, sse4.1, avx2, avx512, neon or wasm",
                              read_kernel};

const option DISTANCE_OPTION = {
    "--distance",
    NULL,
    "VOXELS",
    "How far its coarser levels reach (default " TEXT_OF(DEFAULT_DISTANCE) "; half in the studio)",
    "a whole number from " TEXT_OF(LEAST_DETAIL),
    read_distance};

const option *const RENDER_OPTIONS[] = {
    &(const option){"--output", "-o", "OUT", "The picture to write: .png, .jpg or linear .hdr", "a file name",
                    read_output},
    &(const option){"--jpeg-quality", NULL, "N", "From 1 to 100 (default 92)", "a whole number from 1 to 100",
                    read_quality},
    &(const option){"--size", NULL, "WxH", "In pixels (default " TEXT_OF(DEFAULT_WIDTH) "x" TEXT_OF(DEFAULT_HEIGHT) ")",
                    "WxH with sides from 1 to " TEXT_OF(KARST_PICTURE_MAX_SIDE), read_size},
    &EYE_OPTION,
    &TARGET_OPTION,
    &FOV_OPTION,
    &ORTHO_OPTION,
    &MODE_OPTION,
    &(const option){"--antialias", NULL, "N",
                    "N x N rays a pixel, in lit and shaded (default " TEXT_OF(DEFAULT_ANTIALIAS) ")",
                    "a whole number from 1 to " TEXT_OF(KARST_ANTIALIAS_MAX), read_antialias},
    &(const option){"--samples", NULL, "N",
                    "Paths a pixel (default " TEXT_OF(DEFAULT_PATHS) "), or frames of cached light (" TEXT_OF(
                        DEFAULT_CACHE_FRAMES) ")",
                    "a whole number from 1 to 1048576", read_samples},
    &(const option){"--bounces", NULL, "N", "How often light may scatter (default " TEXT_OF(DEFAULT_BOUNCES) ")",
                    "a whole number from 1 to " TEXT_OF(KARST_BOUNCES_MAX), read_bounces},
    &(const option){"--seed", NULL, "N", "Which noise (default 0)", "a whole number from 0 to 4294967295", read_seed},
    &(const option){"--no-cache", .help = "In lit: no bounce light, and much less work", .read = read_no_cache},
    &(const option){"--no-denoise", .help = "In path: leave the noise", .read = read_no_denoise},
    &(const option){"--aperture", NULL, "WIDTH", "In path: the lens's diameter in world units (default 0)",
                    "a number from 0 to 1e15", read_aperture},
    &(const option){"--focus", NULL, "DISTANCE", "How far off it is sharp (default: at the target)",
                    "a number above 0, up to 1e15", read_focus},
    LIGHT_OPTIONS,
    &(const option){"--turntable", NULL, "N", "A film of N frames, once round the target",
                    "a whole number from 1 to " TEXT_OF(MOST_FRAMES), read_turntable},
    &(const option){"--keys", NULL, "FILE", "A film along the camera keys in a JSON file", "a file name", read_keys},
    &(const option){"--fps", NULL, "N", "Its frames a second (default: the file's, or " TEXT_OF(DEFAULT_FPS) ")",
                    FPS_EXPECTED, read_fps},
    &(const option){"--shard", NULL, "I/N", "Draw only share I of N of the frames, or of the picture",
                    "I/N with I from 1 to N, and N up to " TEXT_OF(MOST_SHARDS), read_shard},
    &(const option){"--time", NULL, "SECONDS", "When animated textures are shown (default 0)", "a finite number from 0",
                    read_time},
    &DETAIL_OPTION,
    &DISTANCE_OPTION,
    &(const option){"--coarse", .help = "Draw all other grids by such levels too", .read = read_coarse},
    &BOX_OPTION,
    INPUT_OPTIONS,
    &BACKEND_OPTION,
    &DEVICE_OPTION,
    &THREADS_OPTION,
    &KERNEL_OPTION,
    &(const option){"--repeat", NULL, "N", "Draw N times, for timing", "a whole number from 1 to " TEXT_OF(MAX_REPEAT),
                    read_repeat},
    &(const option){"--stats", .help = "Print JSON with the speed of the best repeat", .read = read_stats},
    NULL,
};
