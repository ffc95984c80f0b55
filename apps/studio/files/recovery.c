// Offers the autosaves that were left behind, from the newest. The offer is no dialog, so work can go on beside it.
#include "parts.h"

#include <time.h>

static bool offer(files *state, const struct stat *before) {
    slot_release(&state->offered);
    if (!slot_take_abandoned(&state->offered, before)) return false;
    slot_read_origin(&state->offered, &state->offered_source);
    state->offered_facts = file_facts(state->offered.scene_path);
    return true;
}

bool offer_first(files *state) { return offer(state, NULL); }

static const char *time_text(time_t moment) {
    char text[32] = "";
    struct tm parts;
    if (localtime_r(&moment, &parts)) (void)strftime(text, sizeof text, "%Y-%m-%d at %H:%M", &parts);
    return formatted("%s", text);
}

void show_offer(studio *app) {
    files *state = app->files;
    if (!slot_is_held(&state->offered) || state->dialog || state->intent || app->is_playing) return;
    const float margin = 8;
    const rect picture = app->picture;
    gui_begin_overlay("Autosave", (point){picture.x + picture.width / 2, picture.y + margin}, (point){0.5F, 0}, true);
    gui_wrapped_text(GUI_PLAIN,
                     formatted("%s has changes that were never saved.", name_of_origin(&state->offered_source)));
    if (*state->offered_source.path) gui_tooltip(state->offered_source.path);
    gui_text(GUI_FAINT, formatted("Autosaved on %s", time_text(state->offered_facts.st_mtime)));
    if (gui_button("Recover")) intend(app, TO_RECOVER, NULL);
    gui_same_line();
    const bool is_discarded = gui_button("Discard them");
    gui_same_line();
    const bool is_put_off = gui_button("Later");
    gui_tooltip("File > Recover and the next start offer them again");
    gui_end_panel();
    if (is_discarded) slot_remove(&state->offered);
    if (is_discarded || is_put_off) (void)offer(state, &state->offered_facts);
}
