// Writes a grid or a scene as a .vox file: cuts the models, and streams them ahead of the other chunks.
#include "io/vox_encode.h"

#include "base/error.h"
#include "io/flat.h"
#include "io/loading.h"
#include "scene/scene.h"
#include "voxel/grid.h"

#include <inttypes.h>

enum {
    WRITTEN_VERSION = 150, ///< In which, as in a scene, the later of two instances wins an overlap.
    MOST_MODELS = 1 << 15,
    MOST_VOXELS = 400000000, ///< Sizes are signed 32-bit numbers.
    EDITOR_REACH = 1000,
    MODEL_HEAD_BYTES = 40,
    PAGE_VOXELS = 4096,
    KNOWN_VALUES = 256,
};

static bool stop_at_once(void *user, karst_box cells, karst_voxel value) {
    (void)user, (void)cells, (void)value;
    return false;
}

typedef struct model_measure {
    region cells;
    uint32_t count;
} model_measure;

static bool measure_cells(void *user, karst_box cells, karst_voxel value) {
    (void)value;
    model_measure *measure = user;
    const region added = region_of_box(cells);
    measure->cells = region_unite(measure->cells, &added);
    measure->count += (uint32_t)region_volume(&added);
    return true;
}

/// Halves a region between models until it is one, so that empty space costs little.
static karst_status cut(vox_encoder *job, const karst_grid *grid, region whole) {
    const karst_box box = box_of_region(&whole);
    if (karst_grid_visit(grid, &box, stop_at_once, NULL)) return KARST_OK;
    uint32_t longest = 0;
    for (uint32_t axis = 1; axis < 3; axis++)
        longest = region_size(&whole, axis) > region_size(&whole, longest) ? axis : longest;
    if (region_size(&whole, longest) > VOX_MODEL_SPAN) {
        region rest = whole;
        rest.min[longest] += ((region_size(&whole, longest) - 1) / VOX_MODEL_SPAN + 1) / 2 * VOX_MODEL_SPAN;
        whole.max[longest] = rest.min[longest] - 1;
        TRY(cut(job, grid, whole));
        return cut(job, grid, rest);
    }
    if (job->models.count == MOST_MODELS)
        return FAIL(KARST_ERROR_LIMIT, "the voxels need more than the limit of %d models of 256 a side", MOST_MODELS);
    model_measure measure = {region_none(), 0};
    karst_grid_visit(grid, &box, measure_cells, &measure);
    return ARRAY_PUSH(job->allocator, &job->models, (cut_model){box_of_region(&measure.cells), measure.count});
}

karst_status kst_vox_add_grid(vox_encoder *job, const karst_grid *grid) {
    TRY(kst_refuse_endless(grid));
    if (karst_grid_count(grid) > MOST_VOXELS - job->voxels)
        return FAIL(KARST_ERROR_LIMIT, "there are more voxels than the %d that a .vox file can hold", MOST_VOXELS);
    job->voxels += karst_grid_count(grid);
    const uint32_t first = (uint32_t)job->models.count;
    region bounds;
    TRY(grid_bounds(grid, &bounds));
    if (!region_is_empty(&bounds)) TRY(cut(job, grid, bounds));
    TRY(ARRAY_PUSH(job->allocator, &job->grids, (cut_grid){grid, first, (uint32_t)job->models.count - first}));
    return kst_swatches_add(&job->swatches, grid);
}

static karst_status write_palette(vox_encoder *job) {
    byte_writer *out = &job->tail;
    TRY(kst_swatches_choose(&job->swatches));
    size_t chunk = vox_begin_chunk(out, "LAYR");
    write_bytes(out, (int32_t[]){0, 0, -1}, 3 * sizeof(int32_t));
    vox_end_chunk(out, chunk);
    chunk = vox_begin_chunk(out, "RGBA");
    for (uint32_t index = 1; index <= VOX_COLORS; index++)
        write_u32(out, __builtin_bswap32(job->swatches.palette[index % VOX_COLORS].rgb << 8 | 0xFF));
    vox_end_chunk(out, chunk);
    for (uint32_t index = 1; index < VOX_COLORS; index++) {
        const uint32_t material = job->swatches.palette[index].material;
        if (material) kst_vox_write_material(out, index, &job->swatches.materials.items[material - 1]);
    }
    return out->status;
}

typedef struct voxel_stream {
    const vox_swatches *swatches;
    const karst_blocks *blocks;
    karst_write_fn *write;
    void *user;
    karst_status status;
    karst_box cells;
    karst_voxel known[KNOWN_VALUES];
    uint8_t indices[KNOWN_VALUES];
    size_t count;
    uint32_t page[PAGE_VOXELS];
} voxel_stream;

static bool turn_page(voxel_stream *stream) {
    if (stream->count) stream->status = stream->write(stream->user, stream->page, stream->count * VOX_VOXEL_BYTES);
    stream->count = 0;
    return stream->status == KARST_OK;
}

static bool stream_cells(void *user, karst_box cells, karst_voxel value) {
    voxel_stream *stream = user;
    const uint32_t slot = value * 0x9E3779B1U >> 24;
    if (stream->known[slot] != value)
        stream->indices[slot] = (uint8_t)kst_swatches_index(stream->swatches, stream->blocks, value);
    stream->known[slot] = value;
    for (int32_t y = cells.min.y; y <= cells.max.y; y++) {
        for (int32_t z = cells.min.z; z <= cells.max.z; z++) {
            const uint32_t row = (uint32_t)(stream->cells.max.z - z) << 8 | (uint32_t)(y - stream->cells.min.y) << 16 |
                                 (uint32_t)stream->indices[slot] << 24;
            for (int32_t x = cells.min.x; x <= cells.max.x; x++) {
                if (stream->count == PAGE_VOXELS && !turn_page(stream)) return false;
                stream->page[stream->count++] = row | (uint32_t)(x - stream->cells.min.x);
            }
        }
    }
    return true;
}

static karst_status write_model_head(const cut_model *model, karst_write_fn *write, void *user) {
    int32_t least[3], size[3];
    model_extent(model, least, size);
    const uint32_t head[] = {load_u32("SIZE"),
                             sizeof size,
                             0,
                             (uint32_t)size[0],
                             (uint32_t)size[1],
                             (uint32_t)size[2],
                             load_u32("XYZI"),
                             (model->count + 1) * VOX_VOXEL_BYTES,
                             0,
                             model->count};
    _Static_assert(sizeof head == MODEL_HEAD_BYTES, "the file's size is worked out ahead");
    return write(user, head, sizeof head);
}

static karst_status write_file(const vox_encoder *job, karst_write_fn *write, void *user) {
    const uint64_t size =
        MAX(job->models.count, 1) * MODEL_HEAD_BYTES + job->voxels * VOX_VOXEL_BYTES + job->tail.bytes.count;
    if (size > INT32_MAX)
        return FAIL(KARST_ERROR_LIMIT, "it takes %" PRIu64 " bytes, and a .vox file holds under 2 GiB", size);
    const uint32_t head[] = {load_u32(VOX_MAGIC), WRITTEN_VERSION, load_u32("MAIN"), 0, (uint32_t)size};
    TRY(write(user, head, sizeof head));
    // Readers expect a model.
    if (job->models.count == 0) TRY(write_model_head(&(cut_model){0}, write, user));
    for (size_t i = 0; i < job->grids.count; i++) {
        const cut_grid *each = &job->grids.items[i];
        voxel_stream stream = {.swatches = &job->swatches, .blocks = each->grid->blocks, .write = write, .user = user};
        for (uint32_t model = each->first_model; model < each->first_model + each->model_count; model++) {
            TRY(write_model_head(&job->models.items[model], write, user));
            stream.cells = job->models.items[model].cells;
            if (!karst_grid_visit(each->grid, &stream.cells, stream_cells, &stream) || !turn_page(&stream))
                return stream.status;
        }
    }
    return write(user, job->tail.bytes.items, job->tail.bytes.count);
}

static void note_flattening(const karst_scene *scene, karst_note_fn *note, void *user) {
    kst_note(note, user,
             "the entities were flattened into one grid, since a .vox can only turn them by quarters and move them by "
             "whole voxels of one size");
    const size_t disabled = kst_count_disabled(scene);
    if (disabled) kst_note(note, user, "disabled entities were left out: %zu", disabled);
}

/// One of `scene` and `grid` is NULL. `*flat` is for the caller to destroy.
static karst_status plan(vox_encoder *job, const karst_scene *scene, const karst_grid *grid, karst_grid **flat,
                         double *voxel_size) {
    if (scene) TRY(kst_vox_write_scene(job, scene, voxel_size));
    if (scene && *voxel_size == 0) TRY(kst_flatten_finest(scene, flat, voxel_size));
    if (grid || *flat) TRY(kst_vox_write_lone(job, grid ? grid : *flat));
    return write_palette(job);
}

static karst_status encode(const karst_scene *scene, const karst_grid *grid, karst_write_fn *write, karst_note_fn *note,
                           void *user) {
    REQUIRE(write);
    const karst_allocator allocator = scene ? scene->allocator : *grid_allocator(grid);
    vox_encoder job = {&allocator, .swatches.allocator = &allocator, .tail = writer_of(&allocator)};
    karst_grid *flat = NULL;
    double voxel_size = 1;
    karst_status status = plan(&job, scene, grid, &flat, &voxel_size);
    if (status == KARST_OK) status = write_file(&job, write, user);
    if (status == KARST_OK && flat) note_flattening(scene, note, user);
    if (status == KARST_OK && job.reach > EDITOR_REACH) {
        kst_note(note, user, "a model lies %" PRId64 " from the origin, and MagicaVoxel shows only about %d", job.reach,
                 EDITOR_REACH);
    }
    if (status == KARST_OK && voxel_size != 1) kst_note(note, user, "the voxel size of %g was left out", voxel_size);
    if (status == KARST_OK) kst_swatches_note(&job.swatches, note, user);
    karst_grid_destroy(flat);
    ARRAY_FREE(&allocator, &job.grids);
    ARRAY_FREE(&allocator, &job.models);
    kst_swatches_free(&job.swatches);
    writer_free(&job.tail);
    return status;
}

karst_status karst_vox_encode(const karst_grid *grid, karst_write_fn *write, karst_note_fn *note, void *user) {
    REQUIRE(grid);
    return encode(NULL, grid, write, note, user);
}

karst_status karst_vox_encode_scene(const karst_scene *scene, karst_write_fn *write, karst_note_fn *note, void *user) {
    REQUIRE(scene);
    return encode(scene, NULL, write, note, user);
}
