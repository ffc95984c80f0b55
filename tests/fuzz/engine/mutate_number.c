// Changes binary input a number at a time. Most of libFuzzer's own changes move bytes, which any length then refuses.
#include "engine.h"

#include "support/check.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const int64_t WHOLES[] = {
    0,     1,     -1,       2,       63,         64,        127,       255,       256,           4096,     32767,
    65535, 65536, 0xFFFFFF, 1 << 30, -(1 << 30), INT32_MAX, INT32_MIN, INT64_MAX, (1 << 30) - 1, INT64_MIN};
static const double REALS[] = {NAN, INFINITY, -1, 0.5, 1e-30, 1e-300, 1e5, 1e9, -3e9, 1e19, FLT_MAX, -DBL_MAX};

static uint64_t other_number(uint64_t old, size_t width, rng *random) {
    const uint32_t way = rng_below(random, 8);
    if (way < 2) return old + (uint64_t)rng_between(random, -4, 4);
    if (way < 4) return old ^ (uint64_t)1 << rng_below(random, (uint32_t)width * 8);
    if (way < 6 || width < sizeof(float)) return (uint64_t)WHOLES[rng_below(random, COUNT_OF(WHOLES))];
    const double real = REALS[rng_below(random, COUNT_OF(REALS))];
    uint64_t bits = 0;
    if (width == sizeof real) {
        memcpy(&bits, &real, sizeof real);
    } else {
        memcpy(&bits, &(float){fabs(real) > FLT_MAX ? INFINITY : (float)real}, sizeof(float));
    }
    return bits;
}

size_t mutate_number(uint8_t *data, size_t size, rng *random) {
    const size_t width = (size_t)1 << rng_below(random, 4);
    if (size < width) return 0;
    uint8_t *place = data + rng_below(random, (uint32_t)(size - width + 1));
    uint64_t number = 0;
    memcpy(&number, place, width);
    number = other_number(number, width, random);
    if (rng_one_in(random, 4)) number = __builtin_bswap64(number) >> (64 - 8 * width); // As NBT has them.
    memcpy(place, &number, width);
    return size;
}
