// Starts Xvfb and the studio, sends events through XTEST, and follows the log of frames.
#include "harness/sitting.h"

#include "harness/race.h"

#include <X11/extensions/XTest.h>
#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CORES = 2, MOST_SILENT_SECONDS = 120 };

void pause_for(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static pid_t start_child(void) {
    const pid_t child = fork();
    if (child < 0) fail("cannot start a process");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) _exit(1);
    for (size_t core = CPU_SETSIZE; CPU_COUNT(&cores) > CORES;) CPU_CLR(--core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) _exit(1);
    return 0;
}

/// The server writes the number of a free display to its standard output.
static bool start_server(sitting *seat) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe");
    seat->server = start_child();
    if (seat->server == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        execlp("Xvfb", "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24", NULL);
        _exit(1);
    }
    close(ends[1]);
    char name[16] = ":";
    for (size_t i = 1; i + 1 < sizeof name && read(ends[0], &name[i], 1) == 1 && name[i] != '\n';) i++;
    close(ends[0]);
    name[strcspn(name, "\n")] = '\0';
    seat->display = name[1] ? XOpenDisplay(name) : NULL;
    return seat->display != NULL;
}

static _Noreturn void become_studio(const sitting *seat, char *scene, const karst_camera *camera, const char *log) {
    setenv("DISPLAY", DisplayString((Display *)seat->display), 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("XDG_STATE_HOME", seat->folder, 1);
    setenv("KARST_STUDIO_FRAMES", log, 1);
    char eye[PATH_CAPACITY] = "", target[PATH_CAPACITY] = "";
    if (camera) {
        format_path(eye, "%f,%f,%f", camera->eye.x, camera->eye.y, camera->eye.z);
        format_path(target, "%f,%f,%f", camera->target.x, camera->target.y, camera->target.z);
    }
    execl(STUDIO_PROGRAM, STUDIO_PROGRAM, scene, "--size", "1280x720", "--backend", "cpu", camera ? "--eye" : NULL, eye,
          "--target", target, NULL);
    _exit(1);
}

bool sitting_begin(sitting *seat, const karst_grid *grid, const karst_camera *camera) {
    *seat = (sitting){0};
    if (!start_server(seat)) {
        waitpid(seat->server, NULL, 0);
        note("skipping the studio: Xvfb did not start");
        return false;
    }
    char scene[PATH_CAPACITY] = "builtin:demo", log[PATH_CAPACITY];
    create_temporary_folder(seat->folder);
    if (grid) {
        format_path(scene, "%s/scene.karst", seat->folder);
        require(karst_grid_save(grid, scene, NULL));
    }
    format_path(log, "%s/frames", seat->folder);
    seat->log = fopen(log, "w+e");
    if (!seat->log) fail("%s: cannot write", log);
    seat->studio = start_child();
    if (seat->studio == 0) become_studio(seat, scene, camera, log);
    sitting_settle(seat);
    return true;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void sitting_end(sitting *seat) {
    kill(seat->studio, SIGKILL); // It would ask about its changes.
    waitpid(seat->studio, NULL, 0);
    XCloseDisplay(seat->display);
    kill(seat->server, SIGTERM);
    waitpid(seat->server, NULL, 0);
    (void)fclose(seat->log);
    nftw(seat->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool sitting_poll(sitting *seat) {
    char line[256], *at = line;
    const long start = ftell(seat->log);
    if (!fgets(line, sizeof line, seat->log) || !strchr(line, '\n')) {
        (void)fseek(seat->log, start, SEEK_SET);
        return false;
    }
    double column[9];
    for (size_t i = 0; i < COUNT_OF(column); i++) column[i] = strtod(at, &at);
    seat->latest = (logged_frame){column[0],
                                  (uint64_t)column[1],
                                  column[2],
                                  column[3] != 0,
                                  column[4] != 0,
                                  (long)column[5],
                                  {column[6], column[7], column[8]}};
    return true;
}

void sitting_next(sitting *seat) {
    for (const double start = clock_seconds(); !sitting_poll(seat); pause_for(0.002)) {
        if (waitpid(seat->studio, NULL, WNOHANG) != 0) fail("the studio has ended");
        if (clock_seconds() - start > MOST_SILENT_SECONDS) fail("the studio draws no frames");
    }
}

void sitting_settle(sitting *seat) {
    while (sitting_poll(seat)) continue;
    while (seat->latest.seconds == 0 || seat->latest.events < seat->events || seat->latest.is_busy) sitting_next(seat);
}

void sitting_point(sitting *seat, int x, int y) {
    XTestFakeMotionEvent(seat->display, -1, x, y, 0);
    XFlush(seat->display);
}

void sitting_nudge(sitting *seat, int right) {
    XTestFakeRelativeMotionEvent(seat->display, right, 0, 0);
    XFlush(seat->display);
}

void sitting_button(sitting *seat, unsigned button, bool is_down) {
    XTestFakeButtonEvent(seat->display, button, is_down, 0);
    XFlush(seat->display);
    seat->events++;
}

void sitting_key(sitting *seat, const char *name, bool is_down) {
    XTestFakeKeyEvent(seat->display, XKeysymToKeycode(seat->display, XStringToKeysym(name)), is_down, 0);
    XFlush(seat->display);
    seat->events++;
}

double sitting_processor_seconds(const sitting *seat) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(seat->studio, &clock) != 0 || clock_gettime(clock, &used) != 0)
        fail("cannot read the studio's processor time");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}
