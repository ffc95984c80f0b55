// Turns a fuzzer's bytes into sealed files, and sound files into such bytes.
#define _GNU_SOURCE
#include "input.h"

#include "base/bits.h"
#include "base/hash.h"
#include "io/png_writer.h"
#include "io/scratch.h"
#include "support/random.h"

#define PART_MARK "\n@@"
#define SEAL_MARK "<sealed>"
#define KEY_MARK "<key of part #"
#define LENGTH_OF(text) (sizeof(text) - 1)

karst_status blob_add(void *to, const void *data, size_t size) {
    blob *grown = to;
    grown->data = realloc(grown->data, MAX(grown->size + size, 1));
    assert_non_null(grown->data);
    if (size) memcpy(grown->data + grown->size, data, size);
    grown->size += size;
    return KARST_OK;
}

static bool has_at(blob content, size_t at, const char *text) {
    return content.size - at >= strlen(text) && memcmp(content.data + at, text, strlen(text)) == 0;
}

static bool starts_sealed_bytes(blob content, size_t at) {
    static const char *const TAGS[] = {"\x89KARST\r\n", "KGDF", "KGSM", "KEDF", "KESM",
                                       "KSDF",          "KSSM", "KREC", "KIDX", "KCMT"};
    for (size_t i = 0; (content.data[at] == 'K' || content.data[at] == 0x89) && i < COUNT_OF(TAGS); i++) {
        if (has_at(content, at, TAGS[i])) return true;
    }
    return false;
}

karst_store_key key_of_blob(blob content) {
    return (karst_store_key){{kst_hash(content.data, content.size, 0), kst_hash(content.data, content.size, 1)}};
}

static void fill_marks(const fuzz_input *earlier, blob content) {
    size_t starts[4], depth = 0;
    for (size_t at = 0; at < content.size; at++) {
        if (depth < COUNT_OF(starts) && starts_sealed_bytes(content, at)) starts[depth++] = at;
        if (content.data[at] != '<') continue;
        if (depth && has_at(content, at, SEAL_MARK)) {
            const size_t start = starts[--depth];
            memcpy(content.data + at, &(uint64_t){kst_hash(content.data + start, at - start, 0)}, sizeof(uint64_t));
        } else if (earlier->count && content.size - at >= sizeof(karst_store_key) && has_at(content, at, KEY_MARK)) {
            const size_t number = content.data[at + LENGTH_OF(KEY_MARK)] % earlier->count;
            const karst_store_key key = key_of_blob(earlier->parts[number].content);
            memcpy(content.data + at, &key, sizeof key);
        }
    }
}

/// What follows PICTURE_MARK. The bytes after it repeat to fill the picture.
typedef struct picture_head {
    uint8_t width, height, depth, type, has_clear_color;
} picture_head;

static blob png_of(const uint8_t *data, size_t size) {
    picture_head head;
    memcpy(&head, data, sizeof head);
    const int type = head.type < 7 && head.type != 1 && head.type != 5 ? head.type : SPNG_COLOR_TYPE_GRAYSCALE;
    const int depth = head.depth == 16 && type != SPNG_COLOR_TYPE_INDEXED ? 16 : 8;
    const struct spng_ihdr header = png_header(MAX(head.width % 72U, 1), MAX(head.height % 72U, 1), depth, type);
    const size_t room = (size_t)header.width * header.height * 8;
    uint8_t *pixels = malloc(room);
    assert_non_null(pixels);
    for (size_t i = 0; i < room; i++) pixels[i] = data[sizeof head + i % (size - sizeof head)];
    struct spng_trns clear = {.n_type3_entries = 1};
    const png_file file = png_encode(header, pixels, head.has_clear_color && type < 4 ? &clear : NULL);
    free(pixels);
    return (blob){file.bytes, file.size};
}

static void add_part(fuzz_input *input, const uint8_t *data, size_t size) {
    blob content = {0};
    const size_t mark = LENGTH_OF(PICTURE_MARK);
    if (size > mark + sizeof(picture_head) && memcmp(data, PICTURE_MARK, mark) == 0) {
        content = png_of(data + mark, size - mark);
    } else {
        (void)blob_add(&content, data, size);
        fill_marks(input, content);
    }
    input->parts[input->count++].content = content;
}

/// Gives where the part's bytes start.
static const uint8_t *read_name(const uint8_t *at, const uint8_t *end, char name[PART_NAME_BYTES]) {
    size_t length = 0;
    for (; at < end && *at != '\n' && length + 1 < PART_NAME_BYTES; at++) {
        const bool is_joint = (*at == '.' || *at == '/') && length > 0 && name[length - 1] != '.';
        name[length++] = (char)(is_joint || (*at >= '0' && *at <= 'z') || *at == '-' ? *at : '_');
    }
    name[length] = '\0';
    return at + (at < end);
}

void input_open(fuzz_input *input, blob raw) {
    *input = (fuzz_input){.options = raw.data[1], .parts[0].name = INPUT_NAME};
    const uint8_t *at = raw.data + INPUT_HEAD_BYTES, *end = raw.data + raw.size;
    for (;;) {
        const uint8_t *mark = memmem(at, (size_t)(end - at), PART_MARK, LENGTH_OF(PART_MARK));
        add_part(input, at, (size_t)((mark ? mark : end) - at));
        if (!mark || input->count == MOST_PARTS) return;
        at = read_name(mark + LENGTH_OF(PART_MARK), end, input->parts[input->count].name);
    }
}

void input_close(fuzz_input *input) {
    while (input->count) free(input->parts[--input->count].content.data);
}

void input_save(const fuzz_input *input) {
    for (size_t i = 0; i < input->count; i++) {
        input_part part = input->parts[i];
        make_folders_of(part.name);
        const int file = open(part.name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file < 0) continue;
        assert_int_equal(write(file, part.content.data, part.content.size), part.content.size);
        assert_int_equal(close(file), 0);
    }
}

bool names_only_near_files(blob text) {
    static const char *const WAYS_OUT[] = {"\"/", "..", "\\/", "\\u002"};
    for (size_t i = 0; i < COUNT_OF(WAYS_OUT); i++) {
        if (memmem(text.data, text.size, WAYS_OUT[i], strlen(WAYS_OUT[i]))) return false;
    }
    return true;
}

bool mend_promise(blob raw) {
    static const char FOUND[] = "the hash is ", PROMISED[] = ", not ";
    char *rest = strstr(karst_last_error(), FOUND);
    if (!rest) return false;
    const uint64_t found = strtoull(rest + strlen(FOUND), &rest, 16);
    if (strncmp(rest, PROMISED, strlen(PROMISED)) != 0) return false;
    const uint64_t promised = strtoull(rest + strlen(PROMISED), NULL, 16);
    void *place = memmem(raw.data, raw.size, &promised, sizeof promised);
    if (place) memcpy(place, &found, sizeof found);
    return place != NULL;
}

/// Tries the last place first, which spares a whole file the search.
static void mark_seal(blob content, size_t start) {
    for (size_t end = content.size; end >= start + sizeof(uint64_t); end--) {
        uint8_t *seal = content.data + end - sizeof(uint64_t);
        if (load_u64(seal) != kst_hash(content.data + start, end - start - sizeof(uint64_t), 0)) continue;
        memcpy(seal, SEAL_MARK, sizeof(uint64_t));
        return;
    }
}

static void mark_keys(const seeder *seeds, blob content) {
    for (size_t i = 0; i < seeds->count; i++) {
        uint8_t mark[sizeof(karst_store_key)] = KEY_MARK;
        mark[LENGTH_OF(KEY_MARK)] = (uint8_t)i;
        for (void *key; (key = memmem(content.data, content.size, &seeds->keys[i], sizeof mark));)
            memcpy(key, mark, sizeof mark);
    }
}

void seed_part(seeder *seeds, const char *name, const void *data, size_t size) {
    assert_true(seeds->count < MOST_PARTS);
    char head[2 * PART_NAME_BYTES] = {(char)('0' + seeds->parser)};
    const int length = seeds->count ? snprintf(head, sizeof head, PART_MARK "%s\n", name) : INPUT_HEAD_BYTES;
    (void)blob_add(&seeds->raw, head, (size_t)length);
    (void)blob_add(&seeds->raw, data, size);
    const blob content = {seeds->raw.data + seeds->raw.size - size, size};
    seeds->keys[seeds->count] = key_of_blob(content);
    for (size_t at = 0; at < size; at++) {
        if (starts_sealed_bytes(content, at)) mark_seal(content, at);
    }
    mark_keys(seeds, content);
    seeds->count++;
}

void seed_json(seeder *seeds, const char *name, const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    seed_part(seeds, name, json, strlen(json));
    free(json);
}

void seed_file(seeder *seeds, const char *path) {
    size_t size = 0;
    char *data = read_file(path, &size);
    seed_part(seeds, path, data, size);
    free(data);
}

void seed_picture(seeder *seeds, const char *name, uint8_t width, uint8_t height, uint8_t depth, uint8_t type) {
    uint8_t raw[64] = PICTURE_MARK;
    rng random = {type};
    for (size_t i = LENGTH_OF(PICTURE_MARK); i < sizeof raw; i++) raw[i] = (uint8_t)rng_next(&random);
    memcpy(raw + LENGTH_OF(PICTURE_MARK), &(picture_head){width, height, depth, type, type % 2}, sizeof(picture_head));
    seed_part(seeds, name, raw, sizeof raw);
}

void seed_end(seeder *seeds, uint8_t options) {
    seeds->raw.data[1] = options;
    seeds->take(seeds->user, seeds->raw);
    free(seeds->raw.data);
    seeds->raw = (blob){0};
    seeds->count = 0;
}

void seed_blob(seeder *seeds, blob content, uint8_t options) {
    seed_part(seeds, INPUT_NAME, content.data, content.size);
    seed_end(seeds, options);
    free(content.data);
}
