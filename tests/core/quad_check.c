// Checks packed quads against a dense array, and against shapes drawn out in sixteenths.
#include "quad_check.h"

#include "dense.h"

#include <string.h>

enum { MOST_BLOCKS = 32 };

typedef struct shape {
    karst_block block;
    bool is_defined, is_cube;
    bool filled[16][16][16];
    bool sides[6][16][16];
    uint32_t side_area[6], inner_area[6];
} shape;

typedef struct quad {
    karst_ivec3 cell; ///< In the grid.
    uint32_t face, corners, surface;
    bool is_part;
    int32_t depth, first[2], last[2]; ///< In sixteenths for a part, and otherwise in cells.
} quad;

typedef struct reference {
    const karst_blocks *blocks;
    karst_box section, bounds; ///< The bounds are in sixteenths.
    bool with_occlusion;
    dense voxels;
    uint16_t (*areas)[6];          ///< What the quads cover, in 256ths of a face.
    shape shapes[MOST_BLOCKS + 1]; ///< By id. The first stands for colours and undefined ids.
} reference;

/// From a face's own axes to the grid's.
static karst_ivec3 on_face(uint32_t face, int32_t normal, int32_t u, int32_t v) {
    if (face < 2) return at(normal, u, v);
    return face < 4 ? at(u, normal, v) : at(u, v, normal);
}

static karst_ivec3 outwards(uint32_t face) { return on_face(face, face & 1 ? 1 : -1, 0, 0); }

static bool is_filled(const shape *form, karst_ivec3 p) {
    return box_contains((karst_box){all(0), all(15)}, p) && form->filled[p.x][p.y][p.z];
}

static karst_ivec3 sixteenth(uint32_t face, int32_t depth, int32_t u, int32_t v) {
    return on_face(face, face & 1 ? 15 - depth : depth, u, v);
}

static void draw_shape(shape *form) {
    const karst_box cell = {all(0), all(15)};
    memset(form->filled, form->block.box_count == 0, sizeof form->filled);
    for (uint32_t i = 0; i < form->block.box_count; i++) {
        const uint8_t *min = form->block.boxes[i].min, *max = form->block.boxes[i].max;
        const karst_box box = {at(min[0], min[1], min[2]), at(max[0] - 1, max[1] - 1, max[2] - 1)};
        FOR_EACH_CELL(p, box) form->filled[p.x][p.y][p.z] = true;
    }
    form->is_cube = !memchr(form->filled, false, sizeof form->filled);
    for (uint32_t face = 0; face < 6; face++) {
        FOR_EACH_CELL(p, cell) {
            if (form->is_cube && p.z > 0) break;
            const karst_ivec3 own = sixteenth(face, p.z, p.x, p.y);
            if (!is_filled(form, own) || is_filled(form, plus(own, outwards(face)))) continue;
            (p.z ? form->inner_area : form->side_area)[face]++;
            if (p.z == 0) form->sides[face][p.x][p.y] = true;
        }
    }
}

static const shape *shape_of(const reference *truth, karst_voxel value) {
    return &truth->shapes[value <= MOST_BLOCKS && truth->shapes[value].is_defined ? value : 0];
}

static karst_render_class class_of(const reference *truth, karst_voxel value) {
    const shape *form = shape_of(truth, value);
    if (form->is_defined) return form->block.render_class;
    karst_material material = {.struct_size = sizeof material};
    karst_blocks_material(truth->blocks, value >> 24, &material);
    return material.transparency > 0 ? KARST_TRANSPARENT : KARST_OPAQUE;
}

static bool is_hidden(const reference *truth, karst_ivec3 cell, uint32_t face) {
    const karst_voxel value = dense_get(&truth->voxels, cell);
    const karst_voxel neighbour = dense_get(&truth->voxels, plus(cell, outwards(face)));
    if (neighbour == KARST_AIR) return false;
    const shape *own = shape_of(truth, value), *other = shape_of(truth, neighbour);
    if (!other->is_defined) return class_of(truth, neighbour) == KARST_OPAQUE || neighbour >> 24 == value >> 24;
    if (other->block.hides == KARST_HIDES_NONE || (other->block.hides == KARST_HIDES_LIKE && neighbour != value))
        return false;
    for (uint32_t i = 0; i < 256 && !other->is_cube; i++) {
        if (own->sides[face][i / 16][i % 16] && !other->sides[face ^ 1][i / 16][i % 16]) return false;
    }
    return true;
}

static bool occludes(const reference *truth, karst_ivec3 cell) {
    const karst_voxel value = dense_get(&truth->voxels, cell);
    return value != KARST_AIR && shape_of(truth, value)->is_cube && class_of(truth, value) == KARST_OPAQUE;
}

/// A part's corner counts only the neighbours that it touches.
static uint32_t corners_at(const reference *truth, const quad *shown, karst_ivec3 cell) {
    const karst_ivec3 front = shown->depth ? cell : plus(cell, outwards(shown->face));
    uint32_t corners = 0;
    for (uint32_t corner = 0; corner < 4 && truth->with_occlusion; corner++) {
        const int32_t u = corner & 1 ? 1 : -1, v = corner & 2 ? 1 : -1;
        const bool at_u = !shown->is_part || (u > 0 ? shown->last[0] == 15 : shown->first[0] == 0);
        const bool at_v = !shown->is_part || (v > 0 ? shown->last[1] == 15 : shown->first[1] == 0);
        const uint32_t side = at_u && occludes(truth, plus(front, on_face(shown->face, 0, u, 0)));
        const uint32_t other_side = at_v && occludes(truth, plus(front, on_face(shown->face, 0, 0, v)));
        const uint32_t diagonal = at_u && at_v && occludes(truth, plus(front, on_face(shown->face, 0, u, v)));
        corners |= (side && other_side ? 3 : side + other_side + diagonal) << 2 * corner;
    }
    return corners;
}

static bool has_look(const karst_mesh_surface *surface, karst_voxel look, uint32_t texture) {
    const uint8_t *color = surface->color;
    return surface->texture == texture && KARST_VOXEL(look >> 24, color[0], color[1], color[2]) == look;
}

/// Any of its variants will do.
static bool looks_right(const reference *truth, const karst_mesh_surface *surface, karst_ivec3 cell, uint32_t face) {
    const shape *form = shape_of(truth, surface->value);
    if (!form->is_defined) return has_look(surface, karst_blocks_look(truth->blocks, surface->value), 0);
    const karst_voxel above = dense_get(&truth->voxels, plus(cell, at(0, 1, 0)));
    if (form->block.covered && above != KARST_AIR && shape_of(truth, above)->side_area[2] == 256)
        form = shape_of(truth, form->block.covered);
    for (uint32_t i = 0; i < form->block.variant_count; i++) {
        const karst_block_variant *variant = &form->block.variants[i];
        const uint32_t texture = variant->textures[face] ? variant->textures[face] : form->block.textures[face];
        if (has_look(surface, variant->look ? variant->look : form->block.look, texture)) return true;
    }
    return form->block.variant_count == 0 && has_look(surface, form->block.look, form->block.textures[face]);
}

static int32_t field(karst_quad packed, uint32_t first, uint32_t bits) {
    return (int32_t)(packed >> first & ((1U << bits) - 1));
}

static quad unpack(const karst_mesh *mesh, size_t index) {
    const karst_quad packed = mesh->quads[index];
    quad shown = {
        .cell = plus(mesh->section.min, at(field(packed, 0, 6), field(packed, 6, 6), field(packed, 12, 6))),
        .face = (uint32_t)field(packed, 18, 3),
        .corners = (uint32_t)field(packed, 21, 8),
        .is_part = field(packed, 29, 1),
    };
    shown.surface = (uint32_t)(packed >> (shown.is_part ? 50 : 42));
    shown.depth = shown.is_part ? field(packed, 30, 4) : 0;
    for (uint32_t i = 0; i < 2; i++) {
        shown.first[i] = shown.is_part ? field(packed, 34 + 4 * i, 4) : 0;
        shown.last[i] = shown.is_part ? field(packed, 42 + 4 * i, 4) : field(packed, 30 + 6 * i, 6);
    }
    return shown;
}

static karst_box cells_under(const quad *shown) {
    const karst_ivec3 extent = shown->is_part ? all(0) : on_face(shown->face, 0, shown->last[0], shown->last[1]);
    return (karst_box){shown->cell, plus(shown->cell, extent)};
}

/// Gives its area.
static uint16_t check_part(const shape *form, const quad *shown) {
    const karst_box under = {sixteenth(shown->face, shown->depth, shown->first[0], shown->first[1]),
                             sixteenth(shown->face, shown->depth, shown->last[0], shown->last[1])};
    FOR_EACH_CELL(p, under) assert_true(is_filled(form, p) && !is_filled(form, plus(p, outwards(shown->face))));
    return (uint16_t)box_volume(under);
}

static void add_to_bounds(reference *truth, const quad *shown) {
    const karst_ivec3 cell = minus(shown->cell, truth->section.min), corner = at(cell.x * 16, cell.y * 16, cell.z * 16);
    const int32_t plane = shown->face & 1 ? 16 - shown->depth : shown->depth, unit = shown->is_part ? 1 : 16;
    const karst_ivec3 low = on_face(shown->face, plane, shown->first[0], shown->first[1]);
    const karst_ivec3 high = on_face(shown->face, plane, (shown->last[0] + 1) * unit, (shown->last[1] + 1) * unit);
    truth->bounds = box_union(truth->bounds, (karst_box){plus(corner, low), plus(corner, high)});
}

static void check_quad(reference *truth, const quad *shown, const karst_mesh_surface *surface) {
    const karst_box cells = cells_under(shown);
    const uint32_t corners = shown->corners;
    assert_true(surface->value != KARST_AIR && shown->face < 6 && box_contains(truth->section, cells.max));
    assert_int_equal(surface->render_class, class_of(truth, surface->value));
    const uint16_t area = shown->is_part ? check_part(shape_of(truth, surface->value), shown) : 256;
    // It shades as its faces would only if it is even along the ways that it has merged.
    if (!shown->is_part && shown->last[0]) assert_int_equal(corners & 0x33, corners >> 2 & 0x33);
    if (!shown->is_part && shown->last[1]) assert_int_equal(corners & 0x0F, corners >> 4);
    FOR_EACH_CELL(cell, cells) {
        assert_int_equal(surface->value, dense_get(&truth->voxels, cell));
        assert_int_equal(corners, corners_at(truth, shown, cell));
        assert_true(looks_right(truth, surface, cell, shown->face));
        truth->areas[box_index(truth->section, cell)][shown->face] += area;
    }
    add_to_bounds(truth, shown);
}

static void check_batches(reference *truth, const karst_mesh *mesh) {
    uint32_t next = 0;
    for (const karst_mesh_batch *batch = mesh->batches; next < mesh->quad_count; batch++) {
        assert_true(batch < mesh->batches + mesh->batch_count && batch->first == next && batch->count > 0);
        assert_true(next == 0 || batch->render_class > batch[-1].render_class ||
                    (batch->render_class == batch[-1].render_class && batch->texture > batch[-1].texture));
        for (; next < batch->first + batch->count; next++) {
            const quad shown = unpack(mesh, next);
            assert_true(shown.surface < mesh->surface_count);
            const karst_mesh_surface *surface = &mesh->surfaces[shown.surface];
            assert_true(surface->render_class == batch->render_class && surface->texture == batch->texture);
            check_quad(truth, &shown, surface);
        }
        if (next == mesh->quad_count) assert_ptr_equal(batch + 1, mesh->batches + mesh->batch_count);
    }
}

static size_t check_areas(const reference *truth) {
    size_t faces = 0;
    FOR_EACH_CELL(cell, truth->section) {
        const karst_voxel value = dense_get(&truth->voxels, cell);
        if (value == KARST_AIR) continue; // No quad has that value.
        const shape *form = shape_of(truth, value);
        const uint16_t *areas = truth->areas[box_index(truth->section, cell)];
        for (uint32_t face = 0; face < 6; face++) {
            const uint32_t side = is_hidden(truth, cell, face) ? 0 : form->side_area[face];
            assert_int_equal(areas[face], side + form->inner_area[face]);
            faces += form->is_cube && side;
        }
    }
    return faces;
}

static bool is_at(karst_dvec3 point, karst_ivec3 corner, karst_ivec3 sixteenths) {
    return point.x == corner.x + sixteenths.x / 16.0 && point.y == corner.y + sixteenths.y / 16.0 &&
           point.z == corner.z + sixteenths.z / 16.0;
}

size_t check_quads(const karst_grid *grid, const karst_mesh *mesh, bool with_occlusion) {
    reference *truth = calloc(1, sizeof *truth);
    assert_non_null(truth);
    truth->blocks = karst_grid_blocks(grid);
    truth->section = mesh->section;
    truth->bounds = empty_box();
    truth->with_occlusion = with_occlusion;
    truth->voxels = dense_create(box_grown(mesh->section, 1));
    assert_ok(karst_grid_read(grid, truth->voxels.box, truth->voxels.values, box_volume(truth->voxels.box)));
    truth->areas = calloc(box_volume(mesh->section) + 1, sizeof *truth->areas);
    assert_true(truth->areas && karst_blocks_last_id(truth->blocks) <= MOST_BLOCKS);
    for (karst_voxel id = 0; id <= karst_blocks_last_id(truth->blocks); id++) {
        truth->shapes[id].block.struct_size = sizeof(karst_block);
        truth->shapes[id].is_defined = id && karst_blocks_get(truth->blocks, id, &truth->shapes[id].block);
        draw_shape(&truth->shapes[id]);
    }
    check_batches(truth, mesh);
    const size_t faces = check_areas(truth);
    assert_true(mesh->quad_count == 0 || (is_at(mesh->bounds.min, mesh->section.min, truth->bounds.min) &&
                                          is_at(mesh->bounds.max, mesh->section.min, truth->bounds.max)));
    dense_destroy(&truth->voxels);
    free(truth->areas);
    free(truth);
    return faces;
}

const karst_mesh_surface *surface_on_face(const karst_mesh *mesh, karst_ivec3 cell, uint32_t face) {
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const quad shown = unpack(mesh, i);
        if (shown.face == face && box_contains(cells_under(&shown), cell)) return &mesh->surfaces[shown.surface];
    }
    return NULL;
}
