// Text that is formatted for one call.
#ifndef STUDIO_TEXT_H
#define STUDIO_TEXT_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// As printf, cut at 4 kB. The result lasts for the next seven calls. Only for the window's thread.
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

/// Copies as many whole UTF-8 characters as fit.
void copy_text(char *into, size_t capacity, const char *text);

#endif
