// Turns SDL's queue into frames.
#include "controls.h"

#include <limits.h>
#include <math.h>

static unsigned modifiers_of(Uint16 held) {
    return (held & (KMOD_CTRL | KMOD_GUI) ? WITH_CTRL : 0) | (held & KMOD_SHIFT ? WITH_SHIFT : 0) |
           (held & KMOD_LALT ? WITH_ALT : 0);
}

static void take_key(controls *input, const SDL_KeyboardEvent *event) {
    if (event->repeat) return;
    const bool is_down = event->state == SDL_PRESSED;
    input->keys[event->keysym.scancode] = is_down;
    input->modifiers = modifiers_of(event->keysym.mod);
    if (is_down) input->now.key = event->keysym;
    input->taken++;
}

static void take_button(controls *input, const SDL_MouseButtonEvent *event) {
    if (event->button > SDL_BUTTON_RIGHT) return;
    const mouse_button button = event->button == SDL_BUTTON_LEFT    ? MOUSE_LEFT
                                : event->button == SDL_BUTTON_RIGHT ? MOUSE_RIGHT
                                                                    : MOUSE_MIDDLE;
    input->buttons[button] = event->state == SDL_PRESSED;
    (input->buttons[button] ? input->now.pressed : input->now.released)[button] = true;
    input->taken++;
}

static void take(controls *input, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(input, &event->key);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_button(input, &event->button);
        break;
    case SDL_MOUSEMOTION:
        input->pointer = (point){(float)event->motion.x, (float)event->motion.y};
        input->now.motion.x += (float)event->motion.xrel;
        input->now.motion.y += (float)event->motion.yrel;
        break;
    case SDL_MOUSEWHEEL:
        input->now.wheel += event->wheel.preciseY;
        input->taken++;
        break;
    case SDL_TEXTINPUT:
        SDL_strlcat(input->now.text, event->text.text, sizeof input->now.text);
        break;
    case SDL_DROPFILE:
        SDL_free(input->now.dropped_path);
        input->now.dropped_path = event->drop.file;
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_QUIT:
        input->now.asks_to_close = true;
        break;
    default:
        break;
    }
}

static bool is_button(const SDL_Event *event) {
    return event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
}

/// Whether the next event must wait for a frame of its own, given what this one has had.
static bool must_wait(const controls *input, const SDL_Event *next, const bool *were_down, bool has_ended) {
    if (has_ended) return next->type != SDL_TEXTINPUT;
    // A widget has to be hovered before it is clicked, and a key has to be seen up before it goes down again.
    if (is_button(next)) return input->now.motion.x != 0 || input->now.motion.y != 0;
    return next->type == SDL_KEYDOWN && !next->key.repeat && were_down[next->key.keysym.scancode];
}

void controls_poll(controls *input, double seconds) {
    SDL_free(input->now.dropped_path);
    input->now = (struct happened){0};
    input->quiet_frames++;
    if (seconds > 0) SDL_WaitEventTimeout(NULL, (int)fmin(ceil(seconds * 1000), INT_MAX));
    SDL_PumpEvents();

    bool were_down[SDL_NUM_SCANCODES], has_ended = false;
    SDL_memcpy(were_down, input->keys, sizeof were_down);
    for (SDL_Event next; SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1;) {
        if (must_wait(input, &next, were_down, has_ended)) break;
        SDL_PeepEvents(&next, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        take(input, &next);
        if (next.type != SDL_POLLSENTINEL) input->quiet_frames = 0;
        has_ended |= is_button(&next) || (next.type == SDL_KEYDOWN && !next.key.repeat);
    }
}

void controls_wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }
