// What the program says when it ends: one line on standard error for a failure or a note, or JSON on standard output.
#ifndef KARST_CLI_REPORT_H
#define KARST_CLI_REPORT_H

#include <karst/base.h>

#include <jansson.h>

typedef enum exit_code { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } exit_code;

/// One line on standard error that is no failure.
__attribute__((format(printf, 1, 2))) void report_note(const char *format, ...);

/// A karst_note_fn whose `user` is the path that the note is about.
void report_file_note(void *path, const char *text);

/// Gives EXIT_FAILED.
__attribute__((format(printf, 1, 2))) exit_code report_failure(const char *format, ...);

/// Reports the library's error about a file, if the status is one. Running out of memory needs no message.
exit_code report_status(const char *path, karst_status status);

/// Points to the help of a command, or of the program if that is NULL, and gives EXIT_USAGE.
__attribute__((format(printf, 2, 3))) exit_code report_usage(const char *command_name, const char *format, ...);

enum { MESSAGE_CAPACITY = 8192 };

/// The message of a failure, kept by code that must not print. The two calls below print nothing.
typedef struct kept_error {
    char text[MESSAGE_CAPACITY];
} kept_error;

/// Gives `code`.
__attribute__((format(printf, 3, 4))) exit_code keep_failure(kept_error *kept, exit_code code, const char *format, ...);

/// As report_status. The path is NULL where the library's error names the file.
exit_code keep_status(kept_error *kept, const char *path, karst_status status);

/// Reports what was kept, unless the code is EXIT_DONE, and gives the code.
exit_code report_kept(const kept_error *kept, exit_code code);

/// Prints an object on one line and releases it. NULL stands for a failure to make it.
exit_code report_json(json_t *object);

#endif
