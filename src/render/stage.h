// All that is drawn, as the CPU's light sees it: rays in f32 from an eye, and what they meet.
#ifndef KARST_RENDER_STAGE_H
#define KARST_RENDER_STAGE_H

#include "render/daylight.h"
#include "render/scatter.h"
#include "render/shade.h"
#include "scene/search.h"

/// Takes points into an actor's voxels, counted from the cell that holds the eye so that f32 is enough.
typedef struct actor_frame {
    float3 columns[3], eye;
    int32_t base[3];
} actor_frame;

HOT float3 point_in_frame(const actor_frame *frame, float3 point) {
    return frame->columns[0] * point[0] + frame->columns[1] * point[1] + frame->columns[2] * point[2] + frame->eye;
}

/// An instance, under its number in the roster.
typedef struct actor {
    float3 axes[3];
    float3 back_axes[3]; ///< The world's, along those.
    actor_frame frame;
    const instance *shown; ///< NULL if the number shows nothing.
    trace_target aim;
    dvec3 eye; ///< In the grid.
    float size;
    float clearing; ///< It has nothing this near the eye along its axes, in world units. 0 unless it is a far level.
    float top;      ///< Nor any higher above the eye.
    bool has_frame; ///< Unless it is too far off or too large.
    bool is_level;  ///< Of a grid that is drawn as several.
    bool has_clear; ///< Some material or block of its may let light through.
} actor;

/// A box of the roster's, from the eye.
typedef struct stage_box {
    float3 min, max;
} stage_box;

typedef struct emitter_list emitter_list;

/// Any number of threads may use one.
typedef struct stage {
    outdoors day;
    const query *asked;
    const lighting *tables;
    const emitter_list *emitters; ///< NULL if there are none.
    dvec3 eye;
    bool is_rough; ///< As by KARST_PICTURE_ROUGH.
    uint32_t milliseconds;
    bool has_clear; ///< Some material or block may let light through.
    ARRAY(actor) actors;
    ARRAY(stage_box) boxes;
} stage;

/// Sets up the rest of a stage that has `asked`, `tables`, `eye` and `milliseconds`. Free it even after a failure.
karst_status kst_stage_set(stage *set);

void kst_stage_free(stage *set);

/// The most rays in one call.
enum { STAGE_RAYS = 512 };

typedef struct stage_ray {
    float3 origin, direction; ///< The direction is of unit length.
    const medium *inside;
    float length; ///< What lies farther may be missed.
} stage_ray;

void kst_stage_meet(const stage *set, const stage_ray *rays, uint32_t count, meeting *met);

/// Likewise for up to TILE_PIXELS endless rays, of which neighbours run nearly together. Those in media must already
/// have the ends of those as their meetings.
void kst_stage_meet_together(const stage *set, const stage_ray *rays, uint32_t count, meeting *met);

/// Finds the hits of some such rays on an actor that has a frame and voxels. Of a miss, only the value is set.
void kst_stage_trace_fan(const stage *set, const actor *placed, const stage_ray *rays, const uint16_t *chosen,
                         uint32_t count, karst_hit *hits);

/// Follows shadow rays, none of which has a length of 0, to their ends, and gives the light that each brings. Returns
/// how many rays that took.
uint64_t kst_stage_shade(const stage *set, shadow_ray *shadows, uint32_t count, float3 *light, meeting *scratch);

/// Fills in a meeting but for `away`, from a hit on an actor and the point in its cell.
void kst_stage_describe(const stage *set, uint32_t number, const karst_hit *hit, float3 point, meeting *met);

HOT void meet_nothing(meeting *met) {
    met->away = no_end;
    met->normal = float3_all(0);
    met->voxel_size = 0;
}

/// Finds where a ray's medium ends, which is not within so many voxels.
void kst_stage_leave(const stage *set, const stage_ray *ray, float within, meeting *met);

/// Fills in a meeting from a way out that has been found, and the point in its cell.
void kst_stage_describe_end(const stage *set, const stage_ray *ray, const way_out *found, float3 point, meeting *met);

HOT float3 float3_of_dvec3(dvec3 a) { return float3_of((float)a.x, (float)a.y, (float)a.z); }

HOT float3 direction_in_actor(const actor *placed, float3 direction) {
    const float3 *axes = placed->back_axes;
    return axes[0] * direction[0] + axes[1] * direction[1] + axes[2] * direction[2];
}

HOT dvec3 point_in_actor(const actor *placed, float3 point) {
    const float3 voxels = direction_in_actor(placed, point) / placed->size;
    return dvec3_add(placed->eye, (dvec3){voxels[0], voxels[1], voxels[2]});
}

/// Where a point lies in a cell of an actor's, from 0 to 1.
HOT float3 point_in_cell(const actor *placed, float3 point, karst_ivec3 cell) {
    if (!placed->has_frame) return float3_of_dvec3(dvec3_sub(point_in_actor(placed, point), dvec3_of_ivec3(cell)));
    const int32_t *base = placed->frame.base;
    return point_in_frame(&placed->frame, point) -
           float3_of(from_int(cell.x - base[0]), from_int(cell.y - base[1]), from_int(cell.z - base[2]));
}

HOT float3 linear_color(const lighting *tables, karst_voxel look) {
    return float3_of(tables->decode[look_byte(look, 0)], tables->decode[look_byte(look, 1)],
                     tables->decode[look_byte(look, 2)]);
}

#endif
