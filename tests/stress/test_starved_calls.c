// Every kind of edit and every mesher, with each allocation refused in turn.
#include "famine.h"

#include "io/scratch.h"

#include "core/grids.h"

static karst_voxel stripes(__attribute__((unused)) void *user, karst_ivec3 cell,
                           __attribute__((unused)) karst_voxel value) {
    return cell.y % 2 ? GREEN : BLUE;
}

static void count_removed(void *user, karst_voxel value, uint64_t count) { ((subject *)user)->result += value * count; }

static karst_status set(subject *self) { return karst_grid_set(self->grid, at(300, 9, 9), BLUE, NULL); }

static karst_status set_many(subject *self) {
    return karst_grid_set_many(self->grid, (karst_ivec3[]){all(8), all(70)}, (karst_voxel[]){KARST_AIR, BLUE}, 2, NULL);
}

static karst_status fill_box(subject *self) {
    return karst_grid_fill_box(self->grid, all(4), all(8), BLUE, KARST_DESC(karst_edit_desc, .color = stripes));
}

static karst_status fill_vast_box(subject *self) {
    return karst_grid_fill_box(self->grid, all(64), all(575), BLUE, NULL);
}

static karst_status carve_ball(subject *self) {
    return karst_grid_fill_ball(
        self->grid, all(7), 2, KARST_AIR,
        KARST_DESC(karst_edit_desc, .wall_color = stripes, .removed = count_removed, .user = self));
}

static karst_status fill_capsule(subject *self) {
    return karst_grid_fill_capsule(self->grid, all(3), all(20), 2, BLUE, NULL);
}

static karst_status write_array(subject *self) {
    return karst_grid_write(self->grid, between(all(8), at(10, 8, 8)), (karst_voxel[]){BLUE, 0, GREEN}, 3, NULL);
}

/// The block set gains a block, a texture, and that block turned.
static karst_status paste(subject *self) {
    return karst_grid_paste(self->grid, self->other,
                            KARST_DESC(karst_paste_desc, .orientation = KARST_TURN_Y_90, .offset = {0, 0, 20}), NULL);
}

static karst_status clear(subject *self) {
    return karst_grid_clear(self->other, KARST_DESC(karst_edit_desc, .removed = count_removed, .user = self));
}

static karst_status pack(subject *self) { return karst_grid_pack(self->other); }

static karst_status carve(subject *self) { return karst_scene_carve(self->scene, (karst_dvec3){10, 9, 8}, 3, NULL); }

static karst_status blast(subject *self) { return karst_scene_blast(self->scene, (karst_dvec3){10, 9, 8}, 3, 1, NULL); }

static void change_scene(subject *self) {
    assert_ok(paste(self));
    assert_ok(karst_entity_spawn(self->scene, NULL, NULL));
}

static void begin_step(subject *self) {
    assert_ok(karst_history_create(self->scene, NULL, &self->history));
    change_scene(self);
}

static karst_status commit(subject *self) { return karst_history_commit(self->history, "step"); }

static karst_status undo(subject *self) { return karst_history_undo(self->history); }

static karst_status redo(subject *self) { return karst_history_redo(self->history); }

static void make_step(subject *self) {
    begin_step(self);
    assert_ok(commit(self));
}

static void make_and_undo_step(subject *self) {
    make_step(self);
    assert_ok(undo(self));
}

static bytes difference;

static void make_difference(subject *self) {
    karst_scene *before;
    assert_ok(karst_scene_freeze(self->scene, &before));
    change_scene(self);
    difference.size = 0;
    assert_ok(karst_scene_diff(before, self->scene, NULL, append_bytes, &difference));
    assert_ok(karst_scene_restore(self->scene, before));
    karst_scene_destroy(before);
}

static karst_status apply(subject *self) { return karst_scene_apply(self->scene, difference.data, difference.size); }

#define TRIAL(function, ...)                                                                                           \
    { #function, .call = function, __VA_ARGS__ }

TEST(every_edit_survives) {
    static const trial EDITS[] = {
        TRIAL(set),
        TRIAL(set_many),
        TRIAL(fill_box),
        TRIAL(fill_vast_box),
        TRIAL(carve_ball),
        TRIAL(fill_capsule),
        TRIAL(write_array),
        TRIAL(paste),
        TRIAL(carve),
        TRIAL(blast),
        TRIAL(commit, begin_step),
        TRIAL(undo, make_step),
        TRIAL(redo, make_and_undo_step),
        TRIAL(apply, make_difference),
    };
    for (size_t i = 0; i < 2 * COUNT_OF(EDITS); i++) {
        trial edit = EDITS[i / 2];
        edit.is_endless = i % 2;
        assert_survives_famine(edit);
    }
    assert_survives_famine((trial)TRIAL(clear));
    assert_survives_famine((trial)TRIAL(pack));
    free(difference.data);
}

static karst_status read_grid(void *user, karst_box box, karst_voxel *values) {
    return karst_grid_read(user, box, values, box_volume(box));
}

static uint64_t hash_of_mesh(const karst_mesh *mesh) {
    if (mesh->quads) return hash_bytes(0, mesh->quads, mesh->quad_count * sizeof *mesh->quads);
    return mesh->vertices ? hash_bytes(0, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices)
                          : hash_bytes(0, mesh->positions, 3 * sizeof(float) * mesh->vertex_count);
}

static karst_status mesh_either(subject *self, bool is_of_array) {
    const karst_box section = between(all(0), all(15));
    karst_mesh_desc desc = *(const karst_mesh_desc *)self->options;
    desc.allocator = self->allocator;
    karst_mesh *mesh = NULL;
    const karst_status status =
        is_of_array ? karst_voxels_mesh(read_grid, self->grid, karst_grid_blocks(self->grid), section, &desc, &mesh)
                    : karst_grid_mesh(self->grid, section, &desc, &mesh);
    if (mesh) self->result = hash_of_mesh(mesh);
    karst_mesh_destroy(mesh);
    return status;
}

static karst_status mesh_grid(subject *self) { return mesh_either(self, false); }

static karst_status mesh_array(subject *self) { return mesh_either(self, true); }

static karst_status mesh_by_cache(subject *self) {
    karst_mesh_cache *cache = NULL;
    karst_status status =
        karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .allocator = self->allocator), &cache);
    if (status == KARST_OK) status = karst_mesh_cache_add_profile(cache, self->options, NULL);
    if (status == KARST_OK) status = karst_mesh_cache_flush(cache, self->grid);
    for (karst_mesh_event event; status == KARST_OK && karst_mesh_cache_poll(cache, &event);)
        self->result += hash_of_mesh(event.mesh);
    karst_mesh_cache_destroy(cache);
    return status;
}

static void add_smooth_block(subject *self) {
    karst_voxel clay;
    assert_ok(karst_blocks_add(karst_grid_blocks(self->grid),
                               KARST_DESC(karst_block, .name = "clay", .flags = KARST_BLOCK_SMOOTH), &clay));
    assert_ok(karst_grid_fill_ball(self->grid, all(6), 2, clay, NULL));
}

TEST(every_mesher_survives) {
    static const uint32_t FLAGS[] = {KARST_MESH_OCCLUSION | KARST_MESH_INDEX16, KARST_MESH_WATERTIGHT,
                                     KARST_MESH_SEPARATE | KARST_MESH_FROM_AFAR, KARST_MESH_PACKED};
    for (karst_mesher mesher = 0; mesher < KARST_MESHER_CUSTOM; mesher++) {
        for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
            if (FLAGS[i] == KARST_MESH_PACKED && mesher > KARST_MESHER_SIMPLE) continue;
            const karst_mesh_desc *desc = KARST_DESC(karst_mesh_desc, .mesher = mesher, .flags = FLAGS[i]);
            assert_survives_famine((trial)TRIAL(mesh_grid, add_smooth_block, .options = desc));
            assert_survives_famine((trial)TRIAL(mesh_array, add_smooth_block, .options = desc));
            if (i == 0) assert_survives_famine((trial)TRIAL(mesh_by_cache, add_smooth_block, .options = desc));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_edit_survives), scratch_test(every_mesher_survives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
