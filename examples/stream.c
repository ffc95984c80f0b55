// An endless world in a file: dig a hole, leave, return and restart, and the hole is still there.
#include "example.h"

#include <karst/world_file.h>

#include <inttypes.h>

static const char PATH[] = "stream.karstworld";

/// A scene that shows natural terrain, of which nothing is generated yet.
static karst_scene *make_world(void) {
    karst_generator *generator;
    karst_grid *land;
    OK(karst_generator_create(
        KARST_DESC(karst_generator_desc, .settings = &(karst_setting){"seed", "7"}, .setting_count = 1), &generator));
    OK(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land));

    karst_scene *scene;
    karst_grid_id id;
    karst_entity entity;
    OK(karst_scene_create(NULL, &scene));
    OK(karst_scene_add_grid(scene, land, KARST_DESC(karst_scene_grid_desc, .name = "land"), &id));
    OK(karst_entity_spawn(scene, NULL, &entity));
    OK(karst_entity_show(scene, entity, id, 1));
    karst_grid_destroy(land);
    karst_generator_destroy(generator);
    return scene;
}

/// This is answered whether or not the place is loaded.
static double height_at(const karst_grid *land, int32_t x, int32_t z) {
    karst_ground ground = {.struct_size = sizeof ground};
    OK(karst_grid_ground(land, (karst_ivec3){x, KARST_COORD_MAX, z}, &ground));
    return ground.height;
}

/// Gives the height of the hole's floor.
static double dig_and_wander(karst_grid *land) {
    const double height = height_at(land, 0, 0);
    const karst_ivec3 spot = {0, (int32_t)height, 0};

    // Full detail for 128 voxels about the camera, and four far levels that reach 2,048.
    karst_camera camera = {.struct_size = sizeof camera, .eye = {0, height + 2, 0}, .target = {-100, height, 0}};
    karst_stream *stream;
    OK(karst_stream_create(land, KARST_DESC(karst_stream_desc, .far_levels = 4, .workers = 2), &stream));
    OK(karst_stream_add_viewer(
        stream, KARST_DESC(karst_viewer_desc, .follow = KARST_FOLLOW_CAMERA, .camera = &camera, .load_radius = 128),
        NULL));
    OK(karst_stream_flush(stream)); // Behind a loading screen, wait for all of it.

    OK(karst_grid_fill_ball(land, spot, 12, KARST_AIR, NULL));
    const double hole = height_at(land, 0, 0);
    EXPECT(hole <= height - 12);

    // In play, pump once a frame. The workers generate what comes near, and put the edits left behind in the file.
    for (int frame = 0; frame < 600; frame++) {
        camera.eye.x += 10;
        OK(karst_stream_pump(stream, NULL));
    }
    OK(karst_stream_flush(stream));
    EXPECT(!karst_grid_is_loaded(land, (karst_box){spot, spot}));
    EXPECT(height_at(land, 0, 0) == hole);

    camera.eye.x = 0;
    OK(karst_stream_flush(stream));
    EXPECT(karst_grid_is_loaded(land, (karst_box){spot, spot}));
    EXPECT(height_at(land, 0, 0) == hole);

    karst_stream_stats stats = {.struct_size = sizeof stats};
    OK(karst_stream_measure(stream, &stats));
    printf("dug from y = %g to %g; %" PRIu64 " chunks came and %" PRIu64 " went\n", height, hole, stats.loaded,
           stats.evicted);
    karst_stream_destroy(stream);
    return hole;
}

int main(void) {
    (void)remove(PATH); // In case an earlier run was cut short.
    karst_scene *scene = make_world();
    karst_world_file *file;
    OK(karst_world_file_create(PATH, scene, &file));
    const double hole = dig_and_wander(karst_scene_grid(scene, karst_scene_find_grid(scene, "land")));
    OK(karst_world_file_save(file, scene)); // It writes only what has changed.
    karst_scene_destroy(scene);
    karst_world_file_close(file);

    OK(karst_world_file_open(PATH, NULL, &file, &scene));
    EXPECT(height_at(karst_scene_grid(scene, karst_scene_find_grid(scene, "land")), 0, 0) == hole);
    printf("after a restart the hole is still there\n");
    karst_scene_destroy(scene);
    karst_world_file_close(file);
    EXPECT(remove(PATH) == 0);
    return 0;
}
