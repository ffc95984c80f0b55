// What a host's store gives back. Each part is a key's bytes, and the last is the commit.
#include "samples.h"
#include "support/check.h"
#include "targets.h"
#include "workout.h"

#include <karst/diff.h>
#include <karst/edit.h>

#include <string.h>

static karst_status put_in_seed(void *seeds, karst_store_key key, const void *data, size_t size) {
    (void)key;
    seed_part(seeds, "key", data, size);
    return KARST_OK;
}

static karst_status put_nowhere(void *user, karst_store_key key, const void *data, size_t size) {
    (void)user, (void)key, (void)data, (void)size;
    return KARST_ERROR_IO;
}

static karst_status get_nothing(void *user, karst_store_key key, karst_write_fn *write, void *sink) {
    (void)user, (void)key, (void)write, (void)sink;
    return KARST_OK;
}

static karst_status get_part(void *user, karst_store_key key, karst_write_fn *write, void *sink) {
    const fuzz_input *input = user;
    for (size_t i = 0; i < input->count; i++) {
        const blob content = input->parts[i].content;
        const karst_store_key own = i + 1 < input->count ? key_of_blob(content) : (karst_store_key){{0, 0}};
        if (memcmp(&own, &key, sizeof key) == 0) return write(sink, content.data, content.size);
    }
    return KARST_OK;
}

static void seed_store(seeder *seeds) {
    karst_store *store;
    karst_grid *grid = sample_endless();
    assert_ok(karst_store_create(KARST_DESC(karst_store_desc, .put = put_in_seed, .get = get_nothing, .user = seeds),
                                 &store));
    assert_ok(karst_store_commit(store, grid));
    seed_end(seeds, 0);
    karst_store_destroy(store);
    karst_grid_destroy(grid);
}

static karst_status run_store(const fuzz_input *input) {
    karst_store *store;
    karst_grid *grid = NULL;
    assert_ok(karst_store_create(
        KARST_DESC(karst_store_desc, .put = put_nowhere, .get = get_part, .user = (void *)input), &store));
    karst_status status = sample_ground(store, &grid);
    blob whole = {0};
    if (status == KARST_OK) status = karst_grid_diff(NULL, grid, NULL, blob_add, &whole); // It reads every record.
    if (grid) work_out_grid(grid);
    free(whole.data);
    karst_grid_destroy(grid);
    karst_store_destroy(store);
    return status;
}

const fuzz_parser STORE_PARSER = {.seed = seed_store, .run = run_store};
