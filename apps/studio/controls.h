// The keyboard and the mouse, one frame at a time.
//
// A frame takes at most one press or release from the queue, so that however slow frames are, a quick click or key is
// seen, in its place and in its order.
#ifndef STUDIO_CONTROLS_H
#define STUDIO_CONTROLS_H

#include <SDL.h>
#include <stdbool.h>

typedef struct point {
    float x, y;
} point;

typedef struct rect {
    float x, y, width, height;
} rect;

static inline bool rect_holds(rect area, point at) {
    return at.x >= area.x && at.y >= area.y && at.x < area.x + area.width && at.y < area.y + area.height;
}

typedef enum mouse_button { MOUSE_LEFT, MOUSE_RIGHT, MOUSE_MIDDLE, MOUSE_BUTTONS } mouse_button;

enum { WITH_NOTHING = 0, WITH_CTRL = 1 << 0, WITH_SHIFT = 1 << 1, WITH_ALT = 1 << 2 };

typedef struct controls {
    point pointer;
    bool buttons[MOUSE_BUTTONS];
    bool keys[SDL_NUM_SCANCODES]; ///< By their place on the keyboard.
    unsigned modifiers;
    uint64_t taken;        ///< Presses, releases and turns of the wheel, so far.
    uint64_t quiet_frames; ///< Since the last event of any kind.

    /// What happened since the last frame.
    struct happened {
        point motion; ///< Also while the pointer is captured.
        float wheel;
        bool pressed[MOUSE_BUTTONS], released[MOUSE_BUTTONS];
        SDL_Keysym key; ///< That went down, or zeros.
        char text[SDL_TEXTINPUTEVENT_TEXT_SIZE];
        char *dropped_path;
        bool asks_to_close;
    } now;
} controls;

/// Takes the next frame's events, waiting up to `seconds` for the first.
void controls_poll(controls *input, double seconds);

/// Ends that wait. Any thread.
void controls_wake(void);

#endif
