// A fresh working folder for each test, and whole files in it. Only a header, as the program's tests share it.
#ifndef KARST_TESTS_SCRATCH_H
#define KARST_TESTS_SCRATCH_H

#include "support/check.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

typedef struct scratch {
    int home;
    char path[1024];
} scratch;

static inline int enter_scratch(void **state) {
    scratch *folder = malloc(sizeof *folder);
    assert_non_null(folder);
    *state = folder;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder->path, sizeof folder->path, "%s/karst-test-XXXXXX", parent ? parent : "/tmp");
    folder->home = open(".", O_RDONLY | O_CLOEXEC);
    return folder->home >= 0 && mkdtemp(folder->path) ? chdir(folder->path) : -1;
}

/// Counts the entries of a folder, hidden ones included, and passes each name to `visit` unless that is NULL.
static inline int list_folder(const char *path, int (*visit)(const char *name)) {
    DIR *folder = opendir(path);
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (visit) assert_int_equal(visit(entry->d_name), 0);
        count++;
    }
    closedir(folder);
    return count;
}

static inline int remove_tree(const char *name) {
    if (remove(name) == 0) return 0;
    assert_int_equal(chdir(name), 0);
    list_folder(".", remove_tree);
    assert_int_equal(chdir(".."), 0);
    return rmdir(name);
}

/// Makes the folders that lead to a file.
static inline void make_folders_of(char *path) {
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
}

static inline int count_files(void) { return list_folder(".", NULL); }

static inline int leave_scratch(void **state) {
    scratch *folder = *state;
    list_folder(".", remove);
    const bool left = fchdir(folder->home) == 0 && rmdir(folder->path) == 0;
    close(folder->home);
    free(folder);
    return left ? 0 : -1;
}

static inline void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static inline void write_text(const char *path, const char *text) { write_file(path, text, strlen(text)); }

/// The file's bytes and a terminator, which the caller frees. `size` may be NULL.
static inline char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    assert_non_null(bytes);
    assert_int_equal(fread(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size) *size = length;
    return bytes;
}

static inline void assert_file_holds(const char *path, const char *text) {
    char *held = read_file(path, NULL);
    assert_string_equal(held, text);
    free(held);
}

static inline bool are_same_files(const char *path, const char *other_path) {
    size_t size = 0, other_size = 0;
    char *bytes = read_file(path, &size), *other = read_file(other_path, &other_size);
    const bool are_same = size == other_size && memcmp(bytes, other, size) == 0;
    free(other);
    free(bytes);
    return are_same;
}

#endif
