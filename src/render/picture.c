// A picture's settings: their ranges and defaults.
#include "render/picture.h"

#include "base/desc.h"
#include "render/drawing.h"

enum {
    USUAL_PATHS = 64,
    USUAL_BOUNCES = 4,
    USUAL_CPU_RAYS = 1 << 18,
    USUAL_GPU_RAYS = 1 << 20,
    MOST_LIGHT_RAYS = 1 << 26
};

enum {
    KNOWN_FLAGS = KARST_PICTURE_NO_CACHE | KARST_PICTURE_NO_DENOISE | KARST_PICTURE_HOLD_CACHE |
                  KARST_PICTURE_ACCUMULATE | KARST_PICTURE_ROUGH
};

static karst_status check_range(const char *field, double value, double least, double most) {
    if (value >= least && value <= most) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the picture's %s is %.9g; it must be from %.9g to %.9g", field, value, least,
                most);
}

static karst_status check_targets(const karst_picture *picture, bool has_gpu) {
    if (picture->images && !has_gpu)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture has images, but the renderer has no GPU");
    if (picture->images && (picture->pixels || picture->depths || picture->radiance))
        return FAIL(KARST_ERROR_ARGUMENT,
                    "the picture has images, so its pixels and depths must be NULL, and its radiance");
    if (picture->images && picture->mode == KARST_RENDER_PATH)
        return FAIL(KARST_ERROR_UNSUPPORTED,
                    "a path-traced picture is developed on the CPU, so it needs pixels and not images");
    if (picture->radiance && !mode_has_light(picture->mode))
        return FAIL(KARST_ERROR_ARGUMENT, "only the modes lit and path have radiance");
    if (!picture->images && !picture->pixels && !picture->radiance)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture's pixels are NULL");
    return KARST_OK;
}

static karst_status read_rows(karst_picture *picture) {
    if (picture->height == 0) return KARST_OK; // The camera refuses that.
    TRY(check_range("first_row", picture->first_row, 0, picture->height - 1));
    if (picture->first_row % TILE_SIDE)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture's first_row is %u; it must be a multiple of %d",
                    picture->first_row, TILE_SIDE);
    if (picture->row_count == 0) picture->row_count = picture->height - picture->first_row;
    return check_range("row_count", picture->row_count, 1, picture->height - picture->first_row);
}

static karst_status read_light(karst_picture *picture, bool has_gpu) {
    const double farthest = 1e15;
    if (picture->samples == 0) picture->samples = picture->mode == KARST_RENDER_PATH ? USUAL_PATHS : 1;
    if (picture->bounces == 0) picture->bounces = USUAL_BOUNCES;
    if (picture->light_rays == 0) picture->light_rays = has_gpu ? USUAL_GPU_RAYS : USUAL_CPU_RAYS;
    TRY(check_range("samples", picture->samples, 1, KARST_SAMPLES_MAX));
    TRY(check_range("bounces", picture->bounces, 1, KARST_BOUNCES_MAX));
    TRY(check_range("light_rays", picture->light_rays, 1, MOST_LIGHT_RAYS));
    TRY(check_range("aperture", picture->aperture, 0, farthest));
    return check_range("focus_distance", picture->focus_distance, 0, farthest);
}

karst_status kst_picture_read(karst_picture *picture, const karst_picture *given, bool has_gpu) {
    TRY(DESC_READ(karst_picture, picture, given));
    if (picture->mode < KARST_RENDER_LIT || picture->mode > KARST_RENDER_PATH)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture's mode is %d; use one of the KARST_RENDER_ constants",
                    picture->mode);
    if (picture->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture's flags are 0x%x; use the KARST_PICTURE_ constants",
                    picture->flags);
    if (!isfinite(picture->seconds))
        return FAIL(KARST_ERROR_ARGUMENT, "the picture's seconds are %g; they must be finite", picture->seconds);
    TRY(check_targets(picture, has_gpu));
    TRY(check_range("antialias", MAX(picture->antialias, 1), 1, KARST_ANTIALIAS_MAX));
    if (picture->antialias == 0 || (picture->mode != KARST_RENDER_SHADED && picture->mode != KARST_RENDER_LIT))
        picture->antialias = 1;
    if (has_gpu || picture->mode != KARST_RENDER_LIT) picture->flags &= ~(uint32_t)KARST_PICTURE_ROUGH;
    TRY(read_rows(picture));
    return read_light(picture, has_gpu);
}
