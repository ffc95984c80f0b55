// Playing: the simulation, the player and the sounds. Stopping puts back the scene as it was edited.
#ifndef STUDIO_PLAY_H
#define STUDIO_PLAY_H

#include "studio.h"

exit_code play_start(studio *app);
void play_stop(studio *app);
void play_leave_scene(studio *app);

/// Answers ACTION_PLAY and, while playing, moves all on and sets `app->camera` and `app->tint`.
void play_update(studio *app);

/// Stops playing, if it is.
void play_end(studio *app);

extern const gesture PLAY_GESTURES[];

#endif
