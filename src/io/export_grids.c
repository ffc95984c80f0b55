// Meshes the grids of an export section by section, and gathers the triangles by piece and material.
#include "io/export.h"

#include "base/bits.h"
#include "base/vector.h"

enum {
    MAX_SECTIONS = 1 << 20,
    REGION_BITS = 16, ///< A piece is at most this wide, which leaves f32 eight bits within a voxel.
    SAMPLE_STEP = 61, ///< One section in so many is meshed to guess an export's size.
    TRIANGLE_CORNERS = 3,
};

typedef struct pending_section {
    karst_ivec3 corner;
    uint32_t grid;
} pending_section;

/// Where a vertex of the current section has gone.
typedef struct vertex_home {
    uint32_t part; ///< Its index plus 1, or 0.
    uint32_t index;
} vertex_home;

typedef struct gatherer {
    model *made;
    const karst_scene *scene;
    const exported_grid *grids;
    ARRAY(pending_section) sections;
    ARRAY(vertex_home) homes;
    hash_map piece_of_region, part_of_material;
    uint32_t listed_grid;
    karst_status status;
    uint64_t bytes;
} gatherer;

static bool list_section(void *user, karst_box section) {
    gatherer *job = user;
    job->status =
        job->sections.count < MAX_SECTIONS
            ? ARRAY_PUSH(&job->made->allocator, &job->sections, (pending_section){section.min, job->listed_grid})
            : FAIL(KARST_ERROR_LIMIT,
                   "the model is too large to export: its surface crosses more than %d cubes of %d voxels a side",
                   MAX_SECTIONS, KARST_SECTION_MAX_SIDE);
    return job->status == KARST_OK;
}

static karst_status mesh_section(const gatherer *job, pending_section section, karst_mesh **mesh) {
    const karst_save_desc *desc = job->made->desc;
    const karst_ivec3 min = section.corner;
    const int32_t last = KARST_SECTION_MAX_SIDE - 1;
    return karst_grid_mesh(karst_scene_grid(job->scene, job->grids[section.grid].id),
                           (karst_box){min, {min.x + last, min.y + last, min.z + last}},
                           KARST_DESC(karst_mesh_desc, .mesher = job->grids[section.grid].mesher,
                                      .flags = desc->flags & KARST_SAVE_WATERTIGHT ? KARST_MESH_WATERTIGHT : 0,
                                      .allocator = &job->made->allocator),
                           mesh);
}

static uint64_t bytes_of(const karst_mesh *mesh) {
    return (uint64_t)mesh->vertex_count * sizeof(model_vertex) + (uint64_t)mesh->index_count * sizeof(uint32_t);
}

static karst_status check_bytes(uint64_t bytes) {
    if (bytes <= MAX_EXPORT_BYTES) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the model is too large to export: its triangles take more than 4 GiB");
}

/// Adds up every `step`th section, keeping none.
static karst_status measure(const gatherer *job, size_t step, uint64_t *bytes) {
    *bytes = 0;
    for (size_t i = step - 1; i < job->sections.count; i += step) {
        karst_mesh *mesh;
        TRY(report_progress(job->made->desc->progress, job->made->desc->user, 0));
        TRY(mesh_section(job, job->sections.items[i], &mesh));
        *bytes += bytes_of(mesh);
        karst_mesh_destroy(mesh);
        TRY(check_bytes(*bytes));
    }
    return KARST_OK;
}

/// What may well pass the limit is counted first, so that a refusal does not take gigabytes.
static karst_status check_size(const gatherer *job) {
    uint64_t bytes;
    TRY(measure(job, SAMPLE_STEP, &bytes));
    return bytes * SAMPLE_STEP > MAX_EXPORT_BYTES / 2 ? measure(job, 1, &bytes) : KARST_OK;
}

/// Region 0 is centred on the origin.
static int32_t region_of(int32_t coordinate) { return (coordinate + (1 << (REGION_BITS - 1))) >> REGION_BITS; }

static karst_status find_piece(gatherer *job, pending_section section, uint32_t *index) {
    model *made = job->made;
    const karst_ivec3 region = {region_of(section.corner.x), region_of(section.corner.y), region_of(section.corner.z)};
    const uint64_t key = (uint64_t)(uint16_t)region.x << 32 | (uint64_t)(uint16_t)region.y << 16 | (uint16_t)region.z;
    if (map_get(&job->piece_of_region, key, index)) return KARST_OK;
    *index = (uint32_t)made->pieces.count;
    const model_piece piece = {.name = karst_scene_grid_name(job->scene, job->grids[section.grid].id),
                               .origin = key ? dvec3_of_ivec3(section.corner) : (dvec3){0, 0, 0}};
    TRY(ARRAY_PUSH(&made->allocator, &made->pieces, piece));
    return kst_map_add(&made->allocator, &job->piece_of_region, key, *index);
}

/// Gives its index plus 1.
static karst_status find_part(gatherer *job, uint32_t piece, uint32_t material, uint32_t *part) {
    model *made = job->made;
    const uint64_t key = (uint64_t)piece << 32 | material;
    if (map_get(&job->part_of_material, key, part)) return KARST_OK;
    uint32_t *first = &made->pieces.items[piece].first_part;
    TRY(ARRAY_PUSH(&made->allocator, &made->parts, (model_part){.material = material, .next = *first}));
    *part = *first = (uint32_t)made->parts.count;
    return kst_map_add(&made->allocator, &job->part_of_material, key, *part);
}

static model_vertex moved_vertex(const karst_mesh_vertex *from, dvec3 offset) {
    model_vertex vertex = {.position = {(float)(from->position[0] + offset.x), (float)(from->position[1] + offset.y),
                                        (float)(from->position[2] + offset.z)}};
    memcpy(vertex.normal, from->normal, sizeof vertex.normal);
    memcpy(vertex.uv, from->uv, sizeof vertex.uv);
    memcpy(vertex.color, from->color, sizeof vertex.color);
    return vertex;
}

static karst_status add_triangle(gatherer *job, const karst_mesh *mesh, const uint32_t *corners, uint32_t part,
                                 dvec3 offset) {
    model_part *into = &job->made->parts.items[part - 1];
    TRY(ARRAY_RESERVE(&job->made->allocator, &into->vertices, TRIANGLE_CORNERS));
    TRY(ARRAY_RESERVE(&job->made->allocator, &into->indices, TRIANGLE_CORNERS));
    for (uint32_t i = 0; i < TRIANGLE_CORNERS; i++) {
        vertex_home *home = &job->homes.items[corners[i]];
        if (home->part != part) {
            *home = (vertex_home){part, (uint32_t)into->vertices.count};
            into->vertices.items[into->vertices.count++] = moved_vertex(&mesh->vertices[corners[i]], offset);
        }
        into->indices.items[into->indices.count++] = home->index;
    }
    return KARST_OK;
}

static bool looks_alike(const karst_mesh_vertex *a, const karst_mesh_vertex *b) {
    return a->identity.value == b->identity.value && memcmp(a->color, b->color, sizeof a->color) == 0;
}

static karst_status add_mesh(gatherer *job, pending_section section, const karst_mesh *mesh) {
    model *made = job->made;
    job->bytes += bytes_of(mesh);
    TRY(check_bytes(job->bytes));
    uint32_t piece;
    TRY(find_piece(job, section, &piece));
    const dvec3 offset = dvec3_sub(dvec3_of_ivec3(section.corner), made->pieces.items[piece].origin);
    const karst_blocks *blocks = karst_grid_blocks(karst_scene_grid(job->scene, job->grids[section.grid].id));
    TRY(ARRAY_RESERVE(&made->allocator, &job->homes, mesh->vertex_count));
    memset(job->homes.items, 0, mesh->vertex_count * sizeof *job->homes.items);

    for (const karst_mesh_batch *batch = mesh->batches; batch < mesh->batches + mesh->batch_count; batch++) {
        const karst_mesh_vertex *previous = NULL;
        uint32_t material = 0, part = 0;
        for (uint32_t i = batch->first; i < batch->first + batch->count; i += TRIANGLE_CORNERS) {
            const karst_mesh_vertex *leader = &mesh->vertices[mesh->indices[i]];
            if (!previous || !looks_alike(previous, leader)) {
                TRY(kst_export_material(made, blocks, batch, leader, &material));
                TRY(find_part(job, piece, material, &part));
            }
            previous = leader;
            TRY(add_triangle(job, mesh, &mesh->indices[i], part, offset));
        }
    }
    return KARST_OK;
}

static karst_status gather(gatherer *job, piece_range *ranges) {
    model *made = job->made;
    for (size_t i = 0; i < job->sections.count; i++) {
        const pending_section section = job->sections.items[i];
        piece_range *range = &ranges[section.grid];
        if (range->count == 0) {
            kst_map_clear(&made->allocator, &job->piece_of_region);
            range->first = (uint32_t)made->pieces.count;
        }
        TRY(report_progress(made->desc->progress, made->desc->user,
                            MESHING_SHARE * (double)i / (double)job->sections.count));
        karst_mesh *mesh;
        TRY(mesh_section(job, section, &mesh));
        const karst_status status = mesh->index_count ? add_mesh(job, section, mesh) : KARST_OK;
        karst_mesh_destroy(mesh);
        TRY(status);
        range->count = (uint32_t)made->pieces.count - range->first;
    }
    return KARST_OK;
}

karst_status kst_export_grids(model *made, const karst_scene *scene, const exported_grid *grids, size_t count,
                              piece_range *ranges) {
    gatherer job = {.made = made, .scene = scene, .grids = grids};
    karst_status status = KARST_OK;
    for (; status == KARST_OK && job.listed_grid < count; job.listed_grid++) {
        ranges[job.listed_grid] = (piece_range){0};
        status = karst_grid_sections(karst_scene_grid(scene, grids[job.listed_grid].id), NULL, KARST_SECTION_MAX_SIDE,
                                     list_section, &job);
        if (job.status != KARST_OK) status = job.status;
    }
    if (status == KARST_OK) status = check_size(&job);
    if (status == KARST_OK) status = gather(&job, ranges);
    ARRAY_FREE(&made->allocator, &job.sections);
    ARRAY_FREE(&made->allocator, &job.homes);
    kst_map_free(&made->allocator, &job.piece_of_region);
    kst_map_free(&made->allocator, &job.part_of_material);
    return status;
}
