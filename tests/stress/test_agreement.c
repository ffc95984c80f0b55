// Rays, meshes, collision, characters, paths and the map are asked the same questions about the same random worlds.
// Each must answer as the others do, and as a dense array does.
#include "witnesses.h"

#include <math.h>

enum { MOST_WITNESSES = 6, ROUNDS = 2, EDITS_A_ROUND = 25, FAR = KARST_COORD_MAX - 60 };

/// In voxels. Rays have directions of f32.
#define TOLERANCE 1e-4
/// Well above the overlap that a cast ignores.
#define GRAZE 0.04

/// Each lies across borders between chunks and between sections.
static const landscape_kind KINDS[] = {
    {"blocks, packed", STORED_PACKED, true, {0, 0, 0}},
    {"blocks, as edited", STORED_AS_EDITED, true, {256, -64, -256}},
    {"blocks, far away", STORED_PACKED, true, {FAR, -FAR, -FAR}},
    {"colours, packed", STORED_PACKED, false, {-256, 64, 3}},
    {"colours, as edited and far away", STORED_AS_EDITED, false, {-FAR, FAR, FAR}},
    {"endless", STORED_ENDLESS, true, {0, 0, 0}},
    {"endless and far away", STORED_ENDLESS, true, {FAR, 0, -FAR}},
    {"endless and loaded", STORED_STREAMED, true, {640, 0, -320}},
};

static karst_dvec3 random_vector(rng *random, double low, double high) {
    karst_dvec3 vector;
    vector.x = (float)rng_real(random, low, high);
    vector.y = (float)rng_real(random, low, high);
    vector.z = (float)rng_real(random, low, high);
    return vector;
}

/// From a cell of air, in the room or just outside it, and far enough to leave the room.
static probe random_ray(const landscape *world, rng *random) {
    karst_ivec3 cell;
    do cell = random_cell(random, box_grown(world->array.box, 1));
    while (dense_get(&world->array, cell));
    probe made = {.from = moved(corner_of(cell), random_vector(random, 0.01, 0.99), 1)};
    do made.travel = random_vector(random, -64, 64);
    while (dot(made.travel, made.travel) < 48 * 48);
    return made;
}

/// A cast slides past what it only grazes. A box grazes nothing if, as it shrinks, its way grows in proportion.
static bool grazes(const landscape *world, probe sweep) {
    double ways[3];
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ways[i] = array_sweep(world, &sweep).measure;
        sweep.size = moved(sweep.size, (karst_dvec3){1, 1, 1}, -GRAZE);
    }
    if (ways[0] == ways[2]) return false;
    return ways[0] == 0 || !(fabs(ways[0] + ways[2] - 2 * ways[1]) < TOLERANCE);
}

static probe random_sweep(const landscape *world, rng *random) {
    probe made = random_ray(world, random);
    made.size = random_vector(random, 0.2, 1.5);
    return grazes(world, made) ? random_sweep(world, random) : made;
}

static probe random_drop(const landscape *world, rng *random) {
    probe made = random_ray(world, random);
    made.size = random_vector(random, 0.2, 1.5);
    made.from.y = world->array.box.max.y + 3;
    made.travel = (karst_dvec3){0, -box_size(world->array.box).y - 4, 0};
    made.size.z = made.size.x;
    return grazes(world, made) ? random_drop(world, random) : made;
}

static probe random_column(const landscape *world, rng *random) {
    return (probe){.start = random_cell(random, world->array.box)};
}

static karst_ivec3 random_foothold(const landscape *world, rng *random, karst_box within) {
    karst_ivec3 cell;
    do cell = random_cell(random, within);
    while (!array_has_foothold(world, cell));
    return cell;
}

static probe random_journey(const landscape *world, rng *random) {
    const karst_ivec3 start = random_foothold(world, random, world->array.box);
    return (probe){.start = start, .goal = random_foothold(world, random, cube_around(start, 8))};
}

typedef struct question {
    const char *name;
    probe (*draw)(const landscape *world, rng *random);
    int count; ///< Of probes, for each state of each world.
    struct {
        const char *name;
        witness_fn *ask;
    } witnesses[MOST_WITNESSES];
} question;

#define WITNESS(function)                                                                                              \
    { #function, function }

static const question QUESTIONS[] = {
    {"ray",
     random_ray,
     60,
     {WITNESS(array_sight), WITNESS(ray_sight), WITNESS(scene_ray_sight), WITNESS(greedy_mesh_sight),
      WITNESS(simple_mesh_sight), WITNESS(watertight_mesh_sight)}},
    {"sweep", random_sweep, 40, {WITNESS(array_sweep), WITNESS(collision_box_sweep), WITNESS(cast_sweep)}},
    {"drop",
     random_drop,
     30,
     {WITNESS(array_sweep), WITNESS(collision_box_sweep), WITNESS(cast_sweep), WITNESS(character_sweep)}},
    {"column",
     random_column,
     100,
     {WITNESS(array_surface), WITNESS(survey_surface), WITNESS(map_surface), WITNESS(ray_surface)}},
    {"journey", random_journey, 20, {WITNESS(array_route), WITNESS(navigator_route), WITNESS(character_route)}},
};

static int count_witnesses(const question *asked) {
    int count = 0;
    while (count < MOST_WITNESSES && asked->witnesses[count].ask) count++;
    return count;
}

static bool agree(answer a, answer b) {
    return (a.measure == b.measure || fabs(a.measure - b.measure) <= TOLERANCE) && a.value == b.value &&
           a.liquid == b.liquid;
}

/// Gives the number of probes that met something.
static int assert_all_agree(const landscape *world, const question *asked, rng *random) {
    int met = 0;
    for (int number = 0; number < asked->count; number++) {
        const probe drawn = asked->draw(world, random);
        answer answers[MOST_WITNESSES] = {0};
        for (int i = 0; i < count_witnesses(asked); i++) {
            answers[i] = asked->witnesses[i].ask(world, &drawn);
            for (int other = 0; other < i; other++) {
                if (agree(answers[i], answers[other])) continue;
                fail_msg("%s, %s %d: %s says %.6f (%#x, %#x), and %s says %.6f (%#x, %#x)", world->kind.name,
                         asked->name, number, asked->witnesses[i].name, answers[i].measure, answers[i].value,
                         answers[i].liquid, asked->witnesses[other].name, answers[other].measure, answers[other].value,
                         answers[other].liquid);
            }
        }
        met += isfinite(answers[0].measure) != 0;
    }
    return met;
}

TEST(all_subsystems_agree_before_and_after_edits) {
    for (uint64_t seed = 0; seed < COUNT_OF(KINDS); seed++) {
        rng random = {seed};
        landscape world = landscape_create(KINDS[seed], rng_next(&random));
        int met[COUNT_OF(QUESTIONS)] = {0};
        for (int round = 0; round < ROUNDS; round++) {
            if (round > 0) landscape_edit(&world, rng_next(&random), EDITS_A_ROUND);
            for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++) met[i] += assert_all_agree(&world, &QUESTIONS[i], &random);
        }
        for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++) assert_true(met[i] > 0);
        landscape_destroy(&world);
    }
}

/// One witness at a time has missed some edits, as a stale cache would have.
TEST(any_witness_that_misses_some_edits_is_caught) {
    landscape stale = landscape_create(KINDS[0], 1), world = landscape_create(KINDS[0], 1);
    landscape_edit(&world, 2, 2 * EDITS_A_ROUND);
    for (const question *asked = QUESTIONS; asked < QUESTIONS + COUNT_OF(QUESTIONS); asked++) {
        const int count = count_witnesses(asked);
        for (int i = 0; i < count; i++) {
            rng random = {3};
            bool is_caught = false;
            for (int number = 0; number < asked->count && !is_caught; number++) {
                const probe drawn = asked->draw(&world, &random);
                is_caught = !agree(asked->witnesses[i].ask(&stale, &drawn),
                                   asked->witnesses[(i + 1) % count].ask(&world, &drawn));
            }
            if (!is_caught) fail_msg("no %s catches %s", asked->name, asked->witnesses[i].name);
        }
    }
    landscape_destroy(&stale);
    landscape_destroy(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_subsystems_agree_before_and_after_edits),
        cmocka_unit_test(any_witness_that_misses_some_edits_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
