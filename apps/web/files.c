// Turns a file's bytes into a stage and back, and keeps what the codecs note on the way.
#include "parts.h"

#include "demo/demo.h"

#include <karst/codec.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Half of the most that the module can address, as the old scene stays until the new one is whole.
static const uint64_t most_scene_bytes = 1U << 30;

static char notes[2048];

const char *web_notes(void) { return notes; }

static void take_note(__attribute__((unused)) void *user, const char *text) {
    const size_t used = strlen(notes);
    (void)snprintf(notes + used, sizeof notes - used, "%s%s", used ? "\n" : "", text);
}

static problem make_demo(karst_scene **scene) {
    karst_grid *grid = NULL;
    karst_entity entity;
    TRY_KARST(karst_scene_create(NULL, scene));
    TRY_KARST(demo_build(&grid));
    TRY(show_grid(*scene, grid, 1, KARST_DESC(karst_entity_desc, .name = "demo"), &entity));
    return problem_of(demo_light(*scene, 1));
}

/// It goes by the content, whatever the file is called.
static problem decode(const uint8_t *bytes, size_t size, karst_scene **scene) {
    const karst_load_desc *desc = KARST_DESC(karst_load_desc, .max_bytes = most_scene_bytes, .note = take_note);
    const bool is_vox = size >= 4 && memcmp(bytes, "VOX ", 4) == 0;
    if (!is_vox && (size < 6 || memcmp(bytes + 1, "KARST", 5) != 0))
        return "it is neither a MagicaVoxel .vox nor a plain .karst file; karst convert reads many others";
    return problem_of((is_vox ? karst_vox_decode_scene : karst_scene_decode)(bytes, size, desc, scene));
}

problem stage_open(stage *set, const uint8_t *bytes, size_t size) {
    notes[0] = '\0';
    TRY(bytes ? decode(bytes, size, &set->scene) : make_demo(&set->scene));
    TRY(stage_start(set, set->scene));
    set->is_demo = !bytes;
    return NULL;
}

typedef struct output {
    web_file file;
    size_t capacity;
} output;

static karst_status append(void *user, const void *bytes, size_t size) {
    output *sink = user;
    if (size == 0) return KARST_OK;
    if (size > SIZE_MAX / 2 - sink->file.size) return KARST_ERROR_MEMORY;
    const size_t needed = sink->file.size + size;
    if (needed > sink->capacity) {
        uint8_t *grown = realloc(sink->file.bytes, needed + needed / 2);
        if (!grown) return KARST_ERROR_MEMORY;
        sink->file.bytes = grown;
        sink->capacity = needed + needed / 2;
    }
    memcpy(sink->file.bytes + sink->file.size, bytes, size);
    sink->file.size = needed;
    return KARST_OK;
}

problem stage_save(const stage *set, web_format format, web_file *file) {
    notes[0] = '\0';
    if (format == WEB_VOX && set->land_count) return "a .vox file cannot hold an endless world; download it as .karst";
    output sink = {0};
    const karst_status status = format == WEB_VOX ? karst_vox_encode_scene(set->scene, append, take_note, &sink)
                                                  : karst_scene_encode(set->scene, append, &sink);
    if (status == KARST_OK) {
        *file = sink.file;
        return NULL;
    }
    free(sink.file.bytes);
    return status == KARST_ERROR_MEMORY ? OUT_OF_MEMORY : karst_last_error();
}
