// Turns a mesh cache's events into sections.
#include "model.h"

#include <karst/stream.h>

static const float usual_meshing_seconds = 0.004F;

/// How many paths a frame may bake for one grid.
static const uint32_t baking_paths = 1 << 12;

problem model_start(model *shape, const karst_grid *grid, const painter_desc *desc) {
    const uint32_t side = karst_grid_levels(grid) > 1 ? 64 : 32; // A far view would take too many draw calls.
    karst_mesh_cache *cache;
    karst_mesh_profile profile;
    TRY_KARST(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .section_side = side, .workers = desc->workers),
                                      &cache));
    const karst_mesh_desc *meshing = KARST_DESC(karst_mesh_desc, .mesher = desc->mesher, .flags = desc->mesh_flags,
                                                .max_quad_side = desc->baked ? 2 : 0);
    problem result = problem_of(karst_mesh_cache_add_profile(cache, meshing, &profile));
    if (!result && desc->baked)
        result = problem_of(karst_baker_create(KARST_DESC(karst_baker_desc, .samples = 32), &shape->baker));
    if (result) {
        karst_mesh_cache_destroy(cache);
        return result;
    }
    shape->cache = cache;
    shape->threaded = desc->workers > 0;
    return NULL;
}

static problem take_events(model *shape, painter_counters *counters) {
    for (karst_mesh_event event; karst_mesh_cache_poll(shape->cache, &event); counters->events++) {
        if (shape->baker) TRY_KARST(karst_baker_follow(shape->baker, &event));
        section *part = table_obtain(&shape->sections, event.id, sizeof *part);
        if (!part) return OUT_OF_MEMORY;
        if (event.change == KARST_SECTION_REMOVED) {
            section_release(part);
            table_remove(&shape->sections, event.id);
        } else {
            part->mesh = event.mesh; // It lasts until the next event, so the upload can wait until it is seen.
            part->revision = event.revision;
            part->cell_size = 1U << event.level;
            part->new_light = NULL;
        }
    }
    return NULL;
}

problem model_update(model *shape, const karst_grid *grid, vector focus, const painter_frame *frame,
                     painter_counters *counters) {
    const float seconds = frame->meshing_seconds > 0 ? frame->meshing_seconds : usual_meshing_seconds;
    const karst_mesh_update_desc *budget = KARST_DESC(karst_mesh_update_desc, .max_seconds = seconds, .focus = &focus);
    TRY_KARST(frame->wait ? karst_mesh_cache_flush(shape->cache, grid)
                          : karst_mesh_cache_update(shape->cache, grid, budget));
    return take_events(shape, counters);
}

problem model_bake(model *shape, const karst_scene *scene, karst_grid_id grid, vector focus, bool wait) {
    if (!shape->baker) return NULL;
    karst_environment day = {.struct_size = sizeof day};
    TRY_KARST(karst_scene_environment(scene, &day));
    TRY_KARST(karst_baker_update(shape->baker, karst_scene_grid(scene, grid),
                                 KARST_DESC(karst_baker_update_desc, .max_paths = wait ? 0 : baking_paths,
                                            .focus = &focus, .environment = &day)));
    for (karst_baker_event event; karst_baker_poll(shape->baker, &event);) {
        section *part = table_find(&shape->sections, event.id);
        if (part) part->new_light = event.light;
    }
    return NULL;
}

void model_count(const model *shape, painter_counters *counters) {
    karst_baker_stats baked = {.struct_size = sizeof baked};
    if (shape->baker && karst_baker_measure(shape->baker, &baked) == KARST_OK) counters->pending += baked.waiting;
    karst_mesh_cache_stats stats = {.struct_size = sizeof stats};
    if (karst_mesh_cache_measure(shape->cache, &stats) == KARST_OK) counters->pending += stats.waiting + stats.running;
    counters->sections += shape->sections.count;
    for (size_t i = 0; i < shape->sections.capacity; i++) {
        const section *part = shape->sections.slots[i].item;
        counters->resident += part && part->layout;
    }
}

static void release_section(void *part) { section_release(part); }

void model_release(model *shape) {
    table_destroy(&shape->sections, release_section);
    karst_baker_destroy(shape->baker);
    karst_mesh_cache_destroy(shape->cache);
}
