// The library reads a PNG only as a block file's texture, so a picture is imported through a file that names it.
#include "set_import.h"

#include "set_edits.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void write_json_text(FILE *file, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        (void)fprintf(file, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
}

/// Closes the file.
static bool write_wrapper(int descriptor, const char *picture_path) {
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        return false;
    }
    (void)fputs("{\"blocks\": [], \"textures\": [{\"file\": \"", file);
    write_json_text(file, picture_path);
    (void)fputs("\"}]}", file);
    return fclose(file) == 0;
}

/// Leaves the picture as the only texture of `loaded`.
static const char *load_picture(karst_blocks *loaded, const char *whole_path) {
    const char *folder = SDL_getenv("TMPDIR");
    char wrapper[4096];
    (void)snprintf(wrapper, sizeof wrapper, "%s/karst-XXXXXX", folder && folder[0] ? folder : "/tmp");
    const int descriptor = mkstemp(wrapper);
    const char *reason = NULL;
    if (descriptor < 0 || !write_wrapper(descriptor, whole_path)) {
        reason = formatted("cannot write %s: %s", wrapper, strerror(errno));
    } else if (karst_blocks_load(loaded, wrapper) != KARST_OK) {
        // The user knows nothing of the file that the message starts with.
        const char *cause = strstr(karst_last_error(), whole_path);
        reason = cause ? cause : karst_last_error();
    }
    if (descriptor >= 0) (void)remove(wrapper);
    return reason;
}

static const char *import_picture(karst_blocks *blocks, karst_blocks *loaded, const char *path, imported *last) {
    char folder[4096] = "";
    if (path[0] != '/' && !getcwd(folder, sizeof folder)) return formatted("%s: %s", path, strerror(errno));
    char whole_path[2 * sizeof folder];
    (void)snprintf(whole_path, sizeof whole_path, "%s%s%s", folder, folder[0] ? "/" : "", path);
    const char *reason = load_picture(loaded, whole_path);
    if (reason) return reason;

    char stem[KARST_NAME_MAX + 1];
    copy_text(stem, sizeof stem, strrchr(whole_path, '/') + 1);
    char *ending = strrchr(stem, '.');
    if (ending && ending != stem) *ending = 0;
    karst_texture texture = {.struct_size = sizeof texture};
    karst_blocks_texture(loaded, 1, &texture);
    texture.name = set_free_name((stock){blocks, STOCK_TEXTURES}, stem);
    last->kind = STOCK_TEXTURES;
    return karst_blocks_add_texture(blocks, &texture, &last->id) == KARST_OK ? NULL : karst_last_error();
}

static const char *import_blocks(karst_blocks *blocks, karst_blocks *loaded, const char *path, imported *last) {
    karst_status status = karst_blocks_load(loaded, path);
    const uint32_t known_blocks = karst_blocks_last_id(blocks), known_textures = karst_blocks_last_texture_id(blocks);
    for (karst_voxel id = 1; status == KARST_OK && id <= karst_blocks_last_id(loaded); id++) {
        if (karst_blocks_get(loaded, id, NULL)) status = karst_blocks_translate(blocks, loaded, id, &(karst_voxel){0});
    }
    karst_texture texture = {.struct_size = sizeof texture};
    for (uint32_t id = 1; status == KARST_OK && id <= karst_blocks_last_texture_id(loaded); id++) {
        if (karst_blocks_texture(loaded, id, &texture) && !karst_blocks_find_texture(blocks, texture.name))
            status = karst_blocks_add_texture(blocks, &texture, NULL);
    }
    if (status != KARST_OK) return karst_last_error();
    if (karst_blocks_last_texture_id(blocks) > known_textures)
        *last = (imported){STOCK_TEXTURES, karst_blocks_last_texture_id(blocks)};
    if (karst_blocks_last_id(blocks) > known_blocks) *last = (imported){STOCK_BLOCKS, karst_blocks_last_id(blocks)};
    return last->id ? NULL : formatted("%s: the set has all its names already", path);
}

const char *set_import(karst_blocks *blocks, const char *path, imported *last) {
    const char *ending = strrchr(path, '.');
    const bool is_set = strcmp(path, KARST_BUILTIN_BLOCKS) == 0 || (ending && SDL_strcasecmp(ending, ".json") == 0);
    karst_blocks *loaded = NULL;
    if (karst_blocks_create(NULL, &loaded) != KARST_OK) return karst_last_error();
    const char *reason = (is_set ? import_blocks : import_picture)(blocks, loaded, path, last);
    karst_blocks_destroy(loaded);
    return reason;
}
