// How one shared library calls the private functions of those beneath it, which export only their API.
//
// Hidden copies of that code would be wrong: the core has counters that give out identities, keeps the error message,
// and knows kernels by their addresses. So each function exists once. The caller has a stub of the same name that jumps
// through a slot, as in the loader's own tables, and fills its slots when it is loaded. It asks the lower library's ELF
// entry point for them, which a library has no other use for and which needs no symbol.
//
// bridge.cmake writes each library's tables and stubs, from the symbols of its objects.
#ifndef KARST_BASE_SHARED_BRIDGE_H
#define KARST_BASE_SHARED_BRIDGE_H

#include <stddef.h>

typedef void bridge_fn(void);

typedef struct bridge_offer {
    const char *name;
    bridge_fn *function;
} bridge_offer;

typedef struct bridge_need {
    const char *library, *name;
    bridge_fn **slot;
} bridge_need;

/// This library's private functions, ordered by name.
extern const bridge_offer kst_bridge_offers[];
extern const size_t kst_bridge_offer_count;

/// Those that it calls in others, grouped by library, and ending in a row of NULLs.
extern const bridge_need kst_bridge_needs[];

/// The entry point. It gives NULL to a caller of another version, as private functions change freely.
typedef bridge_fn *bridge_entry_fn(const char *version, const char *name);
bridge_entry_fn kst_bridge_offer;

// A jump leaves every argument where it is. Each starts with the landing mark of branch protection, else a no-op.
#if defined(__x86_64__)
#define BRIDGE_JUMP(slot) "endbr64; jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define BRIDGE_JUMP(slot) "hint 34; adrp x16, " slot "; ldr x16, [x16, :lo12:" slot "]; br x16"
#else
#error "There are no stubs for this processor: set KARST_BUILD_SHARED to OFF"
#endif

/// Defines the function `name` and its slot, `name_slot`.
#define BRIDGE_STUB(name)                                                                                              \
    __attribute__((used)) bridge_fn *name##_slot;                                                                      \
    __asm__(".pushsection .text; .balign 16; .globl " #name "; .hidden " #name "; .type " #name ", %function; " #name  \
            ": " BRIDGE_JUMP(#name "_slot") "; .popsection")

#endif
