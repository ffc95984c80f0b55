// Keeps and fills the GPU's tables of bounce light.
#include "gpu/band.h"
#include "render/cache.h"

_Static_assert(offsetof(gpu_light, cache) % sizeof(vec4) == 0 && offsetof(gpu_light, news) % sizeof(vec4) == 0,
               "in a uniform buffer, structs start on a row");
_Static_assert(sizeof(gpu_gift) % sizeof(vec4) == 0 &&
                   FIRST_GIFT * sizeof(gpu_gift) > GIFT_COUNT_WORD * sizeof(uint32_t),
               "gifts are whole rows, after the counts");
_Static_assert(CACHE_WAYS == 8 && sizeof(cache_shown) == sizeof(vec4), "the shaders read the table by quads");

enum { TALLY_WORDS = sizeof(gpu_tally) / sizeof(uint32_t), SLOT_WORDS = TALLY_WORDS + 1 + 4 };

_Static_assert(sizeof(uint32_t) * SLOT_WORDS * CACHE_WAYS <= KARST_LIGHT_CACHE_MIN, "every table has a bucket");

/// A dispatch is short enough for the system's watchdog, its gifts take about 48 MiB, and it has under 2^16 groups a
/// row.
enum { DISPATCH_RAYS = 1 << 20, GROUPS_ACROSS = 1 << 8 };

void kst_bounce_free(device *owner, bounce_table *dead) {
    kst_buffer_destroy(owner, &dead->slots);
    *dead = (bounce_table){0};
}

void kst_bounce_drop(karst_gpu *gpu, const light_cache *cache) {
    for (bounce_table *each = gpu->tables; each < gpu->tables + BOUNCE_TABLES; each++) {
        if (each->cache_id == cache->id) kst_bounce_free(&gpu->opened, each);
    }
}

/// The cache's own, or else the one unused for longest, freed.
static bounce_table *table_for(karst_gpu *gpu, const light_cache *cache) {
    bounce_table *oldest = gpu->tables;
    for (bounce_table *each = gpu->tables; each < gpu->tables + BOUNCE_TABLES; each++) {
        if (each->cache_id == cache->id) return each;
        if (each->last_call < oldest->last_call) oldest = each;
    }
    kst_bounce_free(&gpu->opened, oldest);
    return oldest;
}

static karst_status make_table(device *owner, uint32_t buckets, bounce_table *kept) {
    TRY(kst_buffer_create(owner, BUFFER_STORAGE, (size_t)buckets * CACHE_WAYS * SLOT_WORDS, &kept->slots));
    TRY(kst_commands_begin(owner));
    owner->calls.vkCmdFillBuffer(owner->commands, kept->slots.handle, 0, VK_WHOLE_SIZE, 0);
    return KARST_OK;
}

/// A path that ran out of rays would be lost, and the longest are the darkest. So a thread keeps enough in hand.
static void share_out_rays(gpu_band *band) {
    const karst_picture *picture = &band->job->picture;
    gpu_light *light = &band->light;
    const uint32_t vertex_rays = 1U + (light->day.has_sun != 0) + (light->day.emitter_reach > 0);
    const uint32_t usual = 2 + MIN(picture->bounces, 12) * vertex_rays;
    light->probe_rays = MIN(band->variant & VARIANT_CLEAR ? 2 * usual : usual, picture->light_rays);
    light->prober_rays = MIN(light->probe_rays + usual, picture->light_rays);
    light->probers = picture->light_rays / light->prober_rays;
}

static karst_status run_threads(gpu_band *band, shader kind, uint32_t variant, uint32_t threads) {
    const uint32_t groups = (threads - 1) / GROUP_THREADS + 1;
    TRY(kst_pipelines_dispatch(&band->gpu->opened, &band->gpu->shaders, kind, variant, MIN(groups, GROUPS_ACROSS),
                               (groups - 1) / GROUPS_ACROSS + 1));
    kst_commands_barrier(&band->gpu->opened);
    return KARST_OK;
}

static uint32_t probers_at_once(const gpu_light *light) {
    return MIN(light->probers, DISPATCH_RAYS / light->prober_rays);
}

/// A gift takes a probe's ray, and at least one more before the next.
static uint32_t most_gifts(const gpu_light *light, uint32_t probers) {
    return probers * ((light->prober_rays + 1) / 2);
}

static karst_status fill_frame(gpu_band *band, bool has_news) {
    gpu_light *light = &band->light;
    const uint32_t slots = light->cache.buckets * CACHE_WAYS;
    for (light->first_turn = 0; light->first_turn < light->probers; light->first_turn = light->end_turn) {
        const uint32_t probers = MIN(light->probers - light->first_turn, probers_at_once(light));
        light->end_turn = light->first_turn + probers;
        TRY(kst_band_begin(band, true));
        if (has_news && light->first_turn == 0) TRY(run_threads(band, SHADER_SETTLE, VARIANT_NEWS, slots));
        TRY(run_threads(band, SHADER_PROBES, band->variant, probers));
        TRY(run_threads(band, SHADER_GIFTS, 0, most_gifts(light, probers)));
        if (light->end_turn == light->probers) TRY(run_threads(band, SHADER_SETTLE, 0, slots));
        kst_commands_stop_clock(&band->gpu->opened);
        TRY(kst_band_run(band, RAY_COUNTS));
        band->job->cache_rays += kst_band_rays(band);
    }
    return KARST_OK;
}

/// A frame with no rays.
static karst_status hold_frame(gpu_band *band, bool has_news) {
    TRY(kst_band_begin(band, true));
    if (has_news) TRY(run_threads(band, SHADER_SETTLE, VARIANT_NEWS, band->light.cache.buckets * CACHE_WAYS));
    kst_commands_stop_clock(&band->gpu->opened);
    return kst_band_run(band, RAY_COUNTS);
}

karst_status kst_bounce_fill(gpu_band *band) {
    drawing *job = band->job;
    device *owner = &band->gpu->opened;
    if (!band->is_in_range) {
        kst_bounce_drop(band->gpu, job->cache);
        return KARST_OK;
    }
    bounce_table *kept = table_for(band->gpu, job->cache);
    const size_t slot_bytes = SLOT_WORDS * sizeof(uint32_t);
    const uint32_t buckets = (uint32_t)MIN(cache_buckets(job->cache, slot_bytes),
                                           owner->physical.largest_buffer_bytes / (slot_bytes * CACHE_WAYS));
    const bool has_news = kept->slots.handle && job->cache->news.has_any;
    if (!kept->slots.handle) TRY(make_table(owner, buckets, kept));
    kept->cache_id = job->cache->id;
    kept->last_call = band->gpu->set->last_call;
    band->table = &kept->slots;
    band->light.tally_words = TALLY_WORDS;
    band->light.checks = buckets * CACHE_WAYS * TALLY_WORDS;
    band->light.showns = band->light.checks + buckets * CACHE_WAYS;
    band->light.news = job->cache->news;
    share_out_rays(band);
    const size_t gifts = FIRST_GIFT + (size_t)most_gifts(&band->light, probers_at_once(&band->light));
    TRY(kst_buffer_reserve(owner, BUFFER_STORAGE, gifts * sizeof(gpu_gift) / sizeof(uint32_t), &band->gpu->work));
    const bool holds = job->picture.flags & KARST_PICTURE_HOLD_CACHE;
    for (uint32_t frame = 0; frame < (holds ? 1 : job->picture.samples); frame++) {
        if (frame > 0) TRY(report_row(job, 0)); // Cancelling must not keep the news from the table.
        kst_cache_next_frame(job->cache, job, buckets);
        band->light.cache = job->cache->frame;
        TRY(holds ? hold_frame(band, has_news) : fill_frame(band, has_news && frame == 0));
    }
    band->variant |= VARIANT_CACHED;
    return KARST_OK;
}
