// Adds, copies, removes, names and moves entities.
#include "edits.h"

#include "branch.h"
#include "lens.h"
#include "references.h"

#include <karst/world.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9 };

/// Splits "crate 12" into a stem of five bytes and its number. With none, that is 1.
static long number_of(const char *name, size_t *stem) {
    const char *space = strrchr(name, ' ');
    const size_t digits = space ? strspn(space + 1, "0123456789") : 0;
    const bool has_number = digits > 0 && digits <= MOST_DIGITS && space[1 + digits] == '\0';
    *stem = has_number ? (size_t)(space - name) : strlen(name);
    return has_number ? strtol(space + 1, NULL, 10) : 1;
}

/// A name like this that no entity has, if there is room for one.
static const char *fresh_name(const karst_scene *scene, const char *like) {
    size_t stem = 0, other_stem = 0;
    (void)number_of(like, &stem);
    long highest = 0;
    for (karst_entity each = {0}; (each = karst_scene_next(scene, each)).id;) {
        const char *name = facts_of(scene, each).name;
        const long number = number_of(name, &other_stem);
        if (other_stem == stem && number > highest && strncmp(name, like, stem) == 0) highest = number;
    }
    const char *numbered = formatted("%.*s %ld", (int)stem, like, highest + 1);
    return highest > 0 && stem > 0 && strlen(numbered) <= KARST_NAME_MAX ? numbered : like;
}

static vector middle_of_picture(const studio *app) {
    const point middle = {app->picture.x + app->picture.width / 2, app->picture.y + app->picture.height / 2};
    const karst_scene_hit hit = lens_pick(app, middle);
    vector at = app->camera.target;
    if (hit.entity.id) {
        const vector normal = {hit.normal.x, hit.normal.y, hit.normal.z};
        at = plus(point_along(lens_ray(app, middle), hit.distance), scaled(normal, 0.5));
    }
    return (vector){floor(at.x), floor(at.y), floor(at.z)};
}

static karst_status make_starter_grid(karst_grid **grid) {
    karst_status status = karst_grid_create(NULL, grid);
    if (status == KARST_OK) status = karst_blocks_add_builtin(karst_grid_blocks(*grid));
    if (status != KARST_OK) return status;
    return karst_grid_set(*grid, (karst_ivec3){0}, karst_blocks_find(karst_grid_blocks(*grid), "stone"), NULL);
}

static karst_status give_new_grid(karst_scene *scene, karst_entity entity, entity_kind kind) {
    karst_grid *grid = NULL;
    karst_grid_id id = {0};
    karst_status status = kind == TERRAIN_ENTITY ? karst_grid_create_endless(NULL, &grid) : make_starter_grid(&grid);
    if (status == KARST_OK) {
        status = karst_scene_add_grid(scene, grid,
                                      KARST_DESC(karst_scene_grid_desc, .name = facts_of(scene, entity).name), &id);
    }
    karst_grid_destroy(grid);
    return status == KARST_OK ? karst_entity_show(scene, entity, id, 1) : status;
}

void add_entity(studio *app, entity_kind kind, karst_entity parent) {
    static const char *const names[] = {
        [EMPTY_ENTITY] = "entity", [GRID_ENTITY] = "grid", [TERRAIN_ENTITY] = "terrain"};
    karst_scene *scene = document_scene(&app->document);
    const vector at = parent.id || kind == TERRAIN_ENTITY ? (vector){0} : middle_of_picture(app);
    karst_entity added = {0};
    karst_status status =
        karst_entity_spawn(scene,
                           KARST_DESC(karst_entity_desc, .parent = parent, .name = fresh_name(scene, names[kind]),
                                      .transform = KARST_AT(at.x, at.y, at.z)),
                           &added);
    if (status == KARST_OK && kind != EMPTY_ENTITY) status = give_new_grid(scene, added, kind);
    if (!studio_commit(app, status, formatted("add %s", names[kind]))) return;
    app->document.selected = added;
    // The camera may now be under the ground.
    if (kind == TERRAIN_ENTITY) studio_ask(app, ACTION_FRAME);
}

void duplicate_entity(studio *app, karst_entity entity) {
    karst_scene *scene = document_scene(&app->document);
    const slot to = slot_after(scene, entity);
    karst_entity copy = {0};
    karst_status status = copy_branch(scene, entity, fresh_name(scene, facts_of(scene, entity).name), &copy);
    if (status == KARST_OK)
        status = karst_entity_reparent(scene, copy, to.parent, KARST_DESC(karst_reparent_desc, .before = to.before));
    if (studio_commit(app, status, "duplicate")) app->document.selected = copy;
}

void delete_entity(studio *app, karst_entity entity) {
    studio_commit(app, remove_branch(document_scene(&app->document), entity), "delete");
}

void rename_entity(studio *app, karst_entity entity, const char *name) {
    karst_scene *scene = document_scene(&app->document);
    if (karst_entity_exists(scene, entity) && strcmp(name, facts_of(scene, entity).name) != 0)
        studio_commit(app, karst_entity_set_name(scene, entity, name), "rename");
}

void toggle_entity(studio *app, karst_entity entity) {
    karst_scene *scene = document_scene(&app->document);
    const bool enables = !facts_of(scene, entity).enabled;
    studio_commit(app, karst_entity_set_enabled(scene, entity, enables), enables ? "enable" : "disable");
}

static bool is_at_or_below(const karst_scene *scene, karst_entity entity, karst_entity top) {
    while (entity.id && entity.id != top.id) entity = facts_of(scene, entity).parent;
    return entity.id;
}

void move_entity(studio *app, karst_entity entity, slot to) {
    karst_scene *scene = document_scene(&app->document);
    // The library would refuse too, but by ids, which the studio never shows.
    if (is_at_or_below(scene, to.parent, entity)) {
        studio_notify(app, GUI_BAD,
                      formatted("\"%s\" cannot go under \"%s\": that would make a cycle.", caption_of(scene, entity),
                                caption_of(scene, to.parent)));
        return;
    }
    const slot from = slot_after(scene, entity);
    const bool keeps_parent = to.parent.id == from.parent.id;
    if (keeps_parent && to.before.id == from.before.id) return;
    const karst_status status = karst_entity_reparent(
        scene, entity, to.parent,
        KARST_DESC(karst_reparent_desc, .flags = keeps_parent ? 0 : KARST_KEEP_WORLD, .before = to.before));
    studio_commit(app, status, keeps_parent ? "reorder" : "reparent");
}

karst_entity sibling_of(const karst_scene *scene, karst_entity entity, int places) {
    const karst_entity parent = facts_of(scene, entity).parent;
    karst_entity found = {0};
    size_t count = 0;
    if (karst_entity_children(scene, parent, NULL, 0, &count) != KARST_OK) return found;
    karst_entity *siblings = calloc(count + 1, sizeof *siblings);
    if (siblings && karst_entity_children(scene, parent, siblings, count, &count) == KARST_OK) {
        for (size_t i = 0; i < count; i++) {
            const size_t wanted = i + (size_t)places; // One before the first wraps round.
            if (siblings[i].id == entity.id && wanted < count) found = siblings[wanted];
        }
    }
    free(siblings);
    return found;
}

slot slot_after(const karst_scene *scene, karst_entity entity) {
    return (slot){facts_of(scene, entity).parent, sibling_of(scene, entity, 1)};
}
