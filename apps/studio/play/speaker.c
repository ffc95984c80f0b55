// SDL's audio thread runs the synthesiser, under the device's lock.
#include "speaker.h"

#include <SDL.h>
#include <fcntl.h>
#include <unistd.h>

enum { BUFFER_SAMPLES = 1024 };

struct speaker {
    SDL_AudioDeviceID device;
    synth synth;
};

static void fill(void *self, Uint8 *bytes, int size) {
    synth_render(&((speaker *)self)->synth, (void *)bytes, (size_t)size / sizeof(float));
}

static SDL_AudioDeviceID open_device(speaker *self) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return 0;
    const SDL_AudioSpec wanted = {.freq = SYNTH_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 1,
                                  .samples = BUFFER_SAMPLES,
                                  .callback = fill,
                                  .userdata = self};
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!device) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return device;
}

/// On a machine with no sound card, ALSA prints a page of complaints.
static SDL_AudioDeviceID open_device_quietly(speaker *self) {
    const int kept = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    const bool is_hushed = kept >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    const SDL_AudioDeviceID device = open_device(self);
    if (is_hushed) dup2(kept, STDERR_FILENO);
    if (kept >= 0) close(kept);
    if (nowhere >= 0) close(nowhere);
    return device;
}

speaker *speaker_open(void) {
    speaker *self = SDL_malloc(sizeof *self);
    if (!self) return NULL;
    synth_init(&self->synth);
    self->device = open_device_quietly(self);
    if (!self->device) {
        SDL_free(self);
        return NULL;
    }
    SDL_PauseAudioDevice(self->device, 0);
    return self;
}

void speaker_close(speaker *self) {
    if (!self) return;
    SDL_CloseAudioDevice(self->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    SDL_free(self);
}

void speaker_play(speaker *self, sound wanted, double volume) {
    if (!self) return;
    SDL_LockAudioDevice(self->device);
    synth_play(&self->synth, wanted, volume);
    SDL_UnlockAudioDevice(self->device);
}

void speaker_muffle(speaker *self, bool is_muffled) {
    if (!self || self->synth.is_muffled == is_muffled) return;
    SDL_LockAudioDevice(self->device);
    self->synth.is_muffled = is_muffled;
    SDL_UnlockAudioDevice(self->device);
}
