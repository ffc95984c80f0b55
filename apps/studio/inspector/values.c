// Prints and parses numbers of each width.
#include "values.h"

#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union number {
    uint8_t u8;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} number;

static const struct type_limits {
    size_t size;
    double least, most;
} LIMITS[] = {
    [KARST_FIELD_BOOL] = {1, 0, 1},
    [KARST_FIELD_U8] = {1, 0, UINT8_MAX},
    [KARST_FIELD_I32] = {4, INT32_MIN, INT32_MAX},
    [KARST_FIELD_U32] = {4, 0, UINT32_MAX},
    [KARST_FIELD_I64] = {8, -0x1p63, 0x1p63},
    [KARST_FIELD_U64] = {8, 0, 0x1p64},
    [KARST_FIELD_F32] = {4, -(double)FLT_MAX, (double)FLT_MAX},
    [KARST_FIELD_F64] = {8, -DBL_MAX, DBL_MAX},
    [KARST_FIELD_ENTITY] = {8, 0, 0x1p64},
    [KARST_FIELD_GRID] = {8, 0, 0x1p64},
    [KARST_FIELD_TEXT] = {1, 0, 0},
};

phrase readable(const char *name) {
    static const char prefix[] = "karst.";
    if (strncmp(name, prefix, sizeof prefix - 1) == 0) name += sizeof prefix - 1;
    phrase made;
    char words[2 * sizeof made.text] = "";
    for (size_t i = 0, length = 0; name[i] && length < sizeof made.text; i++) {
        const int letter = (unsigned char)name[i], before = i ? (unsigned char)name[i - 1] : 0;
        const bool starts_word = isupper(letter) && islower(before) && islower((unsigned char)name[i + 1]);
        // A label ends at "##".
        if (starts_word || (letter == '#' && before == '#')) words[length++] = ' ';
        words[length++] = (char)(letter == '_' ? ' ' : starts_word ? tolower(letter) : letter);
    }
    words[0] = (char)toupper((unsigned char)words[0]);
    copy_text(made.text, sizeof made.text, words);
    return made;
}

phrase choice_at(const char *choices, uint64_t index) {
    for (; *choices && index; index--) {
        choices += strcspn(choices, ",");
        choices += strspn(choices, ", ");
    }
    phrase word;
    (void)snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(choices, ","), choices);
    return word;
}

static phrase shortest_text(double real, bool is_float) {
    phrase made;
    for (int digits = is_float ? FLT_DIG : DBL_DIG;; digits++) {
        (void)snprintf(made.text, sizeof made.text, "%.*g", digits, real + 0.0);
        const double back = is_float ? (double)strtof(made.text, NULL) : strtod(made.text, NULL);
        if (back == real || digits == DBL_DECIMAL_DIG) return made;
    }
}

phrase real_text(double real) { return shortest_text(real, false); }

static bool is_used_up(const char *text, const char *end) { return end != text && !end[strspn(end, " ")]; }

const char *real_read(const char *text, double *real) {
    char *end;
    *real = strtod(text, &end);
    return is_used_up(text, end) && isfinite(*real) ? NULL : "it must be a number, as in -2.5 or 1e3";
}

size_t value_size(karst_field_type type) { return LIMITS[type].size; }

size_t value_offset(const karst_field *field, uint32_t element) {
    return field->offset + element * value_size(field->type);
}

phrase value_text(karst_field_type type, const void *value) {
    number held = {.u64 = 0};
    memcpy(&held, value, value_size(type));
    if (type == KARST_FIELD_F32) return shortest_text((double)held.f32, true);
    if (type == KARST_FIELD_F64) return real_text(held.f64);
    phrase made;
    if (type == KARST_FIELD_I32 || type == KARST_FIELD_I64) {
        (void)snprintf(made.text, sizeof made.text, "%" PRId64, type == KARST_FIELD_I32 ? held.i32 : held.i64);
    } else {
        const uint64_t whole = value_size(type) == 1 ? held.u8 : value_size(type) == 4 ? held.u32 : held.u64;
        (void)snprintf(made.text, sizeof made.text, "%" PRIu64, type == KARST_FIELD_BOOL ? whole != 0 : whole);
    }
    return made;
}

karst_hints hints_within(karst_field_type type, karst_hints hints) {
    hints.min = fmax(hints.min, LIMITS[type].least);
    hints.max = fmin(hints.max, LIMITS[type].most);
    return hints;
}

static bool read_whole(const char *text, const karst_hints *range, bool is_signed, number *read) {
    char *end;
    errno = 0;
    if (is_signed) {
        read->i64 = strtoll(text, &end, 10);
    } else {
        read->u64 = strtoull(text, &end, 10);
    }
    const double roughly = is_signed ? (double)read->i64 : (double)read->u64;
    return is_used_up(text, end) && errno == 0 && (is_signed || !strchr(text, '-')) && roughly >= range->min &&
           roughly <= range->max;
}

/// A double cannot hold the greatest number of 64 bits.
static const char *refuse_whole(const karst_hints *range) {
    const uint64_t most = range->max == 0x1p64 ? UINT64_MAX : range->max == 0x1p63 ? INT64_MAX : (uint64_t)range->max;
    return formatted("it must be a whole number from %.0f to %" PRIu64, range->min, most);
}

const char *value_read(karst_field_type type, const karst_hints *hints, const char *text, void *value) {
    const karst_hints range = hints_within(type, *hints);
    number read;
    if (type == KARST_FIELD_F32 || type == KARST_FIELD_F64) {
        const char *error = real_read(text, &read.f64);
        if (error && !isfinite(hints->max)) return error;
        if (error || fabs(read.f64) > LIMITS[type].most)
            return formatted("it must be a number from %g to %g", range.min, range.max);
        if (type == KARST_FIELD_F32) read.f32 = strtof(text, NULL);
    } else {
        if (!read_whole(text, &range, LIMITS[type].least < 0, &read)) return refuse_whole(&range);
        if (value_size(type) == 1) read.u8 = (uint8_t)read.u64;
        if (value_size(type) == 4) read.u32 = (uint32_t)read.u64;
    }
    memcpy(value, &read, value_size(type));
    return NULL;
}
