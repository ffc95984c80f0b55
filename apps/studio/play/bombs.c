// Bombs, and the pieces and debris that they and digging bring down.
#include "game.h"

/// In paces. A throw's speed is that which would carry it this far on the level, at its best.
static const double bomb_radius = 0.22, throw_range = 42, blast_radius = 3.6, push_radius = 10;
static const double fuse_seconds = 4, push_seconds = 0.5;

/// A blast gives this speed, in paces a second, to what is at its middle and no larger than this many cubic paces.
static const double push_speed = 12, light_volume = 30;

/// In paces. A piece that is as fast as from a fall this deep has left the world.
static const double lost_depth = 512;

enum { BOMB_RADIUS_VOXELS = 3, MOST_DEBRIS_A_STEP = 48, MOST_IMPACTS_A_STEP = 2 };

bool is_bomb(const game *now, karst_entity entity) {
    for (size_t i = 0; i < MOST_BOMBS; i++) {
        if (now->wreckage.bombs[i].entity.id == entity.id) return true;
    }
    return false;
}

static karst_status make_bomb_grid(karst_grid **grid) {
    ATTEMPT(karst_grid_create(NULL, grid));
    const karst_ivec3 tip = {0, BOMB_RADIUS_VOXELS + 1, 0};
    karst_status status =
        karst_grid_fill_ball(*grid, (karst_ivec3){0}, BOMB_RADIUS_VOXELS + 0.3, KARST_RGB(44, 44, 52), NULL);
    if (status == KARST_OK)
        status = karst_grid_fill_box(*grid, (karst_ivec3){-4, 0, -4}, (karst_ivec3){4, 0, 4}, KARST_RGB(224, 48, 32),
                                     KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT));
    if (status == KARST_OK) status = karst_grid_set(*grid, tip, KARST_RGB(255, 220, 120), NULL);
    if (status != KARST_OK) karst_grid_destroy(*grid);
    return status;
}

static bool passes_bombs(void *now, const karst_passage *passage) { return is_bomb(now, passage->entity); }

karst_status bombs_throw(game *now) {
    const double pace = now->player.pace, voxel = bomb_radius * pace / (BOMB_RADIUS_VOXELS + 0.5);
    const vector forward = sight_forward(&now->sight);
    const double room = look_along(now, now->sight.eye, forward, 2 * pace, 0).distance - 2 * bomb_radius * pace;
    const vector at = plus(now->sight.eye, scaled(forward, fmax(0, fmin(room, pace))));
    karst_physics_settings world = {.struct_size = sizeof world};
    ATTEMPT(karst_scene_physics(now->scene, &world));
    const double speed = sqrt(throw_range * pace * fmax(length_of(world.gravity), 1));
    const vector velocity = plus(now->player.is.velocity, scaled(plus(forward, scaled(UPWARDS, 0.1)), speed));

    bomb *thrown = &now->wreckage.bombs[now->wreckage.next_bomb++ % MOST_BOMBS];
    karst_grid *grid = NULL;
    discard(now->scene, thrown->entity);
    *thrown = (bomb){.fuse = fuse_seconds * sqrt(pace)}; // As the time of its flight grows.
    ATTEMPT(make_bomb_grid(&grid));
    ATTEMPT(spawn_showing(now->scene, grid, voxel,
                          KARST_DESC(karst_entity_desc, .name = "bomb", .transform = KARST_AT(at.x, at.y, at.z)),
                          &thrown->entity));
    ATTEMPT(
        karst_entity_set_collider(now->scene, thrown->entity,
                                  KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL, .radius = bomb_radius * pace,
                                             .center = {voxel / 2, voxel / 2, voxel / 2})));
    ATTEMPT(karst_physics_set_passable(now->physics, passes_bombs, now));
    speaker_play(now->speaker, SOUND_THROW, 1);
    return karst_entity_set_body(
        now->scene, thrown->entity,
        KARST_DESC(karst_body, .density = 3000, .velocity = velocity, .spin = scaled(cross(UPWARDS, forward), 9)));
}

/// What the latest blast adds to the velocity of something light. It lifts a little, which reads better than a slide.
static vector push_at(const game *now, vector position) {
    const double pace = now->player.pace;
    const vector away = plus(minus(position, now->wreckage.blast), scaled(UPWARDS, pace));
    const double distance = fmax(length_of(away), pace / 16);
    return scaled(away, fmax(0, 1 - distance / (push_radius * pace)) * push_speed * sqrt(pace) / distance);
}

static karst_status push_body(game *now, karst_entity entity) {
    karst_mass mass = {.struct_size = sizeof mass};
    ATTEMPT(karst_physics_mass(now->physics, entity, &mass));
    if (mass.mass == 0) return KARST_OK;
    // It strikes the near side, so that the body tumbles.
    const vector towards = minus(now->wreckage.blast, mass.center);
    const vector struck = plus(mass.center, scaled(towards, 0.2 * cbrt(mass.volume) / fmax(length_of(towards), 1e-9)));
    const double share = fmin(1, light_volume * pow(now->player.pace, 3) / mass.volume);
    const karst_impulse blow = {
        .entity = entity, .linear = scaled(push_at(now, struck), mass.mass * share), .point = struck, .at_point = 1};
    return length_of(blow.linear) > 0 ? karst_physics_push(now->physics, &blow, 1) : KARST_OK;
}

/// From 1 nearby, falling with distance.
static double loudness_at(const game *now, vector position, double carrying_paces) {
    return 1 / (1 + length_of(minus(position, now->sight.eye)) / (carrying_paces * now->player.pace));
}

static void show_blast(game *now, vector center) {
    const double pace = now->player.pace;
    for (int i = 0; i < 14; i++) {
        const vector way = {sin(i * 2.4), i / 7.0 - 1, cos(i * 2.4)};
        const karst_aim hit = look_along(now, center, way, blast_radius * pace, 0);
        if (!hit.entity.id) continue;
        const karst_voxel look =
            karst_blocks_look(karst_grid_blocks(placing_of(now->scene, hit.entity).grid), hit.value);
        particles_scatter(now, (particle){PARTICLE_CHIP, look, center, scaled(UPWARDS, 9 * pace), 0.3 * pace, 0, 1.4},
                          7, 13 * pace);
    }
    particles_scatter(now, (particle){PARTICLE_SMOKE, 0x585450, center, scaled(UPWARDS, 3 * pace), 2 * pace, 0, 1.3},
                      14, 11 * pace);
    particles_scatter(now, (particle){PARTICLE_FIRE, 0xF05818, center, {0, 0, 0}, 1.5 * pace, 0, 0.45}, 24, 20 * pace);
    particles_scatter(now, (particle){PARTICLE_FIRE, 0xFFC860, center, {0, 0, 0}, pace, 0, 0.3}, 16, 14 * pace);
    speaker_play(now->speaker, SOUND_BLAST, loudness_at(now, center, 40));
    now->sight.shake = 0.25 * loudness_at(now, center, 10);
}

static karst_status explode(game *now, bomb *spent) {
    const vector center = placing_of(now->scene, spent->entity).world.position;
    discard(now->scene, spent->entity);
    *spent = (bomb){0};
    show_blast(now, center);
    ATTEMPT(make_crater(now, (karst_entity){0}, center, blast_radius * now->player.pace));
    now->wreckage.blast = center;
    now->wreckage.push_left = push_seconds;
    for (karst_entity each = {0}; (each = next_with(now->scene, "karst.body", each)).id;) ATTEMPT(push_body(now, each));
    return KARST_OK;
}

static void hear_contacts(game *now) {
    size_t count = 0, heard = 0;
    const karst_contact_event *events = karst_physics_events(now->physics, &count);
    for (const karst_contact_event *event = events; event && event < events + count; event++) {
        if (event->change != KARST_CONTACT_BEGAN) continue;
        for (bomb *each = now->wreckage.bombs; each < now->wreckage.bombs + MOST_BOMBS; each++) {
            if (each->entity.id == event->first.id || each->entity.id == event->second.id) each->fuse = 0;
        }
        const double force = fmin(1, event->speed / (8 * sqrt(now->player.pace)));
        if (force > 0.2 && heard++ < MOST_IMPACTS_A_STEP)
            speaker_play(now->speaker, SOUND_IMPACT, force * loudness_at(now, event->point, 16));
    }
}

static void scatter_debris(game *now, const karst_wreckage *loose) {
    const size_t stride = loose->debris_count / MOST_DEBRIS_A_STEP + 1;
    for (size_t i = 0; i < loose->debris_count; i += stride) {
        const karst_debris *bit = &loose->debris[i];
        const karst_grid *source = placing_of(now->scene, bit->source).grid;
        if (!source) continue;
        const vector push = now->wreckage.push_left > 0 ? push_at(now, bit->position) : (vector){0};
        const particle chip = {PARTICLE_CHIP,           karst_blocks_look(karst_grid_blocks(source), bit->value),
                               bit->position,           plus(bit->velocity, push),
                               .size = bit->size * 0.7, .life = 1.2};
        particles_scatter(now, chip, 1, 2 * now->player.pace);
    }
}

static karst_status take_pieces(game *now, const karst_wreckage *loose) {
    wreckage *all = &now->wreckage;
    for (size_t i = 0; i < loose->piece_count; i++) {
        karst_entity *kept = &all->pieces[all->next_piece++ % MOST_PIECES];
        discard(now->scene, *kept);
        *kept = loose->pieces[i].entity;
        if (all->push_left > 0) ATTEMPT(push_body(now, *kept));
    }
    for (size_t i = 0; i < MOST_PIECES; i++) {
        const placing piece = placing_of(now->scene, all->pieces[i]);
        karst_body body = {.struct_size = sizeof body};
        if (!piece.grid || karst_entity_body(now->scene, all->pieces[i], &body) != KARST_OK) continue;
        if (body.velocity.y < -sqrt(2 * 9.81 * lost_depth * now->player.pace)) discard(now->scene, all->pieces[i]);
    }
    return KARST_OK;
}

karst_status wreckage_follow(game *now) {
    karst_wreckage loose = {.struct_size = sizeof loose};
    ATTEMPT(karst_physics_wreckage(now->physics, &loose));
    hear_contacts(now);
    scatter_debris(now, &loose);
    ATTEMPT(take_pieces(now, &loose));
    now->wreckage.push_left -= STEP_SECONDS;
    for (bomb *each = now->wreckage.bombs; each < now->wreckage.bombs + MOST_BOMBS; each++) {
        each->fuse -= STEP_SECONDS;
        if (each->fuse <= 0 && karst_entity_exists(now->scene, each->entity)) ATTEMPT(explode(now, each));
    }
    return KARST_OK;
}
