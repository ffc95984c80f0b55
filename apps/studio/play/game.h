// What the files of play share.
//
// A script may despawn or change anything between two frames, so only ids are kept, and each is checked before use.
// Lengths are written in paces: a pace is a metre to the player, and `player.pace` world units.
#ifndef STUDIO_GAME_H
#define STUDIO_GAME_H

#include "lens.h"
#include "speaker.h"

#include <karst/character.h>
#include <karst/destruction.h>
#include <karst/place.h>

/// Returns the status of a call that fails.
#define ATTEMPT(call)                                                                                                  \
    do {                                                                                                               \
        const karst_status attempted = (call);                                                                         \
        if (attempted != KARST_OK) return attempted;                                                                   \
    } while (0)

#define STEP_SECONDS (1.0 / 60)
#define UPWARDS ((vector){0, 1, 0})

enum { MOST_BOMBS = 16, MOST_PIECES = 96, MOST_PARTICLES = 512, MOST_LOOKS = 32, LIMB_COUNT = 4 };

typedef struct player {
    karst_entity entity;
    karst_character is; ///< As of the latest step.
    vector before;      ///< Where it was a step earlier.
    double pace;
    double voxel; ///< Of the ground that it landed on, or 0 for a character of the scene's own.
    vector home;
    double floor;  ///< Below this height it may have left the world.
    double stride; ///< The steps that it has taken.
    bool is_running, wants_jump;
} player;

typedef struct sight {
    double heading, pitch; ///< In degrees: clockwise from -Z, and upwards.
    double lag;            ///< How far the eye is still below the player's, after a ledge.
    double boom;           ///< The share of the way to its third-person place that the camera has gone.
    double shake;          ///< In paces.
    vector feet, eye;      ///< Between the latest two steps.
    bool is_behind, is_under_water;
} sight;

typedef struct figure {
    karst_entity root, limbs[LIMB_COUNT];
    double heading, swing;
    bool is_hidden;

    // What a character of the scene's own shows. With any of this, it needs no figure.
    karst_placed_grid own_grid;
    karst_entity own_looks[MOST_LOOKS];
    size_t own_look_count;
} figure;

typedef struct bomb {
    karst_entity entity;
    double fuse; ///< The seconds that are left.
} bomb;

typedef struct wreckage {
    bomb bombs[MOST_BOMBS];
    karst_entity pieces[MOST_PIECES];
    size_t next_bomb, next_piece; ///< In these rings, the oldest gives way.
    vector blast;                 ///< The latest.
    double push_left;             ///< The seconds for which that still pushes what comes loose.
} wreckage;

typedef enum particle_kind { PARTICLE_CHIP, PARTICLE_FIRE, PARTICLE_SMOKE } particle_kind;

typedef struct particle {
    particle_kind kind;
    uint32_t color; ///< 0xRRGGBB.
    vector position, velocity;
    double size, age, life;
} particle;

typedef struct game {
    studio *app;
    karst_scene *scene;
    karst_physics *physics;
    speaker *speaker;

    double began, seen; ///< The clock at the first frame and at the latest.
    double owed;        ///< The seconds that no step has covered yet.
    uint64_t hash;      ///< Of the scene when the picture last heard of it.
    uint32_t serial;    ///< Of the scene when its grids last got colliders.
    uint64_t random;
    bool has_input; ///< The keys and the mouse are the player's, and were in the frame before.

    player player;
    sight sight;
    figure figure;
    karst_aim aim;
    double rest_left; ///< The seconds until a button that is held works again.
    wreckage wreckage;
    particle particles[MOST_PARTICLES];
    size_t next_particle;
} game;

static inline bool is_key_held(const game *now, SDL_Scancode key) {
    return now->has_input && now->app->input.keys[key];
}

static inline bool is_key_pressed(const game *now, SDL_Scancode key) {
    return now->has_input && now->app->input.now.key.scancode == key;
}

/// The share of its way that something goes in `seconds`, if it closes in at a rate.
static inline double eased(double rate, double seconds) { return 1 - exp(-rate * seconds); }

// things.c: entities and their grids.

/// How an entity's grid lies in the world.
typedef struct placing {
    karst_grid *grid; ///< NULL if it shows none.
    karst_grid_id id;
    karst_transform world;
    double voxel_size, voxel; ///< Before and after scaling.
} placing;

placing placing_of(const karst_scene *scene, karst_entity entity);
vector placing_to_world(const placing *placed, vector in_cells);
karst_ivec3 placing_cell_at(const placing *placed, vector position);
karst_quat reversed(karst_quat turn);

bool has_component(const karst_scene *scene, karst_entity entity, const char *name);

/// As karst_scene_next_with, for one type by its name. It gives none at the end.
karst_entity next_with(const karst_scene *scene, const char *name, karst_entity after);

/// The flags of a block, and 0 for a colour.
uint32_t flags_of(const karst_grid *grid, karst_voxel value);

/// Spawns an entity that shows a grid, of which it destroys the caller's handle.
karst_status spawn_showing(karst_scene *scene, karst_grid *grid, double voxel_size, const karst_entity_desc *desc,
                           karst_entity *entity);

/// Despawns an entity if it exists, and removes its grid unless another shows that.
void discard(karst_scene *scene, karst_entity entity);

/// A filter for queries, whose user is the game: it leaves out the player and the bombs.
bool is_scenery(void *now, karst_entity entity);

/// The first scenery along a direction. `flags` are karst_scene_aim's.
karst_aim look_along(game *now, vector from, vector direction, double reach, uint32_t flags);

/// Gives a collider to each grid that has none, so that bodies land on it.
karst_status make_ground_solid(game *now);

// landing.c

/// Chooses the player's size and home from the studio's camera.
void choose_landing(game *now);

/// Finds ground to stand on below a point, or near that.
bool find_footing(game *now, vector from, vector *feet);

/// The nearest pace at which voxels are neither too large to climb nor too many to dig.
double fitting_pace(double wanted, double voxel);

// player.c

/// Takes the scene's own character, or makes one.
karst_status player_enter(game *now);

/// Reads the keys, after making the player anew if it is gone.
karst_status player_steer(game *now);

/// After each step.
karst_status player_follow(game *now);

// sight.c

vector sight_forward(const sight *view);

/// Turns by the mouse and the arrow keys.
void sight_turn(game *now, double seconds);

/// Sets the studio's camera and tint.
karst_status sight_place(game *now, double seconds);

// figure.c

/// Notes what a character of the scene's own shows.
void figure_adopt(game *now);

karst_status figure_pose(game *now, double seconds);

// hands.c

/// Aims, and digs, builds or picks as the buttons say.
karst_status hands_work(game *now, double seconds);

// crater.c

/// Blasts a ball out of one entity or, with none, out of all scenery. Water runs into the hole.
karst_status make_crater(game *now, karst_entity only, vector center, double radius);

// bombs.c

bool is_bomb(const game *now, karst_entity entity);
karst_status bombs_throw(game *now);

/// After each step: takes in what came loose or collided, and sets bombs off.
karst_status wreckage_follow(game *now);

// particles.c

/// Throws `count` particles like this one in all directions, at up to `speed`.
void particles_scatter(game *now, particle like, size_t count, double speed);

/// Moves them, and draws them over the picture.
void particles_draw(game *now, double seconds);

// hud.c

void hud_draw(game *now);

#endif
