// Saves the picture at full quality. One that is not refined yet is finished from a frozen copy, while the studio goes
// on.
#include "state.h"

#include "files/files.h"
#include <karst/history.h>
#include <karst/io.h>

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_SCREENSHOTS = 99999 };

/// Makes an empty file STEM-NNN.png under the first number that is free, so that nobody else can take that.
static bool claim_name(const char *stem, int stem_length, char path[PATH_MAX]) {
    for (int number = 1; number <= MOST_SCREENSHOTS; number++) {
        errno = ENAMETOOLONG;
        if (snprintf(path, PATH_MAX, "%.*s-%03d.png", stem_length, stem, number) >= PATH_MAX) return false;
        FILE *file = fopen(path, "wx");
        if (file) return fclose(file) == 0;
        if (errno != EEXIST) return false;
    }
    return false;
}

static bool claim_path(const studio *app, char path[PATH_MAX]) {
    const char *scene = files_path(app);
    if (!scene || strncmp(scene, "builtin:", strlen("builtin:")) == 0) scene = "karst";
    const char *slash = strrchr(scene, '/'), *name = slash && slash[1] ? slash + 1 : scene;
    const char *end = name + 1 + strcspn(name + 1, "./");
    return claim_name(scene, (int)(end - scene), path) || claim_name(name, (int)(end - name), path);
}

/// Tints the pixels in place.
static void save(studio *app, const canvas *sheet, const float tint[3]) {
    for (size_t i = 0; i < (size_t)area_of(sheet->size) * 4; i++) {
        if (i % 4 < 3) sheet->pixels[i] = (uint8_t)fminf(fmaxf((float)sheet->pixels[i] * tint[i % 4] + 0.5F, 0), 255);
    }
    char path[PATH_MAX];
    if (!claim_path(app, path)) {
        studio_notify(app, GUI_BAD, formatted("Cannot save the screenshot %s: %s", path, strerror(errno)));
    } else if (studio_check(app, karst_png_save(path, sheet->pixels, sheet->size.width, sheet->size.height))) {
        const char *slash = strrchr(path, '/');
        studio_notify(app, GUI_GOOD,
                      slash ? formatted("Saved %s beside the scene", slash + 1)
                            : formatted("Saved %s in the working folder", path));
    } else {
        (void)remove(path);
    }
}

void screenshot_drop(view *seen) {
    karst_scene_destroy(seen->shot.frozen);
    free(seen->shot.slow.sheet.pixels);
    seen->shot.frozen = NULL;
    seen->shot.slow.sheet = (canvas){0};
    tracer_forget(&seen->rays, FOR_SCREENSHOT);
}

static karst_status copy_canvas(const canvas *from, canvas *copy) {
    const karst_status status = canvas_resize(copy, from->size);
    if (status == KARST_OK) memcpy(copy->pixels, from->pixels, (size_t)area_of(from->size) * 4);
    return status;
}

/// For a picture that is finished, or that takes little to finish.
static karst_status take_at_once(studio *app, canvas *taken) {
    view *seen = app->view;
    if (seen->drawn_by == BY_RAYS) return copy_canvas(&seen->slow.sheet, taken);
    if (seen->drawn_by == BY_MESHES) {
        const problem cause = meshes_draw(&seen->raster, &seen->shown, &seen->land, true);
        if (cause) studio_notify(app, GUI_BAD, cause);
        return cause ? KARST_OK : meshes_read(&seen->raster, taken);
    }
    const karst_status status = chart_draw(&seen->plan, seen->shown.size, app->picture, true);
    seen->plan.is_stale = true;
    return status == KARST_OK ? copy_canvas(&seen->plan.sheet, taken) : status;
}

static karst_status begin(studio *app) {
    view *seen = app->view;
    screenshot *shot = &seen->shot;
    karst_status status = seen->land.total.waiting ? ground_pump(&seen->land, &app->camera, true) : KARST_OK;
    if (status != KARST_OK) return status;
    if (seen->drawn_by != BY_RAYS || exposure_is_whole(&seen->slow)) {
        canvas taken = {0};
        status = take_at_once(app, &taken);
        if (taken.pixels) save(app, &taken, app->tint);
        free(taken.pixels);
        return status;
    }
    status = karst_scene_freeze(seen->shown.scene, &shot->frozen);
    shot->shown = seen->shown;
    shot->shown.scene = shot->frozen;
    memcpy(shot->tint, app->tint, sizeof shot->tint);
    exposure_restart(&shot->slow, &seen->rays);
    return status;
}

void screenshot_update(studio *app) {
    screenshot *shot = &app->view->shot;
    if (app->action == ACTION_SCREENSHOT && shot->frozen) {
        studio_notify(app, GUI_PLAIN, "The last screenshot is not finished yet.");
    } else if (app->action == ACTION_SCREENSHOT) {
        studio_check(app, begin(app));
    }
    if (!shot->frozen) return;
    gui_begin_overlay("Screenshot", (point){app->picture.x + app->picture.width / 2, app->picture.y + 8},
                      (point){0.5F, 0}, false);
    gui_text(GUI_PLAIN, formatted("Taking a screenshot: %.0f%%", 100 * exposure_progress(&shot->slow, &shot->shown)));
    gui_end_panel();
}

void screenshot_advance(studio *app) {
    view *seen = app->view;
    screenshot *shot = &seen->shot;
    studio_check(app, exposure_advance(&shot->slow, &seen->rays, &shot->shown));
    if (exposure_is_whole(&shot->slow)) save(app, &shot->slow.sheet, shot->tint);
    if (shot->slow.is_done) screenshot_drop(seen);
}
