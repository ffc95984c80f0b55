// A scene to play in, and the player's status line. Walls end each walk, so no test depends on how long a key is held.
//
//        z
//       -1  ████████████████████████  a wall, with another at x = 16
//     0..2        crate  ~~~~~~~~~~█  the crate starts in the air, and is too high to step on
//        7          ↑    ~~ pool ~~█  the player starts at (2.5, 0, 7.5)
//       14  ════════╤════════         a beam on a post
#ifndef KARST_TESTS_PARK_H
#define KARST_TESTS_PARK_H

#include "yard.h"

#define PARK_PATH "park.karst"
#define PARK_ARGUMENTS PARK_PATH " --mode flat --size 640x400 --eye 2.5,6,12 --target 2.5,0,7.5"
#define WALL_COLOR 0xD0D0C0U
#define BEAM_COLOR 0xE02080U

/// Saves it with all its lengths multiplied, and gives its hash.
uint64_t save_park(double scale);

void await_status(const char *text);

/// Holds a key until the status line says this.
void hold_until(const char *key, const char *text);

/// Turns the player to the right and upwards, by multiples of 3 degrees.
void turn_by(int right, int up);

/// Waits until a point of the picture has a colour, or until it has not.
void await_color(double across, double down, uint32_t color, bool is_wanted);

#endif
