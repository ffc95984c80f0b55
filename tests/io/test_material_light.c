// Materials all the way from a file to the light in a picture, against closed forms. A slab is seen face on.
#include "codec/vox_writer.h"
#include "scratch.h"

#include <karst/karst.h>

#include <math.h>

enum { SIDE = 16, DEPTH = 4, CELLS = SIDE * SIDE * DEPTH, PIXELS_ACROSS = 8 };

/// Of the default palette's colour 0xFF9999, whose red is 1.
enum { PINK_INDEX = 15 };
#define PINK 0.3185F

typedef enum lighting { DARK, WHITE_SKY, SUN_AT_THE_EYE } lighting;

/// The green light that leaves the middle of the slab towards +Z.
static float light_from(const karst_grid *slab, karst_render_mode mode, lighting kind) {
    karst_environment light = {.struct_size = sizeof light};
    assert_ok(karst_environment_init(&light));
    light.sky = KARST_SKY_PLAIN;
    light.sky_strength = kind == WHITE_SKY ? 1 : 0;
    light.sun_strength = kind == SUN_AT_THE_EYE ? 1 : 0;
    light.sun_azimuth = 180;
    light.sun_elevation = 0;
    karst_box box;
    assert_ok(karst_grid_bounds(slab, &box));
    const karst_dvec3 middle = {box.min.x + SIDE / 2.0, box.min.y + SIDE / 2.0, 0};
    float radiance[3 * PIXELS_ACROSS * PIXELS_ACROSS], sum = 0;
    karst_renderer *renderer = NULL;
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw(
        renderer, slab, KARST_DESC(karst_camera, .eye = {middle.x, middle.y, 50}, .target = middle, .fov_degrees = 1),
        KARST_DESC(karst_picture, .mode = mode, .width = PIXELS_ACROSS, .height = PIXELS_ACROSS, .radiance = radiance,
                   .environment = &light, .flags = KARST_PICTURE_NO_CACHE | KARST_PICTURE_NO_DENOISE)));
    karst_renderer_destroy(renderer);
    for (size_t i = 1; i < COUNT_OF(radiance); i += 3) sum += radiance[i];
    return sum / (PIXELS_ACROSS * PIXELS_ACROSS);
}

static vox_writer begin_slab(void) {
    vox_voxel voxels[CELLS];
    for (int i = 0; i < CELLS; i++)
        voxels[i] =
            (vox_voxel){(uint8_t)(i % SIDE), (uint8_t)(i / SIDE / SIDE), (uint8_t)(i / SIDE % SIDE), PINK_INDEX};
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){SIDE, DEPTH, SIDE}, voxels, CELLS);
    return file;
}

typedef struct sample {
    const char *matl, *json;
    int32_t old_type;     ///< 0 if MATT has no such material.
    float old_numbers[6]; ///< The weight, roughness, specular, index less 1, attenuation and power.
} sample;

typedef enum source { FROM_MATL, FROM_JSON, FROM_MATT } source;

static karst_grid *slab_of_blocks(const char *material) {
    char text[256];
    (void)snprintf(text, sizeof text, "{\"blocks\": [{\"name\": \"a\", \"color\": \"#ff9999\", \"material\": {%s}}]}",
                   material);
    write_text("blocks.json", text);
    karst_grid *slab = NULL;
    assert_ok(karst_grid_create(NULL, &slab));
    assert_ok(karst_blocks_load(karst_grid_blocks(slab), "blocks.json"));
    assert_ok(karst_grid_fill_box(slab, (karst_ivec3){0, 0, 0}, (karst_ivec3){SIDE - 1, SIDE - 1, DEPTH - 1},
                                  karst_blocks_find(karst_grid_blocks(slab), "a"), NULL));
    return slab;
}

static karst_grid *slab_of(const sample *material, source from) {
    if (from == FROM_JSON) return slab_of_blocks(material->json);
    vox_writer file = begin_slab();
    if (from == FROM_MATL) {
        vox_attributes(&file, "MATL", PINK_INDEX, material->matl);
    } else {
        vox_chunk(&file, "MATT");
        vox_put(&file, (const int32_t[]){PINK_INDEX, material->old_type}, 8);
        vox_put(&file, material->old_numbers, sizeof(float));
        vox_put_int(&file, 0x3E);
        vox_put(&file, material->old_numbers + 1, 5 * sizeof(float));
    }
    karst_grid *slab = vox_import(&file, 0);
    vox_end(&file);
    return slab;
}

static void assert_gives(const sample *material, lighting kind, float least, float most) {
    for (int from = FROM_MATL; from <= (material->old_type ? FROM_MATT : FROM_JSON); from++) {
        karst_grid *slab = slab_of(material, (source)from);
        const float lit = light_from(slab, KARST_RENDER_LIT, kind), path = light_from(slab, KARST_RENDER_PATH, kind);
        karst_grid_destroy(slab);
        if (!(fminf(lit, path) >= least && fmaxf(lit, path) <= most))
            fail_msg("%s from source %d: lit %g and path %g, not %g to %g", material->matl, from, (double)lit,
                     (double)path, (double)least, (double)most);
    }
}

static void assert_gives_about(const sample *material, lighting kind, float expected) {
    assert_gives(material, kind, expected * 0.95F, expected * 1.05F);
}

TEST(each_step_of_power_triples_the_glow) {
    const sample lamp = {"_type=_emit;_emit=0.5;_flux=2", "\"emission\": 4.5", 3, {0.5F, 0, 0, 0, 0, 2}};
    assert_gives_about(&lamp, DARK, 4.5F * PINK);
}

/// Facing the sun, GGX peaks at 1 / (4 alpha^2) of what matte gives, and alpha is the roughness squared.
TEST(metal_mirrors_in_its_colour_as_sharply_as_it_is_smooth) {
    const sample steel = {"_type=_metal;_metal=1;_rough=0.4", "\"metal\": 1, \"smoothness\": 0.6", 1, {1, 0.4F}};
    assert_gives_about(&steel, WHITE_SKY, PINK);
    assert_gives_about(&steel, SUN_AT_THE_EYE, PINK / (4 * powf(0.4F, 4)));
}

/// Each face reflects 4%. The rest is stained once, and then once more for each unit of density and depth.
TEST(glass_stains_and_absorbs) {
    const sample glass = {"_type=_glass;_alpha=1;_rough=0;_ri=1.5;_d=0.25",
                          "\"transparency\": 1, \"smoothness\": 1, \"density\": 0.25",
                          2,
                          {1, 0, 0, 0.5F, 0.25F}};
    assert_gives(&glass, WHITE_SKY, 0.96F * 0.96F * PINK * PINK + 0.025F, 0.96F * 0.96F * PINK * PINK + 0.055F);
}

TEST(smoke_absorbs_and_cloud_scatters) {
    const sample smoke = {"_type=_media;_d=0.05", .json = "\"transparency\": 1, \"ior\": 1, \"density\": 0.5"};
    assert_gives_about(&smoke, WHITE_SKY, PINK * PINK);
    assert_gives(&smoke, SUN_AT_THE_EYE, 0, 0);
    const sample cloud = {"_type=_media;_d=0.05;_media=1",
                          .json = "\"transparency\": 1, \"ior\": 1, \"density\": 0.5, \"scattering\": 1"};
    assert_gives(&cloud, SUN_AT_THE_EYE, PINK / 10, PINK);
}

TEST(an_emissive_medium_glows) {
    const char *json = "\"transparency\": 1, \"ior\": 1, \"density\": 0.5, \"scattering\": 1, \"emission\": 1.5";
    const sample by_name = {"_type=_media;_d=0.05;_flux=1;_media_type=_emit", .json = json};
    const sample by_number = {"_type=_media;_d=0.05;_flux=1;_media=2", .json = json};
    assert_gives_about(&by_name, DARK, 1.5F * PINK);
    assert_gives_about(&by_number, DARK, 1.5F * PINK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_step_of_power_triples_the_glow),
        scratch_test(metal_mirrors_in_its_colour_as_sharply_as_it_is_smooth),
        scratch_test(glass_stains_and_absorbs),
        scratch_test(smoke_absorbs_and_cloud_scatters),
        scratch_test(an_emissive_medium_glows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
