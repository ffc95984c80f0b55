// A batch of rays, one a thread.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "gpu/contract.h"

layout(local_size_x = GROUP_THREADS) in;

const bool HAS_CAMERA = false, FOLLOWS_TIES = true;

#include "pool.glsl"

#include "scene.glsl"

layout(binding = WORK_BINDING, std430) buffer work_block { uvec4 work[]; };

void main() {
    const uint number = gl_GlobalInvocationID.x;
    if (number >= frame.width) return;
    const gpu_ray given = gpu_ray(uintBitsToFloat(work[3 * number]), uintBitsToFloat(work[3 * number + 1]),
                                  uintBitsToFloat(work[3 * number + 2]));
    steps_left = given.origin_high.w < 0 ? 0 : MOST_STEPS;
    const world_ray ray = world_ray(wide(given.origin_high.xyz, given.origin_low.xyz), widened(given.direction.xyz));
    const scene_landing found = trace_scene(ray, given.origin_high.w, false);
    const uint outcome = DETAILED == 0 || loops_still_run() ? found.landed.outcome : OUTCOME_UNFINISHED;
    const uint hit = frame.colors / 4 + 2 * number;
    work[hit] = uvec4(found.landed.cell, found.landed.value);
    work[hit + 1] = uvec4(outcome, found.landed.face, found.instance, found.landed.inset);
}
