// The inspector: the selected entity's components or, with none, the scene's settings.
#ifndef STUDIO_INSPECTOR_H
#define STUDIO_INSPECTOR_H

#include "studio.h"

exit_code inspector_start(studio *app);
void inspector_stop(studio *app);
void inspector_leave_scene(studio *app);

/// Call it on a scene that was loaded with KARST_LOAD_KEEP_INVALID, just before document_replace. Each invalid value
/// gives way to its default, and becomes a fault of its entity.
karst_status inspector_admit(studio *app, karst_scene *scene);

void inspector_panel(studio *app);

/// Takes back an invalid value, if entering one is the latest thing that the user did.
bool inspector_undo_draft(studio *app);

/// What is wrong with an entity or KARST_SCENE_SETTINGS, with the values that are accepted, or NULL. It lasts for this
/// frame.
const char *inspector_fault(studio *app, karst_entity entity);

#endif
