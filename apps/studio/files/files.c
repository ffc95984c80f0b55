// Opening, saving and closing, so that nothing is lost.
#include "files.h"

#include "cli/input.h"
#include "view/view.h"
#include <karst/io.h>

exit_code files_start(studio *app) {
    karst_scene *scene = NULL;
    exit_code code = EXIT_DONE;
    if (app->given->input)
        code = load_input(app->given, &scene);
    else
        karst_scene_create(NULL, &scene);
    if (code != EXIT_DONE) {
        return code;
    }
    document_replace(&app->document, scene, true);
    view_aim(app, app->given->input);
    return EXIT_DONE;
}

void files_stop(studio *app) { (void)app; }

void files_leave_scene(studio *app) { (void)app; }

void files_update(studio *app) {
    if (app->input.now.asks_to_close || app->action == ACTION_QUIT) {
        app->is_done = true;
    }
    if (app->action == ACTION_SAVE && app->given->input &&
        studio_check(app, karst_scene_save(document_scene(&app->document), app->given->input, NULL)))
        studio_notify(app, GUI_GOOD, formatted("Saved %s", app->given->input));
}

void files_menu(studio *app) { (void)app; }

const char *files_path(const studio *app) {
    (void)app;
    return NULL;
}

bool files_is_loading(const studio *app) {
    (void)app;
    return false;
}
