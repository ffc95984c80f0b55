// Reads the options of the sandbox, and makes its toolbox.
#include "sandbox.h"

#include "values.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#define DEFAULT_MEBIBYTES 4096
#define DEFAULT_SECONDS 600
#define MOST_SECONDS 1000000

static bool read_root(const char *value, settings *into) {
    into->root = value;
    return *value != '\0';
}

const option ROOT_OPTION = {"--root",        NULL,     "DIR", "Write only below this folder (default: the working one)",
                            "a folder name", read_root};

static bool read_unsafe(const char *value, settings *into) {
    (void)value;
    into->is_unsafe = true;
    return true;
}

const option UNSAFE_OPTION = {
    .name = "--unsafe", .help = "Write anywhere, and give Lua io, os and native modules", .read = read_unsafe};

static bool read_memory_limit(const char *value, settings *into) {
    into->has_memory_limit = true;
    return read_whole(value, 0, UINT32_MAX, &into->memory_limit);
}

const option MEMORY_LIMIT_OPTION = {"--memory-limit",
                                    NULL,
                                    "MIB",
                                    "For Lua and the scene; 0 for none (default: " TEXT_OF(DEFAULT_MEBIBYTES) ")",
                                    "a whole number of mebibytes",
                                    read_memory_limit};

static bool read_time_limit(const char *value, settings *into) {
    into->has_time_limit = true;
    return read_finite(value, &into->time_limit) && into->time_limit >= 0 && into->time_limit <= MOST_SECONDS;
}

const option TIME_LIMIT_OPTION = {"--time-limit",
                                  NULL,
                                  "S",
                                  "Seconds for each run; 0 for none (default: " TEXT_OF(DEFAULT_SECONDS) ")",
                                  "seconds from 0 to " TEXT_OF(MOST_SECONDS),
                                  read_time_limit};

static double time_limit(const settings *given) { return given->has_time_limit ? given->time_limit : DEFAULT_SECONDS; }

static void pass_note(void *user, const char *text) {
    (void)user;
    report_note("%s", text);
}

karst_status open_sandbox(const settings *given, karst_pool **pool, karst_toolbox **toolbox) {
    const karst_status status = karst_pool_create(KARST_DESC(karst_pool_desc, .threads = given->threads), pool);
    if (status != KARST_OK) return status;
    const uint64_t mebibytes = given->has_memory_limit ? given->memory_limit : DEFAULT_MEBIBYTES;
    return karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .flags = given->is_unsafe ? KARST_TOOLBOX_UNSAFE : 0,
                                           .root = given->root, .tasks = karst_pool_tasks(*pool), .note = pass_note,
                                           .max_bytes = mebibytes << 20, .max_seconds = time_limit(given)),
                                toolbox);
}

static void give_up(int signal_number) {
    static const char message[] = "karst: the time limit has passed, inside a call that cannot be stopped\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILED);
}

void watchdog_start(const settings *given) {
    const double limit = time_limit(given);
    if (limit == 0) return;
    (void)signal(SIGALRM, give_up);
    alarm((unsigned)ceil(1.1 * limit) + 2);
}

void watchdog_stop(void) { alarm(0); }
