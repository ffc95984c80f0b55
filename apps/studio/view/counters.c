// The overlay of counters, and the log of frames.
#include "state.h"
#include "view.h"

#include "files/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const float label_width = 92, margin = 8;

exit_code counters_start(counters *count) {
    const char *path = SDL_getenv("KARST_STUDIO_FRAMES");
    count->log = path ? fopen(path, "w") : NULL;
    return path && !count->log ? report_failure("%s: cannot write: %s", path, strerror(errno)) : EXIT_DONE;
}

void counters_stop(counters *count) {
    if (count->log) (void)fclose(count->log);
}

static const char *bytes_text(uint64_t bytes) {
    return bytes < 1000000 ? formatted("%.0f kB", (double)bytes / 1e3) : formatted("%.1f MB", (double)bytes / 1e6);
}

/// 0 if the system does not say.
static uint64_t resident_bytes(void) {
    char text[128] = "", *second = text;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file) return 0;
    if (fgets(text, sizeof text, file)) (void)strtoull(text, &second, 10);
    (void)fclose(file);
    return strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void measure_voxels(counters *count, studio *app) {
    if (count->revision == app->document.revision) return;
    if (app->now < count->busy_until) {
        studio_wake_in(app, count->busy_until - app->now);
        return;
    }
    const double start = studio_clock();
    const karst_scene *scene = document_scene(&app->document);
    count->voxel_bytes = 0;
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(scene, id)).id;) {
        const karst_grid *grid = karst_scene_grid(scene, id);
        karst_grid_stats stats = {.struct_size = sizeof stats};
        if (!karst_grid_generator(grid) && karst_grid_measure(grid, &stats) == KARST_OK)
            count->voxel_bytes += stats.bytes;
    }
    count->revision = app->document.revision;
    count->busy_until = start + 50 * (studio_clock() - start);
}

static void fact(const char *label, const char *text) { gui_fact(label, text, label_width); }

static const char *describe_method(const view *seen) {
    if (seen->drawn_by == BY_MAP) return "Map";
    const char *mode = mode_label(seen->mode);
    if (seen->drawn_by == BY_MESHES) return formatted("%s, meshes", mode);
    if (seen->rays.used.gpu) return formatted("%s, GPU: %.20s", mode, seen->rays.used.device.name);
    return formatted("%s, CPU, %u threads", mode, karst_pool_threads(seen->rays.app->pool));
}

static const char *describe_refinement(const view *seen) {
    const exposure *slow = &seen->slow;
    if (slow->pass == 0) return seen->quick.has_bounce_light ? "draft, with bounce light" : "draft";
    const char *state = slow->is_done ? "done" : formatted("%.0f%%", 100 * exposure_progress(slow, &seen->shown));
    return slow->paths ? formatted("%s, %u path%s a pixel", state, slow->paths, slow->paths > 1 ? "s" : "") : state;
}

static void show_picture_facts(const view *seen) {
    fact("Frame", formatted("%.1f ms", 1000 * seen->count.frame_seconds));
    fact("Drawn as", describe_method(seen));
    fact(seen->drawn_by == BY_RAYS ? "Traced" : "Size",
         formatted("%u x %u", seen->glass.shown_size.width, seen->glass.shown_size.height));
    if (seen->drawn_by == BY_RAYS) fact("Refined", describe_refinement(seen));
}

static void show_memory(studio *app) {
    view *seen = app->view;
    const uint64_t resident = resident_bytes();
    measure_voxels(&seen->count, app);
    if (resident) fact("Memory", bytes_text(resident));
    fact("Voxels", bytes_text(seen->count.voxel_bytes + seen->land.total.bytes));
    fact("Undo", bytes_text(document_history(&app->document).bytes));
    if (seen->rays.used.gpu) fact("On the GPU", bytes_text(gpu_stats(seen->rays.used.gpu).resident_bytes));
}

static void show_work(const view *seen) {
    const karst_stream_stats *streams = &seen->land.total;
    const painter_counters *meshed = &seen->raster.latest;
    fact("Streaming", seen->land.count ? formatted("%" PRIu64 " waiting", streams->waiting) : "no endless grid");
    if (seen->land.count)
        fact("Cubes", formatted("%" PRIu64 " loaded, %" PRIu64 " evicted", streams->loaded, streams->evicted));
    if (seen->drawn_by != BY_MESHES) {
        fact("Remeshing", "no meshes");
        return;
    }
    fact("Remeshing", formatted("%" PRIu64 " waiting, %" PRIu64 " done", meshed->pending, seen->raster.remeshed));
    fact("Sections", formatted("%" PRIu64 " drawn of %" PRIu64, meshed->drawn, meshed->sections));
    fact("Triangles", formatted("%" PRIu64 " in %" PRIu64 " calls", meshed->triangles, meshed->draw_calls));
}

/// The columns are listed in docs/studio-view.md.
static void log_frame(const studio *app) {
    const view *seen = app->view;
    // Reading a pixel stalls OpenGL, so that is only done where a stroke could show.
    const bool is_read = app->input.buttons[MOUSE_LEFT] || app->input.now.released[MOUSE_LEFT] || !seen->is_fresh;
    const karst_dvec3 eye = app->camera.eye;
    (void)fprintf(seen->count.log, "%.6f %" PRIu64 " %.0f %d %d %ld %.3f %.3f %.3f\n", app->now, app->input.taken,
                  seen->is_fresh ? area_of(seen->glass.shown_size) : 0, view_has_work(app) || files_is_loading(app),
                  app->is_playing, is_read ? (long)screen_color_at(app, app->input.pointer) : -1, eye.x, eye.y, eye.z);
    (void)fflush(seen->count.log);
}

void counters_update(studio *app) {
    view *seen = app->view;
    seen->count.frames++;
    if (seen->count.log) log_frame(app);
    if (!seen->count.are_shown) return;
    gui_begin_overlay("Counters", (point){app->picture.x + app->picture.width - margin, app->picture.y + margin},
                      (point){1, 0}, false);
    show_picture_facts(seen);
    gui_separator();
    show_memory(app);
    gui_separator();
    show_work(seen);
    gui_end_panel();
}
