// Changes JSON a value at a time. A changed byte would nearly always stop at Jansson, and never reach our code.
#include "engine.h"

#include "support/check.h"

#include <string.h>

enum { MOST_COPIED = 1024 };

static const char *const EDGES[] = {
    "0",
    "1",
    "-1",
    "2",
    "0.5",
    "-0.0",
    "16",
    "63",
    "255",
    "256",
    "4096",
    "65535",
    "65536",
    "1000000",
    "16777215",
    "1073741824",
    "-1073741824",
    "1073741825",
    "2147483647",
    "-2147483648",
    "4294967295",
    "4294967297",
    "9223372036854775807",
    "-9223372036854775808",
    "1e-9",
    "1e-40",
    "5e-324",
    "1e9",
    "1e15",
    "-1e19",
    "3e38",
    "1e39",
    "1e300",
    "-1.7e308",
    "true",
    "false",
    "null",
    "[]",
    "{}",
    "[0,0,0]",
    "\"\"",
    "\"nan\"",
    "\"inf\"",
    "\"%s%n\"",
    "\"a\\nb\"",
    "\"#0\"",
};

typedef struct span {
    size_t start, end;
} span;

/// Up to the comma or the bracket that ends it.
static span item_from(const uint8_t *data, size_t size, size_t start) {
    size_t at = start;
    for (int depth = 0; at < size; at++) {
        if (data[at] == '"') {
            for (at++; at < size && data[at] != '"';) at += data[at] == '\\' ? 2 : 1;
            continue;
        }
        depth += (data[at] == '[' || data[at] == '{') - (data[at] == ']' || data[at] == '}');
        if (depth < 0 || (depth == 0 && (data[at] == ',' || data[at] == '\n'))) break;
    }
    return (span){start, at < size ? at : size};
}

/// A random item that follows one of these characters, or an empty span. With `is_value`, it is no member.
static span random_item(const uint8_t *data, size_t size, const char *leads, bool is_value, rng *random) {
    size_t at = rng_below(random, (uint32_t)size);
    while (at < size && !(data[at] && strchr(leads, data[at]))) at++;
    for (at++; at < size && (data[at] == ' ' || data[at] == '\n');) at++;
    if (at >= size) return (span){0};
    const span item = item_from(data, size, at);
    const uint8_t *quote = data[at] == '"' ? memchr(data + at + 1, '"', size - at - 1) : NULL;
    if (!is_value || !quote || quote + 2 >= data + size || quote[1] != ':') return item;
    return item_from(data, size, (size_t)(quote + 2 - data));
}

static size_t replace(uint8_t *data, size_t size, size_t capacity, span old, const void *text, size_t length) {
    const size_t kept = size - (old.end - old.start);
    if (kept + length > capacity) return 0;
    memmove(data + old.start + length, data + old.end, size - old.end);
    memcpy(data + old.start, text, length);
    return kept + length;
}

size_t mutate_json(uint8_t *data, size_t size, size_t capacity, rng *random) {
    if (size == 0) return 0;
    const uint32_t way = rng_below(random, 8);
    const bool changes_value = way < 6;
    const char *leads = changes_value ? ":[," : "{[,";
    span old = random_item(data, size, leads, changes_value, random);
    const span other = random_item(data, size, leads, changes_value, random);
    if (old.start == old.end || other.end - other.start >= MOST_COPIED) return 0;
    if (way < 4) {
        const char *edge = EDGES[rng_below(random, COUNT_OF(EDGES))];
        return replace(data, size, capacity, old, edge, strlen(edge));
    }
    if (way == 6) {
        old.end += old.end < size && data[old.end] == ',';
        return replace(data, size, capacity, old, "", 0);
    }
    uint8_t copy[MOST_COPIED];
    size_t length = other.end - other.start;
    memcpy(copy, data + other.start, length);
    if (way == 7) {
        copy[length++] = ',';
        old.end = old.start;
    }
    return replace(data, size, capacity, old, copy, length);
}
