// The map: the endless grid if there is one, and otherwise all of the scene as one grid.
#include "parts.h"

#include <stdlib.h>

enum { COLUMNS_A_SECOND = 1 << 21, MOST_COLUMNS_IN_VIEW = 2048 * 2048, MOST_FLATTENED_SIDE = 2048, LEAST_RELIEF = 256 };

static const double land_scale = 1.5, largest_scale = 64, framed_share = 0.7;

void chart_release(chart *plan) {
    karst_map_destroy(plan->map);
    karst_grid_destroy(plan->flattened);
    free(plan->image.pixels);
    *plan = (chart){0};
}

static problem flatten(chart *plan, const stage *set, const placements *shown) {
    const vector size = minus(set->bounds.max, set->bounds.min);
    double voxel = set->pace;
    for (size_t i = 0; i < shown->count; i++) voxel = fmin(voxel, shown->items[i].voxel_size);
    while (fmax(size.x, size.z) / voxel > MOST_FLATTENED_SIDE) voxel *= 2;
    karst_grid *flattened = NULL;
    TRY_KARST(karst_scene_flatten(set->scene, voxel, &flattened));
    karst_grid_destroy(plan->flattened);
    plan->flattened = flattened;
    plan->placed = (placement){.grid = flattened, .rotation.w = 1, .voxel_size = voxel};
    return NULL;
}

static problem choose_grid(chart *plan, const stage *set) {
    placements shown = {0};
    problem result = list_placements(set->scene, &shown) == KARST_OK ? NULL : OUT_OF_MEMORY;
    const placement *whole = shown.count == 1 && shown.items->rotation.w == 1 ? shown.items : first_endless(&shown);
    if (!result && whole) plan->placed = *whole;
    if (!result && !whole) result = flatten(plan, set, &shown);
    free(shown.items);
    plan->revision = set->revision;
    return result;
}

static vector in_cells(const chart *plan, vector point) {
    const karst_quat turn = plan->placed.rotation, back = {-turn.x, -turn.y, -turn.z, turn.w};
    return scaled(turned(minus(point, plan->placed.origin), back), 1 / plan->placed.voxel_size);
}

problem chart_start(chart *plan, const stage *set, screen view, vector around) {
    chart_release(plan);
    TRY(choose_grid(plan, set));
    const vector low = in_cells(plan, set->bounds.min), size = minus(in_cells(plan, set->bounds.max), low);
    const vector middle = set->land_count ? in_cells(plan, around) : plus(low, scaled(size, 0.5));
    plan->x = middle.x;
    plan->z = middle.z;
    plan->scale = set->land_count ? land_scale : framed_share * fmin(view.width / size.x, view.height / size.z);
    const karst_map_desc *heights =
        KARST_DESC(karst_map_desc, .low_ground = low.y, .high_ground = low.y + fmax(size.y, LEAST_RELIEF));
    return problem_of(karst_map_create(set->land_count ? NULL : heights, &plan->map));
}

void chart_pan(chart *plan, double right, double down) {
    plan->x -= right / plan->scale;
    plan->z -= down / plan->scale;
}

problem chart_draw(chart *plan, const stage *set, screen view, double seconds) {
    // Flattening takes too long for every frame of a fall.
    if (plan->revision != set->revision && !(plan->flattened && set->is_moving)) TRY(choose_grid(plan, set));
    const double least_scale = sqrt((double)view.width * view.height / MOST_COLUMNS_IN_VIEW);
    plan->scale = clamped(plan->scale, fmax(least_scale, 1 / largest_scale), largest_scale);
    TRY(image_resize(&plan->image, view.width, view.height));
    TRY_KARST(karst_map_draw(plan->map, plan->placed.grid,
                             KARST_DESC(karst_map_picture, .width = view.width, .height = view.height,
                                        .budget = (uint32_t)(seconds * COLUMNS_A_SECOND),
                                        .left = plan->x - view.width / plan->scale / 2,
                                        .top = plan->z - view.height / plan->scale / 2, .scale = plan->scale,
                                        .pixels = plan->image.pixels)));
    plan->stats.struct_size = sizeof plan->stats;
    return problem_of(karst_map_measure(plan->map, &plan->stats));
}

vector chart_locate(const chart *plan, vector point) {
    return scaled(minus(in_cells(plan, point), (vector){plan->x, 0, plan->z}), plan->scale);
}
