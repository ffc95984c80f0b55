// The bilinear transform of 1 / (s² + √2 s + 1), in transposed direct form II.
#include "low_pass.h"

#include <math.h>

low_pass low_pass_at(double cutoff, double sample_rate) {
    // The tangent undoes the transform's warping at the cutoff.
    const double warped = tan(acos(-1) * cutoff / sample_rate), square = warped * warped;
    const double damping = sqrt(2) * warped, scale = 1 / (1 + damping + square);
    return (low_pass){.gain = square * scale, .feedback = {2 * (square - 1) * scale, (1 - damping + square) * scale}};
}

double low_pass_run(low_pass *filter, double sample) {
    const double fed = filter->gain * sample, result = fed + filter->memory[0];
    filter->memory[0] = 2 * fed - filter->feedback[0] * result + filter->memory[1];
    filter->memory[1] = fed - filter->feedback[1] * result;
    return result;
}
