// The picture: its cameras, its renderers, the ground that is streamed for it, and its counters.
#include "view.h"

#include <GLES3/gl3.h>
#include <karst/query.h>

exit_code view_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void view_stop(studio *app) { (void)app; }

void view_leave_scene(studio *app) { (void)app; }

void view_steer(studio *app) { (void)app; }

bool view_is_busy(const studio *app) {
    (void)app;
    return false;
}

void view_draw(studio *app) {
    static karst_renderer *renderer;
    static GLuint texture;
    if (!renderer) {
        karst_renderer_create(KARST_DESC(karst_renderer_desc, .tasks = karst_pool_tasks(app->pool)), &renderer);
        glGenTextures(1, &texture);
    }
    const uint32_t w = (uint32_t)app->picture.width, h = (uint32_t)app->picture.height;
    uint8_t *p = calloc((size_t)w * h, 4);
    studio_check(app, karst_renderer_draw_scene(
                          renderer, document_scene(&app->document), &app->camera,
                          KARST_DESC(karst_picture, .mode = app->given->mode ? app->given->mode : KARST_RENDER_SHADED,
                                     .width = w, .height = h, .pixels = p)));
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, (GLsizei)w, (GLsizei)h, 0, GL_RGBA, GL_UNSIGNED_BYTE, p);
    free(p);
    static GLuint frame;
    if (!frame) glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    int H;
    SDL_GetWindowSize(app->window.handle, NULL, &H);
    const int x = (int)app->picture.x, y = H - (int)app->picture.y;
    glBlitFramebuffer(0, 0, (int)w, (int)h, x, y, x + (int)w, y - (int)h, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void view_menu(studio *app) { (void)app; }

void view_aim(studio *app, const char *input) {
    (void)input;
    if (app->given->has_eye) {
        app->camera.eye = app->given->eye;
        app->camera.target = app->given->target;
    } else
        karst_scene_frame(document_scene(&app->document), &app->camera, 760, 660);
}

const gesture VIEW_GESTURES[] = {{0}};
