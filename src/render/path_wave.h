// What the CPU's loop over paths shares with the steps that it takes in lanes.
#ifndef KARST_RENDER_PATH_WAVE_H
#define KARST_RENDER_PATH_WAVE_H

#include "render/paths.h"

enum { MOST_LANES = 16 };

typedef struct shadow_queue {
    shadow_ray rays[STAGE_RAYS];
    uint16_t owners[STAGE_RAYS]; ///< Slots.
    uint32_t count;
} shadow_queue;

/// The paths that are under way, each in a slot.
typedef struct path_wave {
    outdoors day;
    const emitter_list *emitters;
    path paths[STAGE_RAYS];
    meeting met[STAGE_RAYS];
    shadow_queue to_sun, to_other; ///< Apart, because the first all run the same way.
} path_wave;

/// Some of a wave's paths, and the numbers of their meetings. The last is repeated to fill the widest vector.
typedef struct path_picks {
    uint32_t count;
    uint32_t slots[STAGE_RAYS + MOST_LANES], met[STAGE_RAYS + MOST_LANES];
} path_picks;

HOT shadow_ray *next_shadow(shadow_queue *queue) { return &queue->rays[queue->count]; }

/// Queues the next ray, unless it has no length.
HOT void keep_shadow(shadow_queue *queue, uint32_t slot) {
    queue->owners[queue->count] = (uint16_t)slot;
    queue->count += next_shadow(queue)->length > 0;
}

HOT bool escapes_in_air(const path *going, const meeting *met) {
    return (going->inside.value == 0) & (met->away >= no_end);
}

/// For a meeting that is not with nothing.
HOT bool bounces_off_matte(const outdoors *day, const path *going, const meeting *met) {
    const substance *stuff = &met->beyond;
    return ((going->inside.value | (met->flags & MET_INSIDE)) == 0) & (going->bounces < day->bounces) &
           (stuff->smoothness + stuff->metal + stuff->transparency + stuff->emission == 0);
}

/// Takes any paths past their meetings one by one, and queues their shadow rays.
void kst_advance_paths(path_wave *wave, const path_picks *picks);

/// As seek_emitter from just off a matte meeting, and queues the ray.
void kst_seek_emitter_from_matte(path_wave *wave, uint32_t slot, const meeting *met, float3 origin, float chance);

#endif
