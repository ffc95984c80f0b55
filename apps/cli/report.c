// Prints errors, notes and JSON.
#include "report.h"

#include "progress.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { JSON_DIGITS = 15 };

/// Arguments are quoted in messages, and a line break in one must not split the line.
__attribute__((format(printf, 1, 0))) static void start_line(const char *format, va_list arguments) {
    char line[MESSAGE_CAPACITY];
    (void)vsnprintf(line, sizeof line, format, arguments);
    for (char *c = line; *c; c++) {
        if (iscntrl((unsigned char)*c)) *c = '?';
    }
    progress_end();
    (void)fprintf(stderr, "karst: %s", line);
}

void report_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    start_line(format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
}

void report_file_note(void *path, const char *text) { report_note("%s: %s", (const char *)path, text); }

exit_code report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    start_line(format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    return EXIT_FAILED;
}

exit_code report_status(const char *path, karst_status status) {
    kept_error kept;
    return report_kept(&kept, keep_status(&kept, path, status));
}

exit_code report_usage(const char *command_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    start_line(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, " (see karst %s%s--help)\n", command_name ? command_name : "", command_name ? " " : "");
    return EXIT_USAGE;
}

exit_code keep_failure(kept_error *kept, exit_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(kept->text, sizeof kept->text, format, arguments);
    va_end(arguments);
    return code;
}

exit_code keep_status(kept_error *kept, const char *path, karst_status status) {
    if (status == KARST_OK) return EXIT_DONE;
    if (!path) return keep_failure(kept, EXIT_FAILED, "%s", karst_last_error());
    const char *cause = status == KARST_ERROR_MEMORY ? "out of memory" : karst_last_error();
    return keep_failure(kept, EXIT_FAILED, "%s: %s", path, cause);
}

exit_code report_kept(const kept_error *kept, exit_code code) {
    if (code == EXIT_DONE) return code;
    return code == EXIT_USAGE ? report_usage(NULL, "%s", kept->text) : report_failure("%s", kept->text);
}

exit_code report_json(json_t *object) {
    if (!object) return report_failure("out of memory");
    json_dumpf(object, stdout, JSON_REAL_PRECISION(JSON_DIGITS)); // main checks the stream for errors.
    putchar('\n');
    json_decref(object);
    return EXIT_DONE;
}
