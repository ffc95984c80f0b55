// Makes the sounds of play out of noise and sines, as mono samples.
#ifndef STUDIO_SYNTH_H
#define STUDIO_SYNTH_H

#include "low_pass.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYNTH_RATE = 48000, SYNTH_VOICES = 24, MUFFLED_HERTZ = 700 };

typedef enum sound {
    SOUND_STEP,
    SOUND_JUMP,
    SOUND_LAND,
    SOUND_SPLASH,
    SOUND_DIG,
    SOUND_BUILD,
    SOUND_THROW,
    SOUND_BLAST,
    SOUND_IMPACT,
    SOUND_COUNT,
} sound;

typedef struct voice {
    const struct recipe *recipe; ///< NULL if it is silent.
    double volume, pitch, age, phase;
    low_pass hiss;
} voice;

typedef struct synth {
    voice voices[SYNTH_VOICES];
    size_t next_voice;
    uint64_t random;
    double time;
    low_pass wind, water;
    bool is_muffled; ///< The caller's to set: all sound then passes the low-pass.
    double wetness;  ///< Follows that over a few milliseconds, since a jump would click.
} synth;

void synth_init(synth *self);

/// A volume of 1 is the usual, and the most. The oldest voice gives way.
void synth_play(synth *self, sound wanted, double volume);

/// Writes the next samples, from -1 to 1.
void synth_render(synth *self, float *samples, size_t count);

/// White noise from -1 to 1.
static inline double next_noise(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-52 - 1;
}

#endif
