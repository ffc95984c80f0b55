// Gives an input to the reader of its format.
#include "workout.h"

#include "io/compression.h"
#include "io/formats.h"
#include "io/input.h"
#include "io/loading.h"
#include "support/check.h"

#include <time.h>

bool cancels_long_loads;

static clock_t load_start;

static bool has_patience(void *user, double fraction) {
    (void)user;
    assert_true(fraction >= 0 && fraction <= 1);
    return !cancels_long_loads || clock() - load_start < CLOCKS_PER_SEC;
}

static void hear_note(void *user, const char *text) {
    (void)user;
    assert_null(strchr(text, '\n'));
}

karst_load_desc load_options_of(const fuzz_input *input) {
    static const karst_box BOX = {{-3, -70, -2}, {20, 5, 70}};
    load_start = clock();
    return (karst_load_desc){
        .struct_size = sizeof(karst_load_desc),
        .max_bytes = GRID_BYTES,
        .progress = has_patience,
        .note = hear_note,
        .box = input->options & IN_A_BOX ? &BOX : NULL,
        .flags = (input->options & LENIENT ? KARST_LOAD_SKIP_DAMAGED | KARST_LOAD_KEEP_INVALID : 0U) |
                 (input->options & AS_A_SCENE ? KARST_LOAD_KEEP_SCENE | KARST_LOAD_NOTE_UNSEEN : 0U),
    };
}

static karst_status use_scene(karst_status status, karst_scene *scene) {
    assert_int_equal(scene != NULL, status == KARST_OK);
    if (scene) {
        work_out_scene(scene);
    } else {
        assert_null(strchr(karst_last_error(), '\n'));
    }
    karst_scene_destroy(scene);
    return status;
}

karst_status load_saved(const char *path, const karst_load_desc *desc) {
    karst_scene *scene = NULL;
    const karst_status status = karst_scene_load(path, desc, &scene);
    return use_scene(status, scene);
}

/// A file is read into more room than it needs, which would hide a read past its end.
static karst_status load_bytes(const file_format *format, const byte_array *bytes, const load_options *options) {
    karst_scene *scene = NULL;
    karst_grid *grid = NULL;
    karst_status status = format->import ? format->import(INPUT_NAME, bytes, &options->desc, &grid)
                                         : format->decode_scene(bytes->items, bytes->count, &options->desc, &scene);
    if (grid) status = kst_grid_wrap(grid, &options->desc, &scene);
    return use_scene(status, scene);
}

static const file_format *format_inside_wrapper(const karst_allocator *allocator) {
    byte_array bytes = {0};
    const karst_status status = kst_input_read(INPUT_NAME, allocator, &bytes);
    const file_format *format = status == KARST_OK ? kst_format_of_content(bytes.items, bytes.count) : NULL;
    ARRAY_FREE(allocator, &bytes);
    return format;
}

karst_status load_part(const fuzz_input *input, const karst_load_desc *desc, const char *extensions) {
    load_options options;
    assert_ok(kst_load_options_read(&options, desc));
    const blob first = input->parts[0].content;
    const bool is_wrapped = kst_find_unpacker(first.data, first.size) != NULL;
    const bool needs_disk = is_wrapped || input->count > 1 || input->options & FROM_DISK;
    if (needs_disk) input_save(input);
    const file_format *format =
        is_wrapped ? format_inside_wrapper(&options.allocator) : kst_format_of_content(first.data, first.size);
    if (!format) return kst_refuse_content(first.data, first.size);
    if (!strstr(extensions, format->extension)) return KARST_ERROR_UNSUPPORTED;
    if (!needs_disk && !format->load) return load_bytes(format, &(byte_array){first.data, first.size, 0}, &options);
    if (!needs_disk) input_save(input);
    return load_saved(INPUT_NAME, desc);
}
