// The environment's defaults and ranges, and its place among a scene's settings.
#include "render/environment.h"

#include "base/desc.h"
#include "base/error.h"
#include "scene/builtin.h"

static const karst_environment usual = {.struct_size = sizeof usual,
                                        .sun_azimuth = 65,
                                        .sun_elevation = 42,
                                        .sun_size = 1.5F,
                                        .sun_strength = 1.5F,
                                        .sun_color = {1, 1, 1},
                                        .sky_strength = 1,
                                        .sky_color = {1, 1, 1},
                                        .ground_color = {0.3F, 0.3F, 0.28F}};

#define COLOR(member) HINTED(karst_environment, member, F32, 3, 0, 1, KARST_HINT_COLOR, NULL)

static const ranged_field fields[] = {
    CHOICE(karst_environment, sky, KARST_SKY_PLAIN, "day, plain"),
    RANGED(karst_environment, sun_azimuth, F32, 1, -360, 360),
    RANGED(karst_environment, sun_elevation, F32, 1, -90, 90),
    RANGED(karst_environment, sun_size, F32, 1, 0.1, 45),
    RANGED(karst_environment, sun_strength, F32, 1, 0, 10000),
    COLOR(sun_color),
    RANGED(karst_environment, sky_strength, F32, 1, 0, 10000),
    COLOR(sky_color),
    COLOR(ground_color),
    RANGED(karst_environment, fog_distance, F32, 1, 0, 1e15),
    RANGED(karst_environment, fog_height, F32, 1, 0, 1e15),
    RANGED(karst_environment, exposure, F32, 1, -30, 30),
    CHOICE(karst_environment, tone_map, KARST_TONE_CLIP, "neutral, filmic, clip"),
};

const builtin_type kst_environment_type = {.name = "karst.environment",
                                           .noun = "environment",
                                           .size = sizeof usual,
                                           .fields = fields,
                                           .field_count = sizeof fields / sizeof *fields,
                                           .usual = &usual,
                                           .hints = KARST_HINT_SETTING};

karst_status kst_environment_read(karst_environment *checked, const karst_environment *given) {
    karst_environment copy;
    TRY(DESC_READ(karst_environment, &copy, given));
    *checked = usual;
    if (given) memcpy(checked, &copy, MIN(given->struct_size, sizeof copy));
    checked->struct_size = sizeof *checked;
    return kst_builtin_check(&kst_environment_type, checked);
}

karst_status karst_environment_init(karst_environment *environment) {
    REQUIRE(environment);
    TRY(kst_desc_check(environment, "karst_environment"));
    kst_desc_fill(environment, &usual, sizeof usual);
    return KARST_OK;
}

karst_status karst_scene_environment(const karst_scene *scene, karst_environment *environment) {
    REQUIRE(scene);
    REQUIRE(environment);
    TRY(kst_desc_check(environment, "karst_environment"));
    karst_environment checked;
    TRY(kst_builtin_get(scene, &kst_environment_type, SCENE_SLOT, &checked, NULL));
    kst_desc_fill(environment, &checked, sizeof checked);
    return KARST_OK;
}

karst_status karst_scene_set_environment(karst_scene *scene, const karst_environment *environment) {
    REQUIRE(scene);
    karst_environment checked;
    TRY(kst_environment_read(&checked, environment));
    return kst_builtin_set(scene, &kst_environment_type, SCENE_SLOT, &checked, environment ? 1 : 0);
}
