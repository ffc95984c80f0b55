// Heightmaps against columns that are filled one by one, in each kind of PNG file and with colour maps.
#include "codec/vox_writer.h"
#include "ordeal.h"
#include "png_writer.h"
#include "scratch.h"
#include "support/random.h"

#include <karst/edit.h>

#include <math.h>

#define EARTH KARST_RGB(107, 78, 53)

static karst_grid *load_png(png_file file, const karst_load_desc *desc) {
    karst_grid *grid = load_bytes(file.bytes, file.size, desc);
    free(file.bytes);
    return grid;
}

static karst_voxel get(const karst_grid *grid, int x, int y, int z) {
    return karst_grid_get(grid, (karst_ivec3){x, y, z});
}

/// The y of a column's top voxel, or -1.
static int top_of(const karst_grid *grid, int x, int z) {
    int y = 0;
    while (get(grid, x, y, z)) y++;
    return y - 1;
}

enum { WIDTH = 270, LENGTH = 70, WHITE_HEIGHT = 600 };
static uint16_t levels[LENGTH][WIDTH];
static uint8_t colors[LENGTH][WIDTH][4];

static int height_at(int x, int z) { return (int)lround(levels[z][x] * (double)WHITE_HEIGHT / 65535); }

static void fill_column(karst_grid *grid, int x, int z) {
    const int top = height_at(x, z);
    int bare = top;
    for (int side = 0; side < 4; side++) {
        const int next_x = x + (side == 0) - (side == 1), next_z = z + (side == 2) - (side == 3);
        if (next_x < 0 || next_x == WIDTH || next_z < 0 || next_z == LENGTH) continue;
        if (height_at(next_x, next_z) < bare) bare = height_at(next_x, next_z) + 1;
    }
    const karst_voxel color = KARST_RGB(colors[z][x][0], colors[z][x][1], colors[z][x][2]);
    karst_voxel values[WHITE_HEIGHT + 1];
    for (int y = 0; y <= top; y++) values[y] = y < bare ? EARTH : color;
    assert_ok(karst_grid_write(grid, (karst_box){{x, 0, z}, {x, top, z}}, values, (size_t)top + 1, NULL));
}

TEST(columns_are_solid_and_coloured_as_far_as_they_are_bare) {
    rng random = {1};
    for (int z = 0; z < LENGTH; z++) {
        for (int x = 0; x < WIDTH; x++) {
            levels[z][x] = (uint16_t)(x < 130 ? 30000 + 40 * x + 60 * z : 3000);
            if (x > 250 && rng_one_in(&random, 9)) levels[z][x] = (uint16_t)rng_next(&random);
            const uint64_t color = rng_next(&random);
            memcpy(colors[z][x], &color, 4);
        }
    }
    karst_grid *expected;
    assert_ok(karst_grid_create(NULL, &expected));
    for (int i = 0; i < WIDTH * LENGTH; i++) fill_column(expected, i % WIDTH, i / WIDTH);
    assert_ok(karst_png_save("colors.png", &colors[0][0][0], WIDTH, LENGTH));
    karst_grid *grid = load_png(png_encode(png_header(WIDTH, LENGTH, 16, 0), levels, NULL),
                                KARST_DESC(karst_load_desc, .color_map = "colors.png", .white_height = WHITE_HEIGHT));
    assert_string_equal(latest_notes(), "");
    assert_same_voxels(grid, expected);
    karst_grid_destroy(expected);
    karst_grid_destroy(grid);
}

TEST(every_kind_of_png_gives_the_same_terrain) {
    enum { SIDE = 16, PIXELS = SIDE * SIDE };
    static const struct {
        int depth, type, channels, interlace;
    } KINDS[] = {{8, 0, 1, 0}, {16, 0, 1, 0}, {16, 0, 1, 1}, {8, 2, 3, 1}, {16, 2, 3, 0},
                 {8, 3, 1, 0}, {8, 4, 2, 0},  {16, 4, 2, 0}, {8, 6, 4, 0}, {16, 6, 4, 0}};
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        uint8_t pixels[PIXELS * 8];
        const size_t bytes = (size_t)KINDS[kind].depth / 8, stride = bytes * (size_t)KINDS[kind].channels;
        for (size_t i = 0; i < PIXELS; i++) {
            memset(pixels + i * stride, (int)i, stride);
            if (KINDS[kind].channels % 2 == 0) memset(pixels + (i + 1) * stride - bytes, 0xFF, bytes);
        }
        struct spng_ihdr header = png_header(SIDE, SIDE, KINDS[kind].depth, KINDS[kind].type);
        header.interlace_method = (uint8_t)KINDS[kind].interlace;
        karst_grid *grid = load_png(png_encode(header, pixels, NULL), NULL);
        assert_string_equal(latest_notes(), "");
        for (int i = 0; i < PIXELS; i++) assert_int_equal(top_of(grid, i % SIDE, i / SIDE), i);
        assert_int_equal(karst_grid_count(grid), PIXELS * (PIXELS + 1) / 2);
        const karst_voxel lowland = get(grid, 0, 0, 0), peak = get(grid, 15, 255, 15);
        assert_true((lowland >> 8 & 0xFF) > (lowland >> 16 & 0xFF) + 30 && (peak & 0xC0C0C0) == 0xC0C0C0);
        karst_grid_destroy(grid);
    }
}

TEST(transparent_pixels_have_no_ground) {
    const png_file files[] = {
        png_encode(png_header(3, 1, 8, 4), (uint8_t[]){5, 255, 9, 0, 0, 1}, NULL),
        png_encode(png_header(3, 1, 16, 0), (uint16_t[]){5 * 257, 32768, 0}, &(struct spng_trns){.gray = 32768}),
        png_encode(png_header(3, 1, 8, 2), (uint8_t[]){5, 5, 5, 255, 0, 255, 0, 0, 0},
                   &(struct spng_trns){.red = 255, .blue = 255}),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        karst_grid *grid = load_png(files[i], NULL);
        assert_int_equal(top_of(grid, 0, 0), 5);
        assert_int_equal(top_of(grid, 1, 0), -1);
        assert_int_equal(top_of(grid, 2, 0), 0);
        karst_grid_destroy(grid);
    }
}

TEST(surprises_are_noted) {
    static const uint16_t METRES[] = {200, 1450};
    karst_grid_destroy(load_png(png_encode(png_header(2, 1, 16, 0), METRES, NULL), NULL));
    assert_non_null(strstr(latest_notes(), "from 200 to 1450, make only 5 voxels"));
    karst_grid *grid =
        load_png(png_encode(png_header(2, 1, 16, 0), METRES, NULL), KARST_DESC(karst_load_desc, .white_height = 65535));
    assert_string_equal(latest_notes(), "");
    assert_int_equal(top_of(grid, 1, 0), 1450);
    karst_grid_destroy(grid);
    karst_grid_destroy(load_png(png_encode(png_header(1, 1, 8, 2), (uint8_t[]){0, 90, 0}, NULL), NULL));
    assert_non_null(strstr(latest_notes(), "not grey"));
}

static karst_grid *load_plain(uint32_t width, uint32_t length, const char *color_map) {
    static const uint8_t BLACK[64];
    return load_png(png_encode(png_header(width, length, 8, 0), BLACK, NULL),
                    KARST_DESC(karst_load_desc, .color_map = color_map));
}

TEST(a_colour_map_of_another_size_is_fitted) {
    assert_ok(karst_png_save("a.png", (uint8_t[]){200, 0, 0, 255, 0, 100, 0, 255, 0, 0, 40, 255, 0, 0, 0, 255}, 2, 2));
    karst_grid *larger = load_plain(6, 6, "a.png"), *smaller = load_plain(1, 1, "a.png");
    assert_string_equal(latest_notes(), "");
    assert_int_equal(get(larger, 2, 0, 2), KARST_RGB(200, 0, 0));
    assert_int_equal(get(larger, 3, 0, 2), KARST_RGB(0, 100, 0));
    assert_int_equal(get(larger, 2, 0, 3), KARST_RGB(0, 0, 40));
    assert_int_equal(get(smaller, 0, 0, 0), KARST_RGB(50, 25, 10));
    karst_grid_destroy(smaller);
    karst_grid_destroy(larger);
    karst_grid_destroy(load_plain(6, 2, "a.png"));
    assert_non_null(strstr(latest_notes(), "stretched from 2 by 2 pixels to 6 by 2"));
}

/// Red above blue.
static void write_jpeg(const char *path) {
    uint8_t pixels[16 * 16][4] = {0};
    for (int i = 0; i < 16 * 16; i++) pixels[i][i < 128 ? 0 : 2] = 200;
    assert_ok(karst_image_save(path, KARST_DESC(karst_image, .width = 16, .height = 16, .pixels = pixels[0])));
}

TEST(a_colour_map_may_be_a_jpeg) {
    write_jpeg("a.jpg");
    karst_grid *grid = load_plain(2, 2, "a.jpg");
    assert_int_equal(get(grid, 1, 0, 0) & 0xF0F0F0, 0xC00000);
    assert_int_equal(get(grid, 1, 0, 1) & 0xF0F0F0, 0x0000C0);
    karst_grid_destroy(grid);
}

TEST(a_box_is_part_of_the_whole) {
    static uint8_t slope[2][600];
    for (int i = 0; i < 1200; i++) slope[i / 600][i % 600] = (uint8_t)(i % 600 / 3);
    const karst_box box = {{520, 900, 1}, {500, 100, 1}};
    karst_grid *whole = load_png(png_encode(png_header(600, 2, 8, 0), slope, NULL), NULL), *expected;
    karst_grid *part =
        load_png(png_encode(png_header(600, 2, 8, 0), slope, NULL), KARST_DESC(karst_load_desc, .box = &box));
    assert_ok(karst_grid_copy(whole, &box, &expected));
    assert_true(karst_grid_count(part) > 1000);
    assert_same_voxels(part, expected);
    karst_grid_destroy(expected);
    karst_grid_destroy(part);
    karst_grid_destroy(whole);
}

TEST(a_volume_far_beyond_memory_loads) {
    static uint8_t white[256 * 256];
    memset(white, 0xFF, sizeof white);
    karst_grid *grid = load_png(png_encode(png_header(256, 256, 8, 0), white, NULL),
                                KARST_DESC(karst_load_desc, .white_height = 65535, .max_bytes = 1 << 20));
    assert_int_equal(karst_grid_count(grid), 1ULL << 32);
    karst_grid_destroy(grid);
}

TEST(bad_input_is_refused) {
    static uint8_t stripes[256 * 512];
    for (size_t i = 0; i < sizeof stripes; i += 2) stripes[i] = 255;
    png_file file = png_encode(png_header(256, 512, 8, 0), stripes, NULL);
    assert_bytes_refused(file.bytes, file.size, KARST_DESC(karst_load_desc, .white_height = 65535), KARST_ERROR_LIMIT,
                         "lower that");
    free(file.bytes);
    file = png_encode(png_header(65537, 1, 8, 0), stripes, NULL);
    assert_bytes_refused(file.bytes, file.size, NULL, KARST_ERROR_LIMIT, "65536 a side");
    free(file.bytes);

    file = png_encode(png_header(3, 2, 8, 0), (uint8_t[]){1, 2, 3, 40, 5, 6}, NULL);
    assert_bytes_refused(file.bytes, file.size, KARST_DESC(karst_load_desc, .white_height = 65536),
                         KARST_ERROR_ARGUMENT, "up to 65535");
    assert_bytes_refused("1,2,3\n", 6, KARST_DESC(karst_load_desc, .white_height = 9), KARST_ERROR_ARGUMENT,
                         "only a heightmap");
    const karst_load_desc *colored = KARST_DESC(karst_load_desc, .color_map = "a.jpg");
    assert_bytes_refused(file.bytes, file.size, colored, KARST_ERROR_IO, "the colour map a.jpg: cannot open");
    write_text("a.jpg", "GIF89a");
    assert_bytes_refused(file.bytes, file.size, colored, KARST_ERROR_UNSUPPORTED, "neither PNG nor JPEG");
    write_jpeg("a.jpg");
    assert_failures_clean(file.bytes, file.size, colored);
    size_t size;
    free(read_file("a.jpg", &size));
    while (size-- > 3) {
        assert_int_equal(truncate("a.jpg", (off_t)size), 0);
        assert_bytes_refused(file.bytes, file.size, colored, KARST_ERROR_CORRUPT, "JPEG file");
    }

    enum { TRAILER_BYTES = 12 + 4 + 4 }; // The last chunk and two checksums, which no pixel needs.
    assert_cuts_refused(file.bytes, file.size - TRAILER_BYTES, 4);
    assert_damage_survived(file.bytes, file.size, 100);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(columns_are_solid_and_coloured_as_far_as_they_are_bare),
        scratch_test(every_kind_of_png_gives_the_same_terrain),
        scratch_test(transparent_pixels_have_no_ground),
        scratch_test(surprises_are_noted),
        scratch_test(a_colour_map_of_another_size_is_fitted),
        scratch_test(a_colour_map_may_be_a_jpeg),
        scratch_test(a_box_is_part_of_the_whole),
        scratch_test(a_volume_far_beyond_memory_loads),
        scratch_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
