// A command of the program, described once for both parsing and help.
#ifndef KARST_CLI_COMMAND_H
#define KARST_CLI_COMMAND_H

#include "report.h"

#include <karst/mesh.h>
#include <karst/render.h>

#define QUOTED(text) #text
#define TEXT_OF(number) QUOTED(number)

typedef enum backend_choice { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU } backend_choice;

enum { MOST_ASSIGNMENTS = 256, MOST_SCRIPTS = 64 };

/// A generator's setting, as KEY=VALUE in an argument.
typedef struct assignment {
    const char *key;
    size_t key_length;
    const char *value;
} assignment;

/// All that a command line can say. Zero is the default throughout.
typedef struct settings {
    char *const *arguments; ///< As they were typed after the command, ending in NULL.
    const char *input;
    const char **inputs; ///< All of them, if the command takes several.
    size_t input_count;
    const char *output;
    const char *blocks;
    double voxel_size;
    uint32_t frame;
    uint32_t load_flags, resolution, white_height;
    const char *resource_pack, *color_map;
    bool json;

    bool flatten, has_mesher, watertight, center;
    karst_mesher mesher;

    const char *generator;
    assignment assignments[MOST_ASSIGNMENTS];
    uint32_t assignment_count;
    karst_box box;
    bool has_box;

    uint32_t width, height;
    karst_dvec3 eye, target;
    double fov_degrees;
    double seconds;
    bool has_eye, has_target;
    bool ortho;
    karst_render_mode mode;
    uint32_t antialias;
    uint32_t detail, distance;
    bool coarse;
    uint32_t samples, bounces, seed, picture_flags, quality;
    float aperture, focus;
    backend_choice backend;
    uint32_t device;
    karst_kernel kernel;
    bool has_device, has_kernel;
    uint32_t threads;
    uint32_t repeat;
    bool stats;

    karst_environment light;
    bool is_light_given[sizeof(karst_environment)]; ///< For each of its bytes.

    bool has_flood;
    uint32_t scale;
    double flood;

    const char *keys;
    double fps;
    uint32_t turntable;
    uint32_t shard, shard_count;

    const char *scene, *root, *toolbox;
    double time_limit;
    uint32_t memory_limit; ///< In mebibytes.
    bool is_unsafe, has_time_limit, has_memory_limit;

    const char *scripts[MOST_SCRIPTS];
    uint32_t script_count;
    bool plays, rasterises;
} settings;

typedef struct option {
    const char *name;
    const char *short_name;
    const char *value_name; ///< NULL for a switch.
    const char *help;
    const char *expected; ///< What a value must be, for the message when it is not.
    bool (*read)(const char *value, settings *into);
} option;

typedef struct command {
    const char *name;
    const char *operands; ///< As shown in the usage line.
    bool takes_no_input, takes_output_operand, takes_shards;
    bool may_lack_input;
    bool takes_script; ///< Any number of operands, or none.
    const char *summary;
    const char *details;
    const option *const *options; ///< Ends in NULL.
    exit_code (*run)(const settings *given);
} command;

extern const command RENDER_COMMAND;
extern const command VIEW_COMMAND;
extern const command MAP_COMMAND;
extern const command MERGE_COMMAND;
extern const command CONVERT_COMMAND;
extern const command GENERATE_COMMAND;
extern const command INFO_COMMAND;
extern const command FORMATS_COMMAND;
extern const command DEVICES_COMMAND;
extern const command RUN_COMMAND;
extern const command TOOL_COMMAND;
extern const command MCP_COMMAND;

extern const option JSON_OPTION, THREADS_OPTION;

/// Every command has it, though it is in no table.
extern const option HELP_OPTION;

/// Whether its first operand is IN, which INPUT_HELP describes.
bool takes_scene(const command *asked);

bool read_output(const char *value, settings *into);

/// For --box.
#define REGION_FORM "x,y,z:x,y,z"
#define REGION_EXPECTED "two cells " REGION_FORM " within 1073741824"
bool read_region(const char *value, settings *into);

/// Runs a command, or shows its help. `arguments` follow the command's name, and end in NULL.
exit_code run_command(const command *chosen, char *const *arguments);

#endif
