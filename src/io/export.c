// Turns a scene's entities into the nodes of a model.
#include "io/export.h"
#include "io/flat.h"

#include "base/transform.h"
#include "base/utf8.h"
#include "scene/scene.h"

#include <karst/component.h>
#include <karst/query.h>

/// In centring, a node whose origin is this many of the scene's diagonals away has it moved to the centre.
enum { FAR_DIAGONALS = 16 };

/// How an entity's space relates to its node's. The two have the same rotation.
typedef struct node_space {
    uint32_t node; ///< Its index plus 1, or 0 if the entity does not show.
    dvec3 stretch; ///< The scale that is left to its children: in glTF it would shear them.
    dvec3 center;  ///< The scene's, in the node's units from the entity's origin.
    dvec3 shift;   ///< The node's origin, likewise.
    double near;   ///< How far from the centre a child may be, in the node's units.
} node_space;

typedef struct exporter {
    model made;
    const karst_scene *scene;
    ARRAY(node_space) spaces; ///< By entity index.
    ARRAY(exported_grid) grids;
    ARRAY(piece_range) ranges;
    hash_map index_of_grid;
} exporter;

char *kst_export_text(const char *name, char text[KARST_NAME_MAX + 1]) {
    const size_t length = strnlen(name, KARST_NAME_MAX);
    memcpy(text, name, length);
    text[length] = '\0';
    for (size_t at = 0; at < length;) {
        const size_t size = utf8_character_size((const uint8_t *)text + at, length - at);
        if (size == 0) text[at] = '?';
        at += MAX(size, 1);
    }
    return text;
}

static node_space *space_of(const exporter *job, karst_entity entity) {
    return &job->spaces.items[karst_entity_index(entity)];
}

static karst_status describe(const exporter *job, karst_entity entity, karst_entity_info *info,
                             const karst_placed_grid **placed) {
    *info = (karst_entity_info){.struct_size = sizeof *info};
    const void *data = NULL;
    TRY(karst_entity_get(job->scene, entity, info));
    TRY(karst_component_get(job->scene, entity, KARST_PLACED_GRID, &data));
    *placed = data;
    return KARST_OK;
}

/// Marks the entities that show with a node of 1, and lists their grids.
static karst_status find_shown(exporter *job) {
    const karst_allocator *allocator = &job->made.allocator;
    TRY(ARRAY_RESERVE(allocator, &job->spaces, karst_scene_index_limit(job->scene)));
    for (karst_entity entity = {0}; (entity = karst_scene_next(job->scene, entity)).id;) {
        karst_entity_info info;
        const karst_placed_grid *placed;
        TRY(describe(job, entity, &info, &placed));
        const bool shows = info.enabled && (!info.parent.id || space_of(job, info.parent)->node);
        *space_of(job, entity) = (node_space){.node = shows};
        uint32_t index;
        if (!shows || !placed || map_get(&job->index_of_grid, placed->grid.id, &index)) continue;
        TRY(kst_refuse_endless(karst_scene_grid(job->scene, placed->grid)));
        TRY(kst_map_add(allocator, &job->index_of_grid, placed->grid.id, (uint32_t)job->grids.count));
        exported_grid listed = {placed->grid, job->made.desc->mesher};
        if (!listed.mesher) TRY(karst_entity_mesher(job->scene, entity, &listed.mesher));
        TRY(ARRAY_PUSH(allocator, &job->grids, listed));
    }
    return ARRAY_RESERVE(allocator, &job->ranges, job->grids.count);
}

static karst_status find_world(const exporter *job, node_space *world) {
    *world = (node_space){.stretch = {1, 1, 1}, .near = INFINITY};
    if (!(job->made.desc->flags & KARST_SAVE_CENTER)) return KARST_OK;
    karst_dbox bounds;
    TRY(karst_scene_bounds(job->scene, &bounds));
    if (bounds.min.x > bounds.max.x) return KARST_OK;
    world->center = world->shift = dvec3_scale(dvec3_add(bounds.min, bounds.max), 0.5);
    world->near = FAR_DIAGONALS * dvec3_length(dvec3_sub(bounds.max, bounds.min));
    return KARST_OK;
}

/// Gives an entity's node its transform. Moving far origins keeps every translation small: readers multiply in f32,
/// where two large ones would not cancel.
static karst_transform place(const node_space *parent, const karst_entity_info *info, bool has_grid, node_space *own) {
    const dvec3 position = dvec3_times(parent->stretch, info->transform.position);
    const dvec3 scale = dvec3_times(parent->stretch, info->transform.scale),
                to_center = dvec3_sub(parent->center, position);
    const bool is_bare = !has_grid && info->child_count == 0, is_uniform = has_grid || kst_scale_is_uniform(scale);
    const bool is_far = !is_bare && dvec3_length(to_center) > parent->near;
    const double factor = is_uniform ? scale.x : 1;
    own->stretch = is_uniform ? (dvec3){1, 1, 1} : scale;
    own->center = dvec3_scale(quat_rotate(quat_inverse(info->transform.rotation), to_center), 1 / factor);
    own->shift = is_far ? own->center : (dvec3){0, 0, 0};
    own->near = parent->near / factor;
    return (karst_transform){dvec3_sub(is_far ? parent->center : position, parent->shift), info->transform.rotation,
                             is_bare ? scale : (dvec3){factor, factor, factor}};
}

/// A piece is on its entity's node if it can be, and otherwise on a child.
static karst_status add_pieces(exporter *job, const node_space *space, const karst_placed_grid *placed) {
    model *made = &job->made;
    uint32_t index = 0;
    (void)map_get(&job->index_of_grid, placed->grid.id, &index);
    const piece_range range = job->ranges.items[index];
    const double size = placed->voxel_size;
    for (uint32_t piece = range.first; piece < range.first + range.count; piece++) {
        const dvec3 position = dvec3_sub(dvec3_scale(made->pieces.items[piece].origin, size), space->shift);
        if (size == 1 && dvec3_is_zero(position)) {
            made->nodes.items[space->node - 1].piece = piece + 1;
            continue;
        }
        const model_node child = {"", space->node, piece + 1,
                                  (karst_transform){position, {0, 0, 0, 1}, {size, size, size}}};
        TRY(ARRAY_PUSH(&made->allocator, &made->nodes, child));
    }
    return KARST_OK;
}

static karst_status add_nodes(exporter *job) {
    node_space world;
    TRY(find_world(job, &world));
    for (karst_entity entity = {0}; (entity = karst_scene_next(job->scene, entity)).id;) {
        node_space *space = space_of(job, entity);
        if (!space->node) continue;
        karst_entity_info info;
        const karst_placed_grid *placed;
        TRY(describe(job, entity, &info, &placed));
        const node_space *parent = info.parent.id ? space_of(job, info.parent) : &world;
        const model_node node = {info.name, parent->node, 0, place(parent, &info, placed != NULL, space)};
        TRY(ARRAY_PUSH(&job->made.allocator, &job->made.nodes, node));
        space->node = (uint32_t)job->made.nodes.count;
        if (placed) TRY(add_pieces(job, space, placed));
    }
    return KARST_OK;
}

static void free_model(model *made) {
    const karst_allocator *allocator = &made->allocator;
    for (size_t i = 0; i < made->parts.count; i++) {
        ARRAY_FREE(allocator, &made->parts.items[i].vertices);
        ARRAY_FREE(allocator, &made->parts.items[i].indices);
    }
    ARRAY_FREE(allocator, &made->images);
    ARRAY_FREE(allocator, &made->materials);
    ARRAY_FREE(allocator, &made->parts);
    ARRAY_FREE(allocator, &made->pieces);
    ARRAY_FREE(allocator, &made->nodes);
    kst_map_free(allocator, &made->image_of_pixels);
    kst_map_free(allocator, &made->material_of_hash);
}

karst_status kst_export(const karst_scene *scene, const char *path, const karst_save_desc *desc, bool tints_images,
                        karst_status (*write)(const model *made, const char *path)) {
    exporter job = {.made = {.allocator = scene->allocator, .desc = desc, .tints_images = tints_images},
                    .scene = scene};
    const karst_allocator *allocator = &job.made.allocator;
    karst_status status = find_shown(&job);
    if (status == KARST_OK)
        status = kst_export_grids(&job.made, scene, job.grids.items, job.grids.count, job.ranges.items);
    if (status == KARST_OK) status = add_nodes(&job);
    if (status == KARST_OK) status = write(&job.made, path);
    ARRAY_FREE(allocator, &job.spaces);
    ARRAY_FREE(allocator, &job.grids);
    ARRAY_FREE(allocator, &job.ranges);
    kst_map_free(allocator, &job.index_of_grid);
    free_model(&job.made);
    return status;
}
