// The entries of the cache of bounce light, and how they age, for C and GLSL.
//
// An entry is the mean light that a white matte surface would show on a patch, but for the direct sun. A patch of level
// 0 is one face of a voxel. One of level n is all the faces that look the same way in a block 2^n voxels wide. Only
// points that the camera sees are sampled, so a patch knows nothing of the far side of a wall.
#ifndef KARST_RENDER_CACHE_ENTRY_H
#define KARST_RENDER_CACHE_ENTRY_H

#include "render/sampling.h"

/// The table is buckets of this many slots. A slot has a check word, which is 0 if it is free, and one of each of the
/// next three structs.
CONSTANT(CACHE_WAYS, 8);

/// All that a lookup reads. Zeros for a patch that has no entry.
STRUCT(cache_shown) {
    float red, green, blue; ///< Where nothing is close enough to shade it.
    float trust;            ///< Its mean squared, over the variance of that mean: 100 for a likely error of a tenth.
};

/// So that a lookup is one load, the low bits of the trust hold the logarithm of the entry's weight.
CONSTANT(WEIGHT_MASK, 0x3FF);
CONSTANT(WEIGHT_SHIFT, 18);
CONSTANT(WORD_OF_ONE, 0x3F800000);

SHARED float trust_with_weight(float trust, float weight) {
    const uint32_t code = (word_of_float(weight + 1.0F) - WORD_OF_ONE) >> WEIGHT_SHIFT;
    return float_of_word((word_of_float(MAX(trust, 1e-6F)) | WEIGHT_MASK) - WEIGHT_MASK + code);
}

SHARED float weight_in(float trust) {
    return float_of_word(((word_of_float(trust) & WEIGHT_MASK) << WEIGHT_SHIFT) + WORD_OF_ONE) - 1.0F;
}

CONSTANT(PART_COUNT, 3); ///< After red, green and blue.
CONSTANT(PART_SQUARE, 4);
CONSTANT(PART_RELIEF, 5);
CONSTANT(CACHE_PARTS, 6);

/// A sample, or the sum of a frame's. A sample's parts are from 0 to 4,095, and need steps no finer than 2^-20.
STRUCT(cache_sums) { float parts[CACHE_PARTS]; };

/// A new one is zeros, but for the place, which each sample overwrites.
STRUCT(cache_history) {
    float x, y, z, size; ///< A point of the patch from the eye, and the patch's width, in world units.
    float weight;        ///< In samples.
    float square, relief;
    uint32_t idle;    ///< Frames since its last sample.
    uint32_t is_wide; ///< It is more than one face.
    uint32_t stirred; ///< For this many more frames its old samples fade.
};

CONSTANT(MOST_CACHE_CHANGES, 16);

/// A box, from the eye, in which something has changed. Laid out as `outdoors` is, like the next.
STRUCT(cache_change) {
    float amount; ///< The share of their weight that the entries in it lose.
    float reach;  ///< At this distance from it they lose a quarter of that.
    float margin; ///< Within this they count as in it.
    float stirs;  ///< Within this it may matter more than its size suggests, as when a shutter darkens a room.
    float3 low, high;
};

/// What has happened since the last picture.
STRUCT(cache_news) {
    float kept, kept_wide; ///< The shares of their weight that all entries keep, and wide ones again.
    uint32_t change_count;
    uint32_t has_any; ///< If 0, there is no need to tell the entries.
    float3 eye_moved;
    cache_change changes[MOST_CACHE_CHANGES];
};

/// What filling and reading the cache need to know of a frame.
STRUCT(cache_frame) {
    uint32_t buckets, seed;
    uint32_t first_turn; ///< Its probes are numbered from here.
    uint32_t unused;
    float finest, finest_growth; ///< No patch is narrower than the first, plus the second for each unit from the eye.
    float exposure, window;      ///< An entry's weight stops at the window.
};

SHARED_DATA float stirred_keep = 0.92F;
CONSTANT(STIRRED_FRAMES, 64);

/// The share of its weight that an entry keeps. This also moves its place with the eye.
SHARED float cache_hear(IN(cache_news, news), INOUT(cache_history, past)) {
    const float3 point = float3_of(AT(past).x, AT(past).y, AT(past).z) - AT(news).eye_moved;
    AT(past).x = point[0];
    AT(past).y = point[1];
    AT(past).z = point[2];
    // From a new side, the eye sees other faces of a wide patch.
    const float turned =
        sqrtf(float3_dot(AT(news).eye_moved, AT(news).eye_moved) / MAX(float3_dot(point, point), 1e-20F));
    float kept = AT(news).kept * (AT(past).is_wide != 0U ? AT(news).kept_wide * saturated(1.0F - 3.0F * turned) : 1.0F);
    for (uint32_t i = 0U; i < AT(news).change_count; i++) {
        const cache_change change = AT(news).changes[i];
        const float3 outside = float3_max(float3_max(change.low - point, point - change.high), float3_all(0.0F));
        const float away = MAX(float3_largest(outside) - AT(past).size - change.margin, 0.0F);
        // A change in a small part of a patch does little to its mean.
        const float share = MIN(squared(16.0F * (change.reach + change.margin) / MAX(AT(past).size, 1e-20F)), 1.0F);
        kept *= 1.0F - share * change.amount / squared(1.0F + away / change.reach);
        if (away < change.stirs) AT(past).stirred = STIRRED_FRAMES;
    }
    return kept;
}

/// Lessens an entry's weight, and tells whether it is still worth its slot.
SHARED bool cache_weaken(INOUT(cache_shown, shown), INOUT(cache_history, past), float kept) {
    AT(past).weight *= kept;
    AT(shown).trust = trust_with_weight(AT(shown).trust * kept, AT(past).weight);
    return AT(past).weight > 0.1F;
}

/// A few samples may agree by chance, so they count as noisy whatever they are.
SHARED float trust_in(cache_shown shown, cache_history past) {
    const float mean = (shown.red + shown.green + shown.blue) * past.relief / 3.0F;
    const float noise = MAX(past.square / MAX(mean * mean, 1e-30F) - 1.0F, 0.0F);
    return past.weight / (MIN(noise, 1e4F) + 0.1F + 8.0F / past.weight);
}

/// Ends a frame for an entry, and tells whether it is still worth its slot.
SHARED bool cache_settle(IN(cache_frame, frame), INOUT(cache_shown, shown), INOUT(cache_history, past),
                         cache_sums sums) {
    const bool is_stirred = AT(past).stirred > 0U;
    AT(past).stirred -= is_stirred ? 1U : 0U;
    const bool lives = cache_weaken(shown, past, is_stirred ? stirred_keep : 1.0F);
    const float count = sums.parts[PART_COUNT], exposure = AT(frame).exposure;
    AT(past).idle = count > 0.0F ? 0U : MIN(AT(past).idle + 1U, 0xFFFFFFU);
    if (count == 0.0F) return lives;

    const float total = AT(past).weight + count, old = AT(past).weight / total;
    const float3 before = float3_of(AT(shown).red, AT(shown).green, AT(shown).blue) * (AT(past).relief * old);
    AT(past).relief = AT(past).relief * old + sums.parts[PART_RELIEF] / total;
    AT(past).square = AT(past).square * old + sums.parts[PART_SQUARE] / total / squared(exposure);
    AT(past).weight = MIN(total, AT(frame).window);
    float3 light =
        (before + float3_of(sums.parts[0], sums.parts[1], sums.parts[2]) / (total * exposure)) / AT(past).relief;
    if (float3_largest(light) * exposure < 1e-9F) { // Fading for ever would end in slow, subnormal numbers.
        light = float3_all(0.0F);
        AT(past).square = 0.0F;
    }
    AT(shown).red = light[0];
    AT(shown).green = light[1];
    AT(shown).blue = light[2];
    AT(shown).trust = trust_with_weight(trust_in(AT(shown), AT(past)), AT(past).weight);
    return true;
}

/// A bucket that is full after a frame loses the entry for which this is least.
SHARED float cache_worth(cache_history past) { return past.weight / squared(to_float(past.idle) + 4.0F); }

#endif
