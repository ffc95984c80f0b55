// Starts jobs, and hands their results from one thread to the other.
#include "job.h"

#include "controls.h"
#include "text.h"

enum { RUNNING, DONE, ABANDONED };

/// As much as the main thread has. Some systems give other threads far less.
enum { STACK_BYTES = 8 << 20 };

static int run(void *user) {
    job *task = user;
    task->code = task->work(task);
    if (atomic_exchange(&task->stage, DONE) == ABANDONED)
        task->destroy(task);
    else
        controls_wake();
    return 0;
}

void job_start(job *task) {
    task->thread = SDL_CreateThreadWithStackSize(run, "files", STACK_BYTES, task);
    if (task->thread) return;
    task->code = task->work(task);
    task->stage = DONE;
    controls_wake();
}

bool job_is_done(job *task) {
    if (task->stage != DONE) return false;
    job_wait(task);
    return true;
}

void job_wait(job *task) {
    SDL_WaitThread(task->thread, NULL);
    task->thread = NULL;
}

void job_abandon(job *task) {
    SDL_Thread *thread = task->thread;
    task->is_cancelled = true;
    if (atomic_exchange(&task->stage, ABANDONED) == RUNNING) {
        SDL_DetachThread(thread);
        return;
    }
    job_wait(task);
    task->destroy(task);
}

bool job_progress(void *user, double fraction) {
    job *task = user;
    task->fraction = (float)fraction;
    return !task->is_cancelled;
}

void job_note(void *user, const char *text) {
    notes *heard = &((job *)user)->heard;
    if (heard->count < MOST_NOTES) copy_text(heard->lines[heard->count], NOTE_CAPACITY, text);
    heard->count++;
}
