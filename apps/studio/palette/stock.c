// Names and draws what a set defines.
#include "stock.h"

#include "gui.h"
#include "pick.h"
#include "text.h"

/// A material has no colour, so it is shown in this one.
enum { SAMPLE_RGB = 0xD8A860 };

uint32_t stock_limit(stock all) {
    if (all.kind == STOCK_MATERIALS) return KARST_MATTE;
    return all.kind == STOCK_BLOCKS ? karst_blocks_last_id(all.blocks) : karst_blocks_last_texture_id(all.blocks);
}

const char *material_word(const karst_blocks *blocks, uint32_t id) {
    karst_material material = {.struct_size = sizeof material};
    karst_blocks_material(blocks, id, &material);
    if (material.emission > 0) return "glowing";
    if (material.transparency > 0) return material.scattering > 0 ? "cloudy" : "glass";
    if (material.metal > 0) return "metal";
    return material.smoothness > 0 ? "glossy" : "matte";
}

const char *material_title(const karst_blocks *blocks, uint32_t id) {
    return id == KARST_MATTE ? "plain matte" : formatted("%u: %s", id, material_word(blocks, id));
}

static const char *material_name(const karst_blocks *blocks, uint32_t id) {
    karst_material material = {.struct_size = sizeof material};
    if (!karst_blocks_material(blocks, id, &material)) return NULL;
    const char *title = material_title(blocks, id);
    return material.strength > 0 ? formatted("%s, strength %g", title, (double)material.strength) : title;
}

const char *stock_name(stock all, uint32_t id) {
    if (all.kind == STOCK_MATERIALS) return material_name(all.blocks, id);
    karst_block block = {.struct_size = sizeof block};
    karst_texture texture = {.struct_size = sizeof texture};
    if (all.kind == STOCK_BLOCKS) return karst_blocks_get(all.blocks, id, &block) ? block.name : NULL;
    return karst_blocks_texture(all.blocks, id, &texture) ? texture.name : NULL;
}

uint32_t stock_nearest(stock all, uint32_t id) {
    const uint32_t limit = stock_limit(all);
    for (uint32_t above = id; above <= limit; above++) {
        if (stock_name(all, above)) return above;
    }
    for (uint32_t below = id < limit ? id : limit; below; below--) {
        if (stock_name(all, below)) return below;
    }
    return 0;
}

karst_voxel stock_sample(stock all, uint32_t id) { return all.kind == STOCK_MATERIALS ? colored(id, SAMPLE_RGB) : id; }

void stock_draw_icon(icons *drawn, stock all, uint32_t id, rect area) {
    if (all.kind == STOCK_TEXTURES) {
        icon_of_texture(drawn, all.blocks, id, area);
    } else {
        icon_of_value(drawn, all.blocks, stock_sample(all, id), area);
    }
}

uint32_t material_chooser(karst_blocks *blocks, const char *text, uint32_t chosen) {
    if (!gui_begin_chooser("Material", text)) return 0;
    uint32_t clicked = gui_choice(material_name(blocks, KARST_MATTE), chosen == KARST_MATTE) ? KARST_MATTE : 0;
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        const char *name = material_name(blocks, id);
        if (name && gui_choice(name, id == chosen)) clicked = id;
    }
    gui_end_popup();
    return clicked;
}
