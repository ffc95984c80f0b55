// Lists the actions' keys, and what each part says of the mouse.
#include "help.h"

#include "play/play.h"
#include "tools/tools.h"
#include "view/view.h"

static const float keys_width = 190;

static void show_gestures(const char *heading, const gesture *gestures) {
    if (!gui_section(heading, true, NULL)) return;
    for (; gestures->keys; gestures++) gui_fact(gestures->keys, gestures->effect, keys_width);
}

void help_window(studio *app) {
    if (!gui_begin_window("Keys", (point){580, 560}, &app->shows_help)) return;
    if (!app->is_playing) {
        show_gestures("Camera", VIEW_GESTURES);
        show_gestures("Tools", TOOL_GESTURES);
    }
    show_gestures("In play", PLAY_GESTURES);
    if (gui_section("Commands", true, NULL)) {
        for (action each = NO_ACTION + 1; each < ACTION_COUNT; each++) {
            const action_info *info = describe_action(each);
            if (info->works_in_play || !app->is_playing) gui_fact(info->keys, info->label, keys_width);
        }
    }
    gui_end_panel();
}
