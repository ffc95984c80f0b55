#include "pack_writer.h"

#include <libdeflate.h>
#include <spng.h>

enum { MAX_FILES = 128, PATH_BYTES = 256 };

typedef struct pack_entry {
    char path[PATH_BYTES];
    uint8_t *bytes;
    size_t size;
} pack_entry;

static pack_entry entries[MAX_FILES];
static size_t entry_count;
static char notes[8192];
static karst_grid *loaded;

const char *fresh(const char *path) {
    (void)remove(path);
    return path;
}

int leave_pack(void **state) {
    while (entry_count) free(entries[--entry_count].bytes);
    karst_grid_destroy(loaded);
    loaded = NULL;
    list_folder(".", remove_tree);
    return leave_scratch(state);
}

void pack_file(const char *path, const void *bytes, size_t size) {
    pack_entry *entry = entries;
    while (entry < entries + entry_count && strcmp(entry->path, path) != 0) entry++;
    assert_true(entry < entries + MAX_FILES);
    if (entry == entries + entry_count) entries[entry_count++].bytes = NULL;
    free(entry->bytes);
    *entry = (pack_entry){.bytes = malloc(size + 1), .size = size};
    assert_non_null(entry->bytes);
    memcpy(entry->bytes, bytes, size);
    (void)snprintf(entry->path, PATH_BYTES, "%s", path);
}

void pack_json(const char *path, const char *format, ...) {
    static char text[1 << 18];
    va_list arguments;
    va_start(arguments, format);
    assert_in_range(vsnprintf(text, sizeof text, format, arguments), 0, sizeof text - 1);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    pack_file(path, text, strlen(text));
}

void pack_png(const char *path, uint32_t width, uint32_t height, const uint32_t *pixels) {
    size_t size = (size_t)width * height * 4;
    uint8_t *rgba = malloc(size);
    assert_non_null(rgba);
    for (size_t i = 0; i < size; i++) rgba[i] = (uint8_t)(pixels[i / 4] >> (i % 4 == 3 ? 24 : 16 - i % 4 * 8));
    struct spng_ihdr header = {width, height, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    int error = spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1) || spng_set_ihdr(context, &header) ||
                spng_encode_image(context, rgba, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(error, 0);
    void *bytes = spng_get_png_buffer(context, &size, &error);
    assert_non_null(bytes);
    pack_file(path, bytes, size);
    spng_ctx_free(context);
    free(bytes);
    free(rgba);
}

static void pack_block_png(const char *name, const uint32_t pixels[256]) {
    char path[PATH_BYTES];
    (void)snprintf(path, sizeof path, "minecraft/textures/block/%s.png", name);
    pack_png(path, 16, 16, pixels);
}

void pack_plain(const char *name, uint32_t color) {
    uint32_t pixels[256];
    for (size_t i = 0; i < 256; i++) pixels[i] = color;
    pack_block_png(name, pixels);
}

void pack_chart(const char *name, uint32_t mark) {
    uint32_t pixels[256];
    for (uint32_t i = 0; i < 256; i++) pixels[i] = chart_texel(i % 16, i / 16, mark);
    pack_block_png(name, pixels);
}

void pack_sample(void) {
    const uint32_t frames[2] = {0xFFFF0000U, 0xFF0000FFU};
    pack_png("minecraft/textures/block/dirt.png", 1, 2, frames);
    pack_json("minecraft/textures/block/dirt.png.mcmeta", "{'animation': {'frames': [0, {'index': 1, 'time': 2}]}}");
    pack_png(STONE_PNG, 1, 1, frames);
    pack_json(STONE_STATES,
              "{'multipart': [{'when': {'OR': [{'a': 'false'}]}, 'apply': [{'model': 'block/m', 'x': 90}]}]}");
    pack_json(SAMPLE_MODEL,
              "{'textures': {'a': 'block/stone'}, 'elements': [{'from': [0, 0, 0], 'to': [16, 16, 8], "
              "'rotation': {'axis': 'x', 'angle': 0}, 'faces': {'south': {'texture': '#a', 'uv': [0, 0, 9, 9]}}}]}");
}

void pack_save_folder(void) {
    for (const pack_entry *entry = entries; entry < entries + entry_count; entry++) {
        char path[2 * PATH_BYTES];
        (void)snprintf(path, sizeof path, "pack/assets/%.255s", entry->path);
        make_folders_of(path);
        write_file(fresh(path), entry->bytes, entry->size);
    }
}

static void put_bytes(FILE *file, const void *bytes, size_t size) {
    assert_int_equal(fwrite(bytes, 1, size, file), size);
}

/// Little-endian numbers, each with as many bytes as a digit of `sizes` says.
static void put_numbers(FILE *file, const char *sizes, const uint64_t *numbers) {
    for (; *sizes; sizes++) put_bytes(file, numbers++, (size_t)(*sizes - '0'));
}

#define PUT(file, sizes, ...) put_numbers(file, sizes, (const uint64_t[]){__VA_ARGS__})

static void put_entry(FILE *zip, FILE *directory, const char *name, const pack_entry *entry, zip_style style) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    const size_t size = entry->size, room = size + size / 8 + 64, length = strlen(name);
    uint8_t *packed = malloc(room);
    assert_non_null(packed);
    const uint64_t packed_size =
        style.is_deflated ? libdeflate_deflate_compress(compressor, entry->bytes, size, packed, room) : size;
    const uint64_t offset = (uint64_t)ftell(zip), crc = libdeflate_crc32(0, entry->bytes, size);
    const uint64_t flags = style.is_jar ? 8 : 0, method = style.is_deflated ? 8 : 0;
    const uint64_t known = style.is_jar ? 0 : UINT32_MAX, wide = style.is_zip64 ? UINT32_MAX : 0;

    PUT(zip, "4222444422", 0x04034B50, 45, flags, method, 0, crc & known, packed_size & known, size & known, length, 4);
    put_bytes(zip, name, length);
    PUT(zip, "22", 0xCAFE, 0);
    put_bytes(zip, style.is_deflated ? packed : entry->bytes, packed_size);
    if (style.is_jar) PUT(zip, "4444", 0x08074B50, crc, packed_size, size);

    PUT(directory, "422224444", 0x02014B50, 45, 45, flags, method, 0, crc, packed_size | wide, size | wide);
    PUT(directory, "2222244", length, wide ? 32 : 0, 0, 0, 0, 0, offset | wide);
    put_bytes(directory, name, length);
    if (wide) PUT(directory, "2222888", 0xCAFE, 0, 1, 24, size, packed_size, offset);
    libdeflate_free_compressor(compressor);
    free(packed);
}

void pack_save_zip(zip_style style) {
    static const char *const OTHERS[] = {"META-INF/MANIFEST.MF", "__MACOSX/assets/._minecraft",
                                         "older/assets/minecraft/textures/block/stone.png"};
    char *listing = NULL;
    size_t size = 0, count = 0;
    FILE *zip = fopen(fresh("pack.zip"), "wb"), *directory = open_memstream(&listing, &size);
    assert_true(zip && directory);
    for (; style.is_jar && count < (style.top ? 2U : 3U); count++)
        put_entry(zip, directory, OTHERS[count], &(pack_entry){.bytes = (uint8_t *)"text", .size = 4}, style);
    for (size_t i = 0; i < entry_count; i++, count++) {
        char name[2 * PATH_BYTES];
        (void)snprintf(name, sizeof name, "%sassets/%.255s", style.top ? style.top : "", entries[i].path);
        for (char *slash = name; style.has_backslashes && (slash = strchr(slash, '/'));) *slash = '\\';
        put_entry(zip, directory, name, &entries[i], style);
    }
    assert_int_equal(fclose(directory), 0);
    const uint64_t start = (uint64_t)ftell(zip), wide = style.is_zip64 ? UINT32_MAX : 0;
    put_bytes(zip, listing, size);
    if (wide) PUT(zip, "4822448888", 0x06064B50, 44, 45, 45, 0, 0, count, count, size, start);
    if (wide) PUT(zip, "4484", 0x07064B50, 0, start + size, 1);
    PUT(zip, "4422442", 0x06054B50, 0, count | wide, count | wide, size | wide, start | wide, style.is_jar ? 7 : 0);
    if (style.is_jar) put_bytes(zip, "comment", 7);
    assert_int_equal(fclose(zip), 0);
    free(listing);
}

/// An NBT tag with a number of `size` bytes after its name.
static void put_tag(FILE *file, uint8_t type, const char *name, size_t length, size_t size, size_t number) {
    PUT(file, "111", type, length >> 8, length);
    put_bytes(file, name, length);
    while (size--) PUT(file, "1", number >> 8 * size);
}

void write_states(const char *states) {
    enum { SHORT = 2, INT = 3, BYTES = 7, COMPOUND = 10 };
    FILE *file = fopen(fresh("states.schem"), "wb");
    assert_non_null(file);
    put_tag(file, COMPOUND, "Schematic", 9, 0, 0);
    put_tag(file, INT, "Version", 7, 4, 2);
    put_tag(file, COMPOUND, "Palette", 7, 0, 0);
    put_tag(file, INT, "minecraft:air", 13, 4, 0);
    size_t count = 0;
    for (; *states; states += strspn(states, " ")) {
        put_tag(file, INT, states, strcspn(states, " "), 4, ++count);
        states += strcspn(states, " ");
    }
    PUT(file, "1", 0);
    put_tag(file, SHORT, "Width", 5, 2, 2 * count);
    put_tag(file, SHORT, "Height", 6, 2, 1);
    put_tag(file, SHORT, "Length", 6, 2, 1);
    put_tag(file, BYTES, "BlockData", 9, 4, 2 * count);
    for (size_t i = 1; i <= count; i++) PUT(file, "11", i, 0);
    PUT(file, "1", 0);
    assert_int_equal(fclose(file), 0);
}

static void hear(void *user, const char *text) {
    (void)user;
    if (strstr(text, "resource pack"))
        (void)snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

const char *pack_notes(void) { return notes; }

karst_status try_states(const char *states, const char *pack, const karst_allocator *allocator, karst_grid **grid) {
    write_states(states);
    notes[0] = '\0';
    return karst_grid_load(
        "states.schem", KARST_DESC(karst_load_desc, .allocator = allocator, .note = hear, .resource_pack = pack), grid);
}

const karst_grid *load_states(const char *states) {
    pack_save_folder();
    karst_grid_destroy(loaded);
    loaded = NULL;
    assert_ok(try_states(states, "pack", NULL, &loaded));
    return loaded;
}

karst_block block_at(const karst_grid *grid, int index) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(
        karst_blocks_get(karst_grid_blocks(grid), karst_grid_get(grid, (karst_ivec3){2 * index, 0, 0}), &block));
    return block;
}

cell_view view_along(const karst_grid *grid, int index, karst_dvec3 towards, karst_dvec3 up, double seconds) {
    const karst_dvec3 middle = {2 * index + 0.5, 0.5, 0.5};
    const karst_camera *camera =
        KARST_DESC(karst_camera, .projection = KARST_ORTHOGRAPHIC, .target = middle, .up = up, .view_height = 1,
                   .eye = {middle.x + towards.x, middle.y + towards.y, middle.z + towards.z});
    uint8_t pixels[256][4];
    float depths[256];
    karst_renderer *renderer = NULL;
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw(renderer, grid, camera,
                                  KARST_DESC(karst_picture, .mode = KARST_RENDER_FLAT, .width = 16, .height = 16,
                                             .pixels = pixels[0], .depths = depths, .seconds = seconds)));
    karst_renderer_destroy(renderer);
    cell_view view;
    for (size_t i = 0; i < 256; i++) {
        const uint32_t color = 0xFF000000U | (uint32_t)(pixels[i][0] << 16 | pixels[i][1] << 8 | pixels[i][2]);
        view.at[i / 16][i % 16] = depths[i] < 2 ? color : 0; // Anything farther is a neighbour.
    }
    return view;
}

cell_view view_of(const karst_grid *grid, int index, int side) {
    static const karst_dvec3 WAYS[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    const int up = side == FROM_ABOVE ? FROM_NORTH : FROM_ABOVE;
    return view_along(grid, index, WAYS[side], WAYS[side == FROM_BELOW ? FROM_SOUTH : up], 0);
}

int count_shown(const cell_view *view) {
    int count = 0;
    for (size_t i = 0; i < 256; i++) count += view->at[i / 16][i % 16] != 0;
    return count;
}
