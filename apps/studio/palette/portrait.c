// Draws one voxel with the library's renderer, so that it looks as it will in the picture.
#include "portrait.h"

#include <karst/edit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FINE_SIDE = 2 * ICON_SIDE, FLOOR_REACH = 4 };

/// An icon with four rays a pixel.
typedef struct fine_icon {
    uint8_t pixels[FINE_SIDE * FINE_SIDE][4];
    float depths[FINE_SIDE * FINE_SIDE];
} fine_icon;

/// The grid must not last: while it does, the set refuses to remove the value.
static karst_status make_cube(karst_blocks *blocks, karst_voxel value, karst_grid **grid) {
    const karst_status status = karst_grid_create(KARST_DESC(karst_grid_desc, .blocks = blocks), grid);
    return status == KARST_OK ? karst_grid_set(*grid, (karst_ivec3){0, 0, 0}, value, NULL) : status;
}

static karst_camera camera_on_cube(double view_height) {
    return (karst_camera){.struct_size = sizeof(karst_camera),
                          .projection = KARST_ORTHOGRAPHIC,
                          .eye = {4.1, 3.7, 4.9},
                          .target = {0.5, 0.5, 0.5},
                          .view_height = view_height};
}

/// The rays that missed make it transparent, and leave no fringe of the sky.
static void shrink_pixel(const fine_icon *fine, size_t x, size_t y, uint8_t *pixel) {
    unsigned sums[3] = {0}, hits = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t at = (2 * y + corner / 2) * FINE_SIDE + 2 * x + corner % 2;
        if (isinf(fine->depths[at])) continue;
        hits++;
        for (size_t channel = 0; channel < 3; channel++) sums[channel] += fine->pixels[at][channel];
    }
    for (size_t channel = 0; channel < 3; channel++) pixel[channel] = (uint8_t)(hits ? sums[channel] / hits : 0);
    pixel[3] = (uint8_t)(hits * UINT8_MAX / 4);
}

karst_status portray_cube(karst_renderer *renderer, karst_blocks *blocks, karst_voxel value, uint8_t *pixels) {
    fine_icon *fine = malloc(sizeof *fine);
    if (!fine) return KARST_ERROR_MEMORY;
    karst_grid *grid = NULL;
    const karst_camera camera = camera_on_cube(1.66);
    karst_status status = make_cube(blocks, value, &grid);
    if (status == KARST_OK)
        status = karst_renderer_draw(renderer, grid, &camera,
                                     KARST_DESC(karst_picture, .mode = KARST_RENDER_SHADED, .width = FINE_SIDE,
                                                .height = FINE_SIDE, .pixels = *fine->pixels, .depths = fine->depths));
    for (size_t i = 0; status == KARST_OK && i < (size_t)ICON_SIDE * ICON_SIDE; i++)
        shrink_pixel(fine, i % ICON_SIDE, i / ICON_SIDE, pixels + 4 * i);
    karst_grid_destroy(grid);
    free(fine);
    return status;
}

static karst_status lay_floor(karst_grid *grid) {
    karst_status status = KARST_OK;
    for (int32_t z = -FLOOR_REACH; z <= FLOOR_REACH; z++) {
        for (int32_t x = -FLOOR_REACH; x <= FLOOR_REACH && status == KARST_OK; x++) {
            const uint32_t grey = (x + z) % 2 ? 150 : 80;
            status = karst_grid_set(grid, (karst_ivec3){x, -1, z}, KARST_RGB(grey, grey, grey), NULL);
        }
    }
    return status;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the renderer writes them.
karst_status portray_lit_cube(karst_renderer *renderer, karst_blocks *blocks, karst_voxel value, uint8_t *pixels) {
    karst_grid *grid = NULL;
    const karst_camera camera = camera_on_cube(2);
    karst_status status = make_cube(blocks, value, &grid);
    if (status == KARST_OK) status = lay_floor(grid);
    if (status == KARST_OK)
        status = karst_renderer_draw(renderer, grid, &camera,
                                     KARST_DESC(karst_picture, .mode = KARST_RENDER_LIT, .width = PREVIEW_SIDE,
                                                .height = PREVIEW_SIDE, .antialias = 2, .flags = KARST_PICTURE_NO_CACHE,
                                                .pixels = pixels));
    karst_grid_destroy(grid);
    return status;
}

void portray_texture(const karst_texture *texture, uint8_t *pixels) {
    for (size_t i = 0; i < (size_t)ICON_SIDE * ICON_SIDE; i++) {
        const size_t x = i % ICON_SIDE * texture->width / ICON_SIDE, y = i / ICON_SIDE * texture->height / ICON_SIDE;
        memcpy(pixels + 4 * i, texture->pixels + 4 * (y * texture->width + x), 4);
    }
}
