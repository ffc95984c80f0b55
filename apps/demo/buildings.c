// Builds the temple and the boats out of boxes.
#include "buildings.h"

#include "noise.h"

#include <stdlib.h>

/// The ids of materials, well above those of the built-in blocks.
enum { GILDED = 200, PAPER, FLAME };

#define STONE KARST_RGB(222, 214, 196)
#define PLASTER KARST_RGB(250, 240, 218)
#define LACQUER KARST_RGB(206, 52, 36)
#define GOLD KARST_VOXEL(GILDED, 255, 204, 72)
#define WINDOW KARST_VOXEL(PAPER, 255, 176, 72)
#define LANTERN KARST_VOXEL(FLAME, 255, 140, 48)
#define SHADOWY KARST_RGB(56, 36, 32)
#define TIMBER KARST_RGB(112, 72, 44)
#define PLANKS KARST_RGB(200, 156, 104)
#define FOAM KARST_RGB(214, 240, 240)

static void add_material(builder *scene, uint32_t id, const karst_material *material) {
    if (scene->status == KARST_OK)
        scene->status = karst_blocks_set_material(karst_grid_blocks(scene->grid), id, material);
}

void add_materials(builder *scene) {
    add_material(scene, GILDED, KARST_DESC(karst_material, .metal = 0.6F, .smoothness = 0.6F));
    add_material(scene, PAPER, KARST_DESC(karst_material, .emission = 2.5F));
    add_material(scene, FLAME, KARST_DESC(karst_material, .emission = 6));
}

/// A square slab around a vertical axis.
static void add_slab(builder *scene, karst_ivec3 base, int32_t reach, int32_t height, karst_voxel value) {
    add_box(scene, moved(base, -reach, 0, -reach), moved(base, reach, height - 1, reach), value);
}

static void add_corner_posts(builder *scene, karst_ivec3 base, int32_t reach, int32_t height, karst_voxel value) {
    for (int corner = 0; corner < 4; corner++) {
        add_slab(scene, moved(base, corner & 1 ? reach : -reach, 0, corner & 2 ? reach : -reach), 0, height, value);
    }
}

/// Ribbed tiles on a hollow slope, with the corners swept up.
static void add_temple_roof(builder *scene, karst_ivec3 base, int32_t reach) {
    for (int32_t z = -reach; z <= reach; z++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const int32_t outward = abs(x) > abs(z) ? abs(x) : abs(z);
            const int32_t along = abs(x) + abs(z) - outward;
            const int32_t inward = reach - outward;
            const int32_t sweep = 3 * along * along * along / (reach * reach * reach);
            const int32_t rise = inward * (inward + 8) / 22 + sweep;
            karst_voxel tile = along % 2 ? KARST_RGB(226, 112, 44) : KARST_RGB(244, 142, 56);
            if (along == outward) tile = GOLD;
            add_box(scene, moved(base, x, rise - (inward > 0), z), moved(base, x, rise, z), tile);
        }
    }
}

static void add_temple_storey(builder *scene, karst_ivec3 base, int32_t reach, int32_t height) {
    add_slab(scene, base, reach, height + 2, PLASTER);
    for (int32_t bay = -(reach / 8) * 5; bay <= reach / 8 * 5; bay += 5) {
        add_box(scene, moved(base, bay - 1, 3, -reach), moved(base, bay + 1, height - 3, reach), WINDOW);
        add_box(scene, moved(base, -reach, 3, bay - 1), moved(base, reach, height - 3, bay + 1), WINDOW);
    }
    add_slab(scene, base, reach + 1, 3, LACQUER);
    add_corner_posts(scene, base, reach, height, LACQUER);
    add_temple_roof(scene, moved(base, 0, height, 0), reach + 6);
    add_corner_posts(scene, moved(base, 0, height, 0), reach + 6, 3, SHADOWY);
    add_corner_posts(scene, moved(base, 0, height - 2, 0), reach + 6, 2, LANTERN);
}

void add_temple(builder *scene, karst_ivec3 site) {
    enum { STOREYS = 5, STOREY_HEIGHT = 11 };
    add_slab(scene, moved(site, 0, -14, 0), TERRACE_REACH, 15, STONE);
    add_slab(scene, moved(site, 0, 1, 0), TERRACE_REACH, 2, LACQUER);
    add_slab(scene, moved(site, 0, 1, 0), TERRACE_REACH - 1, 2, KARST_AIR);
    add_corner_posts(scene, site, TERRACE_REACH, 5, LACQUER);
    add_corner_posts(scene, moved(site, 0, 5, 0), TERRACE_REACH, 2, LANTERN);
    karst_ivec3 base = moved(site, 0, 1, 0);
    for (int32_t storey = 0; storey < STOREYS; storey++) {
        add_temple_storey(scene, base, 10 - storey * 3 / 2, STOREY_HEIGHT);
        base.y += STOREY_HEIGHT + 1;
    }
    add_slab(scene, base, 0, 20, GOLD);
    for (int32_t ring = 0; ring < 3; ring++) add_slab(scene, moved(base, 0, 9 + 3 * ring, 0), 1, 1, GOLD);
}

/// Lies along z with its bow towards +Z, and rises at both ends.
static void add_hull(builder *scene, karst_ivec3 middle, int32_t half_length) {
    for (int32_t z = -half_length; z <= half_length; z++) {
        const float end = (float)(z * z) / (float)(half_length * half_length);
        const int32_t beam = (int32_t)((float)half_length * 0.27F * (1 - end * (z > 0 ? 0.85F : 0.4F)));
        const int32_t rail = 2 + (int32_t)((float)half_length * (0.08F + 0.17F * end));
        const int32_t keel = (int32_t)((float)rail * 0.7F * end * end);
        add_box(scene, moved(middle, -beam, keel, z), moved(middle, beam, rail - 1, z), TIMBER);
        add_box(scene, moved(middle, -beam, rail, z), moved(middle, beam, rail, z), PLANKS);
        if (keel == 0) add_box(scene, moved(middle, -beam - 1, 0, z), moved(middle, beam + 1, 0, z), FOAM);
    }
}

/// A fan of cloth on battens, bellied by the wind.
static void add_sail(builder *scene, karst_ivec3 foot, int32_t height) {
    add_slab(scene, foot, 0, height + 8, SHADOWY);
    const int32_t width = height * 3 / 5;
    for (int32_t aft = 0; aft <= width; aft++) {
        const float across = (float)aft / (float)width;
        for (int32_t up = 0; up <= height; up++) {
            const float rise = (float)up / (float)height;
            if (across > 1 - 0.55F * rise * rise * rise) continue;
            const int32_t y = 6 + (int32_t)((float)up * (0.75F + 0.5F * across));
            const int32_t belly = 1 + (int32_t)(8 * across * (1 - across));
            const karst_ivec3 cell = moved(foot, belly, y, width / 4 - aft);
            add_box(scene, cell, moved(cell, 1, 1, 0), up % 6 == 0 ? KARST_RGB(140, 40, 28) : KARST_RGB(244, 84, 44));
        }
    }
}

void add_junk(builder *scene, karst_ivec3 middle, int32_t half_length) {
    add_hull(scene, middle, half_length);
    const karst_ivec3 deck = moved(middle, 0, half_length / 12 + 3, 0);
    const karst_ivec3 cabin = moved(deck, 0, 0, -half_length * 5 / 8);
    add_slab(scene, cabin, half_length / 6, half_length / 4, PLASTER);
    add_slab(scene, moved(cabin, 0, 2, 0), half_length / 6, half_length / 4 - 2, WINDOW);
    add_corner_posts(scene, cabin, half_length / 6, half_length / 4, TIMBER);
    add_slab(scene, moved(deck, 0, half_length / 5, half_length), 0, 2, LANTERN);
    add_slab(scene, moved(cabin, 0, half_length / 4, 0), half_length / 6 + 1, 1, LACQUER);
    add_sail(scene, deck, half_length * 5 / 4);
    add_sail(scene, moved(deck, 0, 0, half_length * 2 / 3), half_length * 4 / 5);
}

void add_floating_lanterns(builder *scene, karst_ivec3 middle, int32_t reach, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const float x = chance(i, middle.x, 1) - chance(i, middle.x, 2),
                    z = chance(i, middle.z, 3) - chance(i, middle.z, 4);
        const karst_ivec3 foot = moved(middle, (int32_t)(x * (float)reach), 0, (int32_t)(z * (float)reach));
        add_box(scene, foot, moved(foot, 1, 1, 1), LANTERN);
    }
}
