// Takes paths apart, and looks their endings up in the library's table of formats.
#include "paths.h"

#include "cli/output.h"
#include "text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool join_path(char path[PATH_MAX], const char *base, const char *name) {
    if (*name == '/') base = "";
    const char *slash = *base && !has_extension(base, "/") ? "/" : "";
    return snprintf(path, PATH_MAX, "%s%s%s", base, slash, name) < PATH_MAX;
}

static size_t unpacked_length(const char *name) {
    static const char *const WRAPPERS[] = {".gz", ".xz", ".zst"};
    for (size_t i = 0; i < COUNT_OF(WRAPPERS); i++) {
        if (has_extension(name, WRAPPERS[i])) return strlen(name) - strlen(WRAPPERS[i]);
    }
    return strlen(name);
}

/// Finds the format that the first `length` bytes of a name end in.
static bool format_of(const char *name, size_t length, karst_format *format) {
    *format = (karst_format){.struct_size = sizeof *format};
    for (size_t i = 0; karst_format_get(i, format); i++) {
        const size_t ending = strlen(format->extension);
        if (ending && ending <= length && strncasecmp(name + length - ending, format->extension, ending) == 0)
            return true;
    }
    return false;
}

size_t stem_length(const char *name) {
    karst_format format;
    const size_t length = unpacked_length(name);
    return format_of(name, length, &format) ? length - strlen(format.extension) : length;
}

bool looks_loadable(const char *name) {
    karst_format format;
    return format_of(name, unpacked_length(name), &format) && format.can_load;
}

bool saved_format_of(const char *name, karst_format *format) {
    return format_of(name, strlen(name), format) && format->can_save;
}

bool is_native(const char *name) { return holds_endless(name); }

bool is_folder(const char *path) { return S_ISDIR(file_facts(path).st_mode); }

struct stat file_facts(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? facts : (struct stat){0};
}

bool is_same_file(struct stat a, struct stat b) { return a.st_mode && a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

int compare_ages(struct stat a, struct stat b) {
    if (a.st_mtim.tv_sec != b.st_mtim.tv_sec) return a.st_mtim.tv_sec < b.st_mtim.tv_sec ? -1 : 1;
    return (a.st_mtim.tv_nsec > b.st_mtim.tv_nsec) - (a.st_mtim.tv_nsec < b.st_mtim.tv_nsec);
}
