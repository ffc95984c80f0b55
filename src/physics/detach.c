// Makes entities of the larger loose groups and debris of the others, and then carves them all in one edit.
#include "physics/detach.h"

#include "physics/physics.h"
#include "physics/stencil.h"

/// How a rigid thing moves.
typedef struct drift {
    dvec3 center, velocity, spin;
} drift;

typedef struct detaching {
    karst_physics *physics;
    karst_scene *scene;
    const flood *search;
    const instance *source;
    karst_placed_grid placed;
    drift motion;
    wreckage *found;
} detaching;

static dvec3 velocity_at(const drift *motion, dvec3 point) {
    const dvec3 sum = dvec3_add(motion->velocity, dvec3_cross(motion->spin, dvec3_sub(point, motion->center)));
    const double most = KARST_SPEED_MAX;
    return (dvec3){MIN(MAX(sum.x, -most), most), MIN(MAX(sum.y, -most), most), MIN(MAX(sum.z, -most), most)};
}

/// The centre of mass, or the origin of what has none.
static karst_status find_center(karst_physics *physics, karst_entity entity, dvec3 *center) {
    karst_mass mass = {.struct_size = sizeof mass};
    TRY(karst_physics_mass(physics, entity, &mass));
    *center = mass.mass > 0 ? mass.center : kst_slot_world(physics->scene, slot_of(entity)).position;
    return KARST_OK;
}

static karst_status read_motion(detaching *job) {
    uint32_t mover;
    body_row row;
    TRY(kst_find_mover(job->scene, slot_of(job->source->entity), &mover));
    if (!mover) return KARST_OK;
    TRY(kst_builtin_get(job->scene, &kst_body_type, mover, &row, NULL));
    job->motion = (drift){.velocity = row.velocity, .spin = row.spin};
    return dvec3_is_zero(row.spin) ? KARST_OK
                                   : find_center(job->physics, entity_in(job->scene, mover), &job->motion.center);
}

/// Gives a dynamic body the velocity that the source had at its centre.
static karst_status match_motion(const detaching *job, karst_entity entity) {
    body_row row;
    bool present;
    dvec3 center;
    TRY(kst_builtin_get(job->scene, &kst_body_type, slot_of(entity), &row, &present));
    if (!present || row.kind != KARST_BODY_DYNAMIC) return KARST_OK;
    TRY(find_center(job->physics, entity, &center));
    row.velocity = velocity_at(&job->motion, center);
    return kst_builtin_set(job->scene, &kst_body_type, slot_of(entity), &row, 1);
}

static const site_chunk *chunk_of_part(const flood *search, uint32_t number) {
    return &search->map.chunks.items[flood_site(search, number)->chunk];
}

static bool is_whole_brick(const site_chunk *home, const cluster *voxels) {
    const node stored = node_child(home->voxels, place_cell(&home->at, voxels->at.corner));
    bool is_whole = node_mask(stored) == voxels->leaves;
    for (uint32_t rank = 0; is_whole && rank < bit_count(voxels->leaves); rank++)
        is_whole = node_mask(node_entry(stored, rank)) == voxels->cells[rank];
    return is_whole;
}

/// A part that is all there is in its brick takes the air too, so that no walk need look inside.
static karst_status add_group(stencil *shape, const flood *search, const flood_group *group) {
    for (uint32_t i = group->first_part; i; i = flood_part_at(search, i)->next) {
        cluster voxels = flood_cluster(search, i);
        if (voxels.cells && is_whole_brick(chunk_of_part(search, i), &voxels))
            voxels = (cluster){voxels.at, FULL_MASK, NULL};
        TRY(kst_stencil_add(shape, &voxels));
    }
    return KARST_OK;
}

/// The piece shares the source's chunks, and only what is not its own is carved from them.
static karst_status cut_out(const flood *search, const flood_group *group, stencil *others, tree *piece) {
    heap *memory = search->map.memory;
    TRY(add_group(others, search, group));
    for (uint32_t i = group->first_part; i; i = flood_part_at(search, i)->next) {
        const site_chunk *shared = chunk_of_part(search, i);
        if (!kst_tree_find(piece, &shared->at).record) TRY(kst_tree_graft(memory, piece, &shared->at, shared->voxels));
    }
    others->is_inverse = true;
    return kst_tree_stroke(memory, piece, &others->base, NULL);
}

static karst_status fill_grid(const detaching *job, const flood_group *group, karst_grid *grid) {
    stencil others = kst_stencil(&job->scene->allocator, &group->bounds);
    grid_state state = {tree_empty(), tally_of(group->voxels), group->bounds, grid->state.version};
    const karst_status status = cut_out(job->search, group, &others, &state.tree);
    grid_restore(grid, &state);
    ARRAY_FREE(others.allocator, &others.nodes);
    return status;
}

/// Adds a copy of the source's grid to the scene: all of it, or with a group only that.
static karst_status add_grid(const detaching *job, const flood_group *group, karst_grid_id *id) {
    const karst_box nowhere = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MAX, INT32_MAX, INT32_MAX}};
    const char *name = group ? NULL : karst_scene_grid_name(job->scene, job->placed.grid);
    karst_grid *grid;
    TRY(karst_grid_copy(job->source->grid, group ? &nowhere : NULL, &grid));
    karst_status status = group ? fill_grid(job, group, grid) : KARST_OK;
    if (status == KARST_OK)
        status = karst_scene_add_grid(job->scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), id);
    karst_grid_destroy(grid);
    return status;
}

/// A piece has its source's surface and substance.
static karst_status give_body(const detaching *job, karst_entity piece) {
    karst_collider collider = {.struct_size = sizeof collider};
    karst_body motion = {.struct_size = sizeof motion};
    TRY(karst_entity_collider(job->scene, job->source->entity, &collider));
    TRY(karst_entity_body(job->scene, job->source->entity, &motion));
    collider.shape = KARST_SHAPE_VOXELS;
    collider.flags &= ~(uint32_t)KARST_COLLIDER_DISABLED;
    motion.kind = KARST_BODY_DYNAMIC;
    motion.flags &= ~(uint32_t)KARST_BODY_ASLEEP;
    motion.mass = 0;
    motion.velocity = job->motion.velocity;
    motion.spin = job->motion.spin;
    TRY(karst_entity_set_collider(job->scene, piece, &collider));
    return karst_entity_set_body(job->scene, piece, &motion);
}

static karst_status add_piece(const detaching *job, const flood_group *group) {
    const karst_transform world = kst_slot_world(job->scene, slot_of(job->source->entity));
    karst_piece made = {.source = job->source->entity, .voxels = group->voxels};
    karst_grid_id id;
    uint32_t hidden = 0;
    for (uint32_t slot = slot_of(made.source); slot; slot = entity_at(job->scene, slot)->parent)
        hidden |= entity_at(job->scene, slot)->disabled;
    TRY(add_grid(job, group, &id));
    TRY(karst_entity_spawn(job->scene, KARST_DESC(karst_entity_desc, .disabled = hidden, .transform = &world),
                           &made.entity));
    TRY(karst_entity_show(job->scene, made.entity, id, job->placed.voxel_size));
    TRY(give_body(job, made.entity));
    return ARRAY_PUSH(&job->scene->allocator, &job->found->pieces, made);
}

/// No debris is as large as a chunk, so its parts are all in bricks.
static karst_status add_debris(const detaching *job, uint32_t number) {
    const cluster voxels = flood_cluster(job->search, number);
    const site_chunk *home = chunk_of_part(job->search, number);
    const tree values = {home->voxels, home->at};
    for (uint64_t leaves = voxels.leaves; leaves;) {
        const uint32_t leaf = take_bit(&leaves);
        const place at = place_child(&voxels.at, leaf);
        for (uint64_t cells = cluster_cells(&voxels, leaf); cells;) {
            const karst_ivec3 cell = place_voxel(&at, take_bit(&cells));
            const dvec3 position = point_to_world(job->source, dvec3_add(dvec3_of_ivec3(cell), (dvec3){0.5, 0.5, 0.5}));
            const karst_debris crumb = {job->source->entity, position, velocity_at(&job->motion, position),
                                        job->source->size,   cell,     tree_get(&values, cell)};
            TRY(ARRAY_PUSH(&job->scene->allocator, &job->found->debris, crumb));
        }
    }
    return KARST_OK;
}

/// As in a carve, an entity that shares its grid first gets a copy of its own.
static karst_status carve_source(const detaching *job, stencil *gone, tally voxels) {
    edit current;
    karst_grid_id id = job->placed.grid;
    if (kst_scene_grid(job->scene, id.id)->users > 1) {
        TRY(add_grid(job, NULL, &id));
        TRY(karst_entity_show(job->scene, job->source->entity, id, job->placed.voxel_size));
    }
    TRY(kst_edit_begin(&current, karst_scene_grid(job->scene, id), NULL));
    current.uncounted = true;
    const karst_status status = kst_edit_stroke(&current, &gone->base);
    current.counts = (edit_counts){.changed = voxels, .removed = voxels};
    return kst_edit_end(&current, status);
}

static karst_status detach_groups(detaching *job, stencil *gone) {
    const flood *search = job->search;
    const size_t first_piece = job->found->pieces.count;
    tally voxels = {0};
    TRY(read_motion(job));
    for (const flood_group *group = search->loose.items; group < search->loose.items + search->loose.count; group++) {
        TRY(add_group(gone, search, group));
        voxels = tally_sum(voxels, tally_of(group->voxels));
        const bool is_debris = group->voxels < search->min_voxels;
        if (!is_debris) TRY(add_piece(job, group));
        for (uint32_t i = group->first_part; i && is_debris; i = flood_part_at(search, i)->next)
            TRY(add_debris(job, i));
    }
    TRY(carve_source(job, gone, voxels));
    if (dvec3_is_zero(job->motion.spin)) return KARST_OK;
    for (size_t i = first_piece; i < job->found->pieces.count; i++)
        TRY(match_motion(job, job->found->pieces.items[i].entity));
    return match_motion(job, job->source->entity);
}

karst_status kst_detach(karst_physics *physics, const flood *search, wreckage *found) {
    if (!search->loose.count) return KARST_OK;
    const instance *source = &search->held->placed;
    detaching job = {physics,       physics->scene, search, source, *placed_at(physics->scene, slot_of(source->entity)),
                     .found = found};
    region bounds = region_none();
    for (size_t i = 0; i < search->loose.count; i++) bounds = region_unite(bounds, &search->loose.items[i].bounds);
    stencil gone = kst_stencil(physics->allocator, &bounds);
    const karst_status status = detach_groups(&job, &gone);
    ARRAY_FREE(gone.allocator, &gone.nodes);
    return status;
}
