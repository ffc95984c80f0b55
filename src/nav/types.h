// The component types that this folder brings.
#ifndef KARST_NAV_TYPES_H
#define KARST_NAV_TYPES_H

#include "scene/builtin.h"

extern const builtin_type kst_placement_type, kst_walls_type, kst_occupant_type, kst_ground_type;

#endif
