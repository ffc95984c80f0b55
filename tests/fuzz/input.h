// The form of a fuzzer's input, which lets a changed byte pass checksums and compression.
//
//   u8       '0' plus the number of the target's parser
//   u8       options, which are the parser's to read
//   bytes    the first part, "input"
//   ...      for each further part: "\n@@", its name, "\n" and its bytes
//
// Within a part, "<sealed>" becomes the checksum of the message or .karst file that it ends, and "<key of part #N" the
// store's key for an earlier part. A part that starts with "<picture>" is raw pixels, and becomes a PNG file.
#ifndef KARST_TESTS_FUZZ_INPUT_H
#define KARST_TESTS_FUZZ_INPUT_H

#include <karst/world.h>

#define INPUT_NAME "input"
#define PICTURE_MARK "<picture>"

enum { INPUT_HEAD_BYTES = 2, MOST_PARTS = 40, PART_NAME_BYTES = 96 };

/// All zeros is empty. The holder frees it.
typedef struct blob {
    uint8_t *data;
    size_t size;
} blob;

/// A karst_write_fn that appends to a blob.
karst_status blob_add(void *to, const void *data, size_t size);

typedef struct input_part {
    char name[PART_NAME_BYTES]; ///< A path that stays below the working folder.
    blob content;               ///< With no room after it, so that ASan sees any read past the end.
} input_part;

typedef struct fuzz_input {
    uint8_t options;
    size_t count; ///< At least 1.
    input_part parts[MOST_PARTS];
} fuzz_input;

/// Splits bytes that start with the head, and fills in their marks.
void input_open(fuzz_input *input, blob raw);
void input_close(fuzz_input *input);

/// Makes each part a file, as far as the names allow.
void input_save(const fuzz_input *input);

/// Whether no JSON string in a part can be a path that leaves the working folder.
bool names_only_near_files(blob text);

karst_store_key key_of_blob(blob content);

/// A difference promises the hash of its result, which a fuzzer cannot guess but a forger can. The latest error says
/// what it should have been.
bool mend_promise(blob raw);

/// Gets one whole input.
typedef void seed_fn(void *user, blob raw);

/// Makes inputs from sound files.
typedef struct seeder {
    seed_fn *take;
    void *user;
    uint8_t parser;
    blob raw;
    size_t count;
    karst_store_key keys[MOST_PARTS];
} seeder;

/// Adds a part, with marks in place of its checksums and keys. The first one's name is not kept.
void seed_part(seeder *seeds, const char *name, const void *data, size_t size);
void seed_file(seeder *seeds, const char *path);

/// Adds JSON that is written with ' for ".
void seed_json(seeder *seeds, const char *name, const char *text);

/// Adds a picture of noise. `type` is PNG's colour type.
void seed_picture(seeder *seeds, const char *name, uint8_t width, uint8_t height, uint8_t depth, uint8_t type);

/// Hands over the parts so far as one input.
void seed_end(seeder *seeds, uint8_t options);

/// An input of one part, which is freed.
void seed_blob(seeder *seeds, blob content, uint8_t options);

#endif
