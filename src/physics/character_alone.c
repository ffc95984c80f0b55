// Steps a character on a lone grid.
#include "physics/character.h"

#include "base/desc.h"
#include "base/error.h"
#include "physics/timing.h"

typedef struct lone_venue {
    venue base;
    sited_grid site;
    obstacle only;
} lone_venue;

static bool find_grid(const venue *self, karst_entity entity, obstacle *found) {
    *found = ((const lone_venue *)self)->only;
    return entity.id == 0;
}

static karst_status list_grid(const venue *self, __attribute__((unused)) const aabb *box,
                              const karst_allocator *allocator, obstacle_array *found) {
    return ARRAY_PUSH(allocator, found, ((const lone_venue *)self)->only);
}

/// Finds how far the grid has come since the character's last step, and has that note where it is.
static void watch_grid(lone_venue *where, karst_character *is) {
    obstacle *only = &where->only;
    *only = (obstacle){where->site.water, where->site.rotation, true, KARST_SHAPE_VOXELS, .box = NULL};
    const sighting was = {{0}, recalled(is)->seen_origin, recalled(is)->seen_rotation, recalled(is)->seen_scale},
                   now = sighting_of(only);
    if (recalled(is)->has_looked && was.scale > 0) only->moved = kst_shove_since(&was, only, is);
    where->base.most_moved = dvec3_length(only->moved);
    memory_of(is)->seen_origin = now.origin;
    memory_of(is)->seen_rotation = now.rotation;
    memory_of(is)->seen_scale = now.scale;
}

karst_status karst_character_step(karst_character *character, const karst_grid *grid, double seconds,
                                  const karst_character_step_desc *desc) {
    karst_character_step_desc options;
    character_row row;
    lone_venue where;
    int64_t parts;
    REQUIRE(character);
    REQUIRE(grid);
    TRY(count_parts(seconds, &parts));
    TRY(DESC_READ(karst_character_step_desc, &options, desc));
    TRY(kst_sited_grid_read(&where.site, grid, options.site));
    TRY(kst_character_read(&row, character));
    if (parts == 0) return KARST_OK;
    where.base = (venue){grid_allocator(grid), .passable = options.passable,
                         .user = options.user, .whole_seconds = seconds,
                         .list = list_grid,    .find = find_grid};
    watch_grid(&where, &row.is);
    TRY(kst_character_move(&row.is, &where.base, seconds, parts));
    kst_desc_fill(character, &row.is, sizeof row.is);
    return KARST_OK;
}
