// Hashes, differences and repairs of endless grids. Each message is the shapes, and then an ordinary grid's message
// about the overlay, so nothing in it depends on what is loaded. docs/messages.md has the bytes.
#include "base/error.h"
#include "voxel/content_hash.h"
#include "voxel/history.h"
#include "voxel/message.h"
#include "voxel/residue.h"
#include "world/land.h"

#include <inttypes.h>

static const envelope diff_kind = {{'K', 'E', 'D', 'F'}, 1, "difference of an endless grid"};
static const envelope summary_kind = {{'K', 'E', 'S', 'M'}, 1, "summary of an endless grid"};

/// What a difference starts from.
enum { FROM_NOTHING, FROM_WHOLE_OVERLAY, FROM_LISTED_RECORDS };

typedef struct boxed_hash {
    ledger_visit base;
    archive *files;
    uint64_t sum;
} boxed_hash;

static karst_status hash_record(ledger_visit *self, const place *at, ledger *none, ledger *record) {
    (void)none;
    boxed_hash *job = (boxed_hash *)self;
    const region cube = place_region(at);
    if (region_contains(&self->box, &cube)) {
        job->sum = residue_sum(job->sum, record->hash);
        return KARST_OK;
    }
    tree overlay = {.at = *at};
    TRY(kst_record_read(job->files, record, at, &overlay.root));
    const karst_status status =
        kst_hash_update(&job->files->memory->allocator, &(tree){.at = *at}, &overlay, &self->box, &job->sum);
    kst_node_drop(job->files->memory, overlay.root);
    return status;
}

karst_status kst_land_hash(const karst_grid *grid, const karst_box *box, uint64_t *hash) {
    const land *ground = land_of(grid);
    boxed_hash job = {{region_of_scope(box), hash_record}, &ground->shared->files, ground->head.print};
    if (!region_contains(&job.base.box, &grid->extent)) {
        job.sum = residue_difference(job.sum, ledger_hash(ground->edits));
        TRY(kst_ledger_compare(NULL, ground->edits, &job.base));
    }
    *hash = job.sum;
    return KARST_OK;
}

/// Makes an ordinary grid, with no voxels yet, to hold an overlay. It borrows the block set.
static karst_status plain_begin(const karst_grid *grid, karst_grid *plain) {
    *plain = (karst_grid){.state = {.tree = tree_empty(), .reach = grid->extent},
                          .extent = grid->extent,
                          .memory = grid->memory,
                          .blocks = grid->blocks};
    return kst_hash_cache_create(grid->memory, NULL, &plain->hashes);
}

static void plain_free(karst_grid *plain) {
    kst_node_drop(plain->memory, plain->state.tree.root);
    kst_hash_cache_drop(plain->memory, plain->hashes);
}

static karst_status plain_of(const karst_grid *grid, const karst_grid *except, const karst_box *box,
                             karst_grid *plain) {
    const region scope = region_of_scope(box);
    TRY(plain_begin(grid, plain));
    return kst_land_overlay(land_of(grid), except ? land_of(except)->edits : NULL, &scope, &plain->state.tree);
}

static void begin_message(byte_writer *message, const envelope *kind, const karst_grid *grid, const karst_box *box) {
    kst_envelope_begin(message, kind);
    write_u64(message, land_of(grid)->shared->hash);
    write_box(message, box);
}

static karst_status refuse_other_ground(void) {
    return FAIL(KARST_ERROR_CONFLICT, "the two endless grids differ in their generator, its settings or their extent");
}

static karst_status open_message(const void *bytes, size_t size, const envelope *kind, const karst_grid *grid,
                                 byte_reader *content) {
    TRY(check_message_kind(grid, bytes, size));
    TRY(kst_envelope_open(bytes, size, kind, content));
    return read_u64(content) == land_of(grid)->shared->hash ? KARST_OK : refuse_other_ground();
}

uint64_t kst_ground_hash(const karst_grid *grid) { return grid->endless ? land_of(grid)->shared->hash | 1 : 0; }

uint64_t kst_summary_ground_hash(const void *summary, size_t size) {
    byte_reader content;
    return kst_envelope_open(summary, size, &summary_kind, &content) == KARST_OK ? read_u64(&content) | 1 : 0;
}

typedef struct record_listing {
    ledger_visit base;
    byte_writer *message;
} record_listing;

static karst_status list_record(ledger_visit *self, const place *at, ledger *before, ledger *after) {
    (void)before, (void)after;
    const karst_ivec3 counted = chunk_counted(at);
    write_u8(((record_listing *)self)->message, true);
    write_bytes(((record_listing *)self)->message, &counted, sizeof counted);
    return KARST_OK;
}

/// All of a difference but the overlay's.
static karst_status write_head(byte_writer *message, const karst_grid *after, const karst_box *box, uint32_t start,
                               uint64_t base_hash, uint32_t kept_shapes) {
    uint64_t result_hash;
    TRY(kst_land_hash(after, box, &result_hash));
    begin_message(message, &diff_kind, after, box);
    write_u8(message, start);
    write_u64(message, base_hash);
    write_u64(message, result_hash);
    kst_shapes_write(land_of(after)->shapes, kept_shapes, message);
    return KARST_OK;
}

static karst_status write_head_from(byte_writer *message, const karst_grid *before, const karst_grid *after,
                                    const karst_box *box) {
    if (!before) return write_head(message, after, box, FROM_NOTHING, 0, 0);
    if (kst_ground_hash(before) != kst_ground_hash(after)) return refuse_other_ground();
    const land *old = land_of(before), *fresh = land_of(after);
    uint64_t base_hash;
    TRY(kst_land_hash(before, box, &base_hash));
    TRY(write_head(message, after, box, FROM_LISTED_RECORDS, base_hash,
                   kst_shapes_in_common(old->shapes, fresh->shapes)));
    kst_ledger_compare(old->edits, fresh->edits, &(record_listing){{region_of_scope(box), list_record}, message}.base);
    write_u8(message, false);
    return KARST_OK;
}

karst_status kst_land_diff(set_library *library, const karst_grid *before, const karst_grid *after,
                           const karst_box *box, karst_write_fn *write, void *user) {
    byte_writer message = writer_of(grid_allocator(after));
    karst_grid old = {0}, fresh = {0};
    karst_status status = write_head_from(&message, before, after, box);
    if (status == KARST_OK && before) status = plain_of(before, after, box, &old);
    if (status == KARST_OK) status = plain_of(after, before, box, &fresh);
    if (status == KARST_OK)
        status = kst_grid_diff(library, before ? &old : NULL, &fresh, box, write_to_writer, &message);
    plain_free(&old);
    plain_free(&fresh);
    return kst_envelope_send(&message, status, write, user);
}

karst_status kst_land_summarize(const karst_grid *grid, const karst_box *box, karst_write_fn *write, void *user) {
    byte_writer message = writer_of(grid_allocator(grid));
    karst_grid plain = {0};
    uint64_t hash = 0;
    karst_status status = kst_land_hash(grid, box, &hash);
    begin_message(&message, &summary_kind, grid, box);
    write_u64(&message, hash);
    write_u64(&message, shapes_hash(land_of(grid)->shapes));
    if (status == KARST_OK) status = plain_of(grid, NULL, box, &plain);
    if (status == KARST_OK) status = karst_grid_summarize(&plain, box, write_to_writer, &message);
    plain_free(&plain);
    return kst_envelope_send(&message, status, write, user);
}

karst_status kst_land_repair(set_library *library, const karst_grid *grid, const void *summary, size_t size,
                             karst_write_fn *write, void *user) {
    byte_reader content;
    karst_box box_storage;
    TRY(open_message(summary, size, &summary_kind, grid, &content));
    const karst_box *box = read_box(&content, &box_storage);
    const uint64_t base_hash = read_u64(&content), their_shapes = read_u64(&content);
    if (content.overrun) return FAIL(KARST_ERROR_CORRUPT, "the %s is cut short or malformed", summary_kind.name);

    const shape_list *shapes = land_of(grid)->shapes;
    byte_writer message = writer_of(grid_allocator(grid));
    karst_grid plain = {0};
    karst_status status = write_head(&message, grid, box, FROM_WHOLE_OVERLAY, base_hash,
                                     their_shapes == shapes_hash(shapes) ? shape_count(shapes) : 0);
    if (status == KARST_OK) status = plain_of(grid, NULL, box, &plain);
    if (status == KARST_OK) {
        status = kst_grid_repair(library, &plain, content.bytes + content.at, reader_left(&content), write_to_writer,
                                 &message);
    }
    plain_free(&plain);
    return kst_envelope_send(&message, status, write, user);
}

/// A difference on its way into a grid.
typedef struct arrival {
    byte_reader content;
    karst_box box_storage;
    const karst_box *box;
    uint32_t start;
    uint64_t result_hash;
    shape_list *shapes;
    ledger *edits;
    tree old;         ///< The overlay that it is about, as it was.
    karst_grid plain; ///< And as it becomes, with a block set of its own.
    karst_blocks *blocks;
} arrival;

static karst_status refuse_damaged(const char *problem) {
    return FAIL(KARST_ERROR_CORRUPT, "the %s is damaged: %s", diff_kind.name, problem);
}

static karst_status read_head(arrival *job, const karst_grid *grid) {
    job->box = read_box(&job->content, &job->box_storage);
    job->start = read_u8(&job->content);
    const uint64_t base_hash = read_u64(&job->content);
    job->result_hash = read_u64(&job->content);
    if (job->content.overrun || job->start > FROM_LISTED_RECORDS) return refuse_damaged("its head is malformed");
    uint64_t hash = base_hash;
    if (job->start != FROM_NOTHING) TRY(kst_land_hash(grid, job->box, &hash));
    if (hash != base_hash) {
        return FAIL(KARST_ERROR_CONFLICT,
                    "the difference was made from ground whose hash is %016" PRIx64 ", and the grid's is %016" PRIx64,
                    base_hash, hash);
    }
    return kst_shapes_read(grid->memory, land_of(grid)->shapes, &job->content, &job->shapes);
}

static karst_status read_listed(arrival *job, const karst_grid *grid) {
    const land *ground = land_of(grid);
    const region counted_extent = region_at_level(grid->extent, CHUNK_SHIFT);
    while (read_flag(&job->content)) {
        karst_ivec3 counted;
        read_into(&job->content, &counted, sizeof counted);
        const region point = region_between(counted, counted);
        if (!region_contains(&counted_extent, &point)) return refuse_damaged("a record is outside the grid's extent");
        const place at = chunk_place(counted);
        node overlay;
        TRY(kst_record_read(&ground->shared->files, kst_ledger_find(ground->edits, &at), &at, &overlay));
        const karst_status status = kst_tree_graft(grid->memory, &job->old, &at, overlay);
        kst_node_drop(grid->memory, overlay);
        TRY(status);
    }
    return job->content.overrun ? refuse_damaged("its list of records is malformed") : KARST_OK;
}

static karst_status apply_to_overlay(arrival *job, set_library *library, const karst_grid *grid) {
    const region scope = region_of_scope(job->box);
    TRY(job->start == FROM_LISTED_RECORDS ? read_listed(job, grid)
                                          : kst_land_overlay(land_of(grid), NULL, &scope, &job->old));
    TRY(plain_begin(grid, &job->plain));
    TRY(kst_blocks_copy(grid->blocks, false, &job->blocks));
    job->plain.blocks = job->blocks;
    job->plain.state.tree = tree_retain(&job->old);
    if (job->start == FROM_NOTHING)
        TRY(kst_tree_stroke(grid->memory, &job->plain.state.tree, &(brush){.bounds = scope}, NULL));
    return kst_grid_apply(library, &job->plain, job->content.bytes + job->content.at, reader_left(&job->content));
}

static karst_status take_in(arrival *job, set_library *library, edit *current) {
    karst_grid *grid = current->grid;
    TRY(read_head(job, grid));
    TRY(apply_to_overlay(job, library, grid));
    TRY(kst_ledger_absorb(&land_of(grid)->shared->files, &job->edits, &job->old, &job->plain.state.tree));
    TRY(kst_land_adopt(current, job->shapes, job->edits));
    uint64_t hash;
    TRY(kst_land_hash(grid, job->box, &hash));
    TRY(check_promised_hash("the difference of an endless grid is damaged: its result", hash, job->result_hash));
    if (kst_blocks_hash(job->blocks) != kst_blocks_hash(grid->blocks)) kst_blocks_assign(grid->blocks, job->blocks);
    return KARST_OK;
}

karst_status kst_land_apply(set_library *library, karst_grid *grid, const void *bytes, size_t size) {
    arrival job = {.old = tree_empty()};
    edit current;
    TRY(open_message(bytes, size, &diff_kind, grid, &job.content));
    TRY(kst_edit_begin(&current, grid, NULL));
    job.edits = ledger_retain(land_of(grid)->edits);
    const karst_status status = kst_edit_end(&current, take_in(&job, library, &current));
    plain_free(&job.plain);
    karst_blocks_destroy(job.blocks);
    kst_node_drop(grid->memory, job.old.root);
    kst_shapes_drop(grid->memory, job.shapes);
    kst_ledger_drop(&land_of(grid)->shared->files, job.edits);
    return status;
}
