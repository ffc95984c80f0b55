// The picture: its cameras, its renderers, the ground that is streamed for it, and its counters.
#ifndef STUDIO_VIEW_H
#define STUDIO_VIEW_H

#include "studio.h"

exit_code view_start(studio *app);
void view_stop(studio *app);
void view_leave_scene(studio *app);

/// Moves `app->camera` by the mouse and the keys. The left button is the tools', unless Alt is held.
void view_steer(studio *app);

/// Whether the camera has the mouse, or the map shows. The tools then rest.
bool view_is_busy(const studio *app);

bool view_shows_map(const studio *app);

/// Draws the scene from `app->camera` into `app->picture`, under all that the panels and the tools have drawn.
void view_draw(studio *app);

/// Whether the picture is still to be refined, or its ground to be loaded.
bool view_has_work(const studio *app);

/// Does that after a frame has been presented, until an event comes or the next frame is due.
void view_work(studio *app);

void view_menu(studio *app);

/// Points the camera at a scene that has just been opened. `input` is its path or its built-in name, or NULL.
void view_aim(studio *app, const char *input);

extern const gesture VIEW_GESTURES[];

#endif
