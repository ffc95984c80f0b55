// Sets the soak's stage, and performs its actions.
#include "stage.h"

enum { GROUND_CACHE_BYTES = 1 << 20, STEP_RATE = 60 };

static karst_grid *create_ground(const karst_allocator *allocator) {
    const karst_setting settings[] = {{"seed", "14"}, {"relief", "8"}, {"feature_size", "32"}};
    karst_generator *generator;
    karst_grid *ground;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings,
                                                .setting_count = COUNT_OF(settings), .allocator = allocator),
                                     &generator));
    assert_ok(karst_grid_create_endless(
        KARST_DESC(karst_endless_desc, .generator = generator, .cache_bytes = GROUND_CACHE_BYTES), &ground));
    karst_generator_destroy(generator);
    return ground;
}

stage stage_create(const karst_allocator *allocator, const karst_tasks *tasks, uint64_t history_bytes) {
    stage self = {.ground = create_ground(allocator)};
    karst_grid_id id;
    karst_entity land;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = allocator), &self.scene));
    assert_ok(karst_scene_add_grid(self.scene, self.ground, KARST_DESC(karst_scene_grid_desc, .name = "ground"), &id));
    assert_ok(karst_entity_spawn(self.scene, NULL, &land));
    assert_ok(karst_entity_show(self.scene, land, id, 1));
    assert_ok(karst_entity_set_collider(self.scene, land, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS)));

    karst_character walker = {.struct_size = sizeof walker};
    assert_ok(karst_character_init(&walker, (karst_dvec3){0, STAGE_RELIEF + 1, 0}));
    assert_ok(karst_entity_spawn(self.scene, NULL, &self.walker));
    assert_ok(karst_entity_set_character(self.scene, self.walker, &walker));

    assert_ok(
        karst_history_create(self.scene, KARST_DESC(karst_history_desc, .max_bytes = history_bytes), &self.history));
    assert_ok(karst_physics_create(self.scene, KARST_DESC(karst_physics_desc, .tasks = tasks), &self.physics));
    return self;
}

void stage_destroy(stage *self) {
    karst_physics_destroy(self->physics);
    karst_history_destroy(self->history);
    karst_grid_destroy(self->ground);
    karst_scene_destroy(self->scene);
}

uint64_t hash_of_scene(const karst_scene *scene) {
    uint64_t hash;
    assert_ok(karst_scene_hash(scene, NULL, &hash));
    return hash;
}

karst_grid *ground_in(const karst_scene *scene) {
    return karst_scene_grid(scene, karst_scene_find_grid(scene, "ground"));
}

static karst_dvec3 point_of(karst_ivec3 cell) { return (karst_dvec3){cell.x, cell.y, cell.z}; }

static karst_status paste_turned(karst_grid *ground, karst_box box) {
    const karst_ivec3 offset = {box.min.x + box.max.x + 1, 5, box.min.z + box.max.z + 1};
    return karst_grid_paste(
        ground, ground, KARST_DESC(karst_paste_desc, .orientation = KARST_TURN_Y_180, .offset = offset, .box = &box),
        NULL);
}

static karst_status heal(karst_grid *ground, karst_box box) {
    karst_grid *untouched;
    assert_ok(karst_grid_generate(karst_grid_generator(ground), box, NULL, &untouched));
    const karst_status status =
        karst_grid_paste(ground, untouched, KARST_DESC(karst_paste_desc, .flags = KARST_PASTE_AIR, .box = &box), NULL);
    karst_grid_destroy(untouched);
    return status;
}

static karst_status step(stage *self, karst_ivec3 heading) {
    karst_wreckage fallen = {.struct_size = sizeof fallen};
    assert_ok(karst_entity_steer(self->scene, self->walker, point_of(heading), heading.y ? KARST_BUTTON_JUMP : 0));
    assert_ok(karst_physics_step(self->physics, 1.0 / STEP_RATE));
    const karst_status status = karst_physics_wreckage(self->physics, &fallen);
    self->pieces += fallen.piece_count;
    return status;
}

/// The land and the walker are the first two roots, and the ground is the first grid.
static karst_status sweep(karst_scene *scene, karst_entity walker) {
    for (karst_entity piece; (piece = karst_scene_next(scene, walker)).id;)
        assert_ok(karst_entity_despawn(scene, piece, 0));
    const karst_grid_id ground = karst_scene_find_grid(scene, "ground");
    for (karst_grid_id id; (id = karst_scene_next_grid(scene, ground)).id;)
        assert_ok(karst_scene_remove_grid(scene, id));
    return KARST_OK;
}

static karst_status perform(stage *self, const action *deed) {
    switch (deed->kind) {
    case ACTION_SET:
        return karst_grid_set(self->ground, deed->start, deed->value, NULL);
    case ACTION_BOX:
        return karst_grid_fill_box(self->ground, deed->start, deed->end, deed->value, NULL);
    case ACTION_BALL:
        return karst_grid_fill_ball(self->ground, deed->start, deed->radius, deed->value, NULL);
    case ACTION_CAPSULE:
        return karst_grid_fill_capsule(self->ground, deed->start, deed->end, deed->radius, deed->value, NULL);
    case ACTION_PASTE:
        return paste_turned(self->ground, between(deed->start, deed->end));
    case ACTION_HEAL:
        return heal(self->ground, between(deed->start, deed->end));
    case ACTION_BLAST:
        return karst_scene_blast(self->scene, point_of(deed->start), deed->radius, 100, NULL);
    case ACTION_TELEPORT:
        return karst_entity_teleport(self->scene, self->walker, point_of(deed->start));
    case ACTION_STEP:
        return step(self, deed->start);
    case ACTION_SWEEP:
        return sweep(self->scene, self->walker);
    case ACTION_COMMIT:
        return karst_history_commit(self->history, NULL);
    case ACTION_UNDO:
        return karst_history_undo(self->history);
    case ACTION_REDO:
        return karst_history_redo(self->history);
    case ACTION_CHECK:
        assert_int_equal(hash_of_scene(self->scene), deed->hash);
    }
    return KARST_OK;
}

void stage_perform(stage *self, const action *deed) { assert_ok(perform(self, deed)); }
