// The real studio at 1280x720 on an X server of its own, both held to two cores, with real key and mouse events.
#ifndef BENCH_SITTING_H
#define BENCH_SITTING_H

#include "harness/support.h"

#include <stdio.h>
#include <sys/types.h>

/// A line of the studio's log of frames.
typedef struct logged_frame {
    double seconds;
    uint64_t events; ///< Presses and releases that it has taken so far.
    double pixels;   ///< Traced for a new picture, or 0.
    bool is_busy, is_playing;
    long color; ///< Of the picture under the pointer, or -1.
    karst_dvec3 eye;
} logged_frame;

typedef struct sitting {
    char folder[PATH_CAPACITY];
    pid_t server, studio;
    void *display;
    FILE *log;
    uint64_t events; ///< Sent so far.
    logged_frame latest;
} sitting;

/// Opens a grid, or builtin:demo if that is NULL, and waits until the picture has converged. `camera` may be NULL.
/// False, after printing why, if there is no Xvfb.
bool sitting_begin(sitting *seat, const karst_grid *grid, const karst_camera *camera);
void sitting_end(sitting *seat);

/// Reads the next frame into `latest`, if one has been drawn.
bool sitting_poll(sitting *seat);

/// Likewise, but waits for it.
void sitting_next(sitting *seat);

/// Reads frames until all events have been taken and the picture has converged.
void sitting_settle(sitting *seat);

void sitting_point(sitting *seat, int x, int y);
void sitting_nudge(sitting *seat, int right);

/// Buttons have X's numbers, and keys its names.
void sitting_button(sitting *seat, unsigned button, bool is_down);
void sitting_key(sitting *seat, const char *name, bool is_down);

/// What all the studio's threads have used so far.
double sitting_processor_seconds(const sitting *seat);

void pause_for(double seconds);

#endif
