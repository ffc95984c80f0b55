// The peak memory of this process.
#ifndef BENCH_RESIDENT_H
#define BENCH_RESIDENT_H

#include "harness/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Not getrusage, whose peak includes that of the parent before exec.
static inline unsigned long long peak_resident_bytes(void) {
    static const char path[] = "/proc/self/status";
    static const char key[] = "VmHWM:";
    FILE *status = fopen(path, "r");
    char line[256];
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        (void)fclose(status);
        return strtoull(line + strlen(key), NULL, 10) * 1024;
    }
    fail("%s: it gives no peak", path);
}

/// Starts the peak again from what is resident now.
static inline void reset_peak_resident_bytes(void) {
    static const char path[] = "/proc/self/clear_refs";
    FILE *refs = fopen(path, "w");
    if (!refs || fputs("5", refs) < 0 || fclose(refs) != 0) fail("%s: it does not reset the peak", path);
}

#endif
