// The samples of scenes: one that has every kind of component, in each format, and the messages that change it.
#include "sample.h"

typedef struct every_field {
    bool flag;
    uint8_t small[3];
    int32_t i32;
    uint32_t u32;
    float f32;
    int64_t i64;
    uint64_t u64;
    double f64[2];
    karst_entity entity;
    karst_grid_id grid;
    char text[8];
} every_field;

#define FIELD(name, type, count)                                                                                       \
    { #name, KARST_FIELD_##type, offsetof(every_field, name), count, 0 }

static const karst_field FIELDS[] = {FIELD(flag, BOOL, 1), FIELD(small, U8, 3), FIELD(i32, I32, 1),
                                     FIELD(u32, U32, 1),   FIELD(f32, F32, 1),  FIELD(i64, I64, 1),
                                     FIELD(u64, U64, 1),   FIELD(f64, F64, 2),  FIELD(entity, ENTITY, 1),
                                     FIELD(grid, GRID, 1), FIELD(text, TEXT, 8)};

static karst_entity find(const karst_scene *scene, const char *name) {
    return karst_scene_find(scene, name, (karst_entity){0});
}

static void add_components(karst_scene *scene) {
    const karst_entity ada = find(scene, "ada");
    const every_field values[] = {{true,
                                   {1, 2, 255},
                                   -7,
                                   UINT32_MAX,
                                   0.1F,
                                   INT64_MIN,
                                   UINT64_MAX,
                                   {-0.0, 1.0 / 0.0},
                                   ada,
                                   karst_scene_next_grid(scene, (karst_grid_id){0}),
                                   "\"é\""},
                                  {.text = "\xFF"}};
    karst_component type;
    karst_component_desc *desc = KARST_DESC(karst_component_desc, .name = "every", .size = sizeof(every_field),
                                            .fields = FIELDS, .field_count = COUNT_OF(FIELDS));
    OK(karst_component_register(scene, desc, &type));
    OK(karst_component_set(scene, ada, type, values));
    OK(karst_component_set(scene, KARST_SCENE_SETTINGS, type, values + 1));
    desc->name = "many";
    desc->flags = KARST_COMPONENT_LIST;
    OK(karst_component_register(scene, desc, &type));
    OK(karst_component_set_list(scene, ada, type, values, 2));
    OK(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "tag"), &type));
    OK(karst_component_set(scene, ada, type, NULL));
    OK(karst_entity_set_water(scene, find(scene, "world"), &(karst_dbox){{30, 0, 0}, {36, 1.5, 6}}, 1));
}

/// Adds a grid, and an entity of the same name that shows it. It takes the grid.
static karst_grid_id add_shown(karst_scene *scene, karst_grid *grid, const char *name, const karst_transform *at) {
    karst_grid_id id;
    karst_entity entity;
    OK(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = name, .transform = at), &entity));
    OK(karst_entity_show(scene, entity, id, 1));
    karst_grid_destroy(grid);
    return id;
}

static karst_grid *load(const char *file) {
    karst_grid *grid;
    OK(karst_grid_load(file, NULL, &grid));
    return grid;
}

/// Does all that a difference has a record for, and leaves a search for loose parts half done.
static void change(karst_scene *scene, karst_physics *physics, karst_grid_id spare) {
    OK(karst_entity_despawn(scene, find(scene, "spare"), 0));
    OK(karst_scene_remove_grid(scene, spare));
    for (karst_entity extra; (extra = find(scene, "extra")).id;) OK(karst_entity_despawn(scene, extra, 0));
    OK(karst_entity_reparent(scene, find(scene, "flag"), find(scene, "bridge"), NULL));
    OK(karst_entity_set_name(scene, find(scene, "läntern"), "lamp"));
    OK(karst_entity_set_transform(scene, find(scene, "lamp"), &(karst_transform){{1, 2, 3}, {0, 1, 0, 1}, {1, 2, 4}}));
    OK(karst_component_remove(scene, find(scene, "crate"), karst_component_find(scene, "cargo")));
    add_components(scene);

    karst_grid *copy, *first = karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
    OK(karst_grid_set(first, (karst_ivec3){7, 0, 7}, KARST_RGB(1, 2, 3), NULL));
    OK(karst_grid_copy(first, NULL, &copy));
    add_shown(scene, copy, "copy", KARST_AT(100, 0, 0));
    add_shown(scene, load("endless.karst"), "land", KARST_AT(0, -5000, 0));

    OK(karst_scene_set_destruction(scene, KARST_DESC(karst_destruction_settings, .budget = 1)));
    OK(karst_scene_blast(scene, (karst_dvec3){21.5, 20, 21.5}, 3, 100, NULL));
    OK(karst_physics_step(physics, 1.0 / 60));
    OK(karst_physics_step(physics, 1.0 / 60));
}

static void write_foreign(const karst_scene *scene, const char *kind, const char *file) {
    OK(karst_scene_save(scene, file, NULL));
    list_sample((sample){.kind = kind, .file = file}, (opened){0});
}

/// The formats of other programs get what they can hold.
static void write_exports(void) {
    karst_scene *scene;
    karst_grid *grid;
    uint32_t metal;
    OK(karst_scene_create(NULL, &scene));
    OK(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    OK(karst_blocks_add_builtin(blocks));
    OK(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1, .smoothness = 0.5F), &metal));
    OK(karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){3, 0, 2}, karst_blocks_find(blocks, "stone"),
                           NULL));
    OK(karst_grid_set(grid, (karst_ivec3){1, 1, 0}, karst_blocks_find(blocks, "stairs_east"), NULL));
    OK(karst_grid_set(grid, (karst_ivec3){2, 1, 2}, KARST_RGB(200, 30, 30), NULL));
    OK(karst_grid_set(grid, (karst_ivec3){0, 2, 1}, KARST_VOXEL(metal, 240, 190, 60), NULL));
    const karst_grid_id id = add_shown(scene, grid, "hut", NULL);
    karst_entity twin;
    const karst_transform turned = {{12, 3, 9}, {0, 1, 0, 1}, {1, 1, 1}};
    OK(karst_entity_spawn(
        scene, KARST_DESC(karst_entity_desc, .name = "twin", .parent = find(scene, "hut"), .transform = &turned),
        &twin));
    OK(karst_entity_show(scene, twin, id, 1));
    write_foreign(scene, "scene", "huts.vox");
    write_foreign(scene, "import", "huts.schem");
    write_foreign(scene, "import", "huts.csv");
    karst_scene_destroy(scene);
}

/// Its later saves are differences, and one of them changes a record.
static void write_world(karst_scene *scene) {
    karst_world_file *file;
    karst_scene *kept;
    OK(karst_scene_save(scene, "scene.karstworld", NULL));
    OK(karst_world_file_open("scene.karstworld", NULL, &file, &kept));
    karst_scene *const both[] = {scene, kept};
    for (int32_t save = 0; save < 2; save++) {
        for (size_t i = 0; i < 2; i++) {
            OK(karst_entity_set_transform(both[i], find(both[i], "copy"), KARST_AT(200, save, 0)));
            OK(karst_grid_set(karst_scene_grid(both[i], karst_scene_find_grid(both[i], "land")),
                              (karst_ivec3){save, 30, 0}, KARST_RGB(4, 5, 6), NULL));
        }
        OK(karst_world_file_save(file, kept));
    }
    karst_scene_destroy(kept);
    karst_world_file_close(file);
    list_sample((sample){.kind = "scene", .file = "scene.karstworld"}, (opened){NULL, scene});
}

void write_scenes(void) {
    karst_toolbox *toolbox;
    karst_script *script;
    karst_physics *physics;
    OK(karst_toolbox_create(NULL, &toolbox));
    OK(karst_script_create(toolbox, NULL, &script));
    OK(karst_script_run_file(script, KARST_SAMPLE_SCRIPT, NULL));
    OK(karst_toolbox_physics(toolbox, &physics));
    karst_scene *scene = karst_toolbox_scene(toolbox), *before;
    const karst_grid_id spare = add_shown(scene, load("empty.karst"), "spare", NULL);
    for (int i = 0; i < 64; i++) OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = "extra"), NULL));
    OK(karst_scene_freeze(scene, &before));

    change(scene, physics, spare);
    write_exchange("scene", (opened){NULL, before}, (opened){NULL, scene});
    write_sample("scene.json", (opened){NULL, scene});
    write_world(scene);
    karst_scene_destroy(before);
    karst_script_destroy(script);
    karst_toolbox_destroy(toolbox);
    write_exports();
}
