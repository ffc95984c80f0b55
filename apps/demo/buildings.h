// The demo's temple and boats, which face +X.
#ifndef KARST_DEMO_BUILDINGS_H
#define KARST_DEMO_BUILDINGS_H

#include "builder.h"

/// Half the side of the terrace that the temple stands on.
enum { TERRACE_REACH = 19 };

/// Defines the gold and the glow of all the rest.
void add_materials(builder *scene);

/// `site` is the middle of the terrace's top.
void add_temple(builder *scene, karst_ivec3 site);

/// `middle` is at the waterline.
void add_junk(builder *scene, karst_ivec3 middle, int32_t half_length);

/// Scatters them on the water, more thinly towards `reach`.
void add_floating_lanterns(builder *scene, karst_ivec3 middle, int32_t reach, int32_t count);

#endif
