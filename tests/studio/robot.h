// Drives the real studio under Xvfb, with the X server's own key and mouse events.
//
// Widgets are found in the studio's transcript by the end of their path, as "Inspector/Transform/Position/1" or
// "Position/1". Every call that sends events returns once the studio has answered them, and none measures time.
#ifndef KARST_TESTS_ROBOT_H
#define KARST_TESTS_ROBOT_H

#include "support/check.h"

#include <karst/io.h>

typedef struct spot {
    int x, y;
} spot;

typedef struct widget {
    char value[1024];
    int x, y, width, height;
} widget;

enum { LEFT = 1, MIDDLE = 2, RIGHT = 3, WHEEL_UP = 4, WHEEL_DOWN = 5 };

/// For a group: starts Xvfb, and moves to a new folder that is also the home folder.
int start_display(void **state);
int stop_display(void **state);

/// Runs `karst view` with arguments that are separated by spaces, at 960x600 unless they say otherwise, and waits for
/// its first frame. A studio that is still running is killed first. Its standard error goes to the file "stderr".
void start_studio(const char *arguments);

/// Waits for it to end, and gives its exit status.
int await_exit(void);

/// Quits without saving. It must end cleanly.
void quit_studio(void);

/// As a crash would.
void kill_studio(void);

/// For events that the robot lacks: the Display, and the studio's Window.
void *robot_display(void);
unsigned long robot_window(void);

/// Notes that a press or a release was sent, and waits until all of those have been answered.
void count_event(void);
void await_answer(void);

/// Looks once. `found` may be NULL.
bool find_widget(const char *path, widget *found);

/// These wait until it is so.
widget await_widget(const char *path);
void await_gone(const char *path);

/// Any widget with this path must come to hold this text in its value.
widget await_value(const char *path, const char *text);

/// The studio must have nothing more to do.
void await_rest(void);

/// Calls a test again after each frame until it passes.
void await_true(bool (*test)(void *user), void *user, const char *what);

spot middle_of(widget shown);

/// A point of the picture, from 0 to 1.
spot in_picture(double across, double down);

void move_to(spot at);

/// Moves the mouse itself, as for a pointer that is captured.
void move_by(int right, int down);

void set_button(int button, bool is_down);

/// Clicks wherever the pointer is.
void tap_button(int button);

void click_at(spot at, int button);
void click(const char *path);
void drag(spot from, spot to, int button);

/// Keys have X's names, as in "w", "F5", "Return" and "Shift_L".
void set_key(const char *name, bool is_down);

/// As in "Escape" or "Control_L+z".
void press(const char *chord);

/// Likewise for a key that ends the program.
void press_last(const char *chord);

void type_text(const char *text);

/// Replaces what a field holds, and presses Enter.
void fill_in(const char *path, const char *text);

/// As 0xRRGGBB.
uint32_t pixel_at(spot at);

/// Of the screen's pixels in a widget.
uint64_t hash_pixels(widget area);

/// Saves the window as NAME.png in the folder KARST_SHOTS, if that is set.
void take_shot(const char *name);

/// Presses Ctrl+S, waits for the file to be replaced, and loads it. The caller destroys the scene.
karst_scene *save_and_load(const char *path);

#endif
