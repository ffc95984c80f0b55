// What an editor needs to know: the library's own component types, and the values that their fields and a generator's
// settings accept. Nothing that is saved, hashed or replicated depends on any of it. See scene.h for threads.
#ifndef KARST_CATALOG_H
#define KARST_CATALOG_H

#include "component.h"
#include "generate.h"

/// The name of the built-in type with an index, from 0, or NULL after the last. Any thread.
KARST_API const char *karst_builtin_name(size_t index);

/// Gives a scene a built-in type, or moves one that was loaded to the library's layout. From then on the calls of
/// component.h check its values, and act as its own calls do. `type` may be NULL.
KARST_API karst_status karst_builtin_register(karst_scene *scene, const char *name, karst_component *type);

/// The KARST_HINT_* of the built-in type with this name; 0 for any other. Any thread.
KARST_API uint32_t karst_builtin_hints(const char *name);

/// What a field or a setting accepts. The caller sets `struct_size`; the library owns the text.
typedef struct karst_hints {
    uint32_t struct_size;
    uint32_t flags;  ///< Any of KARST_HINT_*.
    double min, max; ///< Both are accepted. They are infinite where only the field's type sets a limit.
    /// The names of the values from 0 up, or with KARST_HINT_BITS of the bits, with ", " between them; or NULL.
    const char *choices;
    karst_voxel voxel; ///< With KARST_HINT_BLOCK: what the setting stands for, even if that block has a new name.
    uint32_t reserved;
    const void *reserved_pointer;
} karst_hints;

/// Fills in the hints of a field, by its index in karst_component_describe. Only built-in types have any.
KARST_API karst_status karst_component_hints(const karst_scene *scene, karst_component type, size_t field,
                                             karst_hints *hints);

/// Likewise for a setting, by its index in karst_generator_describe. Its numbers are whole. Any thread.
KARST_API karst_status karst_generator_hints(const karst_generator *generator, size_t setting, karst_hints *hints);

/// Fills a component, or one item of a list, with its type's defaults. Those of a host's type are zeros.
KARST_API karst_status karst_component_init(const karst_scene *scene, karst_component type, void *item);

/// Refuses one that has a number out of its range. `field`, unless NULL, then gets the index of the first.
KARST_API karst_status karst_component_check(const karst_scene *scene, karst_component type, const void *item,
                                             size_t *field);

#endif
