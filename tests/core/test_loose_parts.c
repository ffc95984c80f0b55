// What comes loose in random ruins is what a plain flood fill of voxels says, whatever happens during the search.
#include "dense.h"
#include "quarry.h"

enum { LEAST_VOXELS = 5, STRONG_MATERIAL = 1 };
enum { EVER_EXPOSED = 1, STILL_EXPOSED = 2, FLOODED = 4 };

#define STRONG KARST_VOXEL(STRONG_MATERIAL, 90, 90, 110)

static const karst_ivec3 steps[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};

/// A ruin three times over: as an array, in a scene, and in a twin that keeps losing its caches and its layout.
typedef struct ruin {
    rng random;
    dense model, marks;
    karst_box anchor;
    karst_voxel water, ivy; ///< Air in a ruin with no blocks.
    playground plays[2];
    karst_entity entity;
    karst_ivec3 *flooded;
    size_t flooded_count;
} ruin;

static struct { uint64_t pieces, debris, riders, edits_in_search; } seen;

static bool is_bonded(const ruin *site, karst_ivec3 cell) {
    const karst_voxel value = dense_get(&site->model, cell);
    return value != KARST_AIR && value != site->water;
}

static karst_voxel *mark_of(const ruin *site, karst_ivec3 cell) {
    return &site->marks.values[box_index(site->marks.box, cell)];
}

static bool clings(const ruin *site, karst_ivec3 cell) {
    return site->ivy && dense_get(&site->model, cell) == site->ivy;
}

typedef struct part {
    size_t first, count; ///< In the ruin's list.
    uint32_t marks;
    bool is_anchored, clings, touches_other_bond;
} part;

/// Adds to the ruin's list all of one bond that holds together with a cell.
static part flood(ruin *site, karst_ivec3 start) {
    part found = {.first = site->flooded_count, .clings = clings(site, start)};
    site->flooded[site->flooded_count++] = start;
    *mark_of(site, start) |= FLOODED;
    for (size_t i = found.first; i < site->flooded_count; i++, found.count++) {
        found.marks |= *mark_of(site, site->flooded[i]);
        found.is_anchored |= box_contains(site->anchor, site->flooded[i]);
        for (int side = 0; side < 6; side++) {
            const karst_ivec3 next = plus(site->flooded[i], steps[side]);
            if (!is_bonded(site, next)) continue;
            found.touches_other_bond |= clings(site, next) != found.clings;
            if (clings(site, next) != found.clings || *mark_of(site, next) & FLOODED) continue;
            *mark_of(site, next) |= FLOODED;
            site->flooded[site->flooded_count++] = next;
        }
    }
    return found;
}

static void carve_model(ruin *site, karst_ivec3 cell) {
    for (int side = 0; side < 6 && is_bonded(site, cell); side++) {
        const karst_ivec3 next = plus(cell, steps[side]);
        if (is_bonded(site, next)) *mark_of(site, next) |= EVER_EXPOSED | STILL_EXPOSED;
    }
    dense_set(&site->model, cell, KARST_AIR);
    *mark_of(site, cell) &= EVER_EXPOSED;
}

/// Checks a voxel that has left, and gives its part unless that has been flooded already.
static part check_loose(ruin *site, karst_ivec3 cell, karst_voxel value) {
    assert_true(is_bonded(site, cell) && value == dense_get(&site->model, cell));
    if (*mark_of(site, cell) & FLOODED) return (part){0};
    const part found = flood(site, cell);
    assert_false(found.is_anchored);
    assert_true(found.marks & EVER_EXPOSED || (found.clings && found.touches_other_bond));
    return found;
}

typedef struct piece_check {
    ruin *site;
    uint64_t visited, flooded, parts[2];
} piece_check;

static bool check_cells(void *user, karst_box cells, karst_voxel value) {
    piece_check *check = user;
    FOR_EACH_CELL(cell, cells) {
        const part found = check_loose(check->site, cell, value);
        check->visited++;
        check->flooded += found.count;
        check->parts[found.clings] += found.count != 0;
    }
    return true;
}

static void check_piece(ruin *site, const karst_piece *piece) {
    const karst_grid *grid = grid_shown(&site->plays[0], piece->entity);
    piece_check check = {.site = site};
    karst_grid_visit(grid, NULL, check_cells, &check);
    assert_true(piece->voxels >= LEAST_VOXELS);
    assert_int_equal(karst_grid_count(grid), piece->voxels);
    assert_int_equal(check.visited, piece->voxels);
    assert_int_equal(check.flooded, piece->voxels);
    assert_true(check.parts[0] == 1 || (check.parts[0] == 0 && check.parts[1] == 1));
    seen.riders += check.parts[0] * check.parts[1];
}

static void check_wreckage(ruin *site, const karst_wreckage *found) {
    site->flooded_count = 0;
    for (size_t i = 0; i < found->piece_count; i++) check_piece(site, &found->pieces[i]);
    for (size_t i = 0; i < found->debris_count; i++)
        assert_true(check_loose(site, found->debris[i].cell, found->debris[i].value).count < LEAST_VOXELS);
    assert_int_equal(site->flooded_count, found->detached);
    for (size_t i = 0; i < site->flooded_count; i++) {
        for (int side = 0; side < 6 && clings(site, site->flooded[i]); side++) {
            const karst_ivec3 next = plus(site->flooded[i], steps[side]);
            assert_true(!is_bonded(site, next) || *mark_of(site, next) & FLOODED); // It clung to nothing that stays.
        }
    }
    for (size_t i = 0; i < site->flooded_count; i++) carve_model(site, site->flooded[i]);
    seen.pieces += found->piece_count;
    seen.debris += found->debris_count;
}

static void search(ruin *site, uint64_t budget) {
    if (rng_one_in(&site->random, 3)) reopen_playground(&site->plays[1]);
    const uint64_t before = voxels_shown(&site->plays[0], site->entity);
    const karst_wreckage found = search_for(&site->plays[0], budget);
    assert_int_equal(before, voxels_shown(&site->plays[0], site->entity) + found.detached);
    assert_int_equal(search_for(&site->plays[1], budget).work, found.work);
    assert_int_equal(playground_hash(&site->plays[0]), playground_hash(&site->plays[1]));
    check_wreckage(site, &found);
}

static bool is_the_ruin(void *site, karst_entity entity) { return entity.id == ((ruin *)site)->entity.id; }

static void blast_ruin(ruin *site) {
    const karst_ivec3 cell = random_cell(&site->random, site->model.box);
    const double radius = rng_real(&site->random, 1, 14), power = rng_one_in(&site->random, 2) ? 3 : 4;
    uint64_t removed = 0;
    FOR_EACH_CELL(each, box_overlap(cube_around(cell, 15), site->model.box)) {
        const karst_ivec3 apart = minus(each, cell);
        const karst_voxel value = dense_get(&site->model, each);
        if (!value || apart.x * apart.x + apart.y * apart.y + apart.z * apart.z > radius * radius) continue;
        if (value == STRONG && power == 3) continue;
        carve_model(site, each);
        removed++;
    }
    for (int i = 0; i < 2; i++) {
        karst_edit_report report = {.struct_size = sizeof report};
        assert_ok(karst_scene_blast(
            site->plays[i].scene, (karst_dvec3){cell.x + 0.5, cell.y + 0.5, cell.z + 0.5}, radius, power,
            KARST_DESC(karst_carve_desc, .filter = is_the_ruin, .user = site, .report = &report)));
        assert_int_equal(report.removed, removed);
    }
}

static void saw_ruin(ruin *site) {
    karst_box slice = site->model.box;
    const karst_ivec3 cell = random_cell(&site->random, slice);
    if (rng_one_in(&site->random, 2)) {
        slice.min.y = slice.max.y = cell.y;
    } else {
        slice.min.x = slice.max.x = cell.x;
    }
    FOR_EACH_CELL(each, slice) carve_model(site, each);
    for (int i = 0; i < 2; i++) saw(&site->plays[i], site->entity, slice.min, slice.max);
}

static karst_box random_beam(ruin *site) {
    const karst_ivec3 cell = random_cell(&site->random, site->model.box);
    karst_box beam = cube_around(cell, rng_between(&site->random, 0, 3));
    const karst_ivec3 step = steps[rng_below(&site->random, 6)];
    const int32_t length = rng_between(&site->random, 0, 50);
    const karst_ivec3 end = plus(cell, at(step.x * length, step.y * length, step.z * length));
    return box_overlap(box_union(beam, between(end, end)), site->model.box);
}

static void build_on_ruin(ruin *site) {
    const karst_box beam = random_beam(site);
    FOR_EACH_CELL(each, beam) dense_set(&site->model, each, BLUE);
    for (int i = 0; i < 2; i++) fill(grid_shown(&site->plays[i], site->entity), beam.min, beam.max, BLUE);
}

/// Beams of every kind of matter, and a patch of noise that is near to falling apart.
static void draw_model(ruin *site, const karst_box *block) {
    const karst_voxel values[] = {RED, GREEN, STRONG, site->water, site->ivy};
    for (int i = 0; i < 50; i++) {
        const karst_box beam = random_beam(site);
        FOR_EACH_CELL(each, beam) dense_set(&site->model, each, values[i % 5]);
    }
    const karst_box patch = box_overlap(cube_around(random_cell(&site->random, site->model.box), 12), site->model.box);
    FOR_EACH_CELL(each, patch)
    dense_set(&site->model, each,
              rng_below(&site->random, 100) < 36 ? GREEN
              : rng_one_in(&site->random, 4)     ? site->ivy
                                                 : KARST_AIR);
    if (block) FOR_EACH_CELL(each, *block) dense_set(&site->model, each, each.z % 5 ? RED : GREEN);
    dense_set(&site->model, site->model.box.min, RED);
}

static void open_ruin(ruin *site, karst_box box, const karst_box *block) {
    karst_grid *grid = new_grid(NULL), *twin;
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_blocks_set_material(blocks, STRONG_MATERIAL, KARST_DESC(karst_material, .strength = 3)));
    if (!rng_one_in(&site->random, 3)) {
        site->water = add_block(grid, "water", KARST_BLOCK_LIQUID);
        site->ivy = add_block(grid, "ivy", KARST_BLOCK_NO_SUPPORT);
    }
    site->model = dense_create(box);
    site->marks = dense_create(box);
    site->flooded = malloc(box_volume(box) * sizeof *site->flooded);
    assert_non_null(site->flooded);
    draw_model(site, block);
    assert_ok(karst_grid_write(grid, box, site->model.values, box_volume(box), NULL));
    assert_ok(karst_grid_copy(grid, NULL, &twin));
    assert_ok(karst_grid_pack(twin));
    const bool has_box = rng_one_in(&site->random, 2);
    site->anchor = has_box ? random_beam(site) : between(box.min, at(box.max.x, box.min.y, box.max.z));
    for (int i = 0; i < 2; i++) {
        site->plays[i] = open_playground(NULL, NULL);
        site->entity = add_voxels(&site->plays[i], NULL, i ? twin : grid, 1, NULL);
        assert_ok(karst_entity_set_anchors(site->plays[i].scene, site->entity, &site->anchor, has_box));
        assert_ok(karst_scene_set_destruction(site->plays[i].scene,
                                              KARST_DESC(karst_destruction_settings, .min_voxels = LEAST_VOXELS)));
    }
}

static void wreck_ruin(uint64_t seed, karst_box box, const karst_box *block) {
    ruin site = {.random = {seed}};
    open_ruin(&site, box, block);
    for (int turn = 0; turn < 16; turn++) {
        void (*const edits[])(ruin *) = {blast_ruin, blast_ruin, saw_ruin, build_on_ruin};
        seen.edits_in_search += karst_scene_has_cuts(site.plays[0].scene);
        edits[rng_below(&site.random, COUNT_OF(edits))](&site);
        for (int i = rng_between(&site.random, 0, 2); i > 0; i--) search(&site, 1 + rng_below(&site.random, 80));
    }
    search(&site, UINT64_MAX);
    assert_true(grid_matches(grid_shown(&site.plays[0], site.entity), &site.model));
    FOR_EACH_CELL(cell, box) {
        if ((*mark_of(&site, cell) & (STILL_EXPOSED | FLOODED)) != STILL_EXPOSED) continue;
        site.flooded_count = 0;
        const part left = flood(&site, cell);
        assert_true(left.is_anchored || (left.clings && left.touches_other_bond));
    }
    for (int i = 0; i < 2; i++) close_playground(&site.plays[i]);
    dense_destroy(&site.model);
    dense_destroy(&site.marks);
    free(site.flooded);
}

TEST(exactly_the_cut_parts_with_no_anchor_come_loose) {
    for (uint64_t seed = 1; seed <= 24; seed++) {
        const karst_ivec3 middle = seed % 3 ? all((int32_t)seed - 12) : at(-12345678, 256, KARST_COORD_MAX - 20);
        wreck_ruin(seed, cube_around(middle, 20), NULL);
    }
    assert_true(seen.pieces > 200 && seen.debris > 200 && seen.riders > 50 && seen.edits_in_search > 50);
}

TEST(so_they_do_around_a_full_chunk) {
    for (uint64_t seed = 1; seed <= 4; seed++)
        wreck_ruin(seed, between(at(-30, -30, -3), at(90, 90, 66)), &(karst_box){all(0), all(63)});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_cut_parts_with_no_anchor_come_loose),
        cmocka_unit_test(so_they_do_around_a_full_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
