// The hierarchy: all world transforms in one pass, against a plain loop over a sorted array; spawning and reparenting.
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { ENTITIES = 10000, LEVELS = 5, MOVES_PER_ENTITY = 4 };

/// One tree, both as a scene and as arrays in which each level follows the one above.
typedef struct forest {
    size_t count;
    size_t level_starts[LEVELS + 1];
    uint32_t *parents; ///< Unused on the first level.
    karst_transform *locals, *plain_worlds;
    karst_scene *scene;
    karst_entity *entities;
    karst_transform *worlds; ///< By the entities' indices.
    uint64_t random;
} forest;

static inline karst_dvec3 cross(karst_dvec3 a, karst_dvec3 b) {
    return (karst_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The library's arithmetic, operation for operation.
static inline karst_transform compose(const karst_transform *parent, const karst_transform *local) {
    const karst_quat a = parent->rotation, b = local->rotation;
    const karst_dvec3 origin = parent->position, scale = parent->scale, axis = {a.x, a.y, a.z};
    const karst_dvec3 v = {scale.x * local->position.x, scale.y * local->position.y, scale.z * local->position.z};
    const karst_dvec3 once = cross(axis, v), t = {2 * once.x, 2 * once.y, 2 * once.z}, u = cross(axis, t);
    return (karst_transform){
        {origin.x + (v.x + t.x * a.w + u.x), origin.y + (v.y + t.y * a.w + u.y), origin.z + (v.z + t.z * a.w + u.z)},
        {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z},
        {scale.x * local->scale.x, scale.y * local->scale.y, scale.z * local->scale.z},
    };
}

static double plain_pass(void *context) {
    const forest *trees = context;
    const karst_transform *restrict locals = trees->locals;
    karst_transform *restrict worlds = trees->plain_worlds;
    double start = clock_seconds();
    for (size_t i = 0; i < trees->level_starts[1]; i++) worlds[i] = locals[i];
    for (size_t i = trees->level_starts[1]; i < trees->count; i++) {
        worlds[i] = compose(&worlds[trees->parents[i]], &locals[i]);
    }
    return clock_seconds() - start;
}

static double scene_pass(void *context) {
    const forest *trees = context;
    double start = clock_seconds();
    require(karst_scene_world_transforms(trees->scene, trees->worlds, karst_scene_index_limit(trees->scene)));
    return clock_seconds() - start;
}

/// Each pass runs twice and the second counts, so that neither pays for what the other pushed out of the cache.
static double warm_plain_pass(void *context) {
    plain_pass(context);
    return plain_pass(context);
}

static double warm_scene_pass(void *context) {
    scene_pass(context);
    return scene_pass(context);
}

static karst_transform random_transform(uint64_t *random) {
    double v[8];
    for (size_t i = 0; i < COUNT_OF(v); i++) v[i] = random_fraction(random) + 0.5;
    const karst_quat turn = karst_quat_turn((karst_dvec3){v[3], v[4], v[5]}, 360 * v[6]);
    return (karst_transform){{v[0], v[1], v[2]}, turn, {v[7], v[7], v[7]}};
}

/// Gives each entity a random parent on the level above, and sorts nothing.
static void choose_parents(forest *trees) {
    const size_t *starts = trees->level_starts;
    for (size_t level = 1; level < LEVELS; level++) {
        for (size_t i = starts[level]; i < starts[level + 1]; i++) {
            trees->parents[i] =
                (uint32_t)random_between(&trees->random, (int32_t)starts[level - 1], (int32_t)starts[level] - 1);
        }
    }
}

static karst_entity parent_of(const forest *trees, size_t i) {
    return i < trees->level_starts[1] ? (karst_entity){0} : trees->entities[trees->parents[i]];
}

static void start_scene(forest *trees) {
    karst_scene_destroy(trees->scene);
    require(karst_scene_create(NULL, &trees->scene));
}

static void spawn(forest *trees, size_t i, karst_entity parent) {
    const karst_entity_desc *desc = KARST_DESC(karst_entity_desc, .parent = parent, .transform = &trees->locals[i]);
    require(karst_entity_spawn(trees->scene, desc, &trees->entities[i]));
}

static double spawn_all(void *context) {
    forest *trees = context;
    start_scene(trees);
    double start = clock_seconds();
    for (size_t i = 0; i < trees->count; i++) spawn(trees, i, parent_of(trees, i));
    return clock_seconds() - start;
}

static double reparent_all(void *context) {
    forest *trees = context;
    choose_parents(trees);
    double start = clock_seconds();
    for (size_t i = 0; i < trees->count; i++) {
        require(karst_entity_reparent(trees->scene, trees->entities[i], parent_of(trees, i), NULL));
    }
    return clock_seconds() - start;
}

/// Spawns the entities in random order before linking them, so that half come before their parents.
static void scramble(forest *trees) {
    size_t *order = allocate(trees->count, sizeof *order);
    for (size_t i = 0; i < trees->count; i++) {
        const size_t other = (size_t)random_between(&trees->random, 0, (int32_t)i);
        order[i] = order[other];
        order[other] = i;
    }
    start_scene(trees);
    for (size_t i = 0; i < trees->count; i++) spawn(trees, order[i], (karst_entity){0});
    for (int i = 0; i < MOVES_PER_ENTITY; i++) reparent_all(trees);
    free(order);
}

/// Each level is three times as large as the one above.
static forest plant(size_t count) {
    forest trees = {
        .count = count,
        .level_starts = {0, count / 121, count * 4 / 121, count * 13 / 121, count * 40 / 121, count},
        .parents = allocate(count, sizeof(uint32_t)),
        .locals = allocate(count, sizeof(karst_transform)),
        .plain_worlds = allocate(count, sizeof(karst_transform)),
        .entities = allocate(count, sizeof(karst_entity)),
    };
    for (size_t i = 0; i < count; i++) trees.locals[i] = random_transform(&trees.random);
    choose_parents(&trees);
    spawn_all(&trees);
    trees.worlds = allocate(karst_scene_index_limit(trees.scene), sizeof(karst_transform));
    return trees;
}

static void fell(forest *trees) {
    karst_scene_destroy(trees->scene);
    free(trees->parents);
    free(trees->locals);
    free(trees->plain_worlds);
    free(trees->entities);
    free(trees->worlds);
}

static void check_worlds(const forest *trees) {
    for (size_t i = 0; i < trees->count; i++) {
        const karst_transform a = trees->plain_worlds[i], b = trees->worlds[karst_entity_index(trees->entities[i])];
        const double error = fabs(a.position.x - b.position.x) + fabs(a.position.y - b.position.y) +
                             fabs(a.position.z - b.position.z) + fabs(a.rotation.x - b.rotation.x) +
                             fabs(a.rotation.y - b.rotation.y) + fabs(a.rotation.z - b.rotation.z) +
                             fabs(a.rotation.w - b.rotation.w) + fabs(a.scale.x - b.scale.x);
        if (!(error < 1e-9)) fail("hierarchy: the scene and the plain loop disagree on entity %zu", i);
    }
}

static void measure_worlds(bench *run, forest *small, forest *large, bool scrambled) {
    contender passes[] = {
        {.run = warm_scene_pass, .context = small},
        {.run = warm_plain_pass, .context = small},
        {.run = warm_scene_pass, .context = large},
        {.run = warm_plain_pass, .context = large},
    };
    race(passes, COUNT_OF(passes), run->rounds * SHORT_WORK_REPEATS);
    check_worlds(small);
    check_worlds(large);

    row time = {passes[0].best_seconds * 1e6, "us", passes[1].best_seconds * 1e6, .peer_name = "plain loop"};
    row growth = {passes[2].best_seconds / passes[0].best_seconds, "x", passes[3].best_seconds / passes[1].best_seconds,
                  .peer_name = "plain loop"};
    if (!scrambled) {
        time.goal = (goal){RATIO_AT_MOST, 1.25};
        growth.goal = (goal){VALUE_AT_MOST, 12};
    }
    report_row(&run->report, time, "worlds%s", scrambled ? " scrambled" : "");
    report_row(&run->report, growth, "worlds%s, ten times as many", scrambled ? " scrambled" : "");
}

static void measure_rate(bench *run, const char *name, double (*work)(void *), forest *trees) {
    const double seconds = best_of(work, trees, run->rounds * SHORT_WORK_REPEATS);
    report_row(&run->report, (row){.value = (double)trees->count / seconds * 1e-6, .unit = "M/s"}, "%s", name);
}

void bench_hierarchy(bench *run) {
    forest small = plant(ENTITIES), large = plant(10 * ENTITIES);
    measure_worlds(run, &small, &large, false);
    scramble(&small);
    scramble(&large);
    measure_worlds(run, &small, &large, true);
    measure_rate(run, "spawn", spawn_all, &small);
    measure_rate(run, "reparent", reparent_all, &small);
    fell(&small);
    fell(&large);
}
