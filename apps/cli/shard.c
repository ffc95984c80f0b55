// Writes, reads and compares shards.
#include "shard.h"

#include "hash.h"
#include "output.h"
#include "picture_file.h"

#include <karst/camera.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SIGNATURE "{\"karst_shard\": "
#define FIELDS "{sI sI sI sI sI sI sb sI sI ss}"

enum { FORMAT_VERSION = 1, TILE_ROWS = 16, MOST_HEADER_BYTES = 4096 };

static const char DAMAGED[] = "the shard is damaged: render it again";

static uint32_t row_after(const shard *part, uint32_t shards) {
    const uint64_t tile_rows = (part->height + TILE_ROWS - 1) / TILE_ROWS;
    const uint32_t row = (uint32_t)(tile_rows * shards / part->count) * TILE_ROWS;
    return row < part->height ? row : part->height;
}

band band_of(const shard *part) {
    const uint32_t first = row_after(part, part->number - 1), count = row_after(part, part->number) - first;
    const size_t row_size = part->width * bytes_per_pixel(part->is_linear);
    return (band){first, count, first * row_size, count * row_size};
}

const char *shard_difference(const shard *a, const shard *b) {
    if (a->count != b->count) return "number of shards";
    if (a->width != b->width || a->height != b->height) return "size";
    if (a->is_linear != b->is_linear || a->quality != b->quality) return "format";
    if (a->scene != b->scene) return "scene";
    if (strcmp(a->backend, b->backend) != 0) return "backend";
    return a->settings != b->settings ? "camera, light, settings or version of Karst" : NULL;
}

static XXH64_canonical_t checksum_of(const char *header, size_t header_size, const void *rows, size_t size) {
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, hash_more(hash_more(0, header, header_size), rows, size));
    return checksum;
}

/// Gives the line's length, or 0 if memory ran out.
static size_t write_header(const shard *part, char line[MOST_HEADER_BYTES]) {
    json_t *header =
        json_pack(FIELDS, "karst_shard", (json_int_t)FORMAT_VERSION, "number", (json_int_t)part->number, "count",
                  (json_int_t)part->count, "width", (json_int_t)part->width, "height", (json_int_t)part->height,
                  "quality", (json_int_t)part->quality, "linear", (int)part->is_linear, "scene",
                  (json_int_t)part->scene, "settings", (json_int_t)part->settings, "backend", part->backend);
    const size_t length = header ? json_dumpb(header, line, MOST_HEADER_BYTES - 1, 0) : 0;
    json_decref(header);
    line[length] = '\n';
    return length > 0 ? length + 1 : 0;
}

exit_code save_shard(const char *path, const shard *part, const void *picture) {
    const band rows = band_of(part);
    char *bytes = malloc(MOST_HEADER_BYTES + rows.size + sizeof(XXH64_canonical_t));
    const size_t length = bytes ? write_header(part, bytes) : 0;
    exit_code code = length > 0 ? EXIT_DONE : report_failure("%s: out of memory", path);
    if (length > 0) {
        memcpy(bytes + length, (const char *)picture + rows.offset, rows.size);
        const XXH64_canonical_t checksum = checksum_of(bytes, length, bytes + length, rows.size);
        memcpy(bytes + length + rows.size, &checksum, sizeof checksum);
        begin_saving(path);
        code = end_saving(karst_bytes_save(path, bytes, length + rows.size + sizeof checksum));
    }
    free(bytes);
    return code;
}

static bool is_within(json_int_t value, json_int_t least, json_int_t most) { return value >= least && value <= most; }

static const char *read_header(const char *line, shard *part) {
    if (strncmp(line, SIGNATURE, strlen(SIGNATURE)) != 0) return "it is not a shard from karst render --shard";
    json_t *header = json_loads(line, 0, NULL);
    json_int_t version = FORMAT_VERSION, number = 0, count = 0, width = 0, height = 0, quality = 0, scene = 0, hash = 0;
    int is_linear = 0;
    const char *backend = "";
    const bool is_read = json_unpack(header, FIELDS, "karst_shard", &version, "number", &number, "count", &count,
                                     "width", &width, "height", &height, "quality", &quality, "linear", &is_linear,
                                     "scene", &scene, "settings", &hash, "backend", &backend) == 0;
    *part = (shard){(uint32_t)number,  (uint32_t)count, (uint32_t)width, (uint32_t)height,
                    (uint32_t)quality, is_linear,       (uint64_t)scene, .settings = (uint64_t)hash};
    (void)snprintf(part->backend, sizeof part->backend, "%s", backend);
    json_decref(header);
    if (version != FORMAT_VERSION) return "the shard is from another version of Karst";
    const bool is_sound = is_read && is_within(count, 1, MOST_SHARDS) && is_within(number, 1, count) &&
                          is_within(width, 1, KARST_PICTURE_MAX_SIDE) && is_within(height, 1, KARST_PICTURE_MAX_SIDE);
    return is_sound ? NULL : DAMAGED;
}

static const char *read_shard(FILE *file, shard *part, void **rows) {
    char line[MOST_HEADER_BYTES];
    if (!fgets(line, sizeof line, file)) return ferror(file) ? strerror(errno) : "it is empty";
    const char *fault = read_header(line, part);
    if (fault) return fault;

    XXH64_canonical_t stored;
    struct stat about;
    const size_t size = band_of(part).size, whole = strlen(line) + size + sizeof stored;
    if (fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) && (size_t)about.st_size != whole) return DAMAGED;
    *rows = malloc(size + 1);
    if (!*rows) return "out of memory";
    if (fread(*rows, 1, size, file) != size || fread(&stored, sizeof stored, 1, file) != 1) return DAMAGED;
    const XXH64_canonical_t checksum = checksum_of(line, strlen(line), *rows, size);
    return memcmp(&stored, &checksum, sizeof stored) == 0 ? NULL : DAMAGED;
}

const char *load_shard(const char *path, shard *part, void **rows) {
    *rows = NULL;
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    const char *fault = read_shard(file, part, rows);
    (void)fclose(file);
    if (fault) {
        free(*rows);
        *rows = NULL;
    }
    return fault;
}
