// The public calls of a karst_collision, and the publishing of an update.
#include "physics/collision.h"

#include "base/desc.h"
#include "base/quaternion.h"
#include "voxel/history.h"

enum { USUAL_SIDE = 32, USUAL_GRIDS = 1 << 20, USUAL_SECTIONS = 1 << 20, USUAL_BOXES = 1 << 24 };

static edition edition_empty(const karst_allocator *allocator) {
    return (edition){.piece_numbers = MEMO(allocator, section_key, uint32_t),
                     .section_numbers = MEMO(allocator, section_key, uint32_t)};
}

static void edition_free(const karst_allocator *allocator, edition *old) {
    for (size_t i = 0; i < old->sources.count; i++) karst_grid_destroy(old->sources.items[i].frozen);
    for (size_t i = 0; i < old->pieces.count; i++) box_set_drop(allocator, old->pieces.items[i].set);
    ARRAY_FREE(allocator, &old->sources);
    ARRAY_FREE(allocator, &old->windows);
    ARRAY_FREE(allocator, &old->pieces);
    ARRAY_FREE(allocator, &old->grids);
    ARRAY_FREE(allocator, &old->sections);
    ARRAY_FREE(allocator, &old->events);
    kst_map_free(allocator, &old->source_numbers);
    kst_memo_free(&old->piece_numbers);
    kst_memo_free(&old->section_numbers);
}

karst_status karst_collision_create(const karst_collision_desc *desc, karst_collision **collision) {
    karst_collision_desc options;
    karst_collision given = {0};
    REQUIRE(collision);
    TRY(DESC_READ(karst_collision_desc, &options, desc));
    TRY(DESC_READ(karst_tasks, &given.tasks, options.tasks));
    TRY(kst_allocator_read(&given.allocator, options.allocator));
    given.side = options.section_side ? options.section_side : USUAL_SIDE;
    if (given.side != 16 && given.side != 32 && given.side != 64)
        return FAIL(KARST_ERROR_ARGUMENT, "section_side is %u; it must be 16, 32 or 64", given.side);
    karst_collision *made = kst_allocate(&given.allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = given;
    made->published = edition_empty(&made->allocator);
    *collision = made;
    return KARST_OK;
}

void karst_collision_destroy(karst_collision *collision) {
    if (!collision) return;
    edition_free(&collision->allocator, &collision->published);
    kst_release(&collision->allocator, collision, sizeof *collision);
}

/// An edition's section of the same entity and corner as one, or NULL.
static const karst_collision_section *counterpart(const edition *searched, const karst_collision_section *section) {
    const section_key key = section_key_of(section->entity.id, section->corner);
    uint32_t number;
    return kst_memo_get(&searched->section_numbers, &key, &number) ? &searched->sections.items[number] : NULL;
}

static dvec3 corner_in_world(const karst_collision_grid *grid, karst_ivec3 corner) {
    const dvec3 offset = quat_rotate(grid->rotation, (dvec3){corner.x, corner.y, corner.z});
    return dvec3_along(grid->position, offset, grid->voxel_size);
}

static bool has_moved(const karst_collision_grid *was, const karst_collision_grid *now) {
    return memcmp(was, now, offsetof(karst_collision_grid, first_section)) != 0;
}

static karst_status add_section(drafting *job, uint32_t grid_number, const piece *used) {
    edition *draft = &job->draft;
    const karst_collision_grid *grid = &draft->grids.items[grid_number];
    karst_collision_section section = {.revision = used->set->revision,
                                       .entity = grid->entity,
                                       .position = corner_in_world(grid, used->corner),
                                       .corner = used->corner,
                                       .grid = grid_number,
                                       .boxes = used->set->boxes,
                                       .box_count = used->set->count};
    const karst_collision_section *was = counterpart(&job->collision->published, &section);
    section.id = was ? was->id : ++draft->serial;
    const section_key key = section_key_of(grid->entity.id, used->corner);
    TRY(kst_memo_put(&draft->section_numbers, &key, &(uint32_t){(uint32_t)draft->sections.count}));
    return ARRAY_PUSH(job->allocator, &draft->sections, section);
}

static karst_status list_sections(drafting *job) {
    edition *draft = &job->draft;
    for (uint32_t number = 0; number < draft->grids.count; number++) {
        karst_collision_grid *grid = &draft->grids.items[number];
        const uint32_t first = (uint32_t)draft->sections.count;
        for (uint32_t i = 0; i < grid->section_count; i++) {
            const piece *used = &draft->pieces.items[job->uses.items[grid->first_section + i]];
            if (used->set) TRY(add_section(job, number, used));
        }
        grid->first_section = first;
        grid->section_count = (uint32_t)draft->sections.count - first;
    }
    return KARST_OK;
}

/// 0 if nothing has changed.
static karst_section_change change_of(const edition *old, const edition *draft, const karst_collision_section *now) {
    const karst_collision_section *was = counterpart(old, now);
    if (!was) return KARST_SECTION_ADDED;
    if (was->revision != now->revision) return KARST_SECTION_REPLACED;
    return has_moved(&old->grids.items[was->grid], &draft->grids.items[now->grid]) ? KARST_SECTION_MOVED : 0;
}

static karst_status list_events(drafting *job) {
    const edition *old = &job->collision->published;
    edition *draft = &job->draft;
    for (size_t i = 0; i < old->sections.count; i++) {
        karst_collision_event event = {old->sections.items[i], .change = KARST_SECTION_REMOVED};
        if (counterpart(draft, &event.section)) continue;
        event.section.grid = UINT32_MAX;
        event.section.boxes = NULL;
        event.section.box_count = 0;
        TRY(ARRAY_PUSH(job->allocator, &draft->events, event));
    }
    for (size_t i = 0; i < draft->sections.count; i++) {
        const karst_collision_section *now = &draft->sections.items[i];
        const karst_collision_event event = {*now, .change = change_of(old, draft, now)};
        if (event.change) TRY(ARRAY_PUSH(job->allocator, &draft->events, event));
    }
    return KARST_OK;
}

static karst_status publish_draft(drafting *job) {
    TRY(kst_draft_pieces(job));
    TRY(kst_pieces_fill(job));
    TRY(list_sections(job));
    TRY(list_events(job));
    const edition old = job->collision->published;
    job->collision->published = job->draft;
    job->draft = old;
    return KARST_OK;
}

/// Whether the draft would come to just the published sections, and within the limits.
static bool has_same_sections(const drafting *job) {
    const edition *old = &job->collision->published, *draft = &job->draft;
    bool same = old->policy == draft->policy && old->has_policy == draft->has_policy &&
                old->grids.count == draft->grids.count && old->sources.count == draft->sources.count &&
                old->windows.count == draft->windows.count && old->stats.sections <= job->options.max_sections &&
                old->stats.boxes <= job->options.max_boxes;
    for (size_t i = 0; same && i < old->windows.count; i++)
        same = memcmp(&old->windows.items[i], &draft->windows.items[i], sizeof(window)) == 0;
    for (size_t i = 0; same && i < old->grids.count; i++)
        same = old->grids.items[i].entity.id == draft->grids.items[i].entity.id;
    for (size_t i = 0; same && i < old->sources.count; i++) {
        const source *was = &old->sources.items[i], *now = &draft->sources.items[i];
        same = was->id == now->id && kst_grid_same(was->frozen, now->frozen);
    }
    return same;
}

/// Costs nothing for a section that stays where it was.
static karst_status publish_poses(drafting *job) {
    edition *kept = &job->collision->published;
    size_t moved = 0;
    for (size_t i = 0; i < kept->grids.count; i++)
        moved += has_moved(&kept->grids.items[i], &job->draft.grids.items[i]) ? kept->grids.items[i].section_count : 0;
    TRY(ARRAY_RESERVE(job->allocator, &job->draft.events, moved));
    ARRAY_FREE(job->allocator, &kept->events);
    kept->events = job->draft.events;
    memset(&job->draft.events, 0, sizeof job->draft.events);
    for (size_t i = 0; i < kept->grids.count; i++) {
        karst_collision_grid *grid = &kept->grids.items[i];
        if (!has_moved(grid, &job->draft.grids.items[i])) continue;
        memcpy(grid, &job->draft.grids.items[i], offsetof(karst_collision_grid, first_section));
        for (uint32_t j = 0; j < grid->section_count; j++) {
            karst_collision_section *section = &kept->sections.items[grid->first_section + j];
            section->position = corner_in_world(grid, section->corner);
            kept->events.items[kept->events.count++] = (karst_collision_event){*section, .change = KARST_SECTION_MOVED};
        }
    }
    for (size_t i = 0; i < kept->sources.count; i++) { // The older copy may hold chunks that have been unloaded since.
        karst_grid *older = kept->sources.items[i].frozen;
        kept->sources.items[i].frozen = job->draft.sources.items[i].frozen;
        job->draft.sources.items[i].frozen = older;
    }
    kept->stats.rebuilt = 0;
    kept->stats.kept = kept->pieces.count;
    return KARST_OK;
}

static karst_status read_options(karst_collision_update_desc *options, const karst_collision_update_desc *desc) {
    TRY(DESC_READ(karst_collision_update_desc, options, desc));
    if (options->region_count > (options->regions ? UINT32_MAX : 0)) {
        return FAIL(KARST_ERROR_ARGUMENT, "region_count is %zu; it must be below 2^32, and 0 if regions is NULL",
                    options->region_count);
    }
    for (size_t i = 0; i < options->region_count; i++) {
        if (!dvec3_is_finite(options->regions[i].min) || !dvec3_is_finite(options->regions[i].max))
            return FAIL(KARST_ERROR_ARGUMENT, "region %zu has a corner that is not finite", i);
    }
    if (!options->max_grids) options->max_grids = USUAL_GRIDS;
    if (!options->max_sections) options->max_sections = USUAL_SECTIONS;
    if (!options->max_rebuilds) options->max_rebuilds = UINT32_MAX;
    if (!options->max_boxes) options->max_boxes = USUAL_BOXES;
    return KARST_OK;
}

/// Of the scene or, without one, of the grid.
static karst_status update(karst_collision *collision, const karst_scene *scene, const karst_grid *grid,
                           const karst_collision_update_desc *desc) {
    REQUIRE(collision);
    drafting job = {collision, &collision->allocator, .draft = edition_empty(&collision->allocator)};
    TRY(read_options(&job.options, desc));
    job.draft.policy = job.options.policy;
    job.draft.has_policy = job.options.collides != NULL;
    job.draft.serial = collision->published.serial;
    karst_status status = scene ? kst_draft_scene(&job, scene) : kst_draft_grid(&job, grid);
    if (status == KARST_OK) status = has_same_sections(&job) ? publish_poses(&job) : publish_draft(&job);
    edition_free(job.allocator, &job.draft);
    ARRAY_FREE(job.allocator, &job.uses);
    return status;
}

karst_status karst_collision_update_scene(karst_collision *collision, const karst_scene *scene,
                                          const karst_collision_update_desc *desc) {
    REQUIRE(scene);
    return update(collision, scene, NULL, desc);
}

karst_status karst_collision_update(karst_collision *collision, const karst_grid *grid,
                                    const karst_collision_update_desc *desc) {
    REQUIRE(grid);
    return update(collision, NULL, grid, desc);
}

const karst_collision_grid *karst_collision_grids(const karst_collision *collision, size_t *count) {
    if (count) *count = collision ? collision->published.grids.count : 0;
    return collision ? collision->published.grids.items : NULL;
}

const karst_collision_section *karst_collision_sections(const karst_collision *collision, size_t *count) {
    if (count) *count = collision ? collision->published.sections.count : 0;
    return collision ? collision->published.sections.items : NULL;
}

const karst_collision_event *karst_collision_events(const karst_collision *collision, size_t *count) {
    if (count) *count = collision ? collision->published.events.count : 0;
    return collision ? collision->published.events.items : NULL;
}

karst_status karst_collision_measure(const karst_collision *collision, karst_collision_stats *stats) {
    REQUIRE(collision);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_collision_stats"));
    kst_desc_fill(stats, &collision->published.stats, sizeof collision->published.stats);
    return KARST_OK;
}
