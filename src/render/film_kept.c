// Sums the films of many pictures. The denoiser reads kept rows, so a band traces no paths beyond its own.
#include "render/film_kept.h"

static uint64_t bytes_of(uint32_t width, uint32_t height) {
    return (uint64_t)height * (width * sizeof(grain) + sizeof(uint32_t));
}

void kst_kept_film_drop(const karst_allocator *allocator, kept_film *kept) {
    if (kept->grains) kst_release(allocator, kept->grains, (size_t)bytes_of(kept->width, kept->height));
    *kept = (kept_film){0};
}

static karst_status fit_picture(kept_film *kept, const drawing *job) {
    const uint32_t width = job->picture.width, height = job->picture.height;
    if (kept->width == width && kept->height == height) return KARST_OK;
    grain *grains = kst_allocate(job->asked.allocator, (size_t)MIN(bytes_of(width, height), SIZE_MAX));
    if (!grains) return KARST_ERROR_MEMORY;
    kst_kept_film_drop(job->asked.allocator, kept);
    *kept = (kept_film){width, height, grains, (uint32_t *)(grains + (size_t)width * height)};
    memset(kept->paths, 0, height * sizeof *kept->paths);
    return KARST_OK;
}

static grain grain_sum(grain a, grain b) {
    return (grain){a.squares + b.squares, MIN(a.depth, b.depth), a.away + b.away,    a.hits + b.hits,
                   a.light + b.light,     a.guide + b.guide,     a.normal + b.normal};
}

static grain grain_scaled(grain a, float by) {
    return (grain){a.squares * by, a.depth, a.away * by, a.hits * by, a.light * by, a.guide * by, a.normal * by};
}

static void keep_rows(kept_film *kept, const karst_picture *picture, const grain *fresh) {
    for (uint32_t row = picture->first_row; row < picture->first_row + picture->row_count; row++) {
        grain *sums = kept->grains + (size_t)row * kept->width;
        for (uint32_t x = 0; x < kept->width; x++, fresh++)
            sums[x] = kept->paths[row] ? grain_sum(sums[x], *fresh) : *fresh;
        kept->paths[row] += picture->samples;
    }
}

/// Copies the picture's rows and those within the denoiser's reach, as if all had as many paths as the picture says.
static film copy_band(const kept_film *kept, const karst_picture *picture, grain *room) {
    uint32_t top = picture->first_row, end = top + picture->row_count;
    for (uint32_t i = 0; i < DENOISE_REACH; i++) {
        top -= top > 0 && kept->paths[top - 1];
        end += end < kept->height && kept->paths[end];
    }
    const film band = {top, end - top, room};
    for (uint32_t row = top; row < end; row++) {
        const float share = (float)picture->samples / (float)kept->paths[row];
        for (uint32_t x = 0; x < kept->width; x++)
            *room++ = grain_scaled(kept->grains[(size_t)row * kept->width + x], share);
    }
    return band;
}

static karst_status add_rows(kept_film *kept, drawing *job, karst_gpu *gpu, grain *room) {
    karst_picture *picture = &job->picture;
    const uint32_t first = picture->first_row, end = first + picture->row_count;
    job->glass.seed += kept->paths[first] * 0x9E3779B9U; // Or the same paths would come again.
    TRY(kst_film_expose_on(gpu, job, &(film){first, MIN(tiles_across(end) * TILE_SIDE, kept->height) - first, room}));
    keep_rows(kept, picture, room);
    picture->samples = kept->paths[first];
    const film band = copy_band(kept, picture, room);
    TRY(kst_film_develop(job, &band, first, end));
    return report_progress(picture->progress, picture->user, 1);
}

karst_status kst_kept_film_add(kept_film *kept, drawing *job, karst_gpu *gpu) {
    TRY(fit_picture(kept, job));
    const size_t bytes = (size_t)bytes_of(kept->width, MIN(job->picture.row_count + 2 * DENOISE_REACH, kept->height));
    grain *room = kst_allocate(job->asked.allocator, bytes);
    if (!room) return KARST_ERROR_MEMORY;
    const karst_status status = add_rows(kept, job, gpu, room);
    kst_release(job->asked.allocator, room, bytes);
    return status;
}
