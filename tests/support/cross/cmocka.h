// The part of cmocka that the core and codec tests use, for cross compilers whose system root has no cmocka.
#ifndef KARST_TESTS_CROSS_CMOCKA_H
#define KARST_TESTS_CROSS_CMOCKA_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int cmocka_fixture_fn(void **state);

struct CMUnitTest {
    const char *name;
    void (*test)(void **state);
};

/// Returns the number of tests that failed.
int cmocka_run(const struct CMUnitTest *tests, size_t count, cmocka_fixture_fn *setup, cmocka_fixture_fn *teardown);
_Noreturn void cmocka_fail(const char *reason, const char *file, int line);
_Noreturn void cmocka_skip(void);
void cmocka_check_range(uintmax_t value, uintmax_t low, uintmax_t high, const char *file, int line);

#define cmocka_unit_test(function)                                                                                     \
    { #function, function }
#define cmocka_run_group_tests(tests, setup, teardown)                                                                 \
    cmocka_run(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

#define print_message(...) (void)printf(__VA_ARGS__)
#define print_error(...) (void)printf(__VA_ARGS__)
#define skip() cmocka_skip()
#define _fail(file, line) cmocka_fail("failed", file, line) // NOLINT(bugprone-reserved-identifier): cmocka's name.
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())

#define assert_true(condition) ((condition) ? (void)0 : cmocka_fail(#condition, __FILE__, __LINE__))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((a) == (b))
#define assert_in_range(value, low, high)                                                                              \
    cmocka_check_range((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high), __FILE__, __LINE__)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_float_equal(a, b, epsilon) assert_true(fabsf((float)(a) - (float)(b)) <= (float)(epsilon))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#endif
