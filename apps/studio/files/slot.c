// Makes, locks, finds and removes the folders of autosaves.
#define _DEFAULT_SOURCE // For flock, whose locks belong to the open file and not to the process.
#include "slot.h"

#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define SCENE_NAME "scene" NATIVE_EXTENSION
#define ORIGIN_NAME "origin"
#define OWN_PREFIX "file "
#define IMPORT_PREFIX "import "

enum { ORIGIN_CAPACITY = PATH_MAX + sizeof IMPORT_PREFIX };

/// A slot with no scene may be one that is just being made. After this long, it is what a crash left of one.
enum { LITTER_SECONDS = 3600 };

static bool find_root(char root[PATH_MAX]) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/') return join_path(root, state, "karst/autosave");
    return home && *home && join_path(root, home, ".local/state/karst/autosave");
}

/// A failure shows when the folder is used.
static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

static bool take(slot *place, const char *folder) {
    char lock_path[PATH_MAX];
    if (!join_path(lock_path, folder, "lock") || !join_path(place->scene_path, folder, SCENE_NAME)) return false;
    place->lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (place->lock < 0) return false;
    if (flock(place->lock, LOCK_EX | LOCK_NB) == 0)
        copy_text(place->folder, sizeof place->folder, folder);
    else
        (void)close(place->lock);
    return slot_is_held(place);
}

static exit_code create(slot *place, kept_error *failed) {
    char root[PATH_MAX], folder[PATH_MAX];
    if (!find_root(root) || !join_path(folder, root, "XXXXXX"))
        return keep_failure(failed, EXIT_FAILED, "neither XDG_STATE_HOME nor HOME names a folder");
    make_folders(folder);
    if (mkdtemp(folder) && take(place, folder)) return EXIT_DONE;
    return keep_failure(failed, EXIT_FAILED, "%s: cannot create: %s", root, strerror(errno));
}

exit_code slot_write(slot *place, const karst_scene *scene, const origin *source, karst_progress_fn *progress,
                     void *user, kept_error *failed) {
    if (slot_is_held(place) && !is_folder(place->folder)) slot_release(place); // Somebody has tidied up.
    if (!slot_is_held(place) && create(place, failed) != EXIT_DONE) return EXIT_FAILED;
    char path[PATH_MAX], text[ORIGIN_CAPACITY];
    (void)join_path(path, place->folder, ORIGIN_NAME); // It is shorter than the scene's.
    (void)snprintf(text, sizeof text, "%s%s", source->is_own_file ? OWN_PREFIX : IMPORT_PREFIX, source->path);
    karst_status status = karst_bytes_save(path, text, strlen(text));
    if (status == KARST_OK)
        status =
            karst_scene_save(scene, place->scene_path, KARST_DESC(karst_save_desc, .progress = progress, .user = user));
    return keep_status(failed, NULL, status);
}

void slot_read_origin(const slot *place, origin *source) {
    char path[PATH_MAX], text[ORIGIN_CAPACITY] = "";
    FILE *file = join_path(path, place->folder, ORIGIN_NAME) ? fopen(path, "r") : NULL;
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    const char *space = strchr(text, ' ');
    source->is_own_file = strncmp(text, OWN_PREFIX, strlen(OWN_PREFIX)) == 0;
    copy_text(source->path, sizeof source->path, space ? space + 1 : "");
}

/// Takes a folder in place of `best`, if it was left behind and is the better.
static void consider(slot *best, const char *folder, const struct stat *before) {
    char scene_path[PATH_MAX];
    struct stat itself;
    slot found = {0};
    if (lstat(folder, &itself) != 0 || !S_ISDIR(itself.st_mode) || !join_path(scene_path, folder, SCENE_NAME)) return;
    const struct stat scene = file_facts(scene_path);
    if (!scene.st_mode) {
        const bool is_old = time(NULL) - itself.st_mtime > LITTER_SECONDS;
        if (is_old && take(&found, folder) && !file_facts(scene_path).st_mode) slot_remove(&found);
        slot_release(&found);
        return;
    }
    if (before && compare_ages(scene, *before) >= 0) return;
    if (slot_is_held(best) && compare_ages(scene, file_facts(best->scene_path)) <= 0) return;
    if (!take(&found, folder)) return;
    slot_release(best);
    *best = found;
}

bool slot_take_abandoned(slot *place, const struct stat *before) {
    char root[PATH_MAX], folder[PATH_MAX];
    DIR *listing = find_root(root) ? opendir(root) : NULL;
    if (!listing) return false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.' && join_path(folder, root, entry->d_name)) consider(place, folder, before);
    }
    (void)closedir(listing);
    return slot_is_held(place);
}

void slot_release(slot *place) {
    if (slot_is_held(place)) (void)close(place->lock);
    *place = (slot){0};
}

void slot_remove(slot *place) {
    if (!slot_is_held(place)) return;
    (void)unlink(place->scene_path); // First, so that nobody offers it.
    DIR *listing = opendir(place->folder);
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));) (void)unlinkat(dirfd(listing), entry->d_name, 0);
        (void)closedir(listing);
    }
    (void)rmdir(place->folder);
    slot_release(place);
}
