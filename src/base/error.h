// The one error path: a status, and a message kept for each thread.
#ifndef KARST_BASE_ERROR_H
#define KARST_BASE_ERROR_H

#include <karst/base.h>

/// Has the compiler check a function's format. To MinGW's GCC, plain `printf` means Microsoft's, which predates C99.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

/// Sets this thread's message. Control characters become '?', so that it stays one line.
PRINTF_LIKE(1) __attribute__((cold)) void kst_error_set(const char *format, ...);

/// Puts "context: " in front of this thread's message.
PRINTF_LIKE(1) __attribute__((cold)) void kst_error_prefix(const char *format, ...);

/// How often this thread's message has been set, which tells whether a callback that failed has left one.
uint32_t kst_error_count(void);

/// Sets the message and gives the status. A macro, so that static analysis sees which status it is.
#define FAIL(status, ...) (kst_error_set(__VA_ARGS__), (karst_status)(status))

/// Returns from the enclosing function unless the call succeeds.
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const karst_status tried_ = (call);                                                                            \
        if (tried_ != KARST_OK) return tried_;                                                                         \
    } while (0)

/// Refuses a null pointer by its name.
#define REQUIRE(pointer)                                                                                               \
    do {                                                                                                               \
        if (!(pointer)) return FAIL(KARST_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);                       \
    } while (0)

/// Reports progress, if anyone is listening, and fails if they cancel.
static inline karst_status report_progress(karst_progress_fn *progress, void *user, double fraction) {
    return !progress || progress(user, fraction) ? KARST_OK : FAIL(KARST_ERROR_CANCELLED, "cancelled");
}

#endif
