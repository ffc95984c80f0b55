// Makes and frees a karst_physics, and runs the stages of a step.
#include "physics/physics.h"

#include "base/desc.h"
#include "base/failure.h"
#include "base/tasks.h"
#include "physics/character.h"
#include "physics/destruction.h"
#include "physics/fallback.h"
#include "physics/timing.h"

karst_status karst_physics_create(karst_scene *scene, const karst_physics_desc *desc, karst_physics **physics) {
    karst_physics_desc options;
    karst_tasks tasks;
    REQUIRE(physics);
    TRY(kst_scene_check_editable(scene));
    TRY(DESC_READ(karst_physics_desc, &options, desc));
    TRY(DESC_READ(karst_tasks, &tasks, options.tasks));
    karst_physics *made = kst_allocate(&scene->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = (karst_physics){.scene = scene, .allocator = &scene->allocator, .tasks = tasks};
    *physics = made;
    return KARST_OK;
}

static void free_step_arrays(karst_physics *physics) {
    const karst_allocator *allocator = physics->allocator;
    for (size_t i = 0; i < physics->stores.count; i++) ARRAY_FREE(allocator, &physics->stores.items[i]);
    for (size_t i = 0; i < physics->batches.count; i++) {
        ARRAY_FREE(allocator, &physics->batches.items[i].scratch);
        ARRAY_FREE(allocator, &physics->batches.items[i].bundles);
    }
    ARRAY_FREE(allocator, &physics->examined);
    ARRAY_FREE(allocator, &physics->near);
    ARRAY_FREE(allocator, &physics->wetting);
    ARRAY_FREE(allocator, &physics->spans);
    ARRAY_FREE(allocator, &physics->pairs);
    ARRAY_FREE(allocator, &physics->meetings);
    ARRAY_FREE(allocator, &physics->stores);
    ARRAY_FREE(allocator, &physics->solved);
    ARRAY_FREE(allocator, &physics->pair_order);
    ARRAY_FREE(allocator, &physics->batches);
    ARRAY_FREE(allocator, &physics->island_scratch);
    ARRAY_FREE(allocator, &physics->events);
}

void karst_physics_destroy(karst_physics *physics) {
    if (!physics) return;
    const karst_allocator *allocator = physics->allocator;
    kst_census_clear(physics);
    kst_residents_free(physics);
    kst_wrecker_free(physics->wrecker);
    free_step_arrays(physics);
    ARRAY_FREE(allocator, &physics->bodies);
    ARRAY_FREE(allocator, &physics->solids);
    ARRAY_FREE(allocator, &physics->present);
    ARRAY_FREE(allocator, &physics->stale);
    ARRAY_FREE(allocator, &physics->lively);
    ARRAY_FREE(allocator, &physics->suspects);
    ARRAY_FREE(allocator, &physics->boxes.nodes);
    kst_release(allocator, physics, sizeof *physics);
}

typedef struct solve_job {
    karst_physics *physics;
    shared_failure failure;
} solve_job;

static void solve_batch(void *context, uint32_t index) {
    solve_job *job = context;
    failure_note(&job->failure, kst_solve(job->physics, &job->physics->batches.items[index]));
}

static karst_status move_bodies(karst_physics *physics) {
    solve_job job = {.physics = physics};
    size_t batches;
    TRY(kst_pairs_find(physics));
    TRY(kst_islands_settle(physics, &batches));
    run_tasks(&physics->tasks, solve_batch, &job, (uint32_t)batches);
    TRY(failure_report(&job.failure));
    TRY(kst_sweep_fast_bodies(physics));
    TRY(kst_commit(physics));
    return kst_census_follow(physics);
}

static karst_status step_once(karst_physics *physics, double seconds) {
    static const builtin_type *const written[] = {&kst_body_type, &kst_contacts_type, &kst_character_type,
                                                  &kst_sightings_type};
    const size_t event_count = physics->events.count;
    fallback before;
    table *characters;
    TRY(kst_builtin_table(physics->scene, &kst_character_type, &characters));
    const bool has_characters = kst_table_next(characters, 1) != UINT32_MAX;
    TRY(kst_fallback_begin(&before, physics->scene, written, has_characters ? 4 : 3));
    karst_status status = kst_census_take(physics);
    physics->seconds = seconds;
    if (status == KARST_OK && has_characters) status = kst_characters_brace(physics);
    if (status == KARST_OK) status = move_bodies(physics);
    if (status == KARST_OK && has_characters) status = kst_characters_fend_off(physics);
    if (status == KARST_OK && has_characters) status = kst_characters_move(physics);
    physics->seconds = 0;
    kst_residents_age(physics, true);
    if (status != KARST_OK) {
        kst_census_clear(physics);
        physics->events.count = event_count;
    }
    return kst_fallback_end(&before, status);
}

karst_status karst_physics_step(karst_physics *physics, double seconds) {
    REQUIRE(physics);
    int64_t parts;
    TRY(count_parts(seconds, &parts));
    physics->events.count = 0;
    kst_wrecker_clear(physics->wrecker);
    if (parts == 0) return kst_census_take(physics);
    physics->whole_seconds = seconds;
    for (int64_t i = 0; i < parts; i++) {
        physics->is_later_part = i > 0;
        const karst_status status = kst_destruction_begin(physics, 0);
        TRY(kst_destruction_end(physics, status == KARST_OK ? step_once(physics, seconds / (double)parts) : status));
    }
    return KARST_OK;
}

const karst_contact_event *karst_physics_events(const karst_physics *physics, size_t *count) {
    if (count) *count = physics ? physics->events.count : 0;
    return physics ? physics->events.items : NULL;
}

karst_status karst_physics_measure(const karst_physics *physics, karst_physics_stats *stats) {
    REQUIRE(physics);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_physics_stats"));
    karst_physics_stats found = physics->stats;
    found.bricks = physics->residents.count;
    for (size_t i = 0; i < physics->residents.count; i++)
        found.brick_bytes += sizeof(resident) + brick_bytes(physics->residents.items[i].filled);
    kst_desc_fill(stats, &found, sizeof found);
    return KARST_OK;
}
