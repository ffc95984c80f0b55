// Where things show from the yard's camera, worked out apart from the studio.
#ifndef KARST_TESTS_SIGHTS_H
#define KARST_TESTS_SIGHTS_H

#include "robot.h"

/// a + b * factor
karst_dvec3 step_along(karst_dvec3 a, karst_dvec3 b, double factor);

/// By Rodrigues' formula. The axis has unit length.
karst_dvec3 turn_about(karst_dvec3 a, karst_dvec3 axis, double degrees);

/// Where a position in an entity's space lies.
karst_dvec3 place_in(karst_transform space, karst_dvec3 position);

spot sight_of(karst_dvec3 position);

/// The position in a plane that shows at a spot.
karst_dvec3 seen_in_plane(spot at, karst_dvec3 origin, karst_dvec3 normal);

#endif
