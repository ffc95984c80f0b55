// Exposes a film. A thread follows some of one pixel's paths, and begins each as soon as the last has ended.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "gpu/contract.h"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

#include "walker.glsl"

layout(binding = WORK_BINDING, std430) buffer film_block { vec4 film[]; };

/// What the present path met first: its direction and how far it went, and the normal. They would crowd the registers.
shared vec4 first_sights[2][GROUP_THREADS];

void add_to_film(uint quad, path ended, bool is_first) {
    grain sums = grain(0, no_end, 0, 0, vec3(0), vec3(0), vec3(0));
    if (!is_first) {
        const vec4 head = film[quad];
        sums = grain(head.x, head.y, head.z, head.w, film[quad + 1].xyz, film[quad + 2].xyz, film[quad + 3].xyz);
    }
    const vec4 way = first_sights[0][gl_LocalInvocationIndex];
    grain_add(sums, stage.day, stage.glass, ended.light, ended.guide, way.xyz,
              first_sights[1][gl_LocalInvocationIndex].xyz, way.w);
    film[quad] = vec4(sums.squares, sums.depth, sums.away, sums.hits);
    film[quad + 1] = vec4(sums.light, 0);
    film[quad + 2] = vec4(sums.guide, 0);
    film[quad + 3] = vec4(sums.normal, 0);
}

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    const uint row = frame.first_row + pixel.y;
    if (pixel.x >= frame.width || row >= frame.end_row) return;
    walker going = idle_walker();
    bool is_new = false;
    for (uint turn = stage.first_turn; turn < stage.end_turn && !is_void;) {
        if (has_ended(going)) {
            const dice thrower = dice_of(row * frame.width + pixel.x, turn, stage.glass.seed);
            const lens_ray ray = ray_of_pixel(stage.glass, pixel.x, row, thrower);
            going.ray = path_from(ray.origin, ray.direction, thrower);
            steps_left = MOST_LIGHT_STEPS;
            is_new = true;
        }
        const vec3 direction = going.ray.direction;
        const meeting met = meet_next(going);
        advance(going, met);
        if (is_new) {
            first_sights[0][gl_LocalInvocationIndex] = vec4(direction, met.away);
            first_sights[1][gl_LocalInvocationIndex].xyz = normal_seen(met, direction);
            is_new = met.away == 0;
        }
        if (has_ended(going))
            add_to_film(frame.colors / 4 + GRAIN_QUADS * (pixel.y * frame.width + pixel.x), going.ray, turn++ == 0);
    }
    if (!settle_rays()) mark_unfinished(pixel);
}
