// `karst convert`: saves a scene in another format.
#include "input.h"
#include "light_options.h"
#include "output.h"
#include "placements.h"
#include "values.h"

#include <karst/io.h>

#include <stdlib.h>

static exit_code check_fits(const settings *given, const karst_scene *scene) {
    if (holds_endless(given->output) && !given->flatten) return EXIT_DONE;
    placements shown;
    const karst_status status = list_placements(scene, &shown);
    const bool is_endless = first_endless(&shown);
    free(shown.items);
    if (!is_endless) return report_status(given->input, status);
    return report_usage("convert", "%s is endless, so it %s; add --box " REGION_FORM " for a region of it",
                        given->input, given->flatten ? "cannot be flattened" : "needs " ENDLESS_FORMATS);
}

/// --mesher overrides what entities have chosen, also when it names the default.
static karst_status drop_meshers(karst_scene *scene) {
    karst_status status = KARST_OK;
    for (karst_entity entity = {0}; status == KARST_OK && (entity = karst_scene_next(scene, entity)).id;)
        status = karst_entity_set_mesher(scene, entity, KARST_MESHER_GREEDY);
    return status;
}

static exit_code convert(const settings *given) {
    const char *path = given->output;
    if (karst_save_check_path(path) != KARST_OK) return report_usage("convert", "%s", karst_last_error());
    if ((given->has_mesher || given->watertight || given->center) && !is_mesh_path(path))
        return report_usage("convert", "--mesher, --watertight and --center are for .glb, .gltf and .obj");
    if (check_holds_light("convert", given) != EXIT_DONE) return EXIT_USAGE;
    karst_scene *scene = NULL;
    exit_code code = check_output(path);
    settings noting = *given;
    noting.load_flags |= KARST_LOAD_NOTE_UNSEEN;
    if (code == EXIT_DONE) code = load_input(&noting, &scene);
    if (code == EXIT_DONE) code = check_fits(given, scene);
    if (code == EXIT_DONE) code = report_status(given->input, keep_light(given, scene));
    if (code == EXIT_DONE && given->has_mesher) code = report_status(given->input, drop_meshers(scene));
    if (code == EXIT_DONE) {
        const uint32_t flags = (given->flatten ? KARST_SAVE_FLATTEN : 0U) |
                               (given->watertight ? KARST_SAVE_WATERTIGHT : 0U) |
                               (given->center ? KARST_SAVE_CENTER : 0U);
        code = end_saving(
            karst_scene_save(scene, path,
                             KARST_DESC(karst_save_desc, .flags = flags, .progress = saving_progress,
                                        .user = (void *)path, .mesher = given->mesher, .note = report_file_note)));
    }
    karst_scene_destroy(scene);
    return code;
}

static bool read_flatten(const char *value, settings *into) {
    (void)value;
    into->flatten = true;
    return true;
}

static bool read_mesher(const char *value, settings *into) {
    static const char *const NAMES[] = {[KARST_MESHER_GREEDY] = "greedy",
                                        [KARST_MESHER_SIMPLE] = "simple",
                                        [KARST_MESHER_SMOOTH] = "smooth",
                                        [KARST_MESHER_HYBRID] = "hybrid"};
    into->has_mesher = true;
    return read_choice(value, NAMES, sizeof NAMES / sizeof *NAMES, &into->mesher);
}

static bool read_watertight(const char *value, settings *into) {
    (void)value;
    into->watertight = true;
    return true;
}

static bool read_center(const char *value, settings *into) {
    (void)value;
    into->center = true;
    return true;
}

static const option *const CONVERT_OPTIONS[] = {
    &BOX_OPTION,
    &(const option){"--flatten", .help = "Save all that shows as one grid, at the finest voxel size",
                    .read = read_flatten},
    &(const option){"--mesher", NULL, "NAME", "greedy, simple, smooth or hybrid (default: as saved)",
                    "simple, greedy, smooth or hybrid", read_mesher},
    &(const option){"--watertight", .help = "Leave no T-junctions, so that opaque cubes make a closed mesh",
                    .read = read_watertight},
    &(const option){"--center", .help = "Move the middle of the mesh to the origin", .read = read_center},
    LIGHT_OPTIONS,
    INPUT_OPTIONS,
    NULL,
};

const command CONVERT_COMMAND = {
    .name = "convert",
    .operands = "IN OUT",
    .takes_output_operand = true,
    .summary = "Save a scene in another format",
    .details = "The end of OUT's name chooses its format:\n"
               "  .karstworld  A database that a game saves to bit by bit\n"
               "  .karst       The scene as it is traced: the fastest to load\n"
               "  .karst.zst   The same, compressed for sending\n"
               "  .json        Text for version control, with voxels in .karst files beside it\n"
               "  .vox         MagicaVoxel's models, scene graph and materials, in 255 colours\n"
               "  .schem       Minecraft blocks for WorldEdit, flattened\n"
               "  .csv         x,y,z,color,block with a row for each voxel, flattened; +Y is up\n"
               "  .glb, .gltf  A mesh with its hierarchy, materials and textures, in one file\n"
               "  .obj         A mesh in world space, with its .mtl and pictures beside it\n"
               "The first four hold endless worlds. The others need --box, which takes a region\n"
               "with its edits. The first four also keep the options from --sun to --tone-map.\n"
               "What a format cannot hold is listed on standard error.\n"
               "If anything fails, an existing OUT stays as it was.\n",
    .options = CONVERT_OPTIONS,
    .run = convert,
};
