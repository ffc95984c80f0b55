// A second-order Butterworth low-pass filter: flat below its cutoff, 3 dB down at it, and 12 dB an octave beyond.
#ifndef STUDIO_LOW_PASS_H
#define STUDIO_LOW_PASS_H

typedef struct low_pass {
    double gain, feedback[2];
    double memory[2];
} low_pass;

/// The cutoff is below half the sample rate. Both are in hertz.
low_pass low_pass_at(double cutoff, double sample_rate);

double low_pass_run(low_pass *filter, double sample);

#endif
