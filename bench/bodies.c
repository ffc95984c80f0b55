// Rigid bodies that never sleep: a pile of boxes against ODE, and voxel bodies on natural terrain.
#include "bench.h"
#include "harness/land.h"
#include "peers/ode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_RATE = 60, TIMED_STEPS = 6 * STEP_RATE, DRIFT_STEPS = 2 * STEP_RATE, MOST_ROUNDS = 3 };
enum { PILE_SIDE = 10, PILE_BOXES = PILE_SIDE * PILE_SIDE * PILE_SIDE };
enum { RUBBLE_BODIES = 500, RUBBLE_ROW = 23, RUBBLE_SPACING = 20, RUBBLE_REACH = 9 };

static const double tick = 1.0 / STEP_RATE, gravity = 9.81, friction = 0.6, rubble_voxel_size = 0.25;

/// A round takes seconds, and so evens out disturbances by itself.
static int rounds_of(const bench *run) { return run->rounds < MOST_ROUNDS ? run->rounds : MOST_ROUNDS; }

static karst_quat random_rotation(uint64_t *seed) {
    double parts[4], squares = 0;
    for (int i = 0; i < 4; i++) {
        parts[i] = random_fraction(seed) - 0.5;
        squares += parts[i] * parts[i];
    }
    double length = sqrt(squares);
    return (karst_quat){parts[0] / length, parts[1] / length, parts[2] / length, parts[3] / length};
}

static karst_entity add_body(karst_scene *world, const karst_transform *where, karst_shape shape) {
    karst_entity entity;
    require(karst_entity_spawn(world, KARST_DESC(karst_entity_desc, .transform = where), &entity));
    require(karst_entity_set_collider(world, entity,
                                      KARST_DESC(karst_collider, .shape = shape, .friction = (float)friction)));
    require(karst_entity_set_body(world, entity, KARST_DESC(karst_body, .flags = KARST_BODY_NO_SLEEP)));
    return entity;
}

static double time_steps(karst_physics *physics, int steps) {
    double start = clock_seconds();
    for (int i = 0; i < steps; i++) require(karst_physics_step(physics, tick));
    return clock_seconds() - start;
}

/// One side's pile: as it is dropped, when the timed steps are over, and two seconds later.
typedef struct pile {
    karst_transform dropped[PILE_BOXES], settled[PILE_BOXES], later[PILE_BOXES];
} pile;

/// A lattice of boxes, each turned at random, with sides of 0.8 to 1.2.
static pile *pile_create(void) {
    const double spacing = 2;
    pile *made = allocate(1, sizeof *made);
    uint64_t seed = 1;
    for (int i = 0; i < PILE_BOXES; i++) {
        const int column = i % PILE_SIDE, line = i / PILE_SIDE % PILE_SIDE, layer = i / (PILE_SIDE * PILE_SIDE);
        double sides[3];
        for (int axis = 0; axis < 3; axis++) sides[axis] = 0.8 + 0.4 * random_fraction(&seed);
        made->dropped[i] = (karst_transform){{spacing * column, spacing * layer + 1.1, spacing * line},
                                             random_rotation(&seed),
                                             {sides[0], sides[1], sides[2]}};
    }
    return made;
}

static double settle_karst(void *context) {
    pile *boxes = context;
    karst_scene *world;
    karst_physics *physics;
    karst_entity floor, entities[PILE_BOXES];
    require(karst_scene_create(NULL, &world));
    require(karst_entity_spawn(world, KARST_DESC(karst_entity_desc, .transform = KARST_AT(0, -1, 0)), &floor));
    require(karst_entity_set_collider(
        world, floor,
        KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {400, 2, 400}, .friction = (float)friction)));
    for (int i = 0; i < PILE_BOXES; i++) entities[i] = add_body(world, &boxes->dropped[i], KARST_SHAPE_BOX);
    require(karst_physics_create(world, NULL, &physics));
    double seconds = time_steps(physics, TIMED_STEPS);
    for (int i = 0; i < PILE_BOXES; i++) require(karst_entity_world_transform(world, entities[i], &boxes->settled[i]));
    time_steps(physics, DRIFT_STEPS);
    for (int i = 0; i < PILE_BOXES; i++) require(karst_entity_world_transform(world, entities[i], &boxes->later[i]));
    karst_physics_destroy(physics);
    karst_scene_destroy(world);
    return seconds;
}

static double settle_ode(void *context) {
    pile *boxes = context;
    ode_pile *peer = ode_pile_create(boxes->dropped, PILE_BOXES, gravity, friction);
    double start = clock_seconds();
    for (int i = 0; i < TIMED_STEPS; i++) ode_pile_step(peer, tick);
    double seconds = clock_seconds() - start;
    ode_pile_read(peer, boxes->settled);
    for (int i = 0; i < DRIFT_STEPS; i++) ode_pile_step(peer, tick);
    ode_pile_read(peer, boxes->later);
    ode_pile_destroy(peer);
    return seconds;
}

/// How fast a box of the settled pile still moves, on average, in millimetres a second.
static double drift_of(const pile *boxes) {
    double sum = 0;
    for (int i = 0; i < PILE_BOXES; i++) {
        karst_dvec3 from = boxes->settled[i].position, to = boxes->later[i].position;
        sum += hypot(hypot(to.x - from.x, to.y - from.y), to.z - from.z);
    }
    return sum / PILE_BOXES / (DRIFT_STEPS * tick) * 1e3;
}

/// A pile that slumps or sinks is cheaper to solve, and is no pile.
static double mean_height(const pile *boxes) {
    double sum = 0;
    for (int i = 0; i < PILE_BOXES; i++) sum += boxes->later[i].position.y;
    return sum / PILE_BOXES;
}

void bench_pile(bench *run) {
    pile *ours = pile_create(), *theirs = pile_create();
    contender sides[] = {{settle_karst, ours, 0}, {run->peers ? settle_ode : NULL, theirs, 0}};
    race(sides, COUNT_OF(sides), rounds_of(run));
    double peer_rate = run->peers ? TIMED_STEPS / sides[1].best_seconds : 0;
    report_row(&run->report,
               (row){TIMED_STEPS / sides[0].best_seconds, "steps/s", peer_rate, "ODE", .goal = {RATIO_AT_LEAST, 1.5}},
               "pile of 1,000 boxes");
    report_row(&run->report, (row){drift_of(ours), "mm/s", drift_of(theirs), "ODE", .goal = {RATIO_AT_MOST, 1}},
               "pile drift");
    report_row(&run->report, (row){mean_height(ours), "m", mean_height(theirs), .peer_name = "ODE"},
               "pile mean height");
    free(ours);
    free(theirs);
}

/// By turns a crate, a hollow crate with no lid, a lump of boxes and a ball: each a grid of its own.
static karst_grid *make_rubble(int number, uint64_t *seed) {
    karst_grid *grid;
    require(karst_grid_create(NULL, &grid));
    if (number % 4 == 0) {
        require(karst_grid_fill_box(grid, (karst_ivec3){-5, -5, -5}, (karst_ivec3){4, 4, 4}, STONE, NULL));
    } else if (number % 4 == 1) {
        require(karst_grid_fill_box(grid, (karst_ivec3){-6, -5, -6}, (karst_ivec3){5, 5, 5}, STONE, NULL));
        require(karst_grid_fill_box(grid, (karst_ivec3){-4, -3, -4}, (karst_ivec3){3, 5, 3}, KARST_AIR, NULL));
    } else if (number % 4 == 2) {
        while (karst_grid_count(grid) < 950) {
            int32_t x = random_between(seed, -6, 0), y = random_between(seed, -6, 0), z = random_between(seed, -6, 0);
            require(karst_grid_fill_box(grid, (karst_ivec3){x, y, z}, (karst_ivec3){x + 5, y + 5, z + 5}, STONE, NULL));
        }
    } else {
        require(karst_grid_fill_ball(grid, (karst_ivec3){0, 0, 0}, 6, STONE, NULL));
    }
    return grid;
}

static void show_grid(karst_scene *world, karst_entity entity, karst_grid *grid) {
    karst_grid_id id;
    require(karst_scene_add_grid(world, grid, NULL, &id));
    require(karst_entity_show(world, entity, id, rubble_voxel_size));
}

/// The highest ground, trees included, under a body at a column.
static double ground_near(const karst_grid *land, int32_t x, int32_t z) {
    double highest = -INFINITY;
    for (int32_t across = -RUBBLE_REACH; across <= RUBBLE_REACH; across++) {
        for (int32_t along = -RUBBLE_REACH; along <= RUBBLE_REACH; along++) {
            karst_ground ground = {.struct_size = sizeof ground};
            require(karst_grid_ground(land, (karst_ivec3){x + across, 1000, z + along}, &ground));
            highest = fmax(highest, ground.height);
        }
    }
    return highest;
}

typedef struct rubble {
    karst_scene *world, *start;
    double voxels;
    karst_physics_stats stats; ///< Of the last step.
} rubble;

static rubble rubble_create(void) {
    rubble made = {.stats.struct_size = sizeof made.stats};
    karst_grid *land = land_create(1, NULL);
    karst_entity ground;
    require(karst_scene_create(NULL, &made.world));
    require(karst_entity_spawn(made.world, NULL, &ground));
    require(karst_entity_set_collider(made.world, ground, NULL));
    show_grid(made.world, ground, land);
    uint64_t seed = 1;
    for (int i = 0; i < RUBBLE_BODIES; i++) {
        const int32_t x = i % RUBBLE_ROW * RUBBLE_SPACING, z = i / RUBBLE_ROW * RUBBLE_SPACING;
        const double y = ground_near(land, x, z) + RUBBLE_REACH + 2, size = rubble_voxel_size;
        karst_transform where = {{x * size, y * size, z * size}, random_rotation(&seed), {1, 1, 1}};
        karst_grid *grid = make_rubble(i, &seed);
        made.voxels += (double)karst_grid_count(grid) / RUBBLE_BODIES;
        show_grid(made.world, add_body(made.world, &where, KARST_SHAPE_VOXELS), grid);
        karst_grid_destroy(grid);
    }
    karst_grid_destroy(land);
    require(karst_scene_freeze(made.world, &made.start));
    return made;
}

/// The first second, in which the bodies mostly fall through air, is left out.
static double tumble(void *context) {
    rubble *bodies = context;
    karst_physics *physics;
    require(karst_scene_restore(bodies->world, bodies->start));
    require(karst_physics_create(bodies->world, NULL, &physics));
    time_steps(physics, STEP_RATE);
    double seconds = time_steps(physics, TIMED_STEPS);
    require(karst_physics_measure(physics, &bodies->stats));
    karst_physics_destroy(physics);
    return seconds;
}

void bench_rubble(bench *run) {
    rubble bodies = rubble_create();
    double seconds = best_of(tumble, &bodies, rounds_of(run));
    if (bodies.stats.awake != RUBBLE_BODIES || bodies.stats.contacts < RUBBLE_BODIES)
        fail("rubble: the bodies are not all awake and on the ground");
    report_row(&run->report, (row){seconds / TIMED_STEPS * 1e3, "ms", .goal = {VALUE_AT_MOST, 8}},
               "step of 500 voxel bodies");
    report_row(&run->report, (row){bodies.voxels, .unit = "voxels"}, "voxel body mean size");
    report_row(&run->report, (row){(double)bodies.stats.contacts, .unit = "contacts"}, "voxel bodies at the end");
    karst_scene_destroy(bodies.start);
    karst_scene_destroy(bodies.world);
}
