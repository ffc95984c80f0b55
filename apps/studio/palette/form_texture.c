// The editor's fields for a texture.
#include "editor.h"

#include <math.h>

static void show_head(studio *app, karst_blocks *blocks, uint32_t id) {
    karst_texture texture = {.struct_size = sizeof texture};
    karst_blocks_texture(blocks, id, &texture);
    const char *name = editor_name_field(editor_of(app), texture.name);
    gui_fact("Size", formatted("%u × %u", texture.width, texture.height), 0);
    gui_fact("Frames", formatted("%u", texture.frames), 0);
    if (!name) return;
    texture.name = name;
    editor_change(app, karst_blocks_set_texture(blocks, id, &texture), "rename texture");
}

static void show_body(studio *app, karst_blocks *blocks, uint32_t id) {
    karst_texture texture = {.struct_size = sizeof texture};
    karst_blocks_texture(blocks, id, &texture);
    double milliseconds = texture.frame_ms;
    if (texture.frames < 2 || !editor_field(editor_of(app), gui_numbers("Each frame", &milliseconds, 1, 1, "%.0f ms")))
        return;
    texture.frame_ms = (uint32_t)fmin(fmax(milliseconds, 1), UINT32_MAX);
    editor_change(app, karst_blocks_set_texture(blocks, id, &texture), "change texture");
}

const form TEXTURE_FORM = {show_head, show_body};
