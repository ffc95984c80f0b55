// Plays the synthesiser through SDL. Every call takes NULL, which is silence.
#ifndef STUDIO_SPEAKER_H
#define STUDIO_SPEAKER_H

#include "synth.h"

typedef struct speaker speaker;

/// Gives NULL, and says nothing, if there is no audio device.
speaker *speaker_open(void);
void speaker_close(speaker *self);

void speaker_play(speaker *self, sound wanted, double volume);
void speaker_muffle(speaker *self, bool is_muffled);

#endif
