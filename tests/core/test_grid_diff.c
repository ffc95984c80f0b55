// Differences, repairs and restoring, against dense arrays.
#include "twin.h"

#include <karst/diff.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HEADER_BYTES = 5, CHECKSUM_BYTES = 8 };

static uint64_t hash_of(const karst_grid *grid) {
    uint64_t hash;
    assert_ok(karst_grid_hash(grid, NULL, &hash));
    return hash;
}

static bytes diff_of(const karst_grid *before, const karst_grid *after, const karst_box *box) {
    bytes made = {0};
    assert_ok(karst_grid_diff(before, after, box, append_bytes, &made));
    return made;
}

static bytes summary_of(const karst_grid *grid, const karst_box *box) {
    bytes made = {0};
    assert_ok(karst_grid_summarize(grid, box, append_bytes, &made));
    return made;
}

static bytes repair_of(const karst_grid *grid, const karst_grid *peer, const karst_box *box) {
    bytes summary = summary_of(peer, box), made = {0};
    assert_ok(karst_grid_repair(grid, summary.data, summary.size, append_bytes, &made));
    free(summary.data);
    return made;
}

/// Applies and frees a message, and gives its size.
static size_t deliver(karst_grid *grid, bytes message) {
    assert_ok(karst_grid_apply(grid, message.data, message.size));
    free(message.data);
    return message.size;
}

/// The peer must take the sender's voxels in the box, keep its own elsewhere, and count that as at most one edit.
static void check_delivery(const twin *sender, twin *peer, const karst_box *box, bytes message) {
    const karst_box sent = box ? *box : sender->array.box;
    bool changed = false;
    FOR_EACH_CELL(cell, sent) {
        changed |= dense_get(&peer->array, cell) != dense_get(&sender->array, cell);
        dense_set(&peer->array, cell, dense_get(&sender->array, cell));
    }
    const uint64_t version = karst_grid_version(peer->grid);
    deliver(peer->grid, message);
    assert_twins_match(peer);
    assert_int_equal(karst_grid_count(peer->grid), dense_count(&peer->array));
    assert_int_equal(karst_grid_version(peer->grid), version + changed);
}

static void edit_a_little(twin *pair, rng *random) {
    for (uint32_t left = rng_below(random, 4); left; left--) {
        twin_edit_at_random(pair, random, rng_one_in(random, 25) ? EDIT_CLEAR : edit_random_kind(random));
    }
    if (rng_one_in(random, 4)) assert_ok(karst_grid_pack(pair->grid));
}

TEST(a_peer_follows_random_edits) {
    rng random = {1};
    for (int round = 0; round < 2 * SITE_COUNT; round++) {
        const karst_box room = site_room(round % SITE_COUNT, 40), part = random_box(&random, room);
        const karst_box *box = round < SITE_COUNT ? NULL : &part;
        twin *sender = twin_create_scene(room, (form)(round % FORM_COUNT), 1), *peer = twin_create(room, NULL);
        check_delivery(sender, peer, box, diff_of(NULL, sender->grid, box));
        for (int step = 0; step < 20; step++) {
            karst_grid *sent = frozen_copy(sender->grid);
            edit_a_little(sender, &random);
            if (rng_one_in(&random, 4)) assert_ok(karst_grid_pack(peer->grid));
            check_delivery(sender, peer, box, diff_of(sent, sender->grid, box));
            karst_grid_destroy(sent);
        }
        twin_destroy(peer);
        twin_destroy(sender);
    }
}

TEST(unrelated_and_drifted_peers_are_brought_back) {
    rng random = {2};
    for (int site = 0; site < SITE_COUNT; site++) {
        const karst_box room = site_room(site, 40);
        twin *sender = twin_create_scene(room, (form)(site % FORM_COUNT), 2);
        twin *peer = twin_create_scene(room, FORM_PACKED_THEN_EDITED, 3);
        for (int step = 0; step < 24; step++) {
            const karst_box part = random_box(&random, room), *box = step % 2 ? NULL : &part;
            edit_a_little(sender, &random);
            edit_a_little(peer, &random);
            check_delivery(sender, peer, box,
                           step % 3 ? repair_of(sender->grid, peer->grid, box)
                                    : diff_of(peer->grid, sender->grid, box));
        }
        twin_destroy(peer);
        twin_destroy(sender);
    }
}

TEST(roots_may_be_far_apart) {
    const karst_ivec3 cells[] = {all(-KARST_COORD_MAX), at(5, 6, 7), all(KARST_COORD_MAX), at(9000, 6, 7)};
    karst_grid *peer = new_grid(NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(cells); i++) {
        karst_grid *sender = new_grid(NULL);
        assert_ok(karst_grid_set(sender, cells[i % COUNT_OF(cells)], RED, NULL));
        deliver(peer, i < COUNT_OF(cells) ? diff_of(peer, sender, NULL) : repair_of(sender, peer, NULL));
        assert_int_equal(karst_grid_count(peer), 1);
        assert_int_equal(karst_grid_get(peer, cells[i % COUNT_OF(cells)]), RED);
        karst_grid_destroy(sender);
    }
    karst_grid_destroy(peer);
}

TEST(a_small_change_makes_a_small_difference_and_repair) {
    twin *sender = twin_create_noise(4);
    karst_grid *peer = new_grid(NULL);
    const size_t whole = deliver(peer, diff_of(NULL, sender->grid, NULL));
    karst_grid *sent = frozen_copy(sender->grid);
    assert_ok(karst_grid_fill_ball(sender->grid, at(61, 33, 47), 8, KARST_AIR, NULL));
    assert_ok(karst_grid_pack(sender->grid));
    assert_in_range(deliver(peer, diff_of(sent, sender->grid, NULL)), 1, 2000);
    assert_in_range(deliver(peer, repair_of(sender->grid, peer, NULL)), 1, 40);
    assert_ok(karst_grid_set(peer, at(90, 66, 90), 1, NULL));
    assert_in_range(deliver(peer, repair_of(sender->grid, peer, NULL)), 1, whole / 50);
    assert_int_equal(hash_of(peer), hash_of(sender->grid));
    karst_grid_destroy(sent);
    karst_grid_destroy(peer);
    twin_destroy(sender);
}

static void assert_same_voxels(const karst_grid *a, const karst_grid *b) {
    karst_box region;
    size_t count;
    assert_ok(karst_grid_changes(a, b, &region, 1, &count));
    assert_int_equal(count, 0);
    assert_int_equal(karst_grid_count(a), karst_grid_count(b));
}

TEST(huge_boxes_stay_small) {
    karst_grid *sender = new_grid(NULL), *peer = new_grid(KARST_DESC(karst_grid_desc, .max_bytes = 16 << 20));
    assert_ok(karst_grid_fill_box(sender, all(-49999), all(50000), RED, NULL));
    const karst_box half = {at(-70001, -333, 7), at(12345, 40001, 99999)};
    assert_in_range(deliver(peer, diff_of(NULL, sender, &half)), 1, 30000);
    assert_box_equal(bounds_of(peer), box_overlap(half, bounds_of(sender)));
    assert_in_range(deliver(peer, diff_of(peer, sender, NULL)), 1, 60000);
    assert_same_voxels(peer, sender);

    assert_ok(karst_grid_fill_box(peer, at(-60000, 3, 5), at(777, 30001, 20002), KARST_AIR, NULL));
    const bytes summary = summary_of(peer, NULL);
    assert_in_range(summary.size, 1, 40000);
    free(summary.data);
    assert_in_range(deliver(peer, repair_of(sender, peer, NULL)), 1, 30000);
    assert_same_voxels(peer, sender);
    karst_grid_destroy(peer);
    karst_grid_destroy(sender);
}

static void define_blocks(karst_grid *grid) {
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_blocks_set_material(blocks, 9, KARST_DESC(karst_material, .metal = 0.5F)));
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "ore", .look = KARST_VOXEL(9, 1, 2, 3)), NULL));
}

TEST(the_block_set_travels_only_when_it_differs) {
    karst_grid *sender = new_grid(NULL), *peer = new_grid(NULL);
    const size_t bare = deliver(peer, diff_of(NULL, sender, NULL));
    define_blocks(sender);
    assert_true(deliver(peer, diff_of(peer, sender, NULL)) > bare);
    assert_int_equal(karst_grid_version(peer), 0);
    assert_int_equal(karst_blocks_look(karst_grid_blocks(peer), 1), KARST_VOXEL(9, 1, 2, 3));
    assert_int_equal(karst_blocks_find(karst_grid_blocks(peer), "ore"), 1);
    assert_int_equal(deliver(peer, diff_of(peer, sender, NULL)), bare);

    assert_ok(karst_blocks_set_material(karst_grid_blocks(peer), 9, KARST_DESC(karst_material, .metal = 1)));
    deliver(peer, repair_of(sender, peer, NULL));
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(karst_grid_blocks(peer), 9, &material) && material.metal == 0.5F);
    karst_grid_destroy(peer);
    karst_grid_destroy(sender);
}

static void check_refusal(karst_grid *grid, bytes message, karst_status expected, const char *mention) {
    karst_grid *before = frozen_copy(grid);
    assert_status(karst_grid_apply(grid, message.data, message.size), expected);
    assert_error_mentions(mention);
    assert_same_voxels(grid, before);
    assert_int_equal(karst_grid_version(grid), karst_grid_version(before));
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(grid)), 0);
    karst_grid_destroy(before);
    karst_grid_destroy(grid);
}

TEST(a_wrong_base_and_the_grids_limits_refuse_a_difference) {
    twin *sender = twin_create_scene(site_room(0, 40), FORM_PACKED, 5);
    define_blocks(sender->grid);
    const bytes message = diff_of(NULL, sender->grid, NULL);
    karst_grid *drifted = new_grid(NULL);
    assert_ok(karst_grid_set(drifted, all(900), RED, NULL));
    check_refusal(frozen_copy(drifted), message, KARST_ERROR_ARGUMENT, "frozen");
    check_refusal(drifted, message, KARST_ERROR_CONFLICT, "hash");
    check_refusal(new_grid(KARST_DESC(karst_grid_desc, .max_bytes = 4000)), message, KARST_ERROR_LIMIT, "max_bytes");
    karst_box extent = bounds_of(sender->grid);
    karst_grid *fitting = new_grid(KARST_DESC(karst_grid_desc, .extent = &extent));
    extent.max.y--;
    check_refusal(new_grid(KARST_DESC(karst_grid_desc, .extent = &extent)), message, KARST_ERROR_LIMIT, "extent");
    deliver(fitting, message);
    karst_grid_destroy(fitting);
    twin_destroy(sender);
}

/// A little of everything that a message can hold.
static karst_grid *sampler(const karst_allocator *allocator, int32_t shift) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = allocator));
    assert_ok(karst_grid_fill_box(grid, at(shift, 0, 0), at(shift + 67, 63, 63), GREEN, NULL));
    assert_ok(karst_grid_fill_ball(grid, at(shift, 3, 3), 2, RED, NULL));
    assert_ok(karst_grid_set(grid, at(-300, shift, 9), BLUE, NULL));
    if (shift) define_blocks(grid);
    return grid;
}

/// The first `size` bytes with some bits of one turned, under a checksum that suits them if `resealed`.
static bytes damaged(bytes message, size_t size, size_t offset, uint8_t turned, bool resealed) {
    bytes copy = {malloc(size), size};
    assert_non_null(copy.data);
    memcpy(copy.data, message.data, size);
    copy.data[offset] ^= turned;
    if (resealed) {
        const uint64_t checksum = XXH3_64bits(copy.data, size - CHECKSUM_BYTES);
        memcpy(copy.data + size - CHECKSUM_BYTES, &checksum, CHECKSUM_BYTES);
    }
    return copy;
}

TEST(cut_and_damaged_differences_are_refused) {
    karst_grid *sender = sampler(NULL, 4), *peer = sampler(NULL, 0);
    const bytes message = repair_of(sender, peer, NULL);
    const uint64_t hash = hash_of(peer);
    assert_status(karst_grid_apply(peer, NULL, 0), KARST_ERROR_CORRUPT);
    for (size_t i = HEADER_BYTES; i < message.size; i++) {
        const bytes bad[] = {damaged(message, i, 0, 0, false), damaged(message, message.size, i, 1, false),
                             damaged(message, i, 0, 0, i >= HEADER_BYTES + CHECKSUM_BYTES)};
        for (size_t k = 0; k < COUNT_OF(bad); k++) {
            assert_status(karst_grid_apply(peer, bad[k].data, bad[k].size), KARST_ERROR_CORRUPT);
            free(bad[k].data);
        }
    }
    assert_int_equal(hash_of(peer), hash);
    deliver(peer, message);
    karst_grid_destroy(peer);
    karst_grid_destroy(sender);
}

TEST(resealed_nonsense_is_refused_or_gives_the_promised_voxels) {
    karst_grid *sender = sampler(NULL, 4), *peer = sampler(NULL, 0), *start = frozen_copy(peer);
    const bytes message = repair_of(sender, peer, NULL);
    for (size_t i = HEADER_BYTES * 8; i < (message.size - CHECKSUM_BYTES) * 8; i++) {
        const bytes bad = damaged(message, message.size, i / 8, (uint8_t)(1U << i % 8), true);
        const karst_status status = karst_grid_apply(peer, bad.data, bad.size);
        assert_true(status == KARST_OK || status == KARST_ERROR_CORRUPT || status == KARST_ERROR_CONFLICT);
        assert_same_voxels(peer, status == KARST_OK ? sender : start);
        assert_ok(karst_grid_restore(peer, start));
        free(bad.data);
    }
    free(message.data);
    karst_grid_destroy(start);
    karst_grid_destroy(peer);
    karst_grid_destroy(sender);
}

TEST(damaged_summaries_are_refused_or_answered) {
    karst_grid *sender = sampler(NULL, 4), *peer = sampler(NULL, 0);
    const bytes summary = summary_of(peer, &(karst_box){all(-400), all(50)});
    for (size_t i = HEADER_BYTES * 8; i < (summary.size - CHECKSUM_BYTES) * 8; i++) {
        bytes answer = {0};
        const bytes cut = damaged(summary, i / 8 + CHECKSUM_BYTES, 0, 0, true);
        assert_status(karst_grid_repair(sender, cut.data, cut.size, append_bytes, &answer), KARST_ERROR_CORRUPT);
        const bytes bad = damaged(summary, summary.size, i / 8, (uint8_t)(1U << i % 8), true);
        const karst_status status = karst_grid_repair(sender, bad.data, bad.size, append_bytes, &answer);
        assert_status(status, answer.size ? KARST_OK : KARST_ERROR_CORRUPT);
        free(answer.data);
        free(bad.data);
        free(cut.data);
    }
    assert_status(karst_grid_apply(peer, summary.data, summary.size), KARST_ERROR_CORRUPT);
    free(summary.data);
    karst_grid_destroy(peer);
    karst_grid_destroy(sender);
}

/// Every call in turn. The peer changes only in the last.
static karst_status exchange(const karst_grid *sender, karst_grid *peer) {
    bytes difference = {0}, summary = {0}, repair = {0};
    karst_status status = karst_grid_diff(peer, sender, &(karst_box){all(0), all(9)}, append_bytes, &difference);
    if (status == KARST_OK) status = karst_grid_summarize(peer, NULL, append_bytes, &summary);
    if (status == KARST_OK) status = karst_grid_repair(sender, summary.data, summary.size, append_bytes, &repair);
    if (status == KARST_OK) status = karst_grid_apply(peer, repair.data, repair.size);
    free(difference.data);
    free(summary.data);
    free(repair.data);
    return status;
}

TEST(any_allocation_may_fail) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    bool refused = true;
    for (size_t granted = 0; refused; granted++) {
        karst_grid *sender = sampler(&allocator.interface, 4), *peer = sampler(&allocator.interface, 0);
        karst_grid *start = frozen_copy(peer);
        test_allocator_refuse_after(&allocator, granted);
        const karst_status status = exchange(sender, peer);
        refused = test_allocator_disarm(&allocator);
        assert_status(status, refused ? KARST_ERROR_MEMORY : KARST_OK);
        assert_same_voxels(peer, refused ? start : sender);
        assert_int_equal(hash_of(peer), hash_of(refused ? start : sender));
        assert_int_equal(karst_blocks_last_id(karst_grid_blocks(peer)), !refused);
        karst_grid_destroy(start);
        karst_grid_destroy(peer);
        karst_grid_destroy(sender);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

TEST(restoring_puts_back_voxels_and_blocks_without_allocating) {
    twin *pair = twin_create_scene(site_room(1, 30), FORM_PACKED_THEN_EDITED, 6);
    karst_grid *saved = frozen_copy(pair->grid), *stranger = new_grid(NULL);
    const karst_blocks *blocks = karst_grid_blocks(pair->grid);
    define_blocks(pair->grid);
    assert_ok(karst_grid_fill_ball(pair->grid, pair->array.box.min, 20, BLUE, NULL));
    const uint64_t version = karst_grid_version(pair->grid);
    const size_t calls = pair->allocator.calls;
    for (int again = 0; again < 2; again++) {
        assert_ok(karst_grid_restore(pair->grid, saved));
        assert_int_equal(karst_grid_version(pair->grid), version + 1);
    }
    assert_int_equal(pair->allocator.calls, calls);
    assert_twins_match(pair);
    assert_int_equal(karst_blocks_last_id(blocks), 0);
    assert_status(karst_grid_restore(pair->grid, stranger), KARST_ERROR_ARGUMENT);
    assert_status(karst_grid_restore(saved, pair->grid), KARST_ERROR_ARGUMENT);
    karst_grid_destroy(stranger);
    karst_grid_destroy(saved);
    twin_destroy(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peer_follows_random_edits),
        cmocka_unit_test(unrelated_and_drifted_peers_are_brought_back),
        cmocka_unit_test(roots_may_be_far_apart),
        cmocka_unit_test(a_small_change_makes_a_small_difference_and_repair),
        cmocka_unit_test(huge_boxes_stay_small),
        cmocka_unit_test(the_block_set_travels_only_when_it_differs),
        cmocka_unit_test(a_wrong_base_and_the_grids_limits_refuse_a_difference),
        cmocka_unit_test(cut_and_damaged_differences_are_refused),
        cmocka_unit_test(resealed_nonsense_is_refused_or_gives_the_promised_voxels),
        cmocka_unit_test(damaged_summaries_are_refused_or_answered),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(restoring_puts_back_voxels_and_blocks_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
