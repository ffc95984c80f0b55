// Samples: small files of each format that users store, and the list that says what each must open to.
#ifndef KARST_TESTS_SAMPLE_H
#define KARST_TESTS_SAMPLE_H

#include <karst/karst.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define OK(call) ((call) == KARST_OK ? (void)0 : stop(#call, karst_last_error()))
#define EXPECT(claim) ((claim) ? (void)0 : stop(#claim, "it is false"))

_Noreturn void stop(const char *what, const char *reason);

/// A line of the list. Files are in the working folder, and "-" is none. `kind` is one of:
///
///   grid, scene                 `file` loads as that.
///   import                      Likewise as a scene, but only its cells are promised, and not how its blocks look.
///   blocks                      `file` is a block set.
///   store                       `file` has a store's keys and bytes, for the generator of the grid `before`.
///   grid-diff, scene-diff       `file` applies to `before`.
///   grid-summary, scene-summary `file` sums up `before`, and gets `after` to write the repair.
typedef struct sample {
    const char *kind, *file, *before, *after;
} sample;

/// What a sample opens to: one of the two.
typedef struct opened {
    karst_grid *grid;
    karst_scene *scene;
} opened;

typedef struct fingerprint {
    uint64_t content; ///< The library's hashes.
    uint64_t cells;   ///< Of what reading gives near the origin, so that generators count too.
} fingerprint;

fingerprint fingerprint_of(opened what);

fingerprint read_sample(sample given);

/// Prints a sample's line, once it has opened to the original. With no original, whatever it opens to is taken.
void list_sample(sample made, opened original);

typedef struct blob {
    uint8_t *data;
    size_t size;
} blob;

karst_write_fn append_bytes;

blob read_bytes(const char *path);

/// Also empties them.
void save_bytes(const char *path, blob *content);

/// A host's own generator.
karst_generator *make_stripes(karst_blocks *blocks);

/// Saves a grid or a scene, and lists it.
void write_sample(const char *file, opened original);

/// Writes NAME.karst for `after`, NAME-before.karst, and each kind of message between the two.
void write_exchange(const char *name, opened before, opened after);

void write_grids(void);
void write_endless_grids(void);
void write_scenes(void);
void write_texts(void);

/// Notes the record forms, built-in components and sections that a listed sample has.
void cover(sample made, opened original);

/// Stops if any was in none.
void check_coverage(void);

#endif
