// Formats into a ring of buffers.
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *formatted(const char *format, ...) {
    static char ring[8][4096];
    static size_t next;
    char *text = ring[next++ % COUNT_OF(ring)];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof *ring, format, values);
    va_end(values);
    return text;
}

void copy_text(char *into, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity - 1);
    while (length && (text[length] & 0xC0) == 0x80) length--;
    memmove(into, text, length);
    into[length] = '\0';
}
