// The parts of the web page's module, a file each. web.c joins them.
#ifndef KARST_WEB_PARTS_H
#define KARST_WEB_PARTS_H

#include "web.h"

#include "cli/placements.h"
#include "painter/painter.h"
#include "painter/vector.h"

#include <karst/character.h>
#include <karst/map.h>
#include <karst/place.h>
#include <karst/render.h>
#include <karst/stream.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const vector UPWARDS = {0, 1, 0};

static inline double clamped(double value, double least, double most) { return fmin(fmax(value, least), most); }

// screen.c: the picture's size, its cameras and the clock.

typedef struct screen {
    uint32_t width, height; ///< In CSS pixels.
    double density;
} screen;

/// In degrees: from -Z towards +X, and up.
typedef struct bearing {
    double heading, pitch;
} bearing;

vector bearing_forward(bearing way);
vector bearing_right(bearing way);
bearing bearing_of(vector direction);
void bearing_turn(bearing *way, double right, double up);

/// The field of view is that of the shorter side, so that turning a phone shows as much.
karst_camera screen_camera(screen view, vector eye, vector target, double fov_degrees);

/// Keeps the pixels if the size is the same.
problem image_resize(web_image *image, double width, double height);

/// In seconds.
double clock_now(void);

// stage.c: a scene, and what moves in it.

typedef struct land {
    karst_grid *grid;
    karst_stream *stream;
    double voxel_size;
    karst_viewer eye, middle;
} land;

typedef struct stage {
    karst_scene *scene;
    karst_physics *physics;
    land *lands; ///< One for each endless grid.
    size_t land_count;
    bool is_demo;
    karst_dbox bounds; ///< As it was opened. Only for a scene with no lands.
    double pace;       ///< What a metre is to a walker here, in world units.
    karst_entity walker, dropped;
    bool has_landed;   ///< Whether the latest dropped block has touched anything.
    bool is_moving;    ///< Whether bodies are awake, or may have been cut loose.
    uint64_t revision; ///< It rises whenever anything would look different.
    uint64_t dug, built;
    karst_stream_stats streamed; ///< Summed over the lands.
} stage;

/// Takes the scene. If it fails, release the stage all the same.
problem stage_start(stage *set, karst_scene *scene);
void stage_release(stage *set);
problem stage_step(stage *set, double seconds);

/// Adds an entity that shows a grid, and gives up the caller's handle on that.
problem show_grid(karst_scene *scene, karst_grid *grid, double voxel_size, const karst_entity_desc *desc,
                  karst_entity *entity);

/// The grid that an entity shows, and where. Its `grid` is NULL if there is none.
placement placement_of_entity(const karst_scene *scene, karst_entity entity);

/// A failure is a miss.
karst_aim stage_aim(const stage *set, vector from, vector direction, double reach, uint32_t flags);

// lands.c: streaming.

/// In voxels: how far full detail goes around the eye, and how far the coarsest level then goes.
enum { EYE_DETAIL = 96, FAR_LEVELS = 5, EYE_DISTANCE = EYE_DETAIL << FAR_LEVELS };

problem lands_start(stage *set, const placements *shown);
void lands_release(stage *set);

/// Loads for about this long: around the eye, and around `middle` unless that is NULL.
problem lands_stream(stage *set, vector eye, const vector *middle, double seconds);

// files.c

problem stage_open(stage *set, const uint8_t *bytes, size_t size);
problem stage_save(const stage *set, web_format format, web_file *file);

// orbit.c

typedef struct orbit {
    vector pivot;
    bearing way;
    double distance, farthest;
} orbit;

problem orbit_start(orbit *path, const stage *set);
void orbit_pan(orbit *path, screen view, double right, double down);
void orbit_zoom(orbit *path, const stage *set, double factor);
karst_camera orbit_camera(const orbit *path, const stage *set, screen view);

// walker.c

typedef struct walker {
    karst_character is; ///< The scene has a copy only while it walks, so a saved file has none.
    bearing way;
    vector home;
    bool has_home, is_moving;
    double eye_y; ///< It follows a step up smoothly.
    double ahead, right;
    bool runs, jumps;
} walker;

/// Finds a place to stand, near what a camera looks at.
problem walker_land(walker *self, const stage *set, const karst_camera *camera);
problem walker_step(walker *self, stage *set, double seconds);
void walker_leave(stage *set);
karst_camera walker_camera(const walker *self, screen view);

// hands.c

typedef struct hands {
    const karst_blocks *stock;
    karst_voxel block; ///< Of the stock.
    karst_camera camera;
    const karst_character *walker; ///< NULL from orbit.
} hands;

problem hands_act(const hands *with, stage *set, web_action action);

// tracer.c

typedef struct tracer {
    karst_renderer *renderer;
    web_image image;
    karst_camera camera; ///< This and the next are what it is drawing.
    uint64_t revision;
    double draft_cost; ///< Seconds a pixel.
    double rested;     ///< Seconds since they changed.
    uint32_t pass, light_frames, row;
    bool is_done;
} tracer;

/// Draws a draft if anything has changed, and otherwise refines. `*finished` is set when there is a picture to show.
problem tracer_advance(tracer *rays, const stage *set, const karst_camera *camera, screen view, double seconds,
                       const web_image **finished);
double tracer_progress(const tracer *rays);
void tracer_release(tracer *rays);

// chart.c

typedef struct chart {
    karst_map *map;
    karst_grid *flattened; ///< Of a scene that has no one grid to show.
    placement placed;
    web_image image;
    uint64_t revision;
    double x, z, scale; ///< The middle in voxels, and the pixels along one.
    karst_map_stats stats;
} chart;

/// Shows all of the scene or, if it is endless, what is around a point.
problem chart_start(chart *plan, const stage *set, screen view, vector around);
void chart_pan(chart *plan, double right, double down);
problem chart_draw(chart *plan, const stage *set, screen view, double seconds);

/// Where a point of the world is, as x and z in pixels from the middle.
vector chart_locate(const chart *plan, vector point);
void chart_release(chart *plan);

#endif
