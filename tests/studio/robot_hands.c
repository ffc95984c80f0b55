// Sends keys and buttons through XTEST.
#include "robot.h"

#include <X11/XKBlib.h>
#include <X11/extensions/XTest.h>
#include <X11/keysym.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static void send_button(int button, bool is_down) {
    XTestFakeButtonEvent(robot_display(), (unsigned)button, is_down, 0);
    if (button < WHEEL_UP || is_down) count_event();
}

void set_button(int button, bool is_down) {
    send_button(button, is_down);
    await_answer();
}

void tap_button(int button) {
    send_button(button, true);
    set_button(button, false);
}

void click_at(spot at, int button) {
    move_to(at);
    tap_button(button);
}

void click(const char *path) { click_at(middle_of(await_widget(path)), LEFT); }

void drag(spot from, spot to, int button) {
    move_to(from);
    set_button(button, true);
    move_to((spot){(from.x + to.x) / 2, (from.y + to.y) / 2});
    move_to(to);
    set_button(button, false);
}

static void send_key(KeySym symbol, bool is_down) {
    const KeyCode code = XKeysymToKeycode(robot_display(), symbol);
    assert_true(code != 0);
    XTestFakeKeyEvent(robot_display(), code, is_down, 0);
    count_event();
    // SDL takes a press at the same millisecond as that key's release, or the next, for a repeat.
    if (is_down) return;
    XSync(robot_display(), False);
    nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
}

void set_key(const char *name, bool is_down) {
    send_key(XStringToKeysym(name), is_down);
    await_answer();
}

void press_last(const char *chord) {
    char name[32];
    const size_t length = strcspn(chord, "+");
    (void)snprintf(name, sizeof name, "%.*s", (int)length, chord);
    send_key(XStringToKeysym(name), true);
    if (chord[length]) press_last(chord + length + 1);
    send_key(XStringToKeysym(name), false);
}

void press(const char *chord) {
    press_last(chord);
    await_answer();
}

void move_by(int right, int down) {
    XTestFakeRelativeMotionEvent(robot_display(), right, down, 0);
    press("Pause"); // It does nothing, but is answered after the motion.
}

void type_text(const char *text) {
    for (; *text; text++) {
        const KeySym symbol = (unsigned char)*text;
        const bool needs_shift =
            XkbKeycodeToKeysym(robot_display(), XKeysymToKeycode(robot_display(), symbol), 0, 0) != symbol;
        if (needs_shift) send_key(XK_Shift_L, true);
        send_key(symbol, true);
        send_key(symbol, false);
        if (needs_shift) send_key(XK_Shift_L, false);
    }
    await_answer();
}

void fill_in(const char *path, const char *text) {
    click(path);
    press("Control_L+a");
    if (*text == '\0') press("BackSpace");
    type_text(text);
    press("Return");
}
