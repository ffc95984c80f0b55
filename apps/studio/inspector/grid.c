// The grid that an entity shows: which one, how it is placed and meshed, and what it holds.
#include "items.h"
#include "state.h"

#include <string.h>

const karst_placed_grid *placed_grid(const inspector *self) {
    return (const void *)items_of(form_scene(&self->sheet), self->sheet.entity, KARST_PLACED_GRID).bytes;
}

/// As in "1,234,567".
static phrase grouped(uint64_t count) {
    const phrase digits = value_text(KARST_FIELD_U64, &count);
    phrase made = {""};
    for (size_t i = 0, length = 0, total = strlen(digits.text); i < total; i++) {
        if (i && (total - i) % 3 == 0) made.text[length++] = ',';
        made.text[length++] = digits.text[i];
    }
    return made;
}

/// A brush changes the grid in each frame of a stroke, so a known grid is measured again only once that has ended.
static const grid_facts *facts_of(inspector *self, karst_grid_id id, const karst_grid *grid) {
    grid_facts *facts = &self->facts;
    const bool is_stale = facts->version != karst_grid_version(grid) && !self->sheet.app->input.buttons[MOUSE_LEFT];
    if (facts->grid.id == id.id && !is_stale) return facts;
    *facts = (grid_facts){id, karst_grid_version(grid), .stored = {.struct_size = sizeof facts->stored},
                          .world = {.struct_size = sizeof facts->world}};
    if (karst_grid_generator(grid)) {
        (void)karst_grid_measure_endless(grid, &facts->world);
    } else {
        (void)karst_grid_bounds(grid, &facts->bounds);
        (void)karst_grid_measure(grid, &facts->stored);
    }
    return facts;
}

static long long span(int32_t least, int32_t most) { return (long long)most - least + 1; }

static void show_facts(inspector *self, karst_grid_id id, const karst_grid *grid) {
    const grid_facts *facts = facts_of(self, id, grid);
    if (karst_grid_generator(grid)) {
        gui_fact("Size", "Endless", 0);
        gui_fact("Edited chunks", grouped(facts->world.records).text, 0);
        gui_fact("Kept shapes", grouped(facts->world.shapes).text, 0);
        return;
    }
    const karst_ivec3 min = facts->bounds.min, max = facts->bounds.max;
    const char *size = formatted("%lld × %lld × %lld", span(min.x, max.x), span(min.y, max.y), span(min.z, max.z));
    gui_fact("Size", min.x > max.x ? "Empty" : size, 0);
    gui_fact("Voxels", grouped(karst_grid_count(grid)).text, 0);
    gui_fact("Values", grouped(facts->stored.values).text, 0);
    gui_fact("Bytes", grouped(facts->stored.bytes).text, 0);
}

void grid_sections(inspector *self) {
    if (!placed_grid(self)) return;
    bool is_kept = true;
    const bool is_open = form_begin_section("Grid", true, &is_kept);
    if (is_open) {
        component_rows(self, GRID_TYPE);
        component_rows(self, MESHER_TYPE);
    }
    const karst_grid_id id = placed_grid(self)->grid;
    const karst_grid *grid = karst_scene_grid(form_scene(&self->sheet), id);
    if (is_open) {
        show_facts(self, id, grid);
        form_end_section();
    }
    if (!is_kept) {
        component_remove(self, GRID_TYPE);
        drafts_drop_section(&self->sheet.drafts, self->sheet.entity, GENERATOR_SECTION);
    } else if (karst_grid_generator(grid)) {
        generator_section(self, id);
    }
}
