// The built-in component types of all the folders above the scene, in one list.
#ifndef KARST_CATALOG_CATALOG_H
#define KARST_CATALOG_CATALOG_H

#include <karst/catalog.h>

/// For a scene that has just been loaded: has the generic calls check each built-in type that is in our layout. If
/// `checks`, it refuses the first number that is out of its range, in any layout, and names the entity.
karst_status kst_catalog_adopt(karst_scene *scene, bool checks);

#endif
