// Reads titles and autosaves, and plays the source's part of XDND.
#define _XOPEN_SOURCE 700
#include "desk.h"

#include <karst/world.h>

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define AUTOSAVES ".local/state/karst/autosave/*/scene.karst"

enum { XDND_VERSION = 5 };

static Atom atom(const char *name) { return XInternAtom(robot_display(), name, False); }

static bool has_title(void *wanted) {
    XTextProperty title = {0};
    if (!XGetTextProperty(robot_display(), robot_window(), &title, atom("_NET_WM_NAME"))) return false;
    const bool is_equal = strcmp((const char *)title.value, wanted) == 0;
    XFree(title.value);
    return is_equal;
}

void await_title(const char *title) { await_true(has_title, (void *)title, title); }

void run_lua(const char *line) {
    if (find_widget("Console/Lua", NULL))
        click("Console/Lua");
    else
        press("F8");
    type_text(line);
    press("Return");
    press("Escape");
}

void answer(const char *path) {
    await_widget(path);
    press("Pause");
    click(path);
}

void choose_name(const char *name) {
    await_widget("Name");
    press("Pause");
    type_text(name);
    press("Return");
}

void assert_refuses(const char *arguments, int status, const char *text) {
    if (!robot_display()) skip();
    char line[PATH_MAX], said[4096];
    (void)snprintf(line, sizeof line, "KARST_STUDIO_TRANSCRIPT=.refused timeout 80 '%s' view %s 2>&1", KARST_PROGRAM,
                   arguments);
    FILE *output = popen(line, "r"); // NOLINT(cert-env33-c): the test wrote the line.
    assert_non_null(output);
    said[fread(said, 1, sizeof said - 1, output)] = '\0';
    const int outcome = pclose(output);
    if (!strstr(said, text)) fail_msg("'%s' is not in: %s", text, said);
    assert_int_equal(WEXITSTATUS(outcome), status);
}

static void send_message(Window to, const char *type, const long words[5]) {
    XEvent event = {.xclient = {.type = ClientMessage, .window = to, .message_type = atom(type), .format = 32}};
    memcpy(event.xclient.data.l, words, sizeof event.xclient.data.l);
    XSendEvent(robot_display(), to, False, NoEventMask, &event);
    XFlush(robot_display());
}

/// The event's type says which to take.
static bool takes_event(void *event) { return XCheckTypedEvent(robot_display(), ((XEvent *)event)->type, event); }

static XEvent await_event(int type, const char *what) {
    XEvent event = {.type = type};
    await_true(takes_event, &event, what);
    return event;
}

static void await_message(const char *type) {
    assert_int_equal(await_event(ClientMessage, type).xclient.message_type, atom(type));
}

static void hand_over(const char *text) {
    const XSelectionRequestEvent asked =
        await_event(SelectionRequest, "the studio to ask what is dropped").xselectionrequest;
    XChangeProperty(robot_display(), asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (const unsigned char *)text, (int)strlen(text));
    XEvent answer = {.xselection = {.type = SelectionNotify,
                                    .requestor = asked.requestor,
                                    .selection = asked.selection,
                                    .target = asked.target,
                                    .property = asked.property,
                                    .time = asked.time}};
    XSendEvent(robot_display(), asked.requestor, False, NoEventMask, &answer);
    XFlush(robot_display());
}

void drop_file(const char *escaped_name) {
    Display *display = robot_display();
    char folder[PATH_MAX], uris[2 * PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    (void)snprintf(uris, sizeof uris, "file://%s/%s\r\n", folder, escaped_name);
    const Window target = robot_window();
    const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    const spot at = in_picture(0.5, 0.5);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message(target, "XdndEnter", (long[5]){(long)source, XDND_VERSION << 24, (long)atom("text/uri-list")});
    send_message(target, "XdndPosition",
                 (long[5]){(long)source, 0, at.x << 16 | at.y, CurrentTime, (long)atom("XdndActionCopy")});
    await_message("XdndStatus");
    send_message(target, "XdndDrop", (long[5]){(long)source, 0, CurrentTime});
    hand_over(uris);
    await_message("XdndFinished");
    XDestroyWindow(display, source);
}

bool file_has(const char *path, const char *name) {
    karst_scene *scene = NULL;
    assert_ok(karst_scene_load(path, NULL, &scene));
    const bool is_there = karst_scene_find(scene, name, (karst_entity){0}).id;
    karst_scene_destroy(scene);
    return is_there;
}

size_t count_autosaves_with(const char *name) {
    glob_t found = {0};
    size_t count = 0;
    (void)glob(AUTOSAVES, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) count += !name || file_has(found.gl_pathv[i], name);
    globfree(&found);
    return count;
}

size_t count_autosaves(void) { return count_autosaves_with(NULL); }

static bool is_autosaved(void *name) { return count_autosaves_with(name) > 0; }

void await_autosave_with(const char *name) { await_true(is_autosaved, (void *)name, "an autosave"); }

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

void save_layered_land(const char *path) {
    karst_generator *generator = NULL;
    karst_grid *land = NULL;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered"), &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land));
    assert_ok(karst_grid_save(land, path, NULL));
    karst_grid_destroy(land);
    karst_generator_destroy(generator);
}
