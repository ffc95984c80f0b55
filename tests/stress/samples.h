// Small files of the formats that Karst only reads.
#ifndef KARST_TESTS_SAMPLES_H
#define KARST_TESTS_SAMPLES_H

#include "io/mc_writer.h"

/// Fails the test if there is no sample for the extension. One of none is a folder, which is the working one.
void write_sample(const char *extension, const char *path);

/// Likewise, as bytes, of any but a picture or a folder.
mc_file sample_file(const char *extension);

/// A solid matrix, coded as one run a slice.
mc_file qb_file(karst_ivec3 sides, int32_t x);

extern const mc_sample MINECRAFT_SAMPLE;

#endif
