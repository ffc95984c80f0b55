// Playing: the simulation, the player and the sounds. Stopping puts back the scene as it was edited.
#include "play.h"

exit_code play_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void play_stop(studio *app) { (void)app; }

void play_leave_scene(studio *app) { (void)app; }

void play_update(studio *app) { (void)app; }

void play_end(studio *app) { (void)app; }

const gesture PLAY_GESTURES[] = {{0}};
