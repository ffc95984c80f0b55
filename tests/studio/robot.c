// Starts the server and the studio, and follows the transcript.
#define _XOPEN_SOURCE 700
#include "robot.h"

#include <X11/extensions/XTest.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TRANSCRIPT_PATH ".transcript"

/// A test that waits for this many looks has hung. It is no measure of speed.
enum { MOST_LOOKS = 40000, NANOSECONDS_A_LOOK = 2000000, SETTLED_FRAMES = 2 };

static pid_t server, program;
static Display *display;
static char folder[] = "/tmp/karst-studio-XXXXXX";
static unsigned long long sent;

static struct {
    char lines[1 << 20];
    unsigned long long taken, quiet_frames;
    spot pointer;
    bool is_resting;
} latest;

static pid_t start_child(const char *error_path) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL); // Even if the test crashes.
    dup2(open(error_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), STDERR_FILENO);
    return 0;
}

/// The server chooses a free display itself, so tests may run side by side.
static bool start_server(void) {
    int ends[2];
    char text[16], name[16] = ":";
    assert_int_equal(pipe(ends), 0);
    (void)snprintf(text, sizeof text, "%d", ends[1]);
    server = start_child("/dev/null");
    if (server == 0) {
        execlp("Xvfb", "Xvfb", "-displayfd", text, "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24", NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *announcements = fdopen(ends[0], "r");
    assert_non_null(announcements);
    const bool has_started = fgets(name + 1, sizeof name - 1, announcements) != NULL;
    assert_int_equal(fclose(announcements), 0);
    name[strcspn(name, "\n")] = '\0';
    return has_started && setenv("DISPLAY", name, 1) == 0;
}

int start_display(__attribute__((unused)) void **state) {
    if (!mkdtemp(folder) || chdir(folder) != 0) return -1;
    setenv("HOME", folder, 1);
    unsetenv("XDG_STATE_HOME");
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("KARST_STUDIO_TRANSCRIPT", TRANSCRIPT_PATH, 1);
    if (start_server()) display = XOpenDisplay(NULL);
    if (display) XAutoRepeatOff(display);
    return 0;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *facts,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place) {
    return remove(path);
}

int stop_display(__attribute__((unused)) void **state) {
    kill_studio();
    if (display) XCloseDisplay(display);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void *robot_display(void) { return display; }

unsigned long robot_window(void) {
    Window root = 0, parent = 0, *children = NULL, found = 0;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++) {
        XWindowAttributes facts;
        if (XGetWindowAttributes(display, children[i], &facts) && facts.map_state == IsViewable) found = children[i];
    }
    XFree(children);
    return found;
}

static void read_file(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, capacity - 1, file) : 0] = '\0';
    if (file) assert_int_equal(fclose(file), 0);
}

static void read_transcript(void) {
    read_file(TRANSCRIPT_PATH, latest.lines, sizeof latest.lines);
    char *at = latest.lines;
    latest.taken = strtoull(at, &at, 10);
    latest.quiet_frames = strtoull(at, &at, 10);
    latest.pointer.x = (int)strtol(at, &at, 10);
    latest.pointer.y = (int)strtol(at, &at, 10);
    latest.is_resting = strtol(at, &at, 10) != 0;
}

static void give_up(const char *what) {
    static char errors[1 << 14];
    read_file("stderr", errors, sizeof errors);
    (void)fprintf(stderr, "The window held:\n%s\nThe studio said:\n%s\n", latest.lines, errors);
    take_shot("failure");
    fail_msg("waited in vain for %s", what);
}

static void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_A_LOOK}, NULL); }

void await_true(bool (*test)(void *user), void *user, const char *what) {
    // While writing a test, KARST_PATIENCE=2000 makes a mistake show sooner.
    const char *patience = getenv("KARST_PATIENCE");
    for (long looks = patience ? strtol(patience, NULL, 10) : MOST_LOOKS; looks > 0; looks--) {
        read_transcript();
        if (test(user)) return;
        if (waitpid(program, NULL, WNOHANG) != 0) {
            program = 0;
            break;
        }
        pause_briefly();
    }
    give_up(what);
}

static bool has_taken_all(__attribute__((unused)) void *user) { return latest.taken >= sent; }

static bool has_answered(void *user) { return has_taken_all(user) && latest.quiet_frames >= SETTLED_FRAMES; }

void count_event(void) { sent++; }

void await_answer(void) {
    XSync(display, False);
    await_true(has_answered, NULL, "the studio to answer");
}

static bool is_resting(void *user) { return has_answered(user) && latest.is_resting; }

void await_rest(void) { await_true(is_resting, NULL, "the studio to rest"); }

static void need_display(void) {
    if (display) return;
    const char *ci = getenv("CI");
    if (ci && strcmp(ci, "true") == 0) fail_msg("Xvfb did not start, and CI=true");
    print_message("Xvfb did not start\n");
    skip();
}

/// Lets go of whatever a test that failed or quit was holding.
static void release_all(void) {
    char held[32];
    XQueryKeymap(display, held);
    for (unsigned code = 0; code < 256; code++) {
        if (held[code / 8] >> code % 8 & 1) XTestFakeKeyEvent(display, code, False, 0);
    }
    for (unsigned button = LEFT; button <= RIGHT; button++) XTestFakeButtonEvent(display, button, False, 0);
    XTestFakeMotionEvent(display, -1, 0, 0, 0);
    XSync(display, False);
}

static bool has_scene(void *user) { return has_answered(user) && !find_widget("Opening/", NULL); }

void start_studio(const char *arguments) {
    need_display();
    kill_studio();
    release_all();
    (void)remove(TRANSCRIPT_PATH);
    sent = 0;
    program = start_child("stderr");
    if (program == 0) {
        char *words[64] = {KARST_PROGRAM, "view", "--size", "960x600"}, *text = strdup(arguments);
        for (size_t i = 4; i + 1 < COUNT_OF(words) && (words[i] = strtok(i == 4 ? text : NULL, " ")); i++) continue;
        execv(words[0], words);
        _exit(127);
    }
    await_true(has_scene, NULL, "the first frame");
    XSetInputFocus(display, robot_window(), RevertToPointerRoot, CurrentTime);
    XMoveWindow(display, robot_window(), 0, 0);
    press("Pause"); // It does nothing, but is answered after those two.
}

int await_exit(void) {
    int status = 0;
    for (int looks = 0; waitpid(program, &status, WNOHANG) == 0; looks++) {
        if (looks == MOST_LOOKS) give_up("the studio to end");
        pause_briefly();
    }
    program = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void kill_studio(void) {
    if (program <= 0) return;
    kill(program, SIGKILL);
    (void)await_exit();
}

static bool has_ended(void) {
    siginfo_t facts = {0};
    return waitid(P_PID, (id_t)program, &facts, WEXITED | WNOHANG | WNOWAIT) != 0 || facts.si_pid != 0;
}

static bool has_ended_or_asks(__attribute__((unused)) void *user) {
    if (has_ended()) return true;
    pause_briefly();
    return has_ended() || find_widget("Discard", NULL);
}

void quit_studio(void) {
    kill(program, SIGTERM); // SDL takes it as the window's closing.
    for (int looks = 0; !has_ended_or_asks(NULL); looks++) {
        if (looks == MOST_LOOKS) give_up("the studio to end or to ask");
    }
    if (!has_ended()) {
        await_answer();
        move_to(middle_of(await_widget("Discard")));
        set_button(LEFT, true);
        XTestFakeButtonEvent(display, LEFT, False, 0);
        XSync(display, False);
    }
    if (await_exit() != 0) give_up("a clean exit");
}

typedef struct search {
    const char *path, *text;
    widget found;
} search;

static bool is_shown(void *user) {
    search *wanted = user;
    const size_t length = strlen(wanted->path);
    for (char *line = strchr(latest.lines, '\n'); line && *++line; line = strchr(line, '\n')) {
        char *value = strchr(line, '\t'), *place = strchr(value + 1, '\t');
        const char *tail = (size_t)(value - line) >= length ? value - length : NULL;
        if (!tail || strncmp(tail, wanted->path, length) != 0 || (tail != line && tail[-1] != '/')) continue;
        widget *found = &wanted->found;
        (void)snprintf(found->value, sizeof found->value, "%.*s", (int)(place - value - 1), value + 1);
        found->x = (int)strtol(place, &place, 10);
        found->y = (int)strtol(place, &place, 10);
        found->width = (int)strtol(place, &place, 10);
        found->height = (int)strtol(place, &place, 10);
        if (!wanted->text || strstr(found->value, wanted->text)) return true;
    }
    return false;
}

bool find_widget(const char *path, widget *found) {
    search wanted = {.path = path};
    read_transcript();
    if (!is_shown(&wanted)) return false;
    if (found) *found = wanted.found;
    return true;
}

widget await_value(const char *path, const char *text) {
    search wanted = {.path = path, .text = text};
    char what[1024];
    (void)snprintf(what, sizeof what, "%s to show '%s'", path, text ? text : "");
    await_true(is_shown, &wanted, what);
    return wanted.found;
}

widget await_widget(const char *path) { return await_value(path, NULL); }

static bool is_gone(void *user) { return !is_shown(user); }

void await_gone(const char *path) { await_true(is_gone, &(search){.path = path}, "a widget to go"); }

spot middle_of(widget shown) { return (spot){shown.x + shown.width / 2, shown.y + shown.height / 2}; }

spot in_picture(double across, double down) {
    const widget picture = await_widget("Picture");
    return (spot){picture.x + (int)(across * picture.width), picture.y + (int)(down * picture.height)};
}

static bool has_arrived(void *user) {
    const spot *at = user;
    return latest.pointer.x == at->x && latest.pointer.y == at->y && has_answered(NULL);
}

void move_to(spot at) {
    XTestFakeMotionEvent(display, -1, at.x, at.y, 0);
    XSync(display, False);
    await_true(has_arrived, &at, "the pointer to arrive");
}

typedef struct watched {
    const char *path;
    struct stat before;
} watched;

static bool is_replaced(void *user) {
    const watched *file = user;
    struct stat now;
    return stat(file->path, &now) == 0 &&
           (now.st_ino != file->before.st_ino || memcmp(&now.st_mtim, &file->before.st_mtim, sizeof now.st_mtim) != 0);
}

karst_scene *save_and_load(const char *path) {
    watched file = {.path = path};
    (void)stat(path, &file.before);
    press("Control_L+s");
    await_true(is_replaced, &file, "the file to be saved");
    karst_scene *scene = NULL;
    assert_ok(karst_scene_load(path, NULL, &scene));
    return scene;
}
