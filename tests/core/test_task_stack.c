// The stack that tasks.h promises a host's job system, by how much of a painted one the deepest tasks overwrite.
#include "playground.h"
#include "support/check.h"

#include <pthread.h>
#include <string.h>

// Sanitizers and unoptimised builds have larger frames, and only Linux is sure to run a thread on a given stack.
#if defined(__linux__) && defined(NDEBUG) && !defined(__SANITIZE_ADDRESS__)
enum { CAN_MEASURE = 1 };
#else
enum { CAN_MEASURE = 0 };
#define pthread_attr_setstack(attributes, memory, size) 0
#endif

enum { PROMISED_BYTES = 256000, STACK_BYTES = 1 << 20, PAINT = 0xA5, SIDE = 48 };

typedef struct job {
    karst_task_fn *task;
    void *context;
    uint32_t count;
} job;

static void *run_job(void *given) {
    const job *all = given;
    for (uint32_t i = 0; i < all->count; i++) all->task(all->context, i);
    return NULL;
}

static void run_on_stack(void *stack, karst_task_fn *task, void *context, uint32_t count) {
    pthread_attr_t attributes;
    pthread_t thread;
    (void)stack;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_job, &(job){task, context, count}), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
}

/// Land with a pane of glass over it, and a crate that falls.
static playground build_land(const karst_tasks *tasks) {
    const playground play = open_playground(NULL, tasks);
    karst_generator *generator;
    karst_grid *land;
    assert_ok(karst_generator_create(NULL, &generator));
    assert_ok(karst_grid_generate(generator, (karst_box){{-64, -64, -64}, {63, 191, 63}},
                                  KARST_DESC(karst_level_desc, .tasks = tasks), &land));
    karst_generator_destroy(generator);
    const karst_voxel glass = karst_blocks_find(karst_grid_blocks(land), "glass");
    assert_true(glass != KARST_AIR);
    assert_ok(karst_grid_fill_box(land, (karst_ivec3){-64, 192, -64}, (karst_ivec3){0, 193, 63}, glass, NULL));
    add_voxels(&play, KARST_AT(0, 0, 0), land, 1, NULL);
    add_voxels(&play, KARST_AT(-8, 194, 0), stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){7, 7, 7}), 1, DYNAMIC);
    return play;
}

static void draw_and_trace(const karst_scene *scene, const karst_tasks *tasks) {
    static uint8_t pixels[SIDE * SIDE * 4];
    static karst_ray rays[SIDE * SIDE * 8];
    static karst_scene_hit hits[COUNT_OF(rays)];
    const karst_camera *camera = KARST_DESC(karst_camera, .eye = {30, 260, 40}, .target = {0, 100, 0});
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .tasks = tasks, .light_cache_bytes = 1 << 20),
                                    &renderer));
    for (karst_render_mode mode = KARST_RENDER_LIT; mode <= KARST_RENDER_PATH; mode++) {
        assert_ok(karst_renderer_draw_scene(renderer, scene, camera,
                                            KARST_DESC(karst_picture, .mode = mode, .width = SIDE, .height = SIDE,
                                                       .pixels = pixels, .samples = mode ? 17 : 1)));
    }
    karst_renderer_destroy(renderer);
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_ok(karst_camera_ray(camera, SIDE, SIDE, (double)(i % SIDE), (double)i / (SIDE * 8), &rays[i]));
    assert_ok(karst_scene_trace(scene, rays, COUNT_OF(rays), hits, KARST_DESC(karst_query_desc, .tasks = tasks)));
}

static void mesh_all(const karst_grid *grid, const karst_tasks *tasks) {
    karst_mesh_cache *cache;
    assert_ok(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .tasks = tasks), &cache));
    assert_ok(karst_mesh_cache_set_region(cache, &(karst_box){{0, -64, 0}, {31, 191, 31}}));
    assert_ok(karst_mesh_cache_add_profile(cache, KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_HYBRID), NULL));
    assert_ok(karst_mesh_cache_add_profile(cache, KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_OCCLUSION), NULL));
    assert_ok(karst_mesh_cache_flush(cache, grid));
    karst_mesh_cache_destroy(cache);
}

TEST(no_task_needs_more_stack_than_is_promised) {
    static _Alignas(4096) unsigned char stack[STACK_BYTES];
    if (!CAN_MEASURE) skip();
    memset(stack, PAINT, sizeof stack);
    const karst_tasks *tasks = KARST_DESC(karst_tasks, .run = run_on_stack, .user = stack);
    playground play = build_land(tasks);
    run_for(&play, 0.1);
    draw_and_trace(play.scene, tasks);
    mesh_all(karst_scene_grid(play.scene, karst_scene_next_grid(play.scene, (karst_grid_id){0})), tasks);
    close_playground(&play);

    size_t untouched = 0;
    while (untouched < STACK_BYTES && stack[untouched] == PAINT) untouched++;
    assert_in_range(STACK_BYTES - untouched, PROMISED_BYTES / 4, PROMISED_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_task_needs_more_stack_than_is_promised)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
