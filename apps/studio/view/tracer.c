// Makes renderers as they are needed, and moves them between back ends.
#include "tracer.h"

exit_code tracer_open(tracer *rays, studio *app) {
    *rays = (tracer){.app = app};
    if (!karst_kernel_available(app->given->kernel))
        return report_failure("the %s kernel does not run on this machine", karst_kernel_name(app->given->kernel));
    return open_backend(app->given, &rays->used);
}

void tracer_forget(tracer *rays, purpose use) {
    karst_renderer_destroy(rays->renderers[use]);
    rays->renderers[use] = NULL;
}

static void forget_all(tracer *rays) {
    for (purpose use = 0; use < PURPOSES; use++) tracer_forget(rays, use);
    rays->generation++;
}

void tracer_close(tracer *rays) {
    forget_all(rays);
    close_backend(&rays->used);
}

void tracer_switch(tracer *rays, bool wants_gpu) {
    if (wants_gpu == (rays->used.gpu != NULL)) return;
    settings asked = *rays->app->given;
    asked.backend = wants_gpu ? BACKEND_AUTO : BACKEND_CPU;
    asked.has_kernel = false;
    // Only the command line can choose a software device, and then it may be chosen again.
    if (rays->app->given->backend == BACKEND_GPU) asked.has_device = true;
    backend opened;
    (void)open_backend(&asked, &opened); // It fails only for BACKEND_GPU.
    if (wants_gpu && !opened.gpu) {
        studio_notify(rays->app, GUI_BAD, formatted("Cannot trace on a GPU: %s", opened.why_cpu));
        return;
    }
    tracer_close(rays);
    rays->used = opened;
}

static karst_status draw(tracer *rays, purpose use, const karst_scene *scene, const karst_camera *camera,
                         const karst_picture *picture) {
    const karst_renderer_desc *desc = KARST_DESC(karst_renderer_desc, .kernel = rays->app->given->kernel,
                                                 .tasks = karst_pool_tasks(rays->app->pool), .gpu = rays->used.gpu);
    const karst_status status = rays->renderers[use] ? KARST_OK : karst_renderer_create(desc, &rays->renderers[use]);
    return status == KARST_OK ? karst_renderer_draw_scene(rays->renderers[use], scene, camera, picture) : status;
}

karst_status tracer_draw(tracer *rays, purpose use, const karst_scene *scene, const karst_camera *camera,
                         const karst_picture *picture) {
    const karst_status status = draw(rays, use, scene, camera, picture);
    if (status == KARST_OK || !rays->used.gpu) return status;
    forget_all(rays); // They must go before their GPU does.
    if (!fall_back(&rays->used, status)) return status;
    studio_notify(rays->app, GUI_BAD, formatted("Now tracing on the CPU. %s", rays->used.why_cpu));
    return draw(rays, use, scene, camera, picture);
}
