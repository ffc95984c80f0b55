// The values of fields as text, both ways and without loss, and names as people read them.
#ifndef STUDIO_INSPECTOR_VALUES_H
#define STUDIO_INSPECTOR_VALUES_H

#include <karst/catalog.h>

/// Text that is passed by value.
typedef struct phrase {
    char text[96];
} phrase;

/// Turns "karst.surface_placement" or "surfacePlacement" into "Surface placement".
phrase readable(const char *name);

/// The word with an index in a list of choices, or an empty one.
phrase choice_at(const char *choices, uint64_t index);

/// The shortest text that reads back as the same number.
phrase real_text(double real);

/// Reads a finite number. This and value_read give NULL, or else what is accepted.
const char *real_read(const char *text, double *real);

/// Where an element of a field lies in its component.
size_t value_offset(const karst_field *field, uint32_t element);

size_t value_size(karst_field_type type);

/// For any type but text. A bool is 0 or 1, and a reference is its id.
phrase value_text(karst_field_type type, const void *value);

const char *value_read(karst_field_type type, const karst_hints *hints, const char *text, void *value);

/// Cuts the hints' range to what a type holds.
karst_hints hints_within(karst_field_type type, karst_hints hints);

#endif
