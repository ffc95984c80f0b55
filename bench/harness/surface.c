// Meshes each section with a quad for each exposed face, and counts the cells that have any.
#include "harness/surface.h"

#include <stdatomic.h>

enum { SECTION = KARST_SECTION_MAX_SIDE, CELL_BITS = 6, STRIP = 256 };

typedef struct survey {
    const karst_grid *grid;
    karst_box box;
    _Atomic(uint64_t) count;
} survey;

static bool count_section(void *context, karst_box section) {
    survey *job = context;
    karst_mesh *mesh;
    require(karst_grid_mesh(job->grid, section,
                            KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_SIMPLE, .flags = KARST_MESH_PACKED),
                            &mesh));
    uint64_t rows[SECTION * SECTION] = {0}, count = 0;
    for (uint32_t i = 0; i < mesh->quad_count; i++)
        rows[(mesh->quads[i] >> CELL_BITS) % COUNT_OF(rows)] |= (uint64_t)1 << mesh->quads[i] % SECTION;
    karst_mesh_destroy(mesh);

    const karst_ivec3 low = job->box.min, high = job->box.max;
    uint64_t inside = 0;
    for (int32_t x = section.min.x; x <= section.max.x; x++)
        inside |= (uint64_t)(x >= low.x && x <= high.x) << (x - section.min.x);
    for (int32_t row = 0; row < SECTION * SECTION; row++) {
        const int32_t y = section.min.y + row % SECTION, z = section.min.z + row / SECTION;
        if (y >= low.y && y <= high.y && z >= low.z && z <= high.z)
            count += (uint64_t)__builtin_popcountll(rows[row] & inside);
    }
    atomic_fetch_add(&job->count, count);
    return true;
}

static void count_strip(void *context, uint32_t index) {
    survey *job = context;
    karst_box strip = job->box;
    strip.min.z = (job->box.min.z & -STRIP) + (int32_t)index * STRIP;
    strip.max.z = strip.min.z + STRIP - 1;
    require(karst_grid_sections(job->grid, &strip, SECTION, count_section, job));
}

uint64_t count_surface(const karst_grid *grid, karst_box box, const karst_tasks *tasks) {
    survey job = {grid, box, 0};
    tasks->run(tasks->user, count_strip, &job, (uint32_t)(box.max.z - (box.min.z & -STRIP)) / STRIP + 1);
    return job.count;
}
