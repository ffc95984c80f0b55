// The calls between libFuzzer and the targets.
#ifndef KARST_TESTS_FUZZ_ENGINE_H
#define KARST_TESTS_FUZZ_ENGINE_H

#include "support/random.h"

#include <stddef.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/// Changes one value in any JSON among the bytes. It gives the new size, or 0 if it has changed nothing.
size_t mutate_json(uint8_t *data, size_t size, size_t capacity, rng *random);

/// Likewise for a number of 1 to 8 bytes, at any offset.
size_t mutate_number(uint8_t *data, size_t size, rng *random);

#endif
