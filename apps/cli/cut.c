// Cuts the endless or lone grids of a scene to the box of --box.
#include "cut.h"

#include "placements.h"

#include <karst/edit.h>
#include <karst/world.h>

/// The cut takes the whole grid's name, and its place in each entity.
static karst_status cut_grid(karst_scene *scene, karst_grid_id whole, const karst_box *box) {
    karst_grid *cut = NULL;
    karst_grid_id id = {0};
    karst_status status = karst_grid_copy(karst_scene_grid(scene, whole), box, &cut);
    if (status == KARST_OK) status = karst_grid_pack(cut);
    if (status == KARST_OK)
        status = karst_scene_add_grid(
            scene, cut, KARST_DESC(karst_scene_grid_desc, .name = karst_scene_grid_name(scene, whole)), &id);
    karst_grid_destroy(cut);
    for (karst_entity entity = {0}; status == KARST_OK && (entity = karst_scene_next(scene, entity)).id;) {
        const void *data = NULL;
        status = karst_component_get(scene, entity, KARST_PLACED_GRID, &data);
        const karst_placed_grid *placed = data;
        if (placed && placed->grid.id == whole.id) status = karst_entity_show(scene, entity, id, placed->voxel_size);
    }
    return status == KARST_OK ? karst_scene_remove_grid(scene, whole) : status;
}

exit_code cut_to_box(karst_scene *scene, const karst_box *box, const char *name, kept_error *failed) {
    const karst_placed_grid *only = only_placement(scene);
    karst_status status = KARST_OK;
    bool has_cut = false;
    for (karst_grid_id id = {0}; status == KARST_OK && (id = karst_scene_next_grid(scene, id)).id;) {
        if (!karst_grid_generator(karst_scene_grid(scene, id))) continue;
        status = cut_grid(scene, id, box);
        has_cut = true;
    }
    if (has_cut) return keep_status(failed, name, status);
    if (only) return keep_status(failed, name, cut_grid(scene, only->grid, box));
    return keep_failure(failed, EXIT_USAGE, "%s: --box is for an endless world or a lone grid, and this is neither",
                        name);
}
