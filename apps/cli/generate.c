// `karst generate`: writes an endless world, or a region of one as an ordinary grid.
#include "input.h"
#include "light_options.h"
#include "output.h"
#include "progress.h"
#include "values.h"

#include <karst/io.h>
#include <karst/world.h>

#include <stdlib.h>
#include <string.h>

typedef struct generate_job {
    karst_setting settings[MOST_ASSIGNMENTS];
    char *keys[MOST_ASSIGNMENTS];
    karst_blocks *blocks;
    karst_generator *generator;
    karst_pool *pool;
    karst_grid *grid;
    karst_scene *scene; ///< Only if there is an environment to save.
} generate_job;

static exit_code make_generator(const settings *given, generate_job *job) {
    for (uint32_t i = 0; i < given->assignment_count; i++) {
        const assignment *made = &given->assignments[i];
        job->keys[i] = strndup(made->key, made->key_length);
        if (!job->keys[i]) return report_failure("out of memory");
        job->settings[i] = (karst_setting){job->keys[i], made->value};
    }
    if (given->blocks && (karst_blocks_create(NULL, &job->blocks) != KARST_OK ||
                          karst_blocks_load(job->blocks, given->blocks) != KARST_OK))
        return report_failure("%s", karst_last_error());
    const karst_status status =
        karst_generator_create(KARST_DESC(karst_generator_desc, .name = given->generator, .settings = job->settings,
                                          .setting_count = given->assignment_count, .blocks = job->blocks),
                               &job->generator);
    if (status == KARST_ERROR_ARGUMENT) return report_usage("generate", "%s", karst_last_error());
    return status == KARST_OK ? EXIT_DONE : report_failure("%s", karst_last_error());
}

static karst_status generate_box(const settings *given, generate_job *job) {
    progress_begin("Generating");
    karst_status status = karst_pool_create(KARST_DESC(karst_pool_desc, .threads = given->threads), &job->pool);
    if (status == KARST_OK) {
        status = karst_grid_generate(
            job->generator, given->box,
            KARST_DESC(karst_level_desc, .tasks = karst_pool_tasks(job->pool), .progress = progress_update),
            &job->grid);
    }
    progress_end();
    return status;
}

static exit_code make_and_save(const settings *given, generate_job *job) {
    karst_status status =
        given->has_box
            ? generate_box(given, job)
            : karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = job->generator), &job->grid);
    if (status == KARST_OK && changes_light(given)) status = show_alone(job->grid, 1, &job->scene);
    if (status == KARST_OK && job->scene) status = keep_light(given, job->scene);
    if (status != KARST_OK) return report_failure("%s", karst_last_error());
    const karst_save_desc *desc = KARST_DESC(karst_save_desc, .progress = saving_progress,
                                             .user = (void *)given->output, .note = report_file_note);
    return end_saving(job->scene ? karst_scene_save(job->scene, given->output, desc)
                                 : karst_grid_save(job->grid, given->output, desc));
}

static bool holds_work(const karst_scene *scene) {
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(scene, id)).id;) {
        karst_endless_stats stats = {.struct_size = sizeof stats};
        if (karst_grid_measure_endless(karst_scene_grid(scene, id), &stats) == KARST_OK && stats.records + stats.shapes)
            return true;
    }
    return karst_scene_count(scene) > 1;
}

/// A world file is where a game saves, so running this again must not wipe out what has been played since.
static exit_code spare_played_world(const char *path) {
    karst_scene *scene;
    if (!has_extension(path, ".karstworld") || karst_scene_load(path, NULL, &scene) != KARST_OK) return EXIT_DONE;
    const bool is_played = holds_work(scene);
    karst_scene_destroy(scene);
    return is_played ? report_failure("%s: that world holds edits; delete it first, or choose another name", path)
                     : EXIT_DONE;
}

static exit_code generate(const settings *given) {
    if (!given->output) return report_usage("generate", "no output file: add -o OUT.karstworld");
    if (karst_save_check_path(given->output) != KARST_OK) return report_usage("generate", "%s", karst_last_error());
    if (!given->has_box && !holds_endless(given->output))
        return report_usage(
            "generate", "%s: an endless world needs " ENDLESS_FORMATS "; add --box " REGION_FORM " for a region of it",
            given->output);
    if (check_holds_light("generate", given) != EXIT_DONE) return EXIT_USAGE;
    generate_job job = {0};
    exit_code code = make_generator(given, &job);
    if (code == EXIT_DONE) code = check_output(given->output);
    if (code == EXIT_DONE) code = spare_played_world(given->output);
    if (code == EXIT_DONE) code = make_and_save(given, &job);
    karst_scene_destroy(job.scene);
    karst_grid_destroy(job.grid);
    karst_pool_destroy(job.pool);
    karst_generator_destroy(job.generator);
    karst_blocks_destroy(job.blocks);
    for (uint32_t i = 0; i < given->assignment_count; i++) free(job.keys[i]);
    return code;
}

static bool read_generator(const char *value, settings *into) {
    into->generator = value;
    return true;
}

static bool assign(settings *into, assignment made) {
    if (into->assignment_count == MOST_ASSIGNMENTS) return false;
    into->assignments[into->assignment_count++] = made;
    return true;
}

static bool read_seed(const char *value, settings *into) {
    return assign(into, (assignment){"seed", strlen("seed"), value});
}

static bool read_setting(const char *value, settings *into) {
    const char *equals = strchr(value, '=');
    return equals && assign(into, (assignment){value, (size_t)(equals - value), equals + 1});
}

static bool read_block_file(const char *value, settings *into) {
    into->blocks = value;
    return *value != '\0';
}

static const option *const GENERATE_OPTIONS[] = {
    &(const option){"--output", "-o", "OUT", "The file to write, in any format of convert", "a file name", read_output},
    &(const option){"--box", NULL, REGION_FORM, "Generate only the region between two corners; +Y is up",
                    REGION_EXPECTED, read_region},
    &(const option){"--generator", NULL, "NAME", "natural (default) or layered", "natural or layered", read_generator},
    &(const option){"--seed", NULL, "N", "Which world (default 0)", "a whole number", read_seed},
    &(const option){"--set", NULL, "KEY=VALUE", "Change a setting; may be repeated", "KEY=VALUE, up to 256 times",
                    read_setting},
    &(const option){"--blocks", NULL, "FILE", "The block set that settings name (default: the built-in one)",
                    "a file name", read_block_file},
    LIGHT_OPTIONS,
    &THREADS_OPTION,
    NULL,
};

const command GENERATE_COMMAND = {
    .name = "generate",
    .operands = "-o OUT",
    .takes_no_input = true,
    .summary = "Make terrain from a seed",
    .details = "Without --box it writes an endless world, which render streams in. Natural\n"
               "terrain lies between y = -96 and 330, with its sea below 0. For example:\n"
               "  karst generate --seed 7 -o land.karstworld\n"
               "  karst generate --seed 7 --box -512,-96,-512:511,330,511 -o land.karst\n"
               "  karst generate --set relief=600 --set desert.surface=#d8c090 -o high.karst\n"
               "An unknown key is answered with the known ones.\n",
    .options = GENERATE_OPTIONS,
    .run = generate,
};
