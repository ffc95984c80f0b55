// Fills this shared library's slots when it is loaded, after the libraries beneath it.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dlinfo and dladdr.

#include "base/shared/bridge.h"

#include <karst/base.h>

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bridge_entry_fn *entry_point_of(const char *soname) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return NULL;
    struct link_map *map;
    Dl_info info;
    bridge_entry_fn *entry = NULL;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && dladdr(map->l_ld, &info)) {
        const ElfW(Ehdr) *header = info.dli_fbase;
        const ElfW(Addr) address = map->l_addr + header->e_entry;
        memcpy(&entry, &address, sizeof entry);
    }
    (void)dlclose(library);
    return entry;
}

__attribute__((constructor)) static void fill_slots(void) {
    const char *library = "";
    bridge_entry_fn *entry = NULL;
    for (const bridge_need *need = kst_bridge_needs; need->name; need++) {
        if (strcmp(library, need->library) != 0) entry = entry_point_of(need->library);
        library = need->library;
        *need->slot = entry ? entry(KARST_VERSION, need->name) : NULL;
        if (*need->slot) continue;
        // There is no caller to tell, so this ends as the loader does when a symbol is missing.
        (void)fprintf(stderr, "karst: %s lacks %s of version " KARST_VERSION "; install the libraries together\n",
                      library, need->name);
        _Exit(127);
    }
}
