// `karst render`: draws a scene to a picture, a shard of one, or a film.
#include "film.h"
#include "light_options.h"
#include "output.h"
#include "picture_file.h"
#include "render_options.h"
#include "render_stats.h"
#include "shard.h"

#include <karst/history.h>

#include <limits.h>
#include <stdlib.h>

static bool is_film(const settings *given) { return given->turntable || given->keys; }

/// What the options ask for in vain, or NULL.
static const char *find_conflict(const settings *given) {
    const bool has_lens = given->aperture > 0 || given->focus > 0;
    if (given->has_eye != given->has_target) return "--eye and --target go together";
    if (given->keys && (given->has_eye || given->turntable))
        return "--keys moves the camera, so it does not go with --eye, --target or --turntable";
    if (given->quality && !is_jpeg_path(given->output)) return "--jpeg-quality is for .jpg";
    if (given->fps > 0 && !is_film(given)) return "--fps is for --turntable and --keys";
    if ((is_film(given) || given->shard_count) && is_stream(given->output))
        return "frames and shards are named after the output, so that must be a file";
    if (given->mode != KARST_RENDER_PATH && (has_lens || given->picture_flags & KARST_PICTURE_NO_DENOISE))
        return "--aperture, --focus and --no-denoise are for --mode path";
    if (given->focus > 0 && given->aperture == 0) return "--focus needs an --aperture, for without one all is sharp";
    if (given->mode != KARST_RENDER_LIT && given->picture_flags & KARST_PICTURE_NO_CACHE)
        return "--no-cache is for --mode lit";
    if (has_light(given->mode)) return NULL;
    if (is_linear_path(given->output)) return ".hdr is for --mode lit and path";
    if (given->samples || given->bounces) return "--samples and --bounces are for --mode lit and path";
    return changes_light(given) ? "the sun, sky, fog, exposure and tone map are for --mode lit and path" : NULL;
}

/// Finds what it can before the scene is loaded.
static exit_code check_job(const shoot *job) {
    const settings *given = job->given;
    if (check_picture_path("render", given->output) != EXIT_DONE) return EXIT_USAGE;
    const char *conflict = find_conflict(given);
    if (conflict) return report_usage("render", "%s", conflict);
    karst_ray ray;
    if (given->has_eye &&
        karst_camera_ray(&job->camera, job->picture.width, job->picture.height, 0, 0, &ray) != KARST_OK) {
        return report_usage("render", "%s", karst_last_error());
    }
    if (check_reach("render", given) != EXIT_DONE || check_backend("render", given) != EXIT_DONE) return EXIT_USAGE;
    if (karst_kernel_available(given->kernel)) return EXIT_DONE;
    return report_failure("the %s kernel does not run on this machine", karst_kernel_name(given->kernel));
}

static exit_code report_picture(const shoot *job) {
    report_backend(&job->backend);
    return print_stats(job);
}

static exit_code render_still(shoot *job) {
    const settings *given = job->given;
    const karst_image image = {.width = job->picture.width, .height = job->picture.height, .quality = given->quality};
    exit_code code = check_output(given->output);
    if (code == EXIT_DONE) code = open_shoot(job);
    if (code == EXIT_DONE) code = draw_picture(job);
    if (code == EXIT_DONE) code = save_picture(given->output, image, job->content);
    return code == EXIT_DONE ? report_picture(job) : code;
}

static shard describe_shard(const shoot *job, uint64_t scene_hash) {
    const settings *given = job->given;
    shard part = {given->shard,       given->shard_count,
                  job->picture.width, job->picture.height,
                  given->quality,     is_linear_path(given->output),
                  scene_hash,         .settings = hash_settings(job)};
    (void)snprintf(part.backend, sizeof part.backend, "%s", job->backend.gpu ? job->backend.device.name : "cpu");
    return part;
}

static bool is_finished(const char *path, const shard *wanted) {
    shard found;
    void *rows = NULL;
    const bool is_sound = !is_stream(path) && !load_shard(path, &found, &rows);
    free(rows);
    return is_sound && found.number == wanted->number && !shard_difference(&found, wanted);
}

static exit_code draw_shard(shoot *job, const char *path, uint64_t scene_hash) {
    shard part = describe_shard(job, scene_hash);
    if (is_finished(path, &part)) {
        report_note("%s was already finished", path);
        return EXIT_DONE;
    }
    const band rows = band_of(&part);
    if (rows.row_count == 0) return save_shard(path, &part, job->content);
    job->picture.first_row = rows.first_row;
    job->picture.row_count = rows.row_count;
    exit_code code = draw_picture(job);
    part = describe_shard(job, scene_hash); // A GPU may have left the work to the CPU.
    if (code == EXIT_DONE) code = save_shard(path, &part, job->content);
    return code == EXIT_DONE ? report_picture(job) : code;
}

static exit_code render_shard(shoot *job) {
    const settings *given = job->given;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s.%u-of-%u.shard", given->output, given->shard, given->shard_count) >= PATH_MAX)
        return report_failure("%s: the path is too long", given->output);
    uint64_t scene_hash = 0;
    exit_code code = check_output(path);
    if (code == EXIT_DONE) code = open_shoot(job);
    if (code == EXIT_DONE) code = report_status(given->input, karst_scene_hash(job->scene, NULL, &scene_hash));
    return code == EXIT_DONE ? draw_shard(job, path, scene_hash) : code;
}

static exit_code render(const settings *given) {
    shoot job = plan_shoot(given);
    exit_code code = check_job(&job);
    if (code != EXIT_DONE) return code;
    if (is_film(given)) {
        code = render_film(&job);
    } else {
        code = given->shard_count ? render_shard(&job) : render_still(&job);
    }
    close_shoot(&job);
    return code;
}

const command RENDER_COMMAND = {
    .name = "render",
    .operands = "IN -o OUT",
    .summary = "Draw a scene to a picture or a film",
    .details = "Without --eye and --target, the camera frames the whole scene, or finds a view\n"
               "of an endless world, which is streamed in around it. The modes are:\n"
               "  lit      Materials, shadows, fog and cached bounce light, as a game has them\n"
               "  path     The reference: path traced and denoised\n"
               "  shaded   Colours under a fixed light, without shadows\n"
               "  flat     Each voxel's exact colour, on a transparent background\n"
               "  normal   Each face's direction\n"
               "  depth    White for near and dark for far\n"
               "  heat     Memory reads per ray, from black through red and yellow to white\n"
               "The options from --sun to --tone-map override the scene's own environment.\n"
               "\n"
               "A film's frames are numbered in place of #### in OUT, or else before its ending.\n"
               "Finished frames are skipped. With --shard, one picture goes to OUT.I-of-N.shard,\n"
               "for karst merge.\n"
               "\n"
               "The backend auto takes a real GPU if there is one that works, or else the CPU,\n"
               "and says which. gpu fails rather than use the CPU, and accepts a software device.\n",
    .options = RENDER_OPTIONS,
    .run = render,
};
