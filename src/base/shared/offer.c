// Hands this shared library's private functions to the libraries above it.
#include "base/shared/bridge.h"

#include <karst/base.h>

#include <stdlib.h>
#include <string.h>

static int compare_to_offer(const void *name, const void *offer) {
    return strcmp(name, ((const bridge_offer *)offer)->name);
}

bridge_fn *kst_bridge_offer(const char *version, const char *name) {
    if (strcmp(version, KARST_VERSION) != 0) return NULL;
    const bridge_offer *found =
        bsearch(name, kst_bridge_offers, kst_bridge_offer_count, sizeof *found, compare_to_offer);
    return found ? found->function : NULL;
}
