// Operations that move time on, and that blast things for it to bring down.
#include "script/grids.h"
#include "script/op_physics.h"
#include "script/toolbox.h"
#include "script/values.h"

#include <karst/destruction.h>
#include <karst/place.h>
#include <math.h>

/// Keeps the result of a long or violent step readable.
enum { MOST_LISTED = 1024 };

typedef struct step_log {
    json_t *contacts, *pieces, *debris;
    size_t unlisted;
} step_log;

static bool has_room(step_log *log, const json_t *list) {
    const bool is_full = json_array_size(list) == MOST_LISTED;
    log->unlisted += is_full;
    return !is_full;
}

static karst_status log_contacts(step_log *log, const karst_physics *physics, double time) {
    size_t count;
    const karst_contact_event *events = karst_physics_events(physics, &count);
    for (size_t i = 0; i < count; i++) {
        const karst_contact_event *event = &events[i];
        if (event->change != KARST_CONTACT_BEGAN || !has_room(log, log->contacts)) continue;
        TRY(kst_json_append(log->contacts,
                            json_pack("{so so so so sf sf}", "first", kst_json_entity(event->first), "second",
                                      kst_json_entity(event->second), "point", kst_json_point(event->point), "normal",
                                      kst_json_direction(event->normal), "speed", (double)event->speed, "time", time)));
    }
    return KARST_OK;
}

static karst_status log_wreckage(step_log *log, const karst_scene *scene, const karst_physics *physics) {
    karst_wreckage loose = {.struct_size = sizeof loose};
    TRY(karst_physics_wreckage(physics, &loose));
    for (size_t i = 0; i < loose.piece_count; i++) {
        const karst_piece *piece = &loose.pieces[i];
        if (!has_room(log, log->pieces)) continue;
        TRY(kst_json_append(log->pieces,
                            json_pack("{so so sI}", "entity", kst_json_entity(piece->entity), "source",
                                      kst_json_entity(piece->source), "voxels", (json_int_t)piece->voxels)));
    }
    for (size_t i = 0; i < loose.debris_count; i++) {
        const karst_debris *bit = &loose.debris[i];
        if (!has_room(log, log->debris)) continue;
        karst_grid *grid;
        json_t *block = kst_grid_shown(scene, bit->source, &grid) == KARST_OK
                            ? kst_json_block(karst_grid_blocks(grid), bit->value)
                            : json_null();
        TRY(kst_json_append(log->debris, json_pack("{so so so sf so}", "source", kst_json_entity(bit->source),
                                                   "position", kst_json_point(bit->position), "velocity",
                                                   kst_json_point(bit->velocity), "size", bit->size, "block", block)));
    }
    return KARST_OK;
}

static karst_status step(operation_call *call) {
    enum { SECONDS, RATE };
    const double seconds = call->given[SECONDS].number, rate = number_or(&call->given[RATE], 60);
    const long steps = lround(fmax(seconds * rate, seconds > 0));
    karst_physics *physics;
    TRY(karst_toolbox_physics(call->toolbox, &physics));
    TRY(reply(call, json_pack("{sI s[] s[] s[]}", "steps", (json_int_t)steps, "contacts", "pieces", "debris")));
    step_log log = {json_object_get(call->result, "contacts"), json_object_get(call->result, "pieces"),
                    json_object_get(call->result, "debris"), 0};
    for (long i = 1; i <= steps; i++) {
        TRY(kst_toolbox_check_time(call->toolbox));
        TRY(kst_toolbox_frame(call->toolbox, 1 / rate));
        TRY(karst_physics_step(physics, 1 / rate));
        TRY(karst_scene_place(call->scene, NULL));
        TRY(log_contacts(&log, physics, (double)i / rate));
        TRY(log_wreckage(&log, call->scene, physics));
    }
    return kst_json_put(call->result, "unlisted", json_integer((json_int_t)log.unlisted));
}

static const operation step_operation = {
    .name = "step",
    .summary = "Moves time on in fixed steps. Each calls the `onFrame` functions, moves bodies and characters, brings "
               "down what blasts cut loose, and keeps standing entities on their ground.",
    .returns = "`steps`; `contacts` that began (`first`, `second`, `point`, `normal`, `speed`, `time`); `pieces` and "
               "`debris`, as from `blast`. Each list holds up to 1,024, and `unlisted` counts the rest.",
    .result_type = "table",
    .effect = CHANGES,
    .positional = 1,
    .params = (const param[]){{"seconds", PARAM_NUMBER,
                               .help = "How long. It is rounded to whole steps, and any "
                                       "time above 0 takes at least one.",
                               .most = 3600},
                              {"rate", PARAM_NUMBER, .help = "Steps a second. Default: 60.", .is_optional = true,
                               .least = 30, .most = 1000},
                              {0}},
    .run = step,
};

const operation kst_on_frame_operation = {
    .name = "onFrame",
    .summary = "Has a function called on each fixed step of `step`, and on each of a host's frames.",
    .positional = 1,
    .params = (const param[]){{"callback", PARAM_FUNCTION,
                               .help = "A function(seconds). It is dropped once it returns false or fails."},
                              {0}},
};

static karst_status blast(operation_call *call) {
    enum { CENTER, RADIUS, POWER };
    karst_edit_report report = {.struct_size = sizeof report};
    karst_physics *physics;
    TRY(karst_toolbox_physics(call->toolbox, &physics));
    TRY(karst_scene_blast(call->scene, call->given[CENTER].point, call->given[RADIUS].number,
                          number_or(&call->given[POWER], INFINITY), KARST_DESC(karst_carve_desc, .report = &report)));
    TRY(reply(call, json_pack("{so s[] s[]}", "removed", report.uncounted ? json_null() : json_count(report.removed),
                              "pieces", "debris")));
    step_log log = {NULL, json_object_get(call->result, "pieces"), json_object_get(call->result, "debris"), 0};
    while (karst_scene_has_cuts(call->scene)) {
        TRY(kst_toolbox_check_time(call->toolbox));
        TRY(karst_physics_detach(physics, 0));
        TRY(log_wreckage(&log, call->scene, physics));
    }
    return kst_json_put(call->result, "unlisted", json_integer((json_int_t)log.unlisted));
}

static const operation blast_operation = {
    .name = "blast",
    .summary = "Empties a ball in every world and shape. Parts that lose their hold become dynamic shapes, which fall "
               "in `step`; those under 8 voxels are debris, and leave the scene.",
    .returns = "`removed`, the count of voxels, or nil for a huge ball in endless ground; `pieces` (`entity`, "
               "`source`, `voxels`); `debris` "
               "(`source`, `position`, `velocity`, `size`, `block`). Each list holds up to 1,024, and `unlisted` "
               "counts the rest.",
    .result_type = "table",
    .effect = CHANGES,
    .positional = 2,
    .params = (const param[]){{"center", PARAM_POINT, .help = "In the world."},
                              {"radius", PARAM_NUMBER, .help = "In world units.", .most = 512},
                              {"power", PARAM_NUMBER,
                               .help = "Materials of this strength or more are spared. Default: none is.",
                               .is_optional = true},
                              {0}},
    .run = blast,
};

typedef ARRAY(karst_box) box_array;

static karst_status read_anchor(karst_toolbox *toolbox, json_t *value, karst_box *box) {
    static const param two_corners[] = {{"from", .type = PARAM_CELL}, {"to", .type = PARAM_CELL}, {0}};
    argument corners[MOST_PARAMS];
    if (!json_is_object(value)) return FAIL(KARST_ERROR_ARGUMENT, "it must be a table with from and to");
    TRY(kst_arguments_read(toolbox, &(operation){.params = two_corners}, value, corners));
    return kst_region_read(corners, box);
}

static karst_status set_anchors(operation_call *call) {
    const json_t *list = call->given[1].json;
    const size_t count = json_array_size(list);
    box_array boxes = {0};
    TRY(check_list("boxes", list));
    TRY(ARRAY_RESERVE(&call->toolbox->allocator, &boxes, count));
    karst_status status = KARST_OK;
    for (size_t i = 0; i < count && status == KARST_OK; i++) {
        status = read_anchor(call->toolbox, json_array_get(list, i), &boxes.items[i]);
        if (status != KARST_OK) kst_error_prefix("boxes: item %zu of %zu", i + 1, count);
    }
    if (status == KARST_OK) status = karst_entity_set_anchors(call->scene, call->given[0].entity, boxes.items, count);
    ARRAY_FREE(&call->toolbox->allocator, &boxes);
    return status;
}

#define CELL_SCHEMA "{\"anyOf\": [{\"type\": \"array\", \"items\": {\"type\": \"integer\"}}, {\"type\": \"object\"}]}"

static const operation set_anchors_operation = {
    .name = "setAnchors",
    .summary = "Says which cells hold a world or a shape up. What a blast cuts off from all of them comes loose. With "
               "none, a static one is held by its lowest layer and by whatever static it touches.",
    .effect = CHANGES,
    .positional = 2,
    .params =
        (const param[]){
            GRID_TARGET,
            {"boxes", PARAM_JSON,
             .help = "A list of up to 4,096, with the corner cells `from` and `to` of each. It replaces the old.",
             .schema = "{\"type\": \"array\", \"items\": {\"type\": \"object\", \"required\": [\"from\", \"to\"], "
                       "\"properties\": {\"from\": " CELL_SCHEMA ", \"to\": " CELL_SCHEMA "}}}"},
            {0}},
    .run = set_anchors,
};

static karst_status get_anchors(operation_call *call) {
    const karst_entity entity = call->given[0].entity;
    box_array boxes = {0};
    size_t count;
    TRY(reply(call, json_array()));
    TRY(karst_entity_anchors(call->scene, entity, NULL, 0, &count));
    TRY(ARRAY_RESERVE(&call->toolbox->allocator, &boxes, count));
    karst_status status = karst_entity_anchors(call->scene, entity, boxes.items, count, &boxes.count);
    for (size_t i = 0; i < count && status == KARST_OK; i++)
        status = kst_json_append(call->result, json_pack("{so so}", "from", kst_json_cell(boxes.items[i].min), "to",
                                                         kst_json_cell(boxes.items[i].max)));
    ARRAY_FREE(&call->toolbox->allocator, &boxes);
    return status;
}

static const operation get_anchors_operation = {
    .name = "getAnchors",
    .summary = "Lists the boxes that hold a world or a shape up.",
    .returns = "A list as `setAnchors` takes it.",
    .result_type = "{from: karst.Vector, to: karst.Vector}[]",
    .positional = 1,
    .params = (const param[]){GRID_TARGET, {0}},
    .run = get_anchors,
};

const operation_group kst_step_operations = {
    "Time and blasts", (const operation *const[]){&step_operation, &kst_on_frame_operation, &blast_operation,
                                                  &set_anchors_operation, &get_anchors_operation, NULL}};
