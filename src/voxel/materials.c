// A block set's materials.
#include "base/desc.h"
#include "base/error.h"
#include "voxel/block_table.h"

#include <float.h>

static const karst_material matte = {.struct_size = sizeof(karst_material), .ior = 1.5F, .weight = 1};

static karst_status check_range(const char *field, float *value, float least, float most) {
    *value += 0.0F; // Minus zero becomes zero, so that equal materials have equal bytes.
    if (*value >= least && *value <= most) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "a material's %s is %g; it must be from %g to %g", field, (double)*value,
                (double)least, (double)most);
}

static karst_status read_material(karst_material *material, const karst_material *given) {
    TRY(DESC_READ(karst_material, material, given));
    material->struct_size = sizeof *material;
    if (material->ior == 0) material->ior = matte.ior;
    if (material->weight == 0) material->weight = matte.weight;
    TRY(check_range("smoothness", &material->smoothness, 0, 1));
    TRY(check_range("metal", &material->metal, 0, 1));
    TRY(check_range("emission", &material->emission, 0, FLT_MAX));
    TRY(check_range("transparency", &material->transparency, 0, 1));
    TRY(check_range("ior", &material->ior, 1, 4));
    TRY(check_range("density", &material->density, 0, FLT_MAX));
    TRY(check_range("scattering", &material->scattering, 0, 1));
    TRY(check_range("strength", &material->strength, 0, FLT_MAX));
    return check_range("weight", &material->weight, 1.0F / 1024, 1024);
}

const karst_material *kst_find_material(const karst_blocks *blocks, uint32_t id) {
    if (id == KARST_MATTE) return &matte;
    if (!blocks || !blocks->table || id > KARST_MATTE || !blocks->table->materials[id].struct_size) return NULL;
    return &blocks->table->materials[id];
}

static bool has_material(const karst_blocks *blocks, uint32_t id, const karst_material *material) {
    const karst_material *found = kst_find_material(blocks, id);
    return found && memcmp((const uint8_t *)found, (const uint8_t *)material, sizeof *material) == 0;
}

karst_status kst_blocks_put_material(karst_blocks *blocks, uint32_t id, const karst_material *material) {
    TRY(kst_blocks_make_writable(blocks));
    karst_material *held = &blocks->table->materials[id];
    blocks->table->unplain -= held->transparency > 0;
    *held = material ? *material : (karst_material){0};
    blocks->table->unplain += held->transparency > 0;
    blocks->table->shows[id] =
        material && memcmp((const uint8_t *)held, (const uint8_t *)&matte, offsetof(karst_material, strength)) != 0;
    return KARST_OK;
}

karst_status karst_blocks_set_material(karst_blocks *blocks, uint32_t id, const karst_material *material) {
    REQUIRE(blocks);
    if (id < 1 || id >= KARST_MATTE) {
        return FAIL(KARST_ERROR_ARGUMENT, "the material id is %u; it must be from 1 to 254", id);
    }
    karst_material checked;
    TRY(read_material(&checked, material));
    return kst_blocks_put_material(blocks, id, &checked);
}

karst_status karst_blocks_add_material(karst_blocks *blocks, const karst_material *material, uint32_t *id) {
    REQUIRE(blocks);
    REQUIRE(id);
    karst_material checked;
    TRY(read_material(&checked, material));
    uint32_t vacant = 0;
    for (uint32_t candidate = KARST_MATTE; candidate >= 1; candidate--) {
        if (has_material(blocks, candidate, &checked)) {
            *id = candidate;
            return KARST_OK;
        }
        if (!kst_find_material(blocks, candidate)) vacant = candidate;
    }
    if (!vacant) return FAIL(KARST_ERROR_LIMIT, "the block set already has 254 materials, which is its limit");
    TRY(karst_blocks_set_material(blocks, vacant, &checked));
    *id = vacant;
    return KARST_OK;
}

bool karst_blocks_material(const karst_blocks *blocks, uint32_t id, karst_material *material) {
    const karst_material *found = kst_find_material(blocks, id);
    if (material) kst_desc_fill(material, found ? found : &matte, sizeof matte);
    return found != NULL;
}

karst_status kst_material_translate(karst_blocks *target, const karst_blocks *source, karst_voxel color,
                                    karst_voxel *translated) {
    uint32_t id = voxel_material(color);
    const karst_material *material = kst_find_material(source, id);
    if (material && !has_material(target, id, material)) TRY(karst_blocks_add_material(target, material, &id));
    *translated = id << MATERIAL_SHIFT | voxel_rgb(color);
    return KARST_OK;
}
