// The editor's fields for a material.
#include "editor.h"
#include "pick.h"
#include "state.h"

#include <stddef.h>

static const float no_limit = 1e6F;

typedef struct property {
    const char *label;
    size_t offset;
    float least, most;
    const char *help;
} property;

static const property PROPERTIES[] = {
    {"Smoothness", offsetof(karst_material, smoothness), 0, 1, "From 0 (rough) to 1 (a mirror finish)"},
    {"Metal", offsetof(karst_material, metal), 0, 1, "From 0 to 1"},
    {"Emission", offsetof(karst_material, emission), 0, no_limit, "Light, as a multiple of the voxel's colour"},
    {"Transparency", offsetof(karst_material, transparency), 0, 1, "From 0 (opaque) to 1"},
    {"Refraction", offsetof(karst_material, ior), 1, 4, "From 1 to 4. Water is 1.33, and glass 1.5."},
    {"Density", offsetof(karst_material, density), 0, no_limit, "How much light each voxel of glass or cloud takes"},
    {"Scattering", offsetof(karst_material, scattering), 0, 1, "From 0 (glass) to 1 (cloud)"},
    {"Strength", offsetof(karst_material, strength), 0, no_limit, "Against blasts. Earth is 1, wood 2 and stone 4."},
    {"Weight", offsetof(karst_material, weight), 1.0F / 1024, 1024, "Relative to water"},
};

static void show_head(studio *app, karst_blocks *blocks, uint32_t id) {
    gui_fact("Material", material_title(blocks, id), 0);
    if (gui_button("Build with it")) {
        palette_take(app, blocks, colored(id, rgb_of_channels(app->palette->channels)), app->palette->grid);
        app->palette->shows_colors = true;
    }
    if (id == KARST_MATTE) gui_text(GUI_FAINT, "It cannot be changed. Add another.");
}

static void show_body(studio *app, karst_blocks *blocks, uint32_t id) {
    karst_material material = {.struct_size = sizeof material};
    karst_blocks_material(blocks, id, &material);
    bool has_changed = false;
    gui_begin_disabled(id == KARST_MATTE);
    for (const property *each = PROPERTIES; each < PROPERTIES + COUNT_OF(PROPERTIES); each++) {
        float *value = (void *)((uint8_t *)&material + each->offset);
        has_changed |= editor_number(app, each->label, value, each->least, each->most);
        gui_tooltip(each->help);
    }
    gui_end_disabled();
    if (has_changed) editor_change(app, karst_blocks_set_material(blocks, id, &material), "change material");
}

const form MATERIAL_FORM = {show_head, show_body};
