// Goes just past each stated limit, in a process that may have 1 GiB of address space, and expects one line that names
// the limit. With the argument --time, as from `make limits`, it adds the slow cases, prints each refusal's processor
// time, and marks those over the goal of a second. A further argument picks the cases whose names hold it.
#define _DEFAULT_SOURCE

#include "breaches.h"

#include "cli/program.h"
#include "io/scratch.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { CAP_BYTES = 1 << 30, MOST_PROCESSOR_SECONDS = 120 };

#define GOAL_SECONDS 1.0

// AddressSanitizer reserves terabytes, so it runs the cases with no cap.
#if defined(__has_feature)
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
enum { CAN_CAP = false };
#else
enum { CAN_CAP = true };
#endif

/// What a child tells its parent.
typedef struct outcome {
    bool was_refused;
    double seconds, peak_bytes;
    char error[1024];
} outcome;

static bool is_timing;
static const char *wanted = "";
static double started;

static struct rusage usage_of(int who) {
    struct rusage usage;
    assert_int_equal(getrusage(who, &usage), 0);
    return usage;
}

static double seconds_of(struct rusage usage) {
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double seconds_used(void) { return seconds_of(usage_of(RUSAGE_SELF)) + seconds_of(usage_of(RUSAGE_CHILDREN)); }

void start_clock(void) { started = seconds_used(); }

static karst_status load(const breach *row) {
    save_file("input", row->file());
    start_clock();
    return karst_scene_load("input", row->desc, &(karst_scene *){NULL});
}

static karst_status run_lua(const char *text) {
    karst_toolbox *toolbox;
    karst_script *script;
    assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .max_bytes = 64 << 20), &toolbox));
    assert_ok(karst_script_create(toolbox, NULL, &script));
    assert_ok(karst_script_run_text(script, "start", "Voxel = require 'karst'; world = Voxel.createWorld()", NULL));
    return karst_script_run_text(script, "case", text, NULL);
}

static void run_program(const char *arguments, outcome *result) {
    const int status = wait_for(start_karst(arguments, ERR_PATH));
    char *error = read_file(ERR_PATH, NULL);
    result->was_refused = status == 1 || status == 2;
    (void)snprintf(result->error, sizeof result->error, "%.*s", (int)strlen(error) - 1, error);
    free(error);
}

static void run_in_child(const breach *row, outcome *result) {
    (void)setenv("CMOCKA_TEST_ABORT", "1", 1); // A failed assertion must not go on to the parent's other tests.
    assert_int_equal(setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_PROCESSOR_SECONDS, MOST_PROCESSOR_SECONDS}), 0);
    if (CAN_CAP) assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){CAP_BYTES, CAP_BYTES}), 0);
    start_clock();
    if (row->arguments) {
        run_program(row->arguments, result);
    } else {
        result->was_refused = (row->call ? row->call() : row->file ? load(row) : run_lua(row->lua)) != KARST_OK;
        (void)snprintf(result->error, sizeof result->error, "%s", karst_last_error());
    }
    result->seconds = seconds_used() - started;
    result->peak_bytes = 1024.0 * (double)usage_of(row->arguments ? RUSAGE_CHILDREN : RUSAGE_SELF).ru_maxrss;
}

/// What is wrong with a case, or NULL.
static const char *try_breach(const breach *row, outcome *result) {
    *result = (outcome){0};
    assert_int_equal(fflush(NULL), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL); // cmocka catches crashes.
        run_in_child(row, result);
        _exit(0);
    }
    const int status = wait_for(child);
    list_folder(".", remove);
    if (status != 0) return "it crashed, or never ended";
    if (!result->was_refused) return "it was not refused";
    return strstr(result->error, row->says) && !strchr(result->error, '\n') ? NULL
                                                                            : "its error is not the one expected";
}

static void assert_all_refused(const breach *rows) {
    outcome *result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(result != MAP_FAILED);
    int faults = 0;
    for (const breach *row = rows; row->name; row++) {
        if (!strstr(row->name, wanted) || (row->is_slow && !(is_timing && CAN_CAP))) continue;
        const char *fault = try_breach(row, result);
        if (is_timing)
            print_message("%-4s %6.3f s %4.0f MB  %s: %s\n", result->seconds > GOAL_SECONDS ? "SLOW" : "",
                          result->seconds, result->peak_bytes / 1e6, row->name, result->error);
        if (fault) print_error("%s: %s: %s\n", row->name, fault, result->error);
        faults += fault != NULL;
    }
    assert_int_equal(munmap(result, sizeof *result), 0);
    assert_int_equal(faults, 0);
}

TEST(limits_of_the_store_are_refused) { assert_all_refused(STORE_BREACHES); }

TEST(limits_of_scenes_are_refused) { assert_all_refused(SCENE_BREACHES); }

TEST(limits_of_files_are_refused) { assert_all_refused(FILE_BREACHES); }

TEST(bombs_are_refused) { assert_all_refused(BOMB_BREACHES); }

TEST(limits_of_scripts_and_options_are_refused) { assert_all_refused(COMMAND_BREACHES); }

int main(int argc, char **argv) {
    is_timing = argc > 1 && strcmp(argv[1], "--time") == 0;
    if (argc > 2) wanted = argv[2];
    const struct CMUnitTest tests[] = {
        scratch_test(limits_of_the_store_are_refused),
        scratch_test(limits_of_scenes_are_refused),
        scratch_test(limits_of_files_are_refused),
        scratch_test(bombs_are_refused),
        scratch_test(limits_of_scripts_and_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
