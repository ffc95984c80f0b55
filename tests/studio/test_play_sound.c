// The sounds of play: the filter, the synthesiser, and what reaches the audio device.
#include "park.h"
#include "robot.h"
#include "synth.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#define SOUND_PATH "sound.raw"

static const double tau = 6.283185307179586;

/// Of a sine, once the filter has settled.
static double measured_decibels(double hertz) {
    low_pass filter = low_pass_at(MUFFLED_HERTZ, SYNTH_RATE);
    double energy = 0;
    for (int i = -SYNTH_RATE / 10; i < SYNTH_RATE / 10; i++) {
        const double sample = low_pass_run(&filter, sin(tau * hertz * i / SYNTH_RATE));
        if (i >= 0) energy += sample * sample;
    }
    return 10 * log10(energy / (SYNTH_RATE / 20.0));
}

TEST(the_filter_follows_butterworth_s_closed_form) {
    assert_true(fabs(measured_decibels(700) + 3.0103) < 0.001);
    for (int hertz = 50; hertz < SYNTH_RATE / 2; hertz *= 2) {
        const double ratio = tan(tau / 2 * hertz / SYNTH_RATE) / tan(tau / 2 * 700 / SYNTH_RATE);
        assert_true(fabs(measured_decibels(hertz) + 10 * log10(1 + pow(ratio, 4))) < 0.001);
    }
}

typedef struct hearing {
    double peak;
    double pitch; ///< The root mean square of its frequencies, from the energy of its slope.
} hearing;

static hearing listen(const float *samples, size_t count) {
    double peak = 0, energy = 0, slope = 0;
    for (size_t i = 1; i < count; i++) {
        peak = fmax(peak, fabsf(samples[i]));
        energy += pow(samples[i], 2);
        slope += pow(samples[i] - samples[i - 1], 2);
    }
    return (hearing){peak, sqrt(slope / energy) * SYNTH_RATE / tau};
}

static hearing synthesise(sound wanted, int voices, bool is_muffled) {
    static float samples[SYNTH_RATE / 8];
    synth maker;
    synth_init(&maker);
    maker.is_muffled = is_muffled;
    synth_render(&maker, samples, COUNT_OF(samples));
    for (int i = 0; i < voices; i++) synth_play(&maker, wanted, 1);
    synth_render(&maker, samples, COUNT_OF(samples));
    return listen(samples, COUNT_OF(samples));
}

TEST(each_sound_is_heard_and_is_duller_when_muffled_and_none_clips) {
    const double wind = synthesise(SOUND_STEP, 0, false).peak;
    for (sound each = 0; each < SOUND_COUNT; each++) {
        const hearing dry = synthesise(each, 1, false), wet = synthesise(each, 1, true);
        assert_true(dry.peak > 10 * wind);
        assert_true(wet.pitch < dry.pitch && wet.pitch < MUFFLED_HERTZ * 1.2);
    }
    assert_true(synthesise(SOUND_BLAST, 2 * SYNTH_VOICES, true).peak <= 1);
}

typedef struct recording {
    long start;
    hearing heard;
} recording;

/// The sound must start in the first half of what is heard. Wind alone is far below this peak.
static bool has_a_sound(void *user) {
    static float samples[SYNTH_RATE / 5];
    recording *tape = user;
    FILE *file = fopen(SOUND_PATH, "rb");
    assert_true(file && fseek(file, tape->start, SEEK_SET) == 0);
    const size_t count = fread(samples, sizeof *samples, COUNT_OF(samples), file);
    assert_int_equal(fclose(file), 0);
    if (count < COUNT_OF(samples)) return false;
    tape->start += (long)sizeof samples / 2;
    tape->heard = listen(samples, count);
    return listen(samples, count / 2).peak > 0.04;
}

static long recorded_bytes(void) {
    struct stat facts;
    assert_int_equal(stat(SOUND_PATH, &facts), 0);
    return facts.st_size / (long)sizeof(float) * (long)sizeof(float);
}

static bool has_recorded(void *bytes) { return recorded_bytes() >= *(const long *)bytes; }

/// Earlier sounds are left a second of the recording to end in.
static double pitch_of_digging(void) {
    recording tape = {.start = recorded_bytes() + SYNTH_RATE * (long)sizeof(float)};
    await_true(has_recorded, &tape.start, "the recording to go on");
    tap_button(LEFT);
    await_true(has_a_sound, &tape, "a sound");
    return tape.heard.pitch;
}

TEST(digging_reaches_the_device_and_is_duller_under_water) {
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", SOUND_PATH, 1);
    setenv("SDL_DISKAUDIODELAY", "4", 1);
    save_park(1);
    start_studio(PARK_ARGUMENTS " --play");
    await_status("on ground");
    turn_by(0, -30);
    const double dry = pitch_of_digging();
    hold_until("d", "swimming   x 15.6");
    set_key("Shift_L", true);
    await_status("under water   x 15.6  y -5.0");
    const double wet = pitch_of_digging();
    assert_true(dry > 2 * MUFFLED_HERTZ);
    assert_true(wet < MUFFLED_HERTZ);
    quit_studio();
}

TEST(with_no_audio_device_play_says_nothing) {
    setenv("SDL_AUDIODRIVER", "alsa", 1);
    setenv("AUDIODEV", "missing", 1);
    save_park(1);
    start_studio(PARK_ARGUMENTS " --play");
    hold_until("d", "swimming");
    assert_false(find_widget("Notices/", NULL));
    quit_studio();
    struct stat facts;
    assert_int_equal(stat("stderr", &facts), 0);
    assert_int_equal(facts.st_size, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_filter_follows_butterworth_s_closed_form),
        cmocka_unit_test(each_sound_is_heard_and_is_duller_when_muffled_and_none_clips),
        cmocka_unit_test(digging_reaches_the_device_and_is_duller_under_water),
        cmocka_unit_test(with_no_audio_device_play_says_nothing),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
