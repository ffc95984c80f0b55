// A harbour: coarse terrain, a finely carved ship and two crates in one scene, which is queried, edited and saved.
#include "example.h"

#include <math.h>

#define SAND KARST_RGB(210, 190, 140)
#define OAK KARST_RGB(120, 80, 40)
#define PINE KARST_RGB(200, 160, 90)

typedef struct cargo {
    char goods[12];
    float kilograms;
} cargo;

static bool near(double a, double b) { return fabs(a - b) < 1e-4; }

static karst_entity find(const karst_scene *scene, const char *path) {
    return karst_scene_find_path(scene, path, (karst_entity){0});
}

static karst_entity spawn(karst_scene *scene, const char *name, karst_entity parent, const karst_transform *at) {
    karst_entity entity;
    OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = name, .parent = parent, .transform = at),
                          &entity));
    return entity;
}

static karst_grid_id add_block(karst_scene *scene, const char *name, karst_ivec3 last_cell, karst_voxel value) {
    karst_grid *grid;
    karst_grid_id id;
    OK(karst_grid_create(NULL, &grid));
    OK(karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, last_cell, value, NULL));
    OK(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    karst_grid_destroy(grid); // The scene keeps it alive.
    return id;
}

static void build_harbour(karst_scene *scene) {
    const karst_grid_id ground = add_block(scene, "ground", (karst_ivec3){31, 0, 31}, SAND);
    const karst_grid_id hull = add_block(scene, "hull", (karst_ivec3){47, 7, 15}, OAK);
    const karst_grid_id crate = add_block(scene, "crate", (karst_ivec3){9, 9, 9}, PINE);

    // A voxel of the quay is 2 m long, one of the ship 25 cm. Both crates show one grid.
    const karst_entity none = {0};
    const karst_entity quay = spawn(scene, "quay", none, KARST_AT(0, -2, 0));
    const karst_entity ship = spawn(scene, "ship", none, KARST_AT(-12, 0, 0));
    OK(karst_entity_show(scene, quay, ground, 2));
    OK(karst_entity_show(scene, ship, hull, 0.25));
    OK(karst_entity_show(scene, spawn(scene, "tea", ship, KARST_AT(2, 2, 1)), crate, 0.1));
    OK(karst_entity_show(scene, spawn(scene, "salt", ship, KARST_AT(6, 2, 1)), crate, 0.1));
}

static karst_component register_cargo(karst_scene *scene) {
    const karst_field fields[] = {
        {.name = "goods", .type = KARST_FIELD_TEXT, .offset = offsetof(cargo, goods), .count = 12},
        {.name = "kilograms", .type = KARST_FIELD_F32, .offset = offsetof(cargo, kilograms)},
    };
    const karst_component_desc *desc =
        KARST_DESC(karst_component_desc, .name = "cargo", .size = sizeof(cargo), .fields = fields, .field_count = 2);
    karst_component type;
    OK(karst_component_register(scene, desc, &type));
    return type;
}

static float weigh_cargo(const karst_scene *scene, karst_component type) {
    float kilograms = 0;
    for (karst_entity entity = {0};;) {
        OK(karst_scene_next_with(scene, &type, 1, &entity));
        if (!entity.id) return kilograms;
        const void *load;
        OK(karst_component_get(scene, entity, type, &load));
        kilograms += ((const cargo *)load)->kilograms;
    }
}

static karst_scene_hit look_down(const karst_scene *scene, double x, double z) {
    const karst_ray ray = {.origin = {x, 10, z}, .direction = {0, -1, 0}};
    karst_scene_hit hit;
    OK(karst_scene_raycast(scene, &ray, &hit, NULL));
    return hit;
}

static void look_at_each_grid(const karst_scene *scene) {
    // Distances are in metres whatever the voxel size, and cells are each grid's own.
    const karst_scene_hit quay = look_down(scene, 5, 1);
    const karst_scene_hit deck = look_down(scene, -1.1, 1.1);
    const karst_scene_hit lid = look_down(scene, -9.45, 1.45);
    EXPECT(quay.entity.id == find(scene, "quay").id && quay.cell.x == 2 && near(quay.distance, 10));
    EXPECT(deck.entity.id == find(scene, "ship").id && deck.cell.x == 43 && near(deck.distance, 8));
    EXPECT(lid.entity.id == find(scene, "ship/tea").id && lid.cell.x == 5 && near(lid.distance, 7));
}

static void hand_over_the_tea_and_sail(karst_scene *scene) {
    const karst_entity quay = find(scene, "quay"), ship = find(scene, "ship");
    const karst_entity tea = find(scene, "ship/tea"), salt = find(scene, "ship/salt");

    // The tea changes parent without moving. The salt then sails with the ship.
    OK(karst_entity_reparent(scene, tea, quay, KARST_DESC(karst_reparent_desc, .flags = KARST_KEEP_WORLD)));
    const karst_transform at_sea = {{-100, 0, 0}, karst_quat_turn((karst_dvec3){0, 1, 0}, 90), {1, 1, 1}};
    OK(karst_entity_set_transform(scene, ship, &at_sea));

    karst_transform world;
    OK(karst_entity_world_transform(scene, salt, &world));
    EXPECT(near(world.position.x, -99) && near(world.position.z, -6));
    EXPECT(look_down(scene, -98.5, -6.5).entity.id == salt.id);
    EXPECT(look_down(scene, -9.45, 1.45).entity.id == tea.id);
    EXPECT(karst_entity_reparent(scene, ship, salt, NULL) == KARST_ERROR_ARGUMENT); // That would be a cycle.
}

static karst_scene *save_and_load(const karst_scene *scene) {
    karst_scene *loaded;
    OK(karst_scene_save(scene, "harbour.karst", NULL));
    OK(karst_scene_load("harbour.karst", NULL, &loaded));
    EXPECT(remove("harbour.karst") == 0);
    return loaded;
}

static void sink_the_ship_and_think_again(karst_scene *scene) {
    const karst_entity ship = find(scene, "ship"), salt = find(scene, "ship/salt");

    karst_history *history;
    OK(karst_history_create(scene, NULL, &history));
    OK(karst_entity_despawn(scene, ship, 0));
    OK(karst_history_commit(history, "Sink the ship"));
    EXPECT(!karst_entity_exists(scene, salt));
    OK(karst_history_undo(history));
    EXPECT(karst_entity_exists(scene, salt));
    karst_history_destroy(history);

    // This time the salt stays afloat, as a root.
    OK(karst_entity_despawn(scene, ship, KARST_KEEP_CHILDREN | KARST_KEEP_WORLD));
    EXPECT(find(scene, "salt").id == salt.id && look_down(scene, -98.5, -6.5).entity.id == salt.id);
}

int main(void) {
    karst_scene *scene;
    OK(karst_scene_create(NULL, &scene));
    build_harbour(scene);
    const karst_component type = register_cargo(scene);
    OK(karst_component_set(scene, find(scene, "ship/tea"), type, &(cargo){"tea", 40}));
    OK(karst_component_set(scene, find(scene, "ship/salt"), type, &(cargo){"salt", 900}));

    look_at_each_grid(scene);
    hand_over_the_tea_and_sail(scene);

    // Ids survive saving. Registering a type again lays the loaded data out as this build's struct.
    karst_scene *loaded = save_and_load(scene);
    EXPECT(find(loaded, "quay/tea").id == find(scene, "quay/tea").id);
    EXPECT(weigh_cargo(loaded, register_cargo(loaded)) == 940);

    sink_the_ship_and_think_again(loaded);
    printf("%zu of %zu entities are left\n", karst_scene_count(loaded), karst_scene_count(scene));

    karst_scene_destroy(loaded);
    karst_scene_destroy(scene);
    return 0;
}
