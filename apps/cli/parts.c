// Finds out which optional parts are there.
#include "parts.h"

#include <karst/io.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STUDIO_NAME "karst-studio"

void find_studio(char path[PATH_MAX]) {
    const ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof STUDIO_NAME);
    path[length > 0 ? length : 0] = '\0';
    char *slash = strrchr(path, '/');
    memcpy(slash ? slash + 1 : path, STUDIO_NAME, sizeof STUDIO_NAME);
}

static bool has_studio(void) {
    char path[PATH_MAX];
    find_studio(path);
    return access(path, X_OK) == 0;
}

static bool reads_meshes(void) {
    karst_format format = {.struct_size = sizeof format};
    for (size_t i = 0; karst_format_get(i, &format); i++) {
        if (strcmp(format.extension, ".glb") == 0) return format.can_load;
    }
    return false;
}

static void print_part(const char *name, bool is_there, const char *purpose) {
    printf("  %-8s%-5s%s\n", name, is_there ? "yes" : "no", purpose);
}

void print_parts(void) {
    print_part("gpu", KARST_CLI_HAS_GPU, "--backend gpu; `karst devices` lists the GPUs");
    print_part("script", KARST_CLI_HAS_SCRIPT, "run, tool and mcp");
    print_part("studio", has_studio(), "view");
    print_part("assimp", reads_meshes(), "reading glTF and OBJ");
}
