// Where endless grids come from and go to: a generator, a store's commit, or a file's recipe and overlay.
#include "base/desc.h"
#include "base/envelope.h"
#include "base/error.h"
#include "voxel/levels.h"
#include "world/land.h"

static const envelope commit_kind = {{'K', 'C', 'M', 'T'}, 1, "store's commit"};

void kst_recipe_write(const karst_grid *grid, byte_writer *bytes) {
    kst_generator_write(land_of(grid)->shared->generator, bytes);
    kst_shapes_write(land_of(grid)->shapes, 0, bytes);
}

void kst_recipe_write_bare(const karst_grid *grid, byte_writer *bytes) {
    kst_generator_write(land_of(grid)->shared->generator, bytes);
    kst_shapes_write(NULL, 0, bytes);
}

karst_status kst_world_overlay(const karst_grid *grid, tree *overlay) {
    return kst_land_overlay(land_of(grid), NULL, &grid->extent, overlay);
}

karst_status kst_world_store(const karst_grid *grid, karst_store *store, bool moves, karst_store_key *root) {
    return kst_ledger_store(&land_of(grid)->shared->files, land_of(grid)->edits, store, moves, root);
}

static void forget_voxels(karst_grid *grid) {
    grid_restore(grid, &(grid_state){.tree = tree_empty(), .reach = region_none(), .version = grid->state.version});
}

karst_status kst_grid_unload(karst_grid *grid) {
    if (grid->endless && land_of(grid)->loaded.root.record) {
        land *draft;
        TRY(land_begin_change(grid, &draft));
        kst_node_drop(grid->memory, draft->loaded.root);
        draft->loaded = tree_empty();
        forget_voxels(grid);
    }
    if (grid->view) grid_use_view(grid, NULL);
    return KARST_OK;
}

/// Has a grid take a new land, which may be NULL, or else frees that.
static karst_status hand_over(karst_status status, karst_grid *grid, land *made) {
    if (status != KARST_OK) {
        endless_drop(made ? &made->head : NULL);
        return status;
    }
    kst_land_seal(made);
    grid_use_endless(grid, &made->head);
    forget_voxels(grid);
    if (grid->reach_alarm) atomic_store(grid->reach_alarm, true);
    return KARST_OK;
}

static karst_status read_recipe(karst_grid *grid, byte_reader *bytes, karst_store *store, land **made) {
    karst_generator *generator;
    TRY(kst_generator_from_bytes(bytes, grid->blocks, grid_allocator(grid), &generator));
    const karst_status status = kst_land_create(grid, generator, store, 0, made);
    karst_generator_destroy(generator);
    TRY(status);
    return kst_shapes_read(grid->memory, NULL, bytes, &(*made)->shapes);
}

karst_status kst_world_from_overlay(karst_grid *grid, byte_reader *bytes, karst_store *store) {
    land *made = NULL;
    const tree nothing = tree_empty();
    karst_status status = read_recipe(grid, bytes, store, &made);
    if (status == KARST_OK) status = kst_ledger_absorb(&made->shared->files, &made->edits, &nothing, &grid->state.tree);
    return hand_over(status, grid, made);
}

karst_status kst_world_from_store(karst_grid *grid, byte_reader *bytes, karst_store *store, karst_store_key root) {
    land *made = NULL;
    karst_status status = read_recipe(grid, bytes, store, &made);
    if (status == KARST_OK) status = kst_ledger_open(&made->shared->files, root, &grid->extent, &made->edits);
    return hand_over(status, grid, made);
}

karst_status karst_store_commit(karst_store *store, const karst_grid *grid) {
    REQUIRE(store);
    REQUIRE(grid);
    if (!grid->endless) return FAIL(KARST_ERROR_ARGUMENT, "only an endless grid can be committed to a store");
    karst_store_key root;
    kst_store_begin_commit(store);
    TRY(kst_world_store(grid, store, true, &root));
    byte_writer message = writer_of(grid_allocator(grid)), bytes = message;
    kst_envelope_begin(&message, &commit_kind);
    write_u64(&message, land_of(grid)->shared->hash);
    write_u64(&message, grid->state.version);
    write_bytes(&message, &root, sizeof root);
    kst_shapes_write(land_of(grid)->shapes, 0, &message);
    karst_status status = kst_envelope_send(&message, KARST_OK, write_to_writer, &bytes);
    if (status == KARST_OK) status = kst_store_hold_commit(store, &bytes.bytes, grid->endless);
    writer_free(&bytes);
    kst_store_tidy(store);
    return status;
}

static karst_status open_commit(karst_grid *grid, const byte_array *bytes, land *made) {
    byte_reader content;
    karst_store_key root;
    TRY(kst_envelope_open(bytes->items, bytes->count, &commit_kind, &content));
    if (read_u64(&content) != made->shared->hash) {
        return FAIL(KARST_ERROR_CONFLICT,
                    "the store's edits were made with another generator, other settings or another extent");
    }
    grid->state.version = read_u64(&content);
    read_into(&content, &root, sizeof root);
    TRY(kst_shapes_read(grid->memory, NULL, &content, &made->shapes));
    TRY(kst_ledger_open(&made->shared->files, root, &grid->extent, &made->edits));
    return kst_store_hold_commit(made->shared->files.store, NULL, &made->head);
}

static karst_status make_endless(karst_grid *grid, const karst_endless_desc *options) {
    land *made = NULL;
    byte_writer commit = writer_of(grid_allocator(grid));
    karst_status status = kst_land_create(grid, options->generator, options->store, options->cache_bytes, &made);
    if (status == KARST_OK && options->store) status = kst_store_read_commit(options->store, &commit);
    if (status == KARST_OK && commit.bytes.count) status = open_commit(grid, &commit.bytes, made);
    writer_free(&commit);
    return hand_over(status, grid, made);
}

karst_status karst_grid_create_endless(const karst_endless_desc *desc, karst_grid **grid) {
    REQUIRE(grid);
    karst_endless_desc options;
    karst_generator *usual = NULL;
    karst_grid *made = NULL;
    TRY(DESC_READ(karst_endless_desc, &options, desc));
    if (!options.generator) {
        TRY(karst_generator_create(NULL, &usual));
        options.generator = usual;
    }
    karst_status status = karst_grid_create(KARST_DESC(karst_grid_desc, .extent = options.extent,
                                                       .blocks = options.generator->about.blocks,
                                                       .allocator = &options.generator->allocator),
                                            &made);
    if (status == KARST_OK) status = make_endless(made, &options);
    karst_generator_destroy(usual);
    if (status == KARST_OK) {
        *grid = made;
    } else {
        karst_grid_destroy(made);
    }
    return status;
}
