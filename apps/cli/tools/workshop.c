// Sets a toolbox up from the command line, and runs its tools on a scene's file.
#include "workshop.h"

#include "output.h"
#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <karst/history.h>
#include <karst/io.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_scene(const char *value, settings *into) {
    into->scene = value;
    return *value != '\0';
}

const option SCENE_OPTION = {
    "--scene", NULL, "FILE", "The scene: read, or begun if missing, and saved if changed", "a file name", read_scene};

static bool read_toolbox(const char *value, settings *into) {
    into->toolbox = value;
    return *value != '\0';
}

const option TOOLBOX_OPTION = {"--toolbox",     NULL,        "DIR", "Lua tools (default: ~/.config/karst/toolbox)",
                               "a folder name", read_toolbox};

karst_status buffer_add(void *to, const void *bytes, size_t size) {
    buffer *grown = to;
    if (size >= grown->capacity - grown->size) {
        const size_t capacity = 2 * grown->size + size + 1;
        char *moved = realloc(grown->bytes, capacity);
        if (!moved) return KARST_ERROR_MEMORY;
        *grown = (buffer){moved, grown->size, capacity};
    }
    memcpy(grown->bytes + grown->size, bytes, size);
    grown->size += size;
    grown->bytes[grown->size] = '\0';
    return KARST_OK;
}

static karst_status print_aside(void *user, const void *bytes, size_t size) {
    (void)user;
    (void)fwrite(bytes, 1, size, stderr);
    return KARST_OK;
}

/// The user's own, so that nothing that comes with a scene or a project is ever run unasked.
static bool find_default_folder(char folder[PATH_MAX]) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    const bool has_config = config && config[0] == '/';
    if (!has_config && (!home || home[0] != '/')) return false;
    return snprintf(folder, PATH_MAX, "%s%s/karst/toolbox", has_config ? config : home, has_config ? "" : "/.config") <
               PATH_MAX &&
           access(folder, F_OK) == 0;
}

static karst_status add_lua_tools(workshop *shop, const settings *given) {
    char folder[PATH_MAX];
    if (!given->toolbox && !find_default_folder(folder)) return KARST_OK;
    watchdog_start(given);
    const karst_status status = karst_toolbox_add_folder(shop->toolbox, given->toolbox ? given->toolbox : folder,
                                                         KARST_DESC(karst_script_desc, .print = print_aside));
    watchdog_stop();
    return status;
}

exit_code workshop_open(workshop *shop, const settings *given) {
    const int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    shop->out = out < 0 ? NULL : fdopen(out, "w");
    if (!shop->out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return report_failure("standard output: cannot write: %s", strerror(errno));
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    shop->file.path = given->scene;
    shop->given = given;
    karst_status status = open_sandbox(given, &shop->pool, &shop->toolbox);
    if (status == KARST_OK) status = add_lua_tools(shop, given);
    return status == KARST_OK ? EXIT_DONE : report_failure("%s", karst_last_error());
}

exit_code workshop_close(workshop *shop, exit_code code) {
    karst_toolbox_destroy(shop->toolbox);
    karst_pool_destroy(shop->pool);
    const bool has_failed = shop->out && (fflush(shop->out) != 0 || ferror(shop->out));
    if (has_failed && code == EXIT_DONE) code = report_failure("standard output: cannot write: %s", strerror(errno));
    if (shop->out) (void)fclose(shop->out);
    return code;
}

json_t *workshop_list(const workshop *shop) {
    buffer text = {0};
    json_t *tools =
        karst_toolbox_list(shop->toolbox, buffer_add, &text) == KARST_OK ? json_loads(text.bytes, 0, NULL) : NULL;
    free(text.bytes);
    return tools;
}

/// Keeps the first reason that is given.
static bool succeeds(karst_status status, outcome *got) {
    if (status != KARST_OK && !got->error[0])
        (void)snprintf(got->error, sizeof got->error, "%s",
                       status == KARST_ERROR_MEMORY && !strstr(karst_last_error(), "memory") ? "out of memory"
                                                                                             : karst_last_error());
    return status == KARST_OK;
}

static karst_status check_format(const char *path, outcome *got) {
    if (holds_endless(path)) return KARST_OK;
    (void)snprintf(got->error, sizeof got->error,
                   "%s: tools only make or change " ENDLESS_FORMATS ", which hold all of a scene; use `karst convert`",
                   path);
    return KARST_ERROR_ARGUMENT;
}

bool workshop_refresh(workshop *shop, outcome *got) {
    scene_file *file = &shop->file;
    if (!file->path || (shop->is_loaded && !scene_file_is_news(file))) return true;
    const karst_allocator *allocator = karst_toolbox_allocator(shop->toolbox);
    karst_scene *scene = NULL;
    karst_status status;
    scene_file_mark_seen(file);
    if (scene_file_is_missing(file)) {
        status = check_format(file->path, got);
        if (status == KARST_OK)
            status = karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = allocator), &scene);
    } else {
        status = karst_scene_load(
            file->path,
            KARST_DESC(karst_load_desc, .allocator = allocator, .note = report_file_note, .user = (void *)file->path),
            &scene);
    }
    if (status == KARST_OK) status = karst_toolbox_set_scene(shop->toolbox, scene);
    if (status != KARST_OK) karst_scene_destroy(scene);
    shop->is_loaded = status == KARST_OK;
    return succeeds(status, got);
}

typedef struct job {
    workshop *shop;
    outcome *got;
    uint64_t hash; ///< Of the scene before the call.
} job;

static karst_status take_result(void *user, const void *bytes, size_t size) {
    return buffer_add(&((job *)user)->got->result, bytes, size);
}

static karst_status take_picture(void *user, const void *bytes, size_t size) {
    return buffer_add(&((job *)user)->got->picture, bytes, size);
}

static karst_status save_if_changed(void *user, const karst_scene *scene) {
    const job *running = user;
    const char *path = running->shop->file.path;
    uint64_t hash = 0;
    karst_status status = karst_scene_hash(scene, NULL, &hash);
    if (status != KARST_OK || hash == running->hash) return status;
    status = check_format(path, running->got);
    if (status != KARST_OK) return status;
    watchdog_stop();
    begin_saving(path);
    status = karst_scene_save(scene, path, KARST_DESC(karst_save_desc, .note = report_file_note, .user = (void *)path));
    (void)end_saving(KARST_OK); // The failure is the call's to report.
    return status;
}

static bool run(job *running, const char *name, const char *arguments) {
    const workshop *shop = running->shop;
    watchdog_start(shop->given);
    const karst_status status =
        karst_toolbox_call(shop->toolbox, name, arguments,
                           KARST_DESC(karst_call_desc, .write = take_result,
                                      .write_picture = running->got->wants_picture ? take_picture : NULL,
                                      .keep = shop->file.path ? save_if_changed : NULL, .user = running));
    watchdog_stop();
    return succeeds(status, running->got);
}

bool workshop_call(workshop *shop, const char *name, const char *arguments, outcome *got) {
    job running = {shop, got, 0};
    if (!shop->file.path) return run(&running, name, arguments);
    scene_file_lock(&shop->file);
    const bool is_done = workshop_refresh(shop, got) &&
                         succeeds(karst_scene_hash(karst_toolbox_scene(shop->toolbox), NULL, &running.hash), got) &&
                         run(&running, name, arguments);
    if (is_done) scene_file_mark_seen(&shop->file);
    scene_file_unlock(&shop->file);
    return is_done;
}
