// Checks an output path, and defers signals while it is saved.
#include "output.h"

#include "progress.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
enum { ENDING_SIGNAL_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

static volatile sig_atomic_t waiting_signal;

bool has_extension(const char *path, const char *extension) {
    return strlen(path) >= strlen(extension) && strcasecmp(path + strlen(path) - strlen(extension), extension) == 0;
}

bool holds_endless(const char *path) {
    return has_extension(path, ".karstworld") || has_extension(path, ".karst") || has_extension(path, ".karst.zst") ||
           has_extension(path, ".json");
}

bool is_mesh_path(const char *path) {
    return has_extension(path, ".glb") || has_extension(path, ".gltf") || has_extension(path, ".obj");
}

bool is_stream(const char *path) {
    if (strcmp(path, "/dev/stdout") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0) return true;
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

exit_code check_output(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) return report_failure("%s: it is a folder, not a file", path);
        return access(path, W_OK) == 0 ? EXIT_DONE : report_failure("%s: cannot write: %s", path, strerror(errno));
    }
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    if (errno == ENOENT && access(dirname(copy), W_OK | X_OK) == 0) return EXIT_DONE;
    return report_failure("%s: cannot create: %s", path, strerror(errno));
}

static void hold_signal(int number) { waiting_signal = number; }

/// Leaves alone a signal that the program was started to ignore, as by nohup.
static void handle_ending_signals(void (*handler)(int)) {
    for (int i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        struct sigaction action;
        if (sigaction(ENDING_SIGNALS[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        action.sa_handler = handler;
        action.sa_flags = SA_RESTART;
        sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
}

void begin_saving(const char *path) {
    // A stream has no temporary file, and writing to it may block for ever.
    if (is_stream(path)) return;
    handle_ending_signals(hold_signal);
    progress_begin("Saving");
}

bool saving_progress(void *path, double fraction) {
    static bool begun;
    if (!begun) begin_saving(path);
    begun = true;
    return !waiting_signal && progress_update(NULL, fraction);
}

exit_code end_saving(karst_status status) {
    progress_end();
    handle_ending_signals(SIG_DFL);
    if (waiting_signal) (void)raise(waiting_signal);
    return status == KARST_OK ? EXIT_DONE : report_failure("%s", karst_last_error());
}
