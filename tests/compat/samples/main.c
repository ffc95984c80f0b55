// compat-samples: "write" makes the samples in the working folder and prints their list; "read" opens those of the list
// on standard input.
#include "sample.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void stop(const char *what, const char *reason) {
    (void)fprintf(stderr, "%s: %s\n", what, reason);
    _Exit(EXIT_FAILURE);
}

karst_status append_bytes(void *user, const void *data, size_t size) {
    blob *to = user;
    uint8_t *grown = realloc(to->data, to->size + size + 1);
    EXPECT(grown);
    memcpy(grown + to->size, data, size);
    *to = (blob){grown, to->size + size};
    return KARST_OK;
}

blob read_bytes(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) stop(path, "it cannot be opened");
    blob content = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));) OK(append_bytes(&content, piece, size));
    (void)fclose(file);
    EXPECT(content.data);
    return content;
}

void save_bytes(const char *path, blob *content) {
    OK(karst_bytes_save(path, content->data, content->size));
    free(content->data);
    *content = (blob){0};
}

static void describe(char text[static 34], fingerprint found) {
    (void)snprintf(text, 34, "%016" PRIx64 " %016" PRIx64, found.content, found.cells);
}

void list_sample(sample made, opened original) {
    const fingerprint found = read_sample(made);
    if (original.grid || original.scene) {
        const fingerprint wanted = fingerprint_of(original);
        if (found.content != wanted.content || found.cells != wanted.cells) stop(made.file, "it is not what was saved");
    }
    cover(made, original);
    char hashes[34];
    describe(hashes, found);
    printf("%s %-13s %s %s %s\n", hashes, made.kind, made.file, made.before ? made.before : "-",
           made.after ? made.after : "-");
}

static int read_list(void) {
    int count = 0, failures = 0;
    for (char line[512]; fgets(line, sizeof line, stdin); count++) {
        char kind[64], file[64], before[64], after[64], hashes[34];
        EXPECT(sscanf(line, "%*s %*s %63s %63s %63s %63s", kind, file, before, after) == 4);
        describe(hashes, read_sample((sample){kind, file, before, after}));
        const bool is_whole = strncmp(line, hashes, strlen(hashes)) == 0;
        printf("%s: %s %s\n", file, is_whole ? "opens to" : "HAS CHANGED to", hashes);
        (void)fflush(stdout);
        failures += !is_whole;
    }
    return failures > 0 || count == 0;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "read") == 0) return read_list();
    if (argc != 2 || strcmp(argv[1], "write") != 0) stop("Usage", "compat-samples write|read");
    write_grids();
    write_endless_grids();
    write_scenes();
    write_texts();
    check_coverage();
    return 0;
}
