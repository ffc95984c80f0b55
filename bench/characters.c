// Characters that roam natural terrain: on a lone grid, on one with nothing loaded, and in a scene.
#include "bench.h"
#include "harness/land.h"

#include <math.h>
#include <stdlib.h>

enum { WALKERS = 256, ROW = 16, SPACING = 24, STEPS = 600, STEPS_A_WISH = 60, REACH = 288 };

static const double tick = 1.0 / 60;

typedef struct roaming {
    const karst_grid *land;
    karst_character starts[WALKERS], ends[WALKERS];
    uint64_t on_ground, at_walls; ///< Steps, of the latest run on a lone grid.
} roaming;

/// Each runs at full speed, turns once a second, and presses jump on one turn in four.
static void turn(karst_character *who, uint64_t *seed) {
    const double angle = random_fraction(seed) * 6.283185307179586;
    who->wish = (karst_dvec3){cos(angle), 0, sin(angle)};
    who->buttons = random_between(seed, 0, 3) == 0 ? KARST_BUTTON_JUMP : 0;
}

static double roam_alone(void *context) {
    roaming *job = context;
    uint64_t seed = 1;
    job->on_ground = job->at_walls = 0;
    for (int i = 0; i < WALKERS; i++) job->ends[i] = job->starts[i];
    const double start = clock_seconds();
    for (int step = 0; step < STEPS; step++) {
        for (karst_character *who = job->ends; who < job->ends + WALKERS; who++) {
            if (step % STEPS_A_WISH == 0) turn(who, &seed);
            require(karst_character_step(who, job->land, tick, NULL));
            job->on_ground += !!(who->state & KARST_ON_GROUND);
            job->at_walls += !!(who->state & KARST_HIT_WALL);
        }
    }
    return clock_seconds() - start;
}

static karst_scene *populate(const roaming *job, karst_entity walkers[WALKERS]) {
    karst_scene *world;
    karst_grid *land;
    karst_grid_id id;
    karst_entity ground;
    require(karst_scene_create(NULL, &world));
    require(karst_grid_copy(job->land, NULL, &land));
    require(karst_scene_add_grid(world, land, NULL, &id));
    require(karst_entity_spawn(world, NULL, &ground));
    require(karst_entity_show(world, ground, id, 1));
    karst_grid_destroy(land);
    for (int i = 0; i < WALKERS; i++) {
        require(karst_entity_spawn(world, NULL, &walkers[i]));
        require(karst_entity_set_character(world, walkers[i], &job->starts[i]));
    }
    return world;
}

static double roam_in_scene(void *context) {
    roaming *job = context;
    karst_entity walkers[WALKERS];
    karst_scene *world = populate(job, walkers);
    karst_physics *physics;
    uint64_t seed = 1;
    require(karst_physics_create(world, NULL, &physics));
    const double start = clock_seconds();
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < WALKERS; i++) {
            if (step % STEPS_A_WISH == 0) turn(&job->ends[i], &seed);
            require(karst_entity_steer(world, walkers[i], job->ends[i].wish, job->ends[i].buttons));
        }
        require(karst_physics_step(physics, tick));
    }
    const double seconds = clock_seconds() - start;
    for (int i = 0; i < WALKERS; i++) require(karst_entity_character(world, walkers[i], &job->ends[i]));
    karst_physics_destroy(physics);
    karst_scene_destroy(world);
    return seconds;
}

static void place_walkers(roaming *job) {
    for (int i = 0; i < WALKERS; i++) {
        const int32_t x = (i % ROW - ROW / 2) * SPACING, z = (i / ROW - ROW / 2) * SPACING;
        karst_ground ground = {.struct_size = sizeof ground};
        require(karst_grid_ground(job->land, (karst_ivec3){x, KARST_COORD_MAX, z}, &ground));
        job->starts[i].struct_size = sizeof job->starts[i];
        require(karst_character_init(&job->starts[i], (karst_dvec3){x + 0.5, ground.height, z + 0.5}));
        job->ends[i] = job->starts[i];
    }
}

void bench_characters(bench *run) {
    static const char *const names[] = {"", ", in a scene", ", nothing loaded"};
    karst_grid *land = land_create(1, NULL), *generated;
    require(karst_grid_generate(karst_grid_generator(land), (karst_box){{-REACH, -256, -REACH}, {REACH, 511, REACH}},
                                NULL, &generated));
    roaming *jobs = allocate(COUNT_OF(names), sizeof *jobs);
    contender ways[] = {{roam_alone, &jobs[0], 0}, {roam_in_scene, &jobs[1], 0}, {roam_alone, &jobs[2], 0}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        jobs[i].land = i < 2 ? generated : land;
        place_walkers(&jobs[i]);
    }
    race(ways, COUNT_OF(ways), run->rounds);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        for (int j = 0; j < WALKERS; j++) {
            const karst_dvec3 a = jobs[0].ends[j].position, b = jobs[i].ends[j].position;
            if (a.x != b.x || a.y != b.y || a.z != b.z) fail("characters: walker %d ends elsewhere%s", j, names[i]);
        }
        report_row(&run->report,
                   (row){ways[i].best_seconds * 1e6 / (WALKERS * STEPS), "us", .goal = {VALUE_AT_MOST, 2}},
                   "character step%s", names[i]);
    }
    report_row(&run->report, (row){100.0 * (double)jobs[0].on_ground / (WALKERS * STEPS), .unit = "%"},
               "steps on the ground");
    report_row(&run->report, (row){100.0 * (double)jobs[0].at_walls / (WALKERS * STEPS), .unit = "%"},
               "steps against a wall");
    free(jobs);
    karst_grid_destroy(generated);
    karst_grid_destroy(land);
}
