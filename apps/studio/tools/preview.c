// Reads the cells under a brush, and draws the skin of those that it would change.
#include "preview.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS_READ = 1 << 18, LONGEST_SIDE = 4096, LATTICE_REACH = 4 };

static uint32_t color_of(action mode) {
    static const uint32_t colors[] = {0xFFB8FFC0U, 0xFFFF5A4DU, 0xFF66C7FFU, 0xFFFFFFFFU};
    return colors[mode - ACTION_ADD];
}

static uint32_t faded(uint32_t color, uint32_t alpha) { return (color & 0xFFFFFFU) | alpha << 24; }

/// The cells of a stamp's box: not 0 where one would change.
typedef struct block {
    karst_voxel *changes;
    int size[3];
} block;

static bool changes_at(const block *cells, const int at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < 0 || at[axis] >= cells->size[axis]) return false;
    }
    return cells->changes[at[0] + cells->size[0] * (at[1] + cells->size[1] * at[2])];
}

static void find_changes(preview *shown, const block *cells) {
    const int *size = cells->size, radius = size[0] / 2;
    const double reach = ball_reach(radius);
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        const int x = i % size[0] - radius, y = i / size[0] % size[1] - radius, z = i / size[0] / size[1] - radius;
        const bool is_covered = !shown->covered.is_ball || x * x + y * y + z * z <= reach * reach;
        cells->changes[i] = is_covered && (cells->changes[i] == KARST_AIR) == (shown->mode == ACTION_ADD);
        shown->cells += cells->changes[i];
    }
}

static void add_strips(preview *shown, const block *cells, int axis, bool faces_up) {
    const int along = (axis + 1) % 3, across = (axis + 2) % 3;
    for (int row = 0; row < cells->size[axis] * cells->size[across]; row++) {
        int at[3], next[3];
        at[axis] = row % cells->size[axis];
        next[axis] = at[axis] + (faces_up ? 1 : -1);
        at[across] = next[across] = row / cells->size[axis];
        strip *open = NULL;
        for (int i = 0; i < cells->size[along]; i++) {
            at[along] = next[along] = i;
            if (!changes_at(cells, at) || changes_at(cells, next)) {
                open = NULL;
            } else if (open) {
                open->length++;
            } else if (shown->count < COUNT_OF(shown->strips)) {
                open = &shown->strips[shown->count++];
                *open = (strip){{(uint16_t)at[0], (uint16_t)at[1], (uint16_t)at[2]}, 1, (uint8_t)axis, faces_up};
            }
        }
    }
}

static void work_out(preview *shown, const karst_grid *grid) {
    const karst_dbox room = box_around(shown->covered.box);
    const vector size = minus(room.max, room.min);
    shown->count = shown->cells = 0;
    shown->is_exact = false;
    if (size.x * size.y * size.z > MOST_CELLS_READ || fmax(size.x, fmax(size.y, size.z)) > LONGEST_SIDE) return;
    const size_t count = (size_t)(size.x * size.y * size.z);
    const block cells = {malloc(count * sizeof *cells.changes), {(int)size.x, (int)size.y, (int)size.z}};
    if (cells.changes && karst_grid_read(grid, shown->covered.box, cells.changes, count) == KARST_OK) {
        find_changes(shown, &cells);
        for (int side = 0; side < 6; side++) add_strips(shown, &cells, side / 2, side % 2);
        shown->is_exact = shown->count < COUNT_OF(shown->strips);
    }
    free(cells.changes);
}

static void draw_strips(const studio *app, const preview *shown, const karst_transform *space) {
    static const uint32_t alphas[] = {0x58, 0x90, 0x70}; // They differ by axis, so that the form can be read.
    const bool is_flat = app->camera.projection == KARST_ORTHOGRAPHIC;
    const vector eye = offset_from_world(space, minus(app->camera.eye, space->position));
    const vector back = offset_from_world(space, minus(app->camera.eye, app->camera.target));
    size_t drawn = 0;
    for (const strip *each = shown->strips; each < shown->strips + shown->count && drawn < MOST_STRIPS; each++) {
        const vector normal = axis_vector(each->axis), across = axis_vector((each->axis + 2) % 3);
        const vector along = scaled(axis_vector((each->axis + 1) % 3), each->length);
        const vector cell =
            plus(vector_of(shown->covered.box.min), (vector){each->first[0], each->first[1], each->first[2]});
        const vector start = plus(cell, scaled(normal, each->faces_up));
        if ((dot(normal, is_flat ? back : minus(eye, start)) > 0) != each->faces_up) continue;
        const vector corners[] = {to_world(space, start), to_world(space, plus(start, along)),
                                  to_world(space, plus(plus(start, along), across)),
                                  to_world(space, plus(start, across))};
        draw_quad(app, corners, faded(color_of(shown->mode), alphas[each->axis]));
        drawn++;
    }
}

/// A few cells of the plane that stands in for a surface, so that one sees where it lies.
static void draw_lattice(const studio *app, const aim *aimed) {
    const vector normal = normal_of(aimed->at);
    const vector middle = plus(vector_of(aimed->at.cell), scaled(plus(normal, (vector){1, 1, 1}), 0.5));
    const int axis = (aimed->at.face - 1) / 2;
    for (int way = 1; way <= 2; way++) {
        const vector across = axis_vector((axis + way) % 3), along = axis_vector((axis + 3 - way) % 3);
        for (int line = -LATTICE_REACH; line < LATTICE_REACH; line++) {
            const double offset = line + 0.5, half = sqrt(LATTICE_REACH * LATTICE_REACH - offset * offset) + 0.5;
            const vector through = plus(middle, scaled(across, offset));
            lens_draw_line(app, to_world(&aimed->space, minus(through, scaled(along, half))),
                           to_world(&aimed->space, plus(through, scaled(along, half))), 0x90808890U, 1);
        }
    }
}

void preview_show(const studio *app, preview *shown, const karst_grid *grid, const aim *aimed, stamp covered,
                  action mode) {
    if (memcmp(&shown->covered.box, &covered.box, sizeof covered.box) != 0 ||
        shown->covered.is_ball != covered.is_ball || shown->mode != mode || shown->entity.id != aimed->entity.id ||
        shown->revision != app->document.revision) {
        shown->covered = covered;
        shown->mode = mode;
        shown->entity = aimed->entity;
        shown->revision = app->document.revision;
        work_out(shown, grid);
    }
    if (!aimed->at.value) draw_lattice(app, aimed);
    if (shown->is_exact) draw_strips(app, shown, &aimed->space);
    const karst_dbox room = box_around(covered.box);
    if (!covered.is_ball) {
        draw_box(app, &aimed->space, room, 0x60000000U, 3);
        draw_box(app, &aimed->space, room, color_of(mode), 1);
    } else if (!shown->is_exact || shown->cells == 0) {
        draw_ball(app, to_world(&aimed->space, scaled(plus(room.min, room.max), 0.5)),
                  (room.max.x - room.min.x) / 2 * aimed->space.scale.x, aimed->space.rotation, color_of(mode));
    }
}
