// A list of a folder's files, above a field for a name or a path.
#ifndef STUDIO_BROWSER_H
#define STUDIO_BROWSER_H

#include "paths.h"

typedef struct browser {
    char folder[PATH_MAX];
    char name[PATH_MAX];
    char problem[PATH_MAX]; ///< Shown below the field, until that changes.
    struct browser_entry *entries;
    size_t count, capacity;
    bool shows_all;
    bool is_minecraft_world;
    bool wants_focus, is_new_list;
} browser;

/// Starts in a folder, or if that cannot be read, in the working folder.
void browser_begin(browser *list, const char *folder, const char *name);

void browser_free(browser *list);

/// Tells whether the user has pressed Enter, or clicked a file twice.
bool browser_show(browser *list, float height);

/// Gives the path of the file that the field names. If that is a folder it goes there instead.
bool browser_choose(browser *list, char path[PATH_MAX]);

/// Says what is wrong with the name, and gives the field the keyboard again.
void browser_refuse(browser *list, const char *problem);

#endif
