// Plays the soak's game, frame by frame.
#include "game.h"

enum {
    SITE_SPACING = 80,
    SITE_REACH = 24,  ///< Edits are centred within this of a site's middle,
    SITE_MARGIN = 14, ///< and reach no farther than this from there.
    SITES_KEPT = 5,   ///< So the ground that is healed has been evicted.
    FRAMES_A_SITE = 60,
    FRAMES_A_SAVE = 25,
    LOAD_RADIUS = 64,
    HISTORY_BYTES = 1 << 20,
};

static karst_ivec3 site_middle(int32_t site) { return at(site * SITE_SPACING, 0, site % 3 * 20); }

static karst_box site_box(int32_t site) { return cube_around(site_middle(site), SITE_REACH + SITE_MARGIN); }

karst_box game_trail(const game *self) {
    karst_box trail = empty_box();
    for (int32_t back = 0; back <= SITES_KEPT; back++) trail = box_union(trail, site_box(self->sites - back));
    return trail;
}

static void act(game *self, action deed) {
    stage_perform(&self->stage, &deed);
    assert_int_equal(fwrite(&deed, sizeof deed, 1, self->record), 1);
    self->counts[deed.kind]++;
}

static void *save(void *user) {
    background_save *job = user;
    if (karst_world_file_save(job->file, job->frozen) != KARST_OK)
        (void)snprintf(job->error, sizeof job->error, "%s", karst_last_error());
    return NULL;
}

static void finish_save(background_save *job) {
    if (!job->frozen) return;
    assert_int_equal(pthread_join(job->thread, NULL), 0);
    assert_string_equal(job->error, "");
    karst_scene_destroy(job->frozen);
    job->frozen = NULL;
}

static void start_save(game *self) {
    finish_save(&self->saving);
    act(self, (action){ACTION_CHECK, .hash = hash_of_scene(self->stage.scene)});
    assert_ok(karst_scene_freeze(self->stage.scene, &self->saving.frozen));
    assert_int_equal(pthread_create(&self->saving.thread, NULL, save, &self->saving), 0);
}

static void take_meshes(game *self) {
    for (karst_mesh_event event; karst_mesh_cache_poll(self->meshes, &event);)
        assert_true(event.change == KARST_SECTION_REMOVED || event.mesh->index_count > 0);
}

static void stream_and_mesh(game *self) {
    assert_ok(karst_stream_pump(self->stream, NULL));
    assert_ok(karst_mesh_cache_update(self->meshes, self->stage.ground, NULL));
    take_meshes(self);
}

static karst_history_stats history_of(const game *self) {
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_history_measure(self->stage.history, &stats));
    return stats;
}

static karst_ivec3 random_spot(game *self) {
    karst_box spots = cube_around(site_middle(self->sites), SITE_REACH);
    spots.min.y = -STAGE_RELIEF;
    spots.max.y = STAGE_RELIEF;
    return random_cell(&self->random, spots);
}

static void edit_at_random(game *self) {
    rng *random = &self->random;
    action deed = {.kind = (action_kind)rng_between(random, ACTION_SET, ACTION_PASTE)};
    deed.value = rng_one_in(random, 2) ? KARST_AIR : RED + rng_below(random, 200);
    deed.start = random_spot(self);
    deed.end = random_cell(random, cube_around(deed.start, 7));
    deed.radius = rng_real(random, 0, 6);
    act(self, deed);
}

static void fell_a_tower(game *self) {
    karst_ivec3 foot = random_spot(self);
    foot.y = -STAGE_RELIEF;
    act(self, (action){ACTION_BOX, BLUE, foot, .end = plus(foot, at(2, 2 * STAGE_RELIEF + 16, 2))});
    act(self, (action){ACTION_BLAST, .start = plus(foot, at(1, 2 * STAGE_RELIEF + 6, 1)), .radius = 3.5});
}

static void undo_and_redo(game *self) {
    act(self, (action){.kind = ACTION_COMMIT});
    uint32_t undone = 0;
    for (; !rng_one_in(&self->random, 3) && history_of(self).undo_steps && history_of(self).state != self->arrival;
         undone++) {
        act(self, (action){.kind = ACTION_UNDO});
        stream_and_mesh(self);
    }
    for (uint32_t left = rng_below(&self->random, undone + 1); left > 0 && history_of(self).redo_steps; left--)
        act(self, (action){.kind = ACTION_REDO});
}

/// A pit so vast that it is kept as a shape. No healing removes one, so it is undone.
static void dig_and_regret(game *self) {
    act(self, (action){.kind = ACTION_COMMIT});
    act(self, (action){ACTION_BOX, KARST_AIR, random_spot(self), .end = plus(site_middle(self->sites), all(600))});
    stream_and_mesh(self);
    act(self, (action){.kind = ACTION_UNDO});
}

static void play_frame(game *self, int frame) {
    rng *random = &self->random;
    const karst_ivec3 middle = site_middle(self->sites);
    const karst_dvec3 eye = {middle.x + SITE_SPACING * ((double)frame / FRAMES_A_SITE - 0.5), 0, middle.z};
    assert_ok(karst_stream_set_viewer(self->stream, self->viewer,
                                      KARST_DESC(karst_viewer_desc, .position = eye, .load_radius = LOAD_RADIUS)));
    if (rng_one_in(random, 2)) edit_at_random(self);
    if (rng_one_in(random, 20)) fell_a_tower(self);
    if (rng_one_in(random, 20)) act(self, (action){ACTION_BLAST, .start = random_spot(self), .radius = 5});
    act(self, (action){ACTION_STEP, .start = random_cell(random, cube_around(all(0), 1))});
    if (rng_one_in(random, 4)) act(self, (action){.kind = ACTION_COMMIT});
    if (rng_one_in(random, 15)) undo_and_redo(self);
    if (rng_one_in(random, 200)) dig_and_regret(self);
    if (frame % FRAMES_A_SAVE == 0) start_save(self);
    stream_and_mesh(self);
}

void game_play_site(game *self) {
    const karst_box healed = site_box(++self->sites - SITES_KEPT);
    act(self, (action){.kind = ACTION_SWEEP});
    act(self, (action){ACTION_HEAL, .start = healed.min, .end = healed.max});
    act(self, (action){ACTION_TELEPORT, .start = plus(site_middle(self->sites), at(0, STAGE_RELIEF + 1, 0))});
    act(self, (action){.kind = ACTION_COMMIT});
    self->arrival = history_of(self).state;
    for (int frame = 0; frame < FRAMES_A_SITE; frame++) play_frame(self, frame);
}

void game_rest(game *self) {
    start_save(self);
    assert_ok(karst_stream_flush(self->stream));
    assert_ok(karst_mesh_cache_flush(self->meshes, self->stage.ground));
    take_meshes(self);
    finish_save(&self->saving);
}

void game_begin(game *self, const char *world_path, const karst_allocator *allocator) {
    *self = (game){.random = {14}, .record = fopen("record", "w+b")};
    assert_non_null(self->record);
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 2, .allocator = allocator), &self->pool));
    self->stage = stage_create(allocator, karst_pool_tasks(self->pool), HISTORY_BYTES);
    assert_ok(karst_world_file_create(world_path, self->stage.scene, &self->saving.file));
    assert_ok(karst_stream_create(self->stage.ground, KARST_DESC(karst_stream_desc, .far_levels = 1, .workers = 2),
                                  &self->stream));
    assert_ok(karst_stream_add_viewer(self->stream, KARST_DESC(karst_viewer_desc, .load_radius = LOAD_RADIUS),
                                      &self->viewer));
    assert_ok(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .workers = 1, .allocator = allocator),
                                      &self->meshes));
    assert_ok(karst_mesh_cache_add_profile(self->meshes, NULL, NULL));
}

void game_end(game *self) {
    karst_mesh_cache_destroy(self->meshes);
    karst_stream_destroy(self->stream);
    karst_world_file_close(self->saving.file);
    stage_destroy(&self->stage);
    karst_pool_destroy(self->pool);
}
