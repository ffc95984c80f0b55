// World transforms: of one entity, of all in one pass, and the rule on the scale of grids.
#include "base/error.h"
#include "scene/scene.h"

#include <inttypes.h>

enum { CHAIN_PIECES = 64 };

/// Applies the `length` transforms that end at `bottom` to `world`, from the top down. Links only lead up, so the chain
/// is cut into a few pieces, and those again: four rounds at most, with nothing allocated.
static void compose_chain(const karst_scene *scene, uint32_t bottom, uint32_t length, karst_transform *world) {
    const uint32_t piece_length = (length + CHAIN_PIECES - 1) / CHAIN_PIECES;
    uint32_t bottoms[CHAIN_PIECES], pieces = 0;
    for (uint32_t i = 0, left = 0; i < length; i++, left--, bottom = entity_at(scene, bottom)->parent) {
        if (left > 0) continue;
        bottoms[pieces++] = bottom;
        left = piece_length;
    }
    while (pieces--) {
        if (piece_length == 1) {
            *world = transform_compose(world, local_transform(scene, bottoms[pieces]));
        } else {
            compose_chain(scene, bottoms[pieces], MIN(piece_length, length - pieces * piece_length), world);
        }
    }
}

karst_transform kst_slot_world(const karst_scene *scene, uint32_t slot) {
    uint32_t depth = 0;
    for (uint32_t above = slot; above != SCENE_SLOT; above = entity_at(scene, above)->parent) depth++;
    karst_transform world = IDENTITY_TRANSFORM;
    compose_chain(scene, slot, depth, &world);
    return world;
}

karst_status karst_entity_world_transform(const karst_scene *scene, karst_entity entity, karst_transform *world) {
    REQUIRE(scene);
    REQUIRE(world);
    uint32_t slot;
    TRY(kst_entity_slot(scene, entity, &slot));
    *world = kst_slot_world(scene, slot);
    return KARST_OK;
}

size_t karst_entity_index(karst_entity entity) { return (uint32_t)entity.id; }

size_t karst_scene_index_limit(const karst_scene *scene) {
    if (!scene) return 0;
    const table *links = &scene->entities.links;
    uint32_t last = table_pages(links) - 1;
    while (!page_mask(table_page(links, last))) last--; // The scene's own slot stops this.
    return (size_t)last * PAGE_ROWS + highest_bit(page_mask(table_page(links, last))) + 1;
}

/// One pass over the slots in order, which is the order of memory.
typedef struct world_pass {
    const karst_scene *scene;
    karst_transform *worlds;
    uint64_t *early; ///< The later slots that are done already, as ancestors. Made when first needed.
    size_t early_bytes;
    uint32_t last_slot;
} world_pass;

HOT bool is_ready(const world_pass *pass, uint32_t ancestor, uint32_t slot) {
    const bool early = pass->early && pass->early[ancestor / 64] >> ancestor % 64 & 1;
    return (ancestor < slot) | early; // One jump, which is nearly always taken, rather than two that are not.
}

/// Does a slot's ancestors that the pass has not reached. On the way up, each one's result holds the way back down.
__attribute__((noinline)) static karst_status compose_ancestors(world_pass *pass, uint32_t slot) {
    const karst_scene *scene = pass->scene;
    if (!pass->early) pass->early = kst_allocate_zeroed(&scene->allocator, pass->early_bytes);
    if (!pass->early) return KARST_ERROR_MEMORY;
    uint32_t at = slot, parent = entity_at(scene, at)->parent;
    for (; !is_ready(pass, parent, slot); at = parent, parent = entity_at(scene, at)->parent)
        memcpy(&pass->worlds[parent], &at, sizeof at);
    while (at != slot) {
        const uint32_t child = load_u32(&pass->worlds[at]);
        pass->worlds[at] = transform_compose(&pass->worlds[parent], local_transform(scene, at));
        pass->early[at / 64] |= bit(at % 64);
        parent = at;
        at = child;
    }
    return KARST_OK;
}

/// Pages are separate allocations and parents lie anywhere, so the processor cannot guess what the next page needs. A
/// page's worth of time is enough to fetch the rows, and a quarter of that for the parents that they name.
HOT void fetch_ahead(const page *links, const page *next_links, const page *next_locals, uint32_t slot,
                     uint32_t last_slot, const karst_transform *worlds) {
    const uint32_t row = slot % PAGE_ROWS;
    enum { PARENTS_AHEAD = PAGE_ROWS / 4 };
    const page *holder = row + PARENTS_AHEAD < PAGE_ROWS ? links : next_links;
    const karst_transform *parent =
        &worlds[((const entity_row *)holder->rows)[(row + PARENTS_AHEAD) % PAGE_ROWS].parent];
    const karst_transform *result = &worlds[MIN(slot + PARENTS_AHEAD, last_slot)];
    __builtin_prefetch(&result->position, 1);
    __builtin_prefetch(&result->scale, 1);
    __builtin_prefetch(&parent->position);
    __builtin_prefetch(&parent->scale.z);
    __builtin_prefetch((const entity_row *)next_links->rows + row);
    __builtin_prefetch(&((const karst_transform *)next_locals->rows)[row].position);
    __builtin_prefetch(&((const karst_transform *)next_locals->rows)[row].scale);
}

static karst_status compose_page(world_pass *pass, uint32_t number) {
    const entity_tables *tables = &pass->scene->entities;
    const page *links = table_page(&tables->links, number);
    if (!page_mask(links)) return KARST_OK;
    const entity_row *rows = (const entity_row *)links->rows;
    const karst_transform *locals = table_at(&tables->transforms, number * PAGE_ROWS);
    const page *next_links = table_page(&tables->links, number + 1),
               *next_locals = table_page(&tables->transforms, number + 1);
    karst_transform *worlds = pass->worlds;
    for (uint64_t left = number ? links->mask : links->mask & ~bit(SCENE_SLOT); left;) {
        const uint32_t row = take_bit(&left), slot = number * PAGE_ROWS + row, parent = rows[row].parent;
        if (next_links && next_locals) fetch_ahead(links, next_links, next_locals, slot, pass->last_slot, worlds);
        if (!is_ready(pass, parent, slot)) TRY(compose_ancestors(pass, slot));
        worlds[slot] = transform_compose(&worlds[parent], &locals[row]);
    }
    return KARST_OK;
}

karst_status karst_scene_world_transforms(const karst_scene *scene, karst_transform *worlds, size_t capacity) {
    REQUIRE(scene);
    REQUIRE(worlds);
    if (capacity < karst_scene_index_limit(scene)) {
        return FAIL(KARST_ERROR_ARGUMENT, "the array has room for %zu transforms, but the scene's index limit is %zu",
                    capacity, karst_scene_index_limit(scene));
    }
    const uint32_t pages = table_pages(&scene->entities.links);
    world_pass pass = {scene, worlds, NULL, pages * sizeof(uint64_t), (uint32_t)karst_scene_index_limit(scene) - 1};
    worlds[SCENE_SLOT] = IDENTITY_TRANSFORM;
    karst_status status = KARST_OK;
    for (uint32_t number = 0; number < pages && status == KARST_OK; number++) status = compose_page(&pass, number);
    kst_release(&scene->allocator, pass.early, pass.early_bytes);
    return status;
}

typedef struct scaled_slot {
    uint32_t slot;
    dvec3 scale; ///< In the world.
} scaled_slot;

karst_status kst_check_scale(const karst_scene *scene, uint32_t slot, dvec3 scale) {
    if (kst_scale_is_uniform(scale)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT,
                "entity %" PRIu64
                " (\"%.80s\") would show a grid at the world scale (%g, %g, %g); that must be uniform and positive",
                entity_in(scene, slot).id, label_text(entity_at(scene, slot)->name), scale.x, scale.y, scale.z);
}

karst_status kst_check_scales(const karst_scene *scene, uint32_t top, dvec3 world_scale) {
    ARRAY(scaled_slot) ancestors = {0};
    karst_status status = KARST_OK;
    uint32_t slot = top;
    do {
        const entity_row *row = entity_at(scene, slot);
        while (ancestors.count && ancestors.items[ancestors.count - 1].slot != row->parent) ancestors.count--;
        const dvec3 scale = ancestors.count ? dvec3_times(ancestors.items[ancestors.count - 1].scale,
                                                          local_transform(scene, slot)->scale)
                                            : world_scale;
        if (placed_at(scene, slot)) status = kst_check_scale(scene, slot, scale);
        if (status == KARST_OK && row->first_child)
            status = ARRAY_PUSH(&scene->allocator, &ancestors, (scaled_slot){slot, scale});
        slot = slot_after(scene, slot, top);
    } while (slot && status == KARST_OK);
    ARRAY_FREE(&scene->allocator, &ancestors);
    return status;
}
