// The path-traced picture: exposes it band by band, and develops each.
#include "render/film.h"

#include "base/tasks.h"

enum { BAND_PIXELS = 1 << 22 };

typedef struct developing {
    const drawing *job;
    const film *band;
    uint32_t first;
} developing;

static void develop_row(void *context, uint32_t task) {
    const developing *all = context;
    const karst_picture *picture = &all->job->picture;
    const size_t row = all->first + task, first = row * picture->width;
    const grain *grains = all->band->grains + (row - all->band->first_row) * picture->width;
    for (uint32_t x = 0; x < picture->width; x++) {
        kst_develop_pixel(all->job, grains[x].light / (float)picture->samples, first + x);
        if (picture->depths) picture->depths[first + x] = grains[x].depth < no_end ? grains[x].depth : INFINITY;
    }
}

karst_status kst_film_expose_on(karst_gpu *gpu, drawing *job, const film *band) {
    return gpu ? ((const backend *)gpu)->expose(gpu, job, band) : kst_film_expose(job, band);
}

karst_status kst_film_develop(const drawing *job, const film *band, uint32_t first, uint32_t end) {
    if (!(job->picture.flags & KARST_PICTURE_NO_DENOISE)) TRY(kst_film_denoise(job, band, first, end));
    run_tasks(&job->asked.tasks, develop_row, &(developing){job, band, first}, end - first);
    return KARST_OK;
}

static karst_status draw_bands(drawing *job, karst_gpu *gpu, uint32_t rows, uint32_t margin, grain *grains) {
    const karst_picture *picture = &job->picture;
    for (uint32_t first = picture->first_row, end; first < picture->first_row + picture->row_count; first = end) {
        end = MIN(first + rows, picture->first_row + picture->row_count);
        const uint32_t top = first - MIN(first, margin);
        // Whole tiles, as the order in which a pixel's paths are summed follows the others in its tile.
        const film band = {top, MIN(tiles_across(end + margin) * TILE_SIDE, picture->height) - top, grains};
        TRY(kst_film_expose_on(gpu, job, &band));
        TRY(kst_film_develop(job, &band, first, end));
    }
    return report_progress(picture->progress, picture->user, 1);
}

karst_status kst_draw_paths(drawing *job, karst_gpu *gpu) {
    const karst_picture *picture = &job->picture;
    const uint32_t margin = picture->flags & KARST_PICTURE_NO_DENOISE ? 0 : DENOISE_REACH;
    const uint32_t rows = MAX(BAND_PIXELS / picture->width / TILE_SIDE * TILE_SIDE, 2 * margin);
    const uint32_t most_rows = MIN(MIN(rows, picture->row_count + TILE_SIDE) + 2 * margin, picture->height);
    const size_t bytes = (size_t)most_rows * picture->width * sizeof(grain);
    grain *grains = kst_allocate(job->asked.allocator, bytes);
    if (!grains) return KARST_ERROR_MEMORY;
    const karst_status status = draw_bands(job, gpu, rows, margin, grains);
    kst_release(job->asked.allocator, grains, bytes);
    return status;
}
