// Opening, saving and closing, so that nothing is lost.
#ifndef STUDIO_FILES_H
#define STUDIO_FILES_H

#include "studio.h"

exit_code files_start(studio *app);
void files_stop(studio *app);
void files_leave_scene(studio *app);

/// Answers its actions, dropped files and the window's closing, and shows its dialogs.
void files_update(studio *app);

void files_menu(studio *app);

/// The file that the scene came from or was last saved to, or NULL.
const char *files_path(const studio *app);

/// Whether a scene is being opened.
bool files_is_loading(const studio *app);

#endif
