// Each sound is a gliding sine and a hiss under one envelope. A soft wind lies beneath them.
#include "synth.h"

#include <math.h>

typedef struct recipe {
    double seconds, attack;
    double tone, from_hertz, to_hertz;
    double hiss, hiss_from_hertz, hiss_to_hertz; ///< The cutoff of white noise.
} recipe;

static const recipe RECIPES[SOUND_COUNT] = {
    [SOUND_STEP] = {0.11, 0.006, 0.10, 120, 70, 0.30, 2600, 700},
    [SOUND_JUMP] = {0.18, 0.015, 0.12, 170, 340, 0.14, 900, 2200},
    [SOUND_LAND] = {0.22, 0.003, 0.40, 110, 45, 0.60, 1800, 300},
    [SOUND_SPLASH] = {0.70, 0.030, 0.07, 260, 820, 0.55, 7000, 1200},
    [SOUND_DIG] = {0.20, 0.002, 0.22, 190, 80, 0.70, 6000, 1400},
    [SOUND_BUILD] = {0.13, 0.001, 0.36, 360, 190, 0.28, 4200, 900},
    [SOUND_THROW] = {0.32, 0.090, 0.00, 100, 100, 0.45, 500, 3600},
    [SOUND_BLAST] = {1.80, 0.004, 0.80, 84, 26, 2.60, 2800, 70},
    [SOUND_IMPACT] = {0.32, 0.002, 0.50, 130, 52, 0.80, 1500, 220},
};

static const double tau = 6.283185307179586, wind_hertz = 420, wind_volume = 0.06, muffling_seconds = 0.02;

void synth_init(synth *self) {
    *self = (synth){.wind = low_pass_at(wind_hertz, SYNTH_RATE), .water = low_pass_at(MUFFLED_HERTZ, SYNTH_RATE)};
}

void synth_play(synth *self, sound wanted, double volume) {
    // No two are quite alike, or steps would sound like a machine.
    self->voices[self->next_voice++ % SYNTH_VOICES] =
        (voice){.recipe = &RECIPES[wanted], .volume = fmin(volume, 1), .pitch = 1 + 0.12 * next_noise(&self->random)};
}

static double glide(double from, double to, double share) { return from * pow(to / from, share); }

static double sing(voice *each, double noise) {
    const recipe *made = each->recipe;
    const double share = each->age / made->seconds, left = 1 - share;
    const low_pass was = each->hiss;
    each->hiss = low_pass_at(each->pitch * glide(made->hiss_from_hertz, made->hiss_to_hertz, share), SYNTH_RATE);
    each->hiss.memory[0] = was.memory[0];
    each->hiss.memory[1] = was.memory[1];
    each->phase += each->pitch * glide(made->from_hertz, made->to_hertz, share) * tau / SYNTH_RATE;
    const double envelope = fmin(1, each->age / made->attack) * left * left * left;
    each->age += 1.0 / SYNTH_RATE;
    if (each->age >= made->seconds) each->recipe = NULL;
    return each->volume * envelope * (made->tone * sin(each->phase) + made->hiss * low_pass_run(&each->hiss, noise));
}

/// It fades in, and comes in gusts.
static double blow(synth *self) {
    const double gust = 0.6 + 0.25 * sin(self->time * 0.41) + 0.15 * sin(self->time * 1.07);
    return wind_volume * fmin(1, self->time) * gust * low_pass_run(&self->wind, next_noise(&self->random));
}

void synth_render(synth *self, float *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double sum = blow(self);
        for (voice *each = self->voices; each < self->voices + SYNTH_VOICES; each++) {
            if (each->recipe) sum += sing(each, next_noise(&self->random));
        }
        // The limiter comes first, since it adds overtones. It leaves room for the filter's overshoot.
        const double dry = 0.9 * tanh(sum), wet = low_pass_run(&self->water, dry);
        self->wetness = fmax(0, fmin(1, self->wetness + (self->is_muffled ? 1 : -1) / (muffling_seconds * SYNTH_RATE)));
        self->time += 1.0 / SYNTH_RATE;
        samples[i] = (float)(dry + (wet - dry) * self->wetness);
    }
}
