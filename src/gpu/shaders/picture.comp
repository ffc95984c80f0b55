// A picture, one pixel a thread.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "pool.glsl"

// As one row, so that the tracer's loop need not work out a thread's number.
layout(local_size_x = GROUP_SIDE * PICTURE_GROUP_ROWS) in;

const bool HAS_CAMERA = true;
const bool FOLLOWS_TIES = ((VARIANT & VARIANT_TIES) | (1 - LONE)) != 0;
const bool ANTIALIASED = (VARIANT & VARIANT_ANTIALIASED) != 0;
const bool COUNTS_READS = (VARIANT & VARIANT_READS) != 0;

#include "scene.glsl"
#include "shade.glsl"
#include "work.glsl"

/// What one ray sees.
struct sight {
    uint outcome;
    uint look;
    float glow;
    vec3 normal;
    float depth, away; ///< Along the camera's axis and along the ray, in world units.
};

vec3 turned_direction(vec2 offset) {
    precise vec3 direction = (frame.forward.xyz + frame.right.xyz * offset.x) + frame.down.xyz * offset.y;
    return direction;
}

sight sight_of(gpu_instance shown, landing landed, float depth, vec3 direction) {
    float glow;
    const uint look = look_of(grid_of(shown), landed, glow);
    return sight(OUTCOME_HIT, look, glow, world_normal(shown, landed.face), depth, depth * length(direction));
}

sight no_sight(uint outcome) { return sight(outcome, 0, 0, vec3(0), FAR_AWAY, FAR_AWAY); }

#if LONE
sight see(vec2 offset) {
    const vec3 direction = turned_direction(offset);
    const course ray = plot_course(frame.lone_plane.xyz, frame.lone_offset.xyz, direction, 1);
    const landing landed = trace_grid(grid_of(frame.lone), ray, FAR_AWAY);
    if (landed.outcome != OUTCOME_HIT) return no_sight(landed.outcome);
    return sight_of(frame.lone, landed, landed.time * frame.lone_offset.w, direction);
}
#else
world_ray camera_ray(vec2 offset) {
    const wide eye = wide(frame.eye_high.xyz, frame.eye_low.xyz),
               forward = wide(frame.forward.xyz, frame.forward_low.xyz);
    const wide aside = wide_sum(wide_product(wide(frame.right.xyz, frame.right_low.xyz), widened(offset.xxx)),
                                wide_product(wide(frame.down.xyz, frame.down_low.xyz), widened(offset.yyy)));
    if (frame.forward.w != 0) return world_ray(wide_sum(eye, aside), forward);
    const vec3 direction = turned_direction(offset);
    return world_ray(eye, wide(direction, wide_sum(wide_sum(forward, aside), widened(-direction)).high));
}

sight see(vec2 offset) {
    const world_ray ray = camera_ray(offset);
    scene_landing found = scene_landing(no_landing(OUTCOME_UNFINISHED), 0, 0);
    // The heat map traces a hit's ray again, to count all that it reads up to there. One call keeps the code small.
    uint outcome = OUTCOME_UNFINISHED;
    for (uint pass = 0; pass < 2; pass++) {
        reads = 0;
        const scene_landing traced =
            trace_scene(ray, pass == 0 ? FAR_AWAY : found.landed.time * READS_MARGIN, pass == 1);
        if (pass == 0) found = traced;
        if (pass == 1 || !COUNTS_READS || traced.landed.outcome != OUTCOME_HIT) {
            outcome = traced.landed.outcome == OUTCOME_UNFINISHED ? OUTCOME_UNFINISHED : found.landed.outcome;
            break;
        }
    }
    if (outcome != OUTCOME_HIT) return no_sight(outcome);
    return sight_of(read_instance(found.instance), found.landed, found.landed.time, ray.direction.high);
}
#endif

uint plain_color(sight seen) {
    if (COUNTS_READS) return heat_color(reads);
    if (seen.outcome != OUTCOME_HIT) return 0;
    if (frame.mode == MODE_FLAT) return flat_color(seen.look);
    if (frame.mode == MODE_NORMAL) return normal_color(seen.normal.x, seen.normal.y, seen.normal.z);
    return depth_color(seen.away, frame.nearest, frame.depth_span);
}

void main() {
    const uvec2 in_group = uvec2(gl_LocalInvocationIndex % GROUP_SIDE, gl_LocalInvocationIndex / GROUP_SIDE);
    const uvec2 pixel = gl_WorkGroupID.xy * uvec2(GROUP_SIDE, PICTURE_GROUP_ROWS) + in_group;
    if (pixel.x >= frame.width || frame.first_row + pixel.y >= frame.end_row) return;
    const uint side = ANTIALIASED ? frame.antialias : 1;
    const uvec2 first_sample = uvec2(pixel.x, frame.first_row + pixel.y) * side;
    precise vec3 light = vec3(0);
    float depth = FAR_AWAY;
    uint finished = 0;
    sight seen;
    for (uint i = 0; i < side * side; i++) {
        const vec2 offset = vec2(first_sample + uvec2(i % side, i / side)) + 0.5 - frame.middle.xy;
        steps_left = MOST_STEPS;
        reads = 0;
        seen = see(offset);
        finished += uint(seen.outcome != OUTCOME_UNFINISHED);
        depth = min(depth, seen.depth);
        if (frame.mode != MODE_SHADED) break;
        light += seen.outcome == OUTCOME_HIT ? surface_light(seen.look, seen.normal, seen.glow) : sky_light(offset);
    }
    if (finished < side * side || (DETAILED == 1 && !loops_still_run())) mark_unfinished(pixel);

    store_pixel(pixel, frame.mode == MODE_SHADED ? encoded(light * frame.middle.z) : plain_color(seen), depth);
}
