// A frame: walks the scene, updates what its grids need, and lists the sections that are on screen.
#include "painter.h"

#include "model.h"
#include "passes.h"

#include <karst/component.h>
#include <karst/stream.h>

#include <stdlib.h>

/// Workers belong to a cache, and a scene may have thousands of grids. The rest are meshed within the frame.
enum { MOST_THREADED_MODELS = 4 };

struct painter {
    painter_desc desc;
    shaders programs;
    table models;   ///< By grid id.
    table palettes; ///< By the block set's address.
    uint32_t threaded_models;
    room worlds, hidden; ///< By entity index.
    draw_list list;
};

/// The arguments of painter_draw.
typedef struct job {
    painter *brush;
    const karst_scene *scene;
    const painter_frame *frame;
    painter_counters *counters;
} job;

problem painter_create(const painter_desc *desc, painter **made) {
    if (desc->mesh_flags & ~(uint32_t)(KARST_MESH_OCCLUSION | KARST_MESH_WATERTIGHT))
        return "a painter's mesh_flags may only be KARST_MESH_OCCLUSION and KARST_MESH_WATERTIGHT";
    painter *brush = calloc(1, sizeof *brush);
    if (!brush) return OUT_OF_MEMORY;
    brush->desc = *desc;
    const problem result = shaders_create(&brush->programs);
    if (result) {
        painter_destroy(brush);
        return result;
    }
    *made = brush;
    return NULL;
}

static void release_model(void *shape) { model_release(shape); }

static void release_palette(void *looks) { palette_release(looks); }

void painter_destroy(painter *brush) {
    if (!brush) return;
    table_destroy(&brush->models, release_model);
    table_destroy(&brush->palettes, release_palette);
    shaders_destroy(&brush->programs);
    free(brush->worlds.bytes);
    free(brush->hidden.bytes);
    free(brush->list.instances.bytes);
    free(brush->list.sightings.bytes);
    free(brush->list.scratch.bytes);
    free(brush);
}

/// The first use in a frame updates it.
static problem use_model(const job *work, karst_grid_id grid, vector focus, const model **used) {
    painter *brush = work->brush;
    model *shape = table_obtain(&brush->models, grid.id, sizeof *shape);
    if (!shape) return OUT_OF_MEMORY;
    *used = shape;
    if (shape->in_use) return NULL;
    if (!shape->cache) {
        painter_desc desc = brush->desc;
        if (brush->threaded_models >= MOST_THREADED_MODELS) desc.workers = 0;
        TRY(model_start(shape, karst_scene_grid(work->scene, grid), &desc));
        brush->threaded_models += shape->threaded;
    }
    shape->in_use = true;
    TRY(model_update(shape, karst_scene_grid(work->scene, grid), focus, work->frame, work->counters));
    return model_bake(shape, work->scene, grid, focus, work->frame->wait);
}

/// Likewise.
static problem use_palette(const job *work, karst_grid_id grid, const palette **used) {
    const karst_blocks *blocks = karst_grid_blocks(karst_scene_grid(work->scene, grid));
    palette *looks = table_obtain(&work->brush->palettes, (uintptr_t)blocks, sizeof *looks);
    if (!looks) return OUT_OF_MEMORY;
    *used = looks;
    if (looks->in_use) return NULL;
    looks->in_use = true;
    return palette_upload(looks, blocks, work->counters);
}

static problem list_instance(const job *work, const karst_placed_grid *placed, const karst_transform *world) {
    const painter_frame *frame = work->frame;
    draw_list *list = &work->brush->list;
    const bool has_far_levels = karst_grid_levels(karst_scene_grid(work->scene, placed->grid)) > 1;
    instance shown = {.place = placement_of(&list->from, world, placed->voxel_size, has_far_levels)};
    const model *shape = NULL;
    TRY(use_model(work, placed->grid, view_point_in(&list->from, &shown.place), &shape));
    TRY(use_palette(work, placed->grid, &shown.looks));
    TRY(room_reserve(&list->instances, (list->instance_count + 1) * sizeof shown));
    TRY(room_reserve(&list->sightings, (list->sighting_count + shape->sections.count) * sizeof(sighting)));

    sighting *sightings = list->sightings.bytes;
    double nearest = INFINITY;
    for (size_t i = 0; i < shape->sections.capacity; i++) {
        section *part = shape->sections.slots[i].item;
        if (!part) continue;
        const karst_dbox bounds = section_bounds(part);
        if (!karst_mesh_in_view(bounds, world, placed->voxel_size, &frame->camera, frame->width, frame->height)) {
            work->counters->culled++;
            continue;
        }
        TRY(section_upload(part, work->counters));
        const double distance = view_include(&list->from, &shown.place, bounds);
        if (distance < nearest) shown.anchor = section_corner(part);
        nearest = fmin(nearest, distance);
        sightings[list->sighting_count++] = (sighting){part, list->instance_count, distance};
    }
    ((instance *)list->instances.bytes)[list->instance_count++] = shown;
    return NULL;
}

static problem list_scene(const job *work) {
    painter *brush = work->brush;
    const karst_scene *scene = work->scene;
    const size_t limit = karst_scene_index_limit(scene) + 1; // Never 0, so that there are arrays.
    TRY(room_reserve(&brush->worlds, limit * sizeof(karst_transform)));
    TRY(room_reserve(&brush->hidden, limit * sizeof(bool)));
    karst_transform *worlds = brush->worlds.bytes;
    bool *hidden = brush->hidden.bytes;
    TRY_KARST(karst_scene_world_transforms(scene, worlds, limit));

    brush->list.instance_count = brush->list.sighting_count = 0;
    for (karst_entity at = karst_scene_next(scene, (karst_entity){0}); at.id; at = karst_scene_next(scene, at)) {
        const size_t index = karst_entity_index(at);
        karst_entity_info info = {.struct_size = sizeof info};
        TRY_KARST(karst_entity_get(scene, at, &info));
        hidden[index] = !info.enabled || (info.parent.id && hidden[karst_entity_index(info.parent)]);
        if (hidden[index]) continue;
        const void *placed = NULL;
        TRY_KARST(karst_component_get(scene, at, KARST_PLACED_GRID, &placed));
        if (placed) TRY(list_instance(work, placed, &worlds[index]));
    }
    work->counters->drawn = brush->list.sighting_count;
    return NULL;
}

static bool release_unused_model(void *shape) {
    const bool unused = !((const model *)shape)->in_use;
    if (unused) model_release(shape);
    return unused;
}

static bool release_unused_palette(void *looks) {
    const bool unused = !((const palette *)looks)->in_use;
    if (unused) palette_release(looks);
    return unused;
}

/// Lets go of what no entity showed, and counts the rest.
static void end_frame(painter *brush, painter_counters *counters) {
    table_sweep(&brush->models, release_unused_model);
    table_sweep(&brush->palettes, release_unused_palette);
    brush->threaded_models = 0;
    for (size_t i = 0; i < brush->models.capacity; i++) {
        model *shape = brush->models.slots[i].item;
        if (!shape) continue;
        model_count(shape, counters);
        brush->threaded_models += shape->threaded;
        shape->in_use = false;
    }
    for (size_t i = 0; i < brush->palettes.capacity; i++) {
        palette *looks = brush->palettes.slots[i].item;
        if (looks) looks->in_use = false;
    }
}

problem painter_draw(painter *brush, const karst_scene *scene, const painter_frame *frame, painter_counters *counters) {
    *counters = (painter_counters){0};
    TRY(view_of(frame, &brush->list.from));
    problem result = list_scene(&(job){brush, scene, frame, counters});
    if (!result) result = draw_passes(&brush->list, &brush->programs, frame, counters);
    glBindVertexArray(0);
    end_frame(brush, counters);
    // Asking stalls some drivers, and only an upload can fail.
    if (!result && (counters->uploaded || counters->uploaded_textures) && glGetError() == GL_OUT_OF_MEMORY)
        return "the GPU is out of memory";
    return result;
}
