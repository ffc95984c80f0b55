// The environment: the sun, the sky and the fog that light a scene, and how that light becomes pixels. See scene.h for
// threads.
#ifndef KARST_LIGHT_H
#define KARST_LIGHT_H

#include "scene.h"

/// What a ray sees when it hits nothing.
typedef int32_t karst_sky;
enum {
    KARST_SKY_DAY = 0,   ///< Blue overhead and pale at the horizon. It and the sun redden and fade as the sun sets.
    KARST_SKY_PLAIN = 1, ///< One colour in every direction, below too.
};

/// How light that is brighter than white becomes a pixel.
typedef int32_t karst_tone_map;
enum {
    KARST_TONE_NEUTRAL = 0, ///< Leaves colours alone until they are nearly white, and then eases them towards it.
    KARST_TONE_FILMIC = 1,  ///< More contrast, and a longer shoulder.
    KARST_TONE_CLIP = 2,    ///< None.
};

/// Zero is a real setting here, so start from karst_environment_init. Colours are linear red, green and blue, each from
/// 0 to 1, and a light's strength is how bright it makes a white matte surface that faces it, from 0 to 10,000.
typedef struct karst_environment {
    uint32_t struct_size;
    karst_sky sky;       ///< One of KARST_SKY_*.
    float sun_azimuth;   ///< Degrees from -Z towards +X, from -360 to 360.
    float sun_elevation; ///< Degrees above the horizon, from -90 to 90.
    float sun_size;      ///< Its diameter in degrees, from 0.1 to 45. A larger sun casts softer shadows in `path`.
    float sun_strength, sun_color[3]; ///< Its light.
    float sky_strength, sky_color[3]; ///< Both multiply the day's sky.
    float ground_color[3];            ///< Of the land below the day's horizon.
    float fog_distance;               ///< In world units at y = 0: fog hides 63% of what is this far. 0 is no fog.
    float fog_height;        ///< It thins by that same share with each such rise. 0 is the same at all heights.
    float exposure;          ///< In stops, from -30 to 30.
    karst_tone_map tone_map; ///< Applied after the exposure.
} karst_environment;

/// Fills in an environment, whose `struct_size` the caller sets, with the default: a clear afternoon. Any thread.
KARST_API karst_status karst_environment_init(karst_environment *environment);

/// Likewise with a scene's, which is the default until it is set.
KARST_API karst_status karst_scene_environment(const karst_scene *scene, karst_environment *environment);

/// It is the scene's setting "karst.environment", and so is saved, undone and replicated. NULL removes it.
KARST_API karst_status karst_scene_set_environment(karst_scene *scene, const karst_environment *environment);

#endif
