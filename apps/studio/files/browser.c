// Reads folders, and shows them.
#include "browser.h"

#include "cli/output.h"
#include "gui.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct browser_entry {
    char *name;
    bool is_folder;
    double bytes;
} entry;

static void clear(browser *list) {
    while (list->count) free(list->entries[--list->count].name);
    list->is_minecraft_world = false;
}

void browser_free(browser *list) {
    clear(list);
    free(list->entries);
}

static bool append(browser *list, const char *name, struct stat facts) {
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : 64;
        entry *grown = realloc(list->entries, capacity * sizeof *grown);
        if (!grown) return false;
        list->entries = grown;
        list->capacity = capacity;
    }
    char *copy = strdup(name);
    if (copy) list->entries[list->count++] = (entry){copy, S_ISDIR(facts.st_mode), (double)facts.st_size};
    return copy;
}

static int rank_of(const entry *row) { return strcmp(row->name, "..") == 0 ? 0 : row->is_folder ? 1 : 2; }

static int in_order(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b) : strcasecmp(a->name, b->name);
}

static void read_entries(browser *list, DIR *listing) {
    for (const struct dirent *each; (each = readdir(listing));) {
        const char *name = each->d_name;
        const bool is_parent = strcmp(name, "..") == 0 && strcmp(list->folder, "/") != 0;
        const bool is_hidden = name[0] == '.' && (!list->shows_all || name[strspn(name, ".")] == '\0');
        char path[PATH_MAX];
        if ((is_hidden && !is_parent) || !join_path(path, list->folder, name)) continue;
        list->is_minecraft_world |= strcmp(name, "level.dat") == 0 || has_extension(name, ".mca");
        const struct stat facts = file_facts(path);
        if (!S_ISDIR(facts.st_mode) && !list->shows_all && !looks_loadable(name)) continue;
        if (append(list, name, facts)) continue;
        browser_refuse(list, "There is not enough memory to list all the files.");
        break;
    }
    if (list->count) qsort(list->entries, list->count, sizeof *list->entries, in_order);
}

static bool go_to(browser *list, const char *folder) {
    char resolved[PATH_MAX];
    DIR *listing = realpath(folder, resolved) ? opendir(resolved) : NULL;
    if (!listing) {
        browser_refuse(list, formatted("%s: cannot open: %s", folder, strerror(errno)));
        return false;
    }
    clear(list);
    copy_text(list->folder, sizeof list->folder, resolved);
    list->problem[0] = '\0';
    list->wants_focus = list->is_new_list = true;
    read_entries(list, listing);
    (void)closedir(listing);
    return true;
}

void browser_begin(browser *list, const char *folder, const char *name) {
    if (!go_to(list, folder)) (void)go_to(list, ".");
    copy_text(list->name, sizeof list->name, name);
}

void browser_refuse(browser *list, const char *problem) {
    copy_text(list->problem, sizeof list->problem, problem);
    list->wants_focus = true;
}

bool browser_choose(browser *list, char path[PATH_MAX]) {
    const char *home = getenv("HOME"), *name = list->name;
    const bool is_at_home = home && name[0] == '~' && (name[1] == '/' || name[1] == '\0');
    if (!*name) {
        browser_refuse(list, "Choose a file, or type its name.");
    } else if (!join_path(path, is_at_home ? home : list->folder,
                          is_at_home ? name + 1 + strspn(name + 1, "/") : name)) {
        browser_refuse(list, "That path is too long.");
    } else if (!is_folder(path)) {
        return true;
    } else if (go_to(list, path)) {
        list->name[0] = '\0';
    }
    return false;
}

static const char *size_text(double bytes) {
    if (bytes >= 1e9) return formatted("%.1f GB", bytes / 1e9);
    if (bytes >= 1e6) return formatted("%.1f MB", bytes / 1e6);
    return bytes >= 1e3 ? formatted("%.0f kB", bytes / 1e3) : formatted("%.0f bytes", bytes);
}

static gui_area show_row(const browser *list, size_t index) {
    const float margin = 6, drop = 3;
    const entry *row = &list->entries[index];
    gui_push_name(formatted("%zu", index));
    const gui_area area = gui_make_area(row->is_folder ? "Folder" : "File", row->name, (point){0, gui_row_height()});
    gui_pop_name();
    const rect place = area.place;
    const uint32_t paper = strcmp(row->name, list->name) == 0 ? GUI_ACCENT : area.is_hovered ? GUI_HOVERED : GUI_PAPER;
    gui_draw_rect(place, paper, 0);
    gui_draw_text((point){place.x + margin, place.y + drop}, GUI_INK,
                  formatted("%s%s", row->name, row->is_folder ? "/" : ""));
    // A long name runs under this.
    const char *detail = row->is_folder ? "folder" : size_text(row->bytes);
    const float width = gui_text_width(detail) + 2 * margin, left = place.x + place.width - width;
    gui_draw_rect((rect){left, place.y, width, place.height}, paper, 0);
    gui_draw_text((point){left + margin, place.y + drop}, GUI_FAINT_INK, detail);
    return area;
}

static bool show_rows(browser *list, float height) {
    size_t first = 0, end = 0;
    char entered[PATH_MAX] = "";
    bool is_chosen = false;
    gui_begin_scroll("Files", height);
    gui_begin_rows(list->count, gui_row_height(), list->is_new_list ? 0 : SIZE_MAX, &first, &end);
    list->is_new_list = false;
    for (size_t i = first; i < end; i++) {
        const entry *row = &list->entries[i];
        const gui_area area = show_row(list, i);
        // The second click on a folder lands on what it holds, so a file must have had the first.
        is_chosen |= area.is_double_clicked && !row->is_folder && strcmp(row->name, list->name) == 0;
        if (!area.is_clicked) continue;
        if (row->is_folder) {
            (void)join_path(entered, list->folder, row->name);
        } else {
            copy_text(list->name, sizeof list->name, row->name);
            browser_refuse(list, "");
        }
    }
    gui_end_rows(list->count, gui_row_height(), end);
    gui_end_scroll();
    if (*entered) (void)go_to(list, entered);
    return is_chosen;
}

bool browser_show(browser *list, float height) {
    gui_wrapped_text(GUI_FAINT, list->folder);
    gui_separator();
    const bool is_chosen = show_rows(list, height);
    gui_separator();
    if (list->wants_focus) gui_focus_next();
    list->wants_focus = false;
    gui_next_width(-(gui_text_width("All files") + 2 * gui_row_height()));
    const unsigned typed = gui_text_field("##Name", list->name, sizeof list->name, "A name or a path");
    if (typed & GUI_CHANGED) list->problem[0] = '\0';
    gui_same_line();
    if (gui_checkbox("All files", &list->shows_all)) (void)go_to(list, list->folder);
    if (*list->problem) gui_wrapped_text(GUI_BAD, list->problem);
    return is_chosen || typed & GUI_ENTERED;
}
