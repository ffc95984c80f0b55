// Chooses a kernel at run time.
#include "trace/kernel.h"

#include "base/error.h"

static const char *const names[] = {
    [KARST_KERNEL_PLAIN] = "plain",   [KARST_KERNEL_SSE41] = "sse4.1", [KARST_KERNEL_AVX2] = "avx2",
    [KARST_KERNEL_AVX512] = "avx512", [KARST_KERNEL_NEON] = "neon",    [KARST_KERNEL_WASM] = "wasm"};

enum { LAST_KERNEL = sizeof names / sizeof *names - 1 };

/// NULL unless this build has the kernel and this processor runs it.
static const kernel *runnable(karst_kernel choice) {
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (choice == KARST_KERNEL_SSE41 && __builtin_cpu_supports("sse4.1")) return &kst_kernel_sse41;
    if (choice == KARST_KERNEL_AVX2 && avx2) return &kst_kernel_avx2;
    if (choice == KARST_KERNEL_AVX512 && avx2 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        return &kst_kernel_avx512;
    }
#elif defined(__aarch64__)
    if (choice == KARST_KERNEL_NEON) return &kst_kernel_neon;
#elif defined(__wasm_simd128__)
    if (choice == KARST_KERNEL_WASM) return &kst_kernel_wasm;
#endif
    return choice == KARST_KERNEL_PLAIN ? &kst_kernel_plain : NULL;
}

static karst_kernel resolve(karst_kernel choice) {
    if (choice != KARST_KERNEL_AUTO) return choice;
    karst_kernel best = LAST_KERNEL;
    while (!runnable(best)) best--;
    return best;
}

bool karst_kernel_available(karst_kernel choice) { return runnable(resolve(choice)) != NULL; }

const char *karst_kernel_name(karst_kernel choice) {
    return choice >= KARST_KERNEL_AUTO && choice <= LAST_KERNEL ? names[resolve(choice)] : NULL;
}

karst_status kst_kernel_find(karst_kernel choice, const kernel **found) {
    *found = runnable(resolve(choice));
    if (*found) return KARST_OK;
    const char *name = karst_kernel_name(choice);
    if (!name) return FAIL(KARST_ERROR_ARGUMENT, "the kernel is %d; use one of the KARST_KERNEL_ constants", choice);
    return FAIL(KARST_ERROR_UNSUPPORTED, "this processor does not run the %s kernel", name);
}
