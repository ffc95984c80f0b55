// Loops over the tracing kernels that this machine runs.
#ifndef KARST_TESTS_KERNELS_H
#define KARST_TESTS_KERNELS_H

#include <karst/trace.h>

static inline karst_kernel next_kernel(karst_kernel kernel) {
    for (kernel++; kernel <= KARST_KERNEL_WASM; kernel++) {
        if (karst_kernel_available(kernel)) return kernel;
    }
    return KARST_KERNEL_AUTO;
}

/// Starts with the plain kernel.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `kernel` is a name to declare.
#define FOR_EACH_KERNEL(kernel) for (karst_kernel kernel = KARST_KERNEL_PLAIN; kernel; kernel = next_kernel(kernel))

#endif
