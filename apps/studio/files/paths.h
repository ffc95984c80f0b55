// The names of files, and what they say of a format.
#ifndef STUDIO_PATHS_H
#define STUDIO_PATHS_H

#include <karst/io.h>

#include <limits.h>
#include <sys/stat.h>

#define NATIVE_EXTENSION ".karst"

/// What follows the last slash.
const char *name_in(const char *path);

/// Puts a name in a folder, unless it is absolute. Fails if the result is too long.
bool join_path(char path[PATH_MAX], const char *base, const char *name);

/// The length of a name without its ".gz", ".xz" or ".zst" and its format's extension.
size_t stem_length(const char *name);

/// Whether a name ends as a format does that can be loaded, plain or compressed.
bool looks_loadable(const char *name);

/// Finds the format that would be saved under a name.
bool saved_format_of(const char *name, karst_format *format);

/// Whether the format that a name ends in holds all of a scene.
bool is_native(const char *name);

bool is_folder(const char *path);

/// Zeros if there is no such file.
struct stat file_facts(const char *path);

/// Never so for a file that is missing.
bool is_same_file(struct stat a, struct stat b);

/// Below, at or above 0, as `a` was written before, with or after `b`.
int compare_ages(struct stat a, struct stat b);

#endif
