// Compares two block sets by what a mesh takes from them. That is not names, tags, glow or what is in a texture.
#include "mesh/cache_restyle.h"

#include "base/bits.h"
#include "base/error.h"
#include "voxel/appearance.h"

/// A block in one of the two sets.
typedef struct styled {
    const karst_blocks *blocks;
    karst_voxel id;
    const block_def *def; ///< NULL if it is not defined.
} styled;

static styled styled_in(const karst_blocks *blocks, karst_voxel id) {
    return (styled){blocks, id, kst_block_def(blocks, id)};
}

static bool same_form(const karst_block *a, const karst_block *b) {
    return a->render_class == b->render_class && a->hides == b->hides &&
           (a->flags & KARST_BLOCK_SMOOTH) == (b->flags & KARST_BLOCK_SMOOTH) && a->box_count == b->box_count &&
           (a->box_count == 0 || memcmp(a->boxes, b->boxes, a->box_count * sizeof *a->boxes) == 0);
}

/// Whether two blocks look alike when they show the skins of two others, or their own.
static bool same_skins(styled a, styled b, const block_def *a_shows, const block_def *b_shows) {
    if (!a_shows || !b_shows) return a_shows == b_shows;
    const uint32_t count = a_shows->head.words[BLOCK_SKINS];
    if (count != b_shows->head.words[BLOCK_SKINS]) return false;
    if (count > 1 && karst_blocks_seed(a.blocks) != karst_blocks_seed(b.blocks)) return false;
    const uint32_t *a_skin = a_shows->head.words + BLOCK_HEAD_WORDS, *b_skin = b_shows->head.words + BLOCK_HEAD_WORDS;
    for (uint32_t i = 0; i < count; i++, a_skin += SKIN_WORDS, b_skin += SKIN_WORDS) {
        if (count > 1 && a_skin[SKIN_WEIGHT] != b_skin[SKIN_WEIGHT]) return false;
        if (kst_mesh_color(a.blocks, a.id, a_skin) != kst_mesh_color(b.blocks, b.id, b_skin)) return false;
        if (memcmp(a_skin + SKIN_TEXTURES, b_skin + SKIN_TEXTURES, 6 * sizeof *a_skin) != 0) return false;
    }
    return true;
}

static bool same_block(styled a, styled b) {
    if (!a.def || !b.def) return a.def == b.def;
    // Even an unchanged block depends on its material, the seed and the block that it shows when covered.
    return (a.def == b.def || same_form(&a.def->about, &b.def->about)) && same_skins(a, b, a.def, b.def) &&
           same_skins(a, b, kst_block_def(a.blocks, a.def->about.covered),
                      kst_block_def(b.blocks, b.def->about.covered));
}

static bool same_material(const karst_blocks *before, const karst_blocks *after, uint32_t material) {
    const karst_voxel black = KARST_VOXEL(material, 0, 0, 0);
    return kst_render_class(before, black) == kst_render_class(after, black) &&
           kst_mesh_color(before, black, NULL) == kst_mesh_color(after, black, NULL);
}

karst_status kst_find_restyled(const karst_allocator *allocator, const karst_blocks *before, const karst_blocks *after,
                               bool from_afar, restyled_values *restyled) {
    *restyled = (restyled_values){0};
    if (kst_blocks_same(before, after)) return KARST_OK;
    for (uint32_t material = 1; material < KARST_MATTE; material++) {
        if (same_material(before, after, material)) continue;
        restyled->materials[material / 32] |= 1U << material % 32;
        restyled->any = true;
    }
    const uint32_t last = MAX(karst_blocks_last_id(before), karst_blocks_last_id(after));
    for (karst_voxel id = 1; id <= last; id++) {
        const bool same_mean = !from_afar || karst_blocks_look(before, id) == karst_blocks_look(after, id);
        if (same_mean && same_block(styled_in(before, id), styled_in(after, id))) continue;
        while (restyled->blocks.count <= id / 32) TRY(ARRAY_PUSH(allocator, &restyled->blocks, 0));
        restyled->blocks.items[id / 32] |= 1U << id % 32;
        restyled->any = true;
    }
    return KARST_OK;
}
