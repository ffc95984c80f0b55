// Chips, fire and smoke. They are no part of the scene, but are drawn over its picture wherever the eye can see them.
#include "game.h"

static const double chip_gravity = 22, puff_drag = 5;

/// A chip that passes the eye would fill the picture. This is its greatest share of the height.
static const double most_chip_size = 0.06;

/// From -1 to 1.
static double jitter(game *now) { return next_noise(&now->random); }

void particles_scatter(game *now, particle like, size_t count, double speed) {
    for (size_t i = 0; i < count; i++) {
        particle *made = &now->particles[now->next_particle++ % MOST_PARTICLES];
        vector way;
        do {
            way = (vector){jitter(now), jitter(now), jitter(now)};
        } while (dot(way, way) > 1);
        *made = like;
        made->velocity = plus(like.velocity, scaled(way, speed));
        made->position = plus(like.position, scaled(way, like.size));
        made->size *= 1 + 0.35 * jitter(now);
        made->life *= 1 + 0.3 * jitter(now);
    }
}

static uint32_t shaded(const studio *app, uint32_t color, double light, double opacity) {
    uint32_t result = (uint32_t)(255 * opacity) << 24;
    for (unsigned channel = 0; channel < 3; channel++) {
        const unsigned shift = 16 - 8 * channel;
        result |= (uint32_t)fmin(255, (color >> shift & 0xFF) * light * app->tint[channel]) << shift;
    }
    return result;
}

/// A hexagon of three shades reads as a cube.
static void draw_chip(const studio *app, const particle *chip, point at, double radius) {
    static const double lights[] = {0.9, 0.7, 0.5};
    const double spin = chip->life * 100 + chip->age * 7;
    radius = fmin(radius, most_chip_size * app->picture.height) * fmin(1, 5 * (chip->life - chip->age));
    for (int face = 0; face < 3; face++) {
        point corners[4] = {at};
        for (int i = 0; i < 3; i++) {
            const double angle = spin + (2 * face + i) * 60 * RADIANS_PER_DEGREE;
            corners[i + 1] = (point){at.x + (float)(radius * cos(angle)), at.y + (float)(radius * sin(angle))};
        }
        gui_draw_polygon(corners, 4, shaded(app, chip->color, lights[face], 1));
    }
}

static void draw_particle(game *now, const particle *each) {
    const studio *app = now->app;
    const vector way = minus(each->position, app->camera.eye);
    const double distance = length_of(way) - each->size / 2, spent = each->age / each->life;
    point at;
    if (distance <= 0 || !lens_project(app, each->position, &at) || !rect_holds(app->picture, at) ||
        look_along(now, app->camera.eye, way, distance, 0).entity.id)
        return;
    const double radius = each->size / 2 / lens_scale(app, each->position);
    if (each->kind == PARTICLE_CHIP) {
        draw_chip(app, each, at, radius * 1.4);
        return;
    }
    const bool is_fire = each->kind == PARTICLE_FIRE;
    const double light = is_fire ? 1.8 - 1.3 * spent : 1, opacity = (is_fire ? 0.7 : 0.4) * (1 - spent);
    gui_draw_circle(at, (float)(radius * (0.6 + spent)), shaded(app, each->color, light, opacity), 0);
}

void particles_draw(game *now, double seconds) {
    for (size_t i = 0; i < MOST_PARTICLES; i++) {
        particle *each = &now->particles[(now->next_particle + i) % MOST_PARTICLES];
        if (each->age >= each->life) continue;
        draw_particle(now, each);
        if (each->kind == PARTICLE_CHIP) {
            each->velocity.y -= chip_gravity * now->player.pace * seconds;
        } else {
            each->velocity = scaled(each->velocity, 1 - eased(puff_drag, seconds));
        }
        each->position = plus(each->position, scaled(each->velocity, seconds));
        each->age += seconds;
        studio_wake_in(now->app, 0);
    }
}
