// What libFuzzer calls. It leaves these flags to us, and reads all others itself:
//
//   --list            prints the targets' names
//   --target=NAME
//   --seeds=FOLDER    first writes the target's seeds there
//   --seconds=N       stops after this much processor time, so that a busy machine does as much as an idle one
#include "engine.h"

#include "io/scratch.h"
#include "targets.h"
#include "workout.h"

#include <signal.h>
#include <sys/time.h>
#include <time.h>

/// Of processor time. An input that takes longer is a finding.
enum { PATIENCE_SECONDS = 10 };

static const fuzz_target *target;
static scratch *folder;
static double seconds;
static size_t loaded;

/// An even sample of the inputs that have loaded. libFuzzer keeps mostly those that reach a new error, and changing one
/// of those seldom gets as far as a load.
static blob sound[256];

static const char *flag_value(char **arguments, const char *flag) {
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, flag, strlen(flag)) == 0) return *arguments + strlen(flag);
    }
    return NULL;
}

static void write_seed(void *path, blob raw) {
    static int count;
    char name[4096];
    (void)snprintf(name, sizeof name, "%s/seed-%d", (const char *)path, count++);
    const int file = openat(folder->home, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    assert_int_equal(write(file, raw.data, raw.size), raw.size);
    assert_int_equal(close(file), 0);
}

static void remove_folder(void) { (void)rmdir(folder->path); }

static void give_up(int signal_number) {
    (void)signal_number;
    abort();
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    cancels_long_loads = true;
    const char *name = flag_value(*arguments, "--target="), *seeds = flag_value(*arguments, "--seeds=");
    target = name ? target_named(name, strlen(name)) : NULL;
    if (!target) {
        const bool lists = flag_value(*arguments, "--list") != NULL;
        if (!lists) (void)fputs("karst-fuzz needs --target= and one of:\n", stderr);
        for (target = FUZZ_TARGETS; target->name; target++)
            (void)fprintf(lists ? stdout : stderr, "%s\n", target->name);
        exit(lists ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    const char *limit = flag_value(*arguments, "--seconds=");
    seconds = limit ? strtod(limit, NULL) : 0;
    (void)setenv("CMOCKA_TEST_ABORT", "1", 1);
    (void)signal(SIGPROF, give_up);
    assert_int_equal(enter_scratch((void **)&folder), 0);
    (void)atexit(remove_folder);
    if (seeds) target_seed(target, write_seed, (void *)seeds);
    assert_int_equal(fchdir(folder->home), 0);
    return 0;
}

static void set_timer(time_t delay) { (void)setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {delay, 0}}, NULL); }

static void keep_sound(const uint8_t *data, size_t size) {
    const size_t place = loaded < COUNT_OF(sound) ? loaded : (size_t)(rng_next(&(rng){loaded}) % loaded);
    loaded++;
    if (place >= COUNT_OF(sound)) return;
    sound[place].size = 0;
    (void)blob_add(&sound[place], data, size);
}

static void stop(void) {
    (void)printf("stat::loaded: %zu\n", loaded);
    (void)fflush(stdout);
    seconds = 0;
    (void)raise(SIGUSR1); // libFuzzer leaves after this input.
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // libFuzzer's own paths are from where it started.
    if (chdir(folder->path) != 0) abort();
    set_timer(PATIENCE_SECONDS);
    if (target_run(target, data, size) == KARST_OK) keep_sound(data, size);
    set_timer(0);
    if (fchdir(folder->home) != 0) abort();
    if (seconds > 0 && (double)clock() > seconds * CLOCKS_PER_SEC) stop();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    rng random = {seed};
    const size_t place = rng_below(&random, 6 * COUNT_OF(sound));
    if (place < COUNT_OF(sound) && sound[place].size > 0 && sound[place].size <= capacity) {
        size = sound[place].size;
        memcpy(data, sound[place].data, size);
    }
    const bool is_json = target_parser(target, data, size)->reads_json;
    size_t changed = 0;
    if (rng_below(&random, 8) < (is_json ? 6U : 4U))
        changed = is_json ? mutate_json(data, size, capacity, &random) : mutate_number(data, size, &random);
    return changed ? changed : LLVMFuzzerMutate(data, size, capacity);
}
