// Writes a grid or a scene as files and as messages.
#include "sample.h"

#include <stdio.h>

typedef struct file_name {
    char text[64];
} file_name;

static file_name name_of(const char *stem, const char *ending) {
    file_name made;
    (void)snprintf(made.text, sizeof made.text, "%s%s", stem, ending);
    return made;
}

void write_sample(const char *file, opened original) {
    OK(original.grid ? karst_grid_save(original.grid, file, NULL) : karst_scene_save(original.scene, file, NULL));
    list_sample((sample){.kind = original.grid ? "grid" : "scene", .file = file}, original);
}

/// `part`, which may be NULL, limits it.
static blob diff_of(opened before, opened after, const karst_box *part) {
    blob made = {0};
    if (after.grid) {
        OK(karst_grid_diff(before.grid, after.grid, part, append_bytes, &made));
    } else {
        const karst_entity first = karst_scene_next(after.scene, (karst_entity){0});
        const karst_scope *scope = KARST_DESC(karst_scope, .entities = &first, .entity_count = 1, .box = part);
        OK(karst_scene_diff(before.scene, after.scene, part ? scope : NULL, append_bytes, &made));
    }
    return made;
}

static void write_diff(const char *file, blob diff, const char *before, bool is_grid, opened result) {
    save_bytes(file, &diff);
    list_sample((sample){.kind = is_grid ? "grid-diff" : "scene-diff", .file = file, .before = before}, result);
}

void write_exchange(const char *name, opened before, opened after) {
    const bool is_grid = after.grid != NULL;
    const file_name old = name_of(name, "-before.karst.zst"), fresh = name_of(name, ".karst");
    write_sample(old.text, before);
    write_sample(fresh.text, after);

    const karst_box part = {{-4, -4, -4}, {20, 20, 20}};
    const char *empty = is_grid && karst_grid_generator(after.grid) ? old.text : NULL;
    write_diff(name_of(name, ".diff").text, diff_of(before, after, NULL), old.text, is_grid, after);
    write_diff(name_of(name, "-whole.diff").text, diff_of((opened){0}, after, NULL), empty, is_grid, after);
    write_diff(name_of(name, "-part.diff").text, diff_of(before, after, &part), old.text, is_grid, (opened){0});

    blob summary = {0}, repair = {0};
    OK(is_grid ? karst_grid_summarize(before.grid, NULL, append_bytes, &summary)
               : karst_scene_summarize(before.scene, NULL, append_bytes, &summary));
    OK(is_grid ? karst_grid_repair(after.grid, summary.data, summary.size, append_bytes, &repair)
               : karst_scene_repair(after.scene, summary.data, summary.size, append_bytes, &repair));
    write_diff(name_of(name, "-repair.diff").text, repair, old.text, is_grid, after);
    const file_name file = name_of(name, ".summary");
    save_bytes(file.text, &summary);
    list_sample((sample){is_grid ? "grid-summary" : "scene-summary", file.text, old.text, fresh.text}, after);
}
