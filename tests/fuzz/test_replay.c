// Runs each fuzz target without a fuzzer: on its seeds, and on the inputs in cases/ that once found a fault.
#include "io/saved_world.h"
#include "targets.h"

#include <glob.h>

static void run_seed(void *user, blob raw) {
    const fuzz_target *target = user;
    // The seeder has files of its own in the working folder.
    void *folder;
    assert_int_equal(enter_scratch(&folder), 0);
    if (target_run(target, raw.data, raw.size) != KARST_OK)
        fail_msg("a seed of %s, parser %c, is refused: %s", target->name, raw.data[0], karst_last_error());
    assert_int_equal(leave_scratch(&folder), 0);
}

TEST(every_seed_loads) {
    for (const fuzz_target *target = FUZZ_TARGETS; target->name; target++)
        target_seed(target, run_seed, (void *)target);
}

/// A case is named TARGET-FAULT.
TEST(no_kept_input_does_harm) {
    glob_t cases;
    assert_int_equal(glob(KARST_FUZZ_CASES "/*", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        const char *name = strrchr(cases.gl_pathv[i], '/') + 1;
        const fuzz_target *target = target_named(name, strcspn(name, "-"));
        assert_non_null(target);
        size_t size = 0;
        char *data = read_file(cases.gl_pathv[i], &size);
        (void)target_run(target, (const uint8_t *)data, size);
        free(data);
    }
    globfree(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_seed_loads), scratch_test(no_kept_input_does_harm)};
    return cmocka_run_group_tests(tests, prefer_memory, NULL);
}
