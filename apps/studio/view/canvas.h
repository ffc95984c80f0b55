// Pixels in memory, as a karst_picture has them.
#ifndef STUDIO_VIEW_CANVAS_H
#define STUDIO_VIEW_CANVAS_H

#include <karst/base.h>

#include <stdlib.h>

typedef struct extent {
    uint32_t width, height;
} extent;

static inline double area_of(extent size) { return (double)size.width * size.height; }

static inline bool is_same_extent(extent a, extent b) { return a.width == b.width && a.height == b.height; }

/// Zeros are an empty one.
typedef struct canvas {
    extent size;
    uint8_t *pixels; ///< For free().
    size_t capacity;
} canvas;

/// What it holds stays only if its size does.
static inline karst_status canvas_resize(canvas *sheet, extent size) {
    const size_t bytes = (size_t)size.width * size.height * 4;
    if (!sheet->pixels || bytes > sheet->capacity) {
        uint8_t *larger = calloc(bytes + 1, 1);
        if (!larger) return KARST_ERROR_MEMORY;
        free(sheet->pixels);
        sheet->pixels = larger;
        sheet->capacity = bytes;
    }
    sheet->size = size;
    return KARST_OK;
}

#endif
