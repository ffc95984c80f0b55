// The atlas against the textures that it was made from.
#include "support/allocator.h"
#include "support/check.h"
#include "support/random.h"

#include <karst/atlas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SIDE = 24, MOST_FRAMES = 4, FRAME_MS = 250 };

static void add_texture(karst_blocks *blocks, rng *random, uint32_t width, uint32_t height, uint32_t frames) {
    uint8_t pixels[MOST_SIDE * MOST_SIDE * MOST_FRAMES * 4];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)rng_next(random);
    char name[16];
    (void)snprintf(name, sizeof name, "%u", karst_blocks_last_texture_id(blocks));
    const karst_texture *texture = KARST_DESC(karst_texture, .name = name, .width = width, .height = height,
                                              .frames = frames, .frame_ms = FRAME_MS, .pixels = pixels);
    uint32_t id;
    assert_ok(karst_blocks_add_texture(blocks, texture, &id));
}

static karst_blocks *random_set(rng *random, uint32_t textures) {
    karst_blocks *blocks;
    assert_ok(karst_blocks_create(NULL, &blocks));
    for (uint32_t i = 0; i < textures; i++) {
        const uint32_t width = 1 + rng_below(random, MOST_SIDE), height = 1 + rng_below(random, MOST_SIDE);
        add_texture(blocks, random, width, height, 1 + rng_below(random, MOST_FRAMES));
    }
    return blocks;
}

static karst_atlas *atlas_of(const karst_blocks *blocks, const karst_atlas_desc *desc) {
    karst_atlas *atlas;
    assert_ok(karst_atlas_create(desc, &atlas));
    assert_ok(karst_atlas_update(atlas, blocks));
    return atlas;
}

/// Also claims the region's pixels, none of which may be taken.
static void check_region(karst_atlas_image image, karst_atlas_region region, const uint8_t *expected, bool *taken) {
    assert_true(region.x + region.width <= image.width && region.y + region.height <= image.height);
    for (size_t i = 0; i < (size_t)region.width * region.height; i++) {
        const size_t at = (region.y + i / region.width) * image.width + region.x + i % region.width;
        assert_true(!taken[at] && memcmp(image.pixels + 4 * at, expected + 4 * i, 4) == 0);
        taken[at] = true;
    }
}

static bool regions_equal(karst_atlas_region a, karst_atlas_region b) { return memcmp(&a, &b, sizeof a) == 0; }

static void check_atlas(const karst_atlas *atlas, const karst_blocks *blocks) {
    const karst_atlas_image image = karst_atlas_pixels(atlas);
    bool *taken = calloc((size_t)image.width * image.height, sizeof *taken);
    assert_non_null(taken);
    const karst_atlas_region white = karst_atlas_find(atlas, 0, NAN);
    assert_true(white.width == 1 && white.height == 1);
    check_region(image, white, (const uint8_t[]){255, 255, 255, 255}, taken);
    for (uint32_t id = 1; id <= karst_blocks_last_texture_id(blocks) + 1; id++) {
        karst_texture texture = {.struct_size = sizeof texture};
        if (!karst_blocks_texture(blocks, id, &texture)) {
            assert_true(regions_equal(karst_atlas_find(atlas, id, 1), white));
            continue;
        }
        for (uint32_t frame = 0; frame < texture.frames; frame++) {
            const double seconds = (frame + 0.5) * texture.frame_ms / 1000, turn = texture.frames * texture.frame_ms;
            const karst_atlas_region region = karst_atlas_find(atlas, id, seconds);
            assert_true(region.width == texture.width && region.height == texture.height);
            assert_true(regions_equal(karst_atlas_find(atlas, id, seconds + turn), region));
            check_region(image, region, texture.pixels + (size_t)frame * texture.width * texture.height * 4, taken);
        }
    }
    free(taken);
}

TEST(regions_hold_each_frame_apart_whatever_came_before) {
    rng random = {1};
    karst_atlas *reused;
    assert_ok(karst_atlas_create(NULL, &reused));
    for (uint32_t textures = 0; textures < 60; textures += 3) {
        karst_blocks *blocks = random_set(&random, textures);
        if (textures % 2) assert_ok(karst_blocks_remove_texture(blocks, 2));
        assert_ok(karst_atlas_update(reused, blocks));
        check_atlas(reused, blocks);
        karst_atlas *fresh = atlas_of(blocks, NULL);
        const karst_atlas_image a = karst_atlas_pixels(reused), b = karst_atlas_pixels(fresh);
        assert_true(a.width == b.width && a.height == b.height);
        assert_memory_equal(a.pixels, b.pixels, (size_t)a.width * a.height * 4);
        karst_atlas_destroy(fresh);
        karst_blocks_destroy(blocks);
    }
    karst_atlas_destroy(reused);
}

static uint64_t revision_after_update(karst_atlas *atlas, const karst_blocks *blocks) {
    assert_ok(karst_atlas_update(atlas, blocks));
    check_atlas(atlas, blocks);
    return karst_atlas_pixels(atlas).revision;
}

TEST(the_revision_rises_only_with_the_pixels) {
    karst_blocks *blocks = random_set(&(rng){2}, 3);
    uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    karst_texture texture = {
        .struct_size = sizeof texture, .name = "a", .width = 1, .height = 1, .frames = 2, .pixels = pixels};
    assert_ok(karst_blocks_set_texture(blocks, 1, &texture));
    karst_atlas *atlas = atlas_of(blocks, NULL);
    const karst_atlas_image first = karst_atlas_pixels(atlas);

    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "stone", .textures = {1}), NULL));
    assert_int_equal(revision_after_update(atlas, blocks), first.revision);
    assert_ptr_equal(karst_atlas_pixels(atlas).pixels, first.pixels);
    texture.name = "b", texture.frame_ms = 7;
    assert_ok(karst_blocks_set_texture(blocks, 1, &texture));
    assert_int_equal(revision_after_update(atlas, blocks), first.revision);
    pixels[7]++;
    assert_ok(karst_blocks_set_texture(blocks, 1, &texture));
    assert_true(revision_after_update(atlas, blocks) > first.revision);
    karst_atlas_destroy(atlas);
    karst_blocks_destroy(blocks);
}

TEST(too_much_is_an_error_that_keeps_the_old_atlas) {
    rng random = {3};
    karst_blocks *blocks = random_set(&random, 0), *wide = random_set(&random, 0);
    add_texture(blocks, &random, 10, 10, 3);
    karst_atlas *atlas = atlas_of(blocks, KARST_DESC(karst_atlas_desc, .max_side = 20));
    assert_int_equal(karst_atlas_pixels(atlas).width, 20);
    add_texture(wide, &random, 21, 1, 1);
    assert_status(karst_atlas_update(atlas, wide), KARST_ERROR_LIMIT);
    assert_error_mentions("20 by 20; raise max_side");
    check_atlas(atlas, blocks);
    add_texture(blocks, &random, 10, 10, 1);
    assert_status(karst_atlas_update(atlas, blocks), KARST_ERROR_LIMIT);
    assert_status(karst_atlas_update(atlas, NULL), KARST_ERROR_ARGUMENT);
    karst_atlas_destroy(atlas);
    karst_blocks_destroy(wide);
    karst_blocks_destroy(blocks);
}

TEST(each_allocation_may_fail) {
    karst_blocks *blocks = random_set(&(rng){4}, 20), *empty = random_set(NULL, 0);
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_status status = KARST_ERROR_MEMORY;
    for (size_t granted = 0; status != KARST_OK; granted++) {
        karst_atlas *atlas = NULL;
        test_allocator_refuse_after(&allocator, granted);
        status = karst_atlas_create(KARST_DESC(karst_atlas_desc, .allocator = &allocator.interface), &atlas);
        if (status == KARST_OK) status = karst_atlas_update(atlas, blocks);
        assert_status(status, test_allocator_disarm(&allocator) ? KARST_ERROR_MEMORY : KARST_OK);
        if (atlas) check_atlas(atlas, status == KARST_OK ? blocks : empty);
        karst_atlas_destroy(atlas);
        assert_int_equal(allocator.live_bytes, 0);
    }
    karst_blocks_destroy(empty);
    karst_blocks_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_hold_each_frame_apart_whatever_came_before),
        cmocka_unit_test(the_revision_rises_only_with_the_pixels),
        cmocka_unit_test(too_much_is_an_error_that_keeps_the_old_atlas),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
