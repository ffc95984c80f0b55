// The inside of a karst_gpu, and the steps that pictures and batches share.
#ifndef KARST_GPU_GPU_H
#define KARST_GPU_GPU_H

#include "gpu/bounce.h"
#include "gpu/pipelines.h"
#include "gpu/scenery.h"
#include "render/drawing.h"

/// So many grids or scenes can take turns without their tables being sent again.
enum { SCENERIES = 8 };

struct karst_gpu {
    backend table;
    karst_allocator allocator;
    karst_tasks tasks;
    device opened;
    pipelines shaders;
    word_pool pool;
    tree_mirror mirror;
    scenery sceneries[SCENERIES];
    scenery *set; ///< The present call's.
    sent_table leaps, lighting, emitter_top, emitter_grids;
    uint64_t emitters_revision; ///< Of the grids' part, if that has been sent.
    buffer work;                ///< A band of a picture, or some rays and their hits.
    buffer mailbox;             ///< The CPU's side of that, word for word.
    bounce_table tables[BOUNCE_TABLES];
    _Atomic(uint64_t) finished_on_cpu;
};

/// Refuses a lost device. Unless it fails, the call ends with kst_gpu_end.
karst_status kst_gpu_begin(karst_gpu *gpu, const roster *traced);

/// Sends all that has changed; `job` is NULL for rays. If there is no room, it tries again with nothing else in the
/// pool, and so no gaps.
karst_status kst_gpu_send(karst_gpu *gpu, const roster *traced, const drawing *job, gpu_frame *frame,
                          uint32_t *variant);

karst_status kst_gpu_reserve_work(karst_gpu *gpu, size_t words);

/// Tidies up after a call that came to `status`, and gives that.
karst_status kst_gpu_end(karst_gpu *gpu, karst_status status);

/// The renderer's ways in.
karst_status kst_gpu_draw(karst_gpu *gpu, drawing *job);

karst_status kst_gpu_expose(karst_gpu *gpu, drawing *job, const struct film *exposed);

#endif
