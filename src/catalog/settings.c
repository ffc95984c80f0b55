// What a generator's settings accept.
#include "base/desc.h"
#include "base/error.h"
#include "world/generator.h"

#include <karst/catalog.h>

#include <math.h>

static const setting_spec *spec_at(const setting_table *all, uint32_t number) {
    return number < all->plain_count ? &all->plain[number]
                                     : &all->fields[(number - all->plain_count) % all->field_count];
}

static karst_hints hints_of(const karst_generator *generator, uint32_t number) {
    const setting_table *all = &generator->kind->settings;
    const setting_spec *spec = spec_at(all, number);
    if (spec->kind == SETTING_NUMBER) return (karst_hints){.min = (double)spec->least, .max = (double)spec->most};
    karst_hints found = {.min = -HUGE_VAL, .max = HUGE_VAL, .choices = spec->choices};
    if (spec->kind != SETTING_BLOCK) return found;
    size_t slot = 0;
    for (uint32_t earlier = 0; earlier < number; earlier++) slot += spec_at(all, earlier)->kind == SETTING_BLOCK;
    found.flags = KARST_HINT_BLOCK;
    found.voxel = generator->voxels.items[slot];
    return found;
}

karst_status karst_generator_hints(const karst_generator *generator, size_t setting, karst_hints *hints) {
    REQUIRE(generator);
    REQUIRE(hints);
    TRY(kst_desc_check(hints, "karst_hints"));
    if (setting >= generator->about.setting_count) {
        return FAIL(KARST_ERROR_ARGUMENT, "the generator has %u settings, so none has the index %zu",
                    generator->about.setting_count, setting);
    }
    const karst_hints found =
        generator->kind ? hints_of(generator, (uint32_t)setting) : (karst_hints){.min = -HUGE_VAL, .max = HUGE_VAL};
    kst_desc_fill(hints, &found, sizeof found);
    return KARST_OK;
}
