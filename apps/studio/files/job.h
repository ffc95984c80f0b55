// Work on a thread of its own, so that the window goes on.
#ifndef STUDIO_JOB_H
#define STUDIO_JOB_H

#include "cli/report.h"

#include <SDL.h>
#include <stdatomic.h>

enum { MOST_NOTES = 32, NOTE_CAPACITY = 512 };

/// What a load or a save left out, guessed or changed.
typedef struct notes {
    char lines[MOST_NOTES][NOTE_CAPACITY];
    size_t count; ///< Also of those that found no room.
} notes;

/// The first member of a struct that holds what the work needs and makes. Only the work touches that until it is done.
typedef struct job {
    exit_code (*work)(struct job *self);
    void (*destroy)(struct job *self); ///< Only needed for job_abandon. Any thread may call it.
    SDL_Thread *thread;
    atomic_int stage;
    atomic_bool is_cancelled;
    _Atomic float fraction;
    exit_code code;
    kept_error failed;
    notes heard;
} job;

/// If no thread can be had, it does the work at once.
void job_start(job *task);

/// If it is, its results may be read and it may be freed. The window is woken when that comes.
bool job_is_done(job *task);

void job_wait(job *task);

/// Cancels it without waiting, as for a file that never answers. It destroys itself.
void job_abandon(job *task);

/// A karst_progress_fn and a karst_note_fn, whose `user` is the job.
bool job_progress(void *user, double fraction);
void job_note(void *user, const char *text);

#endif
