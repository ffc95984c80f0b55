// The bindings, and reading the pool by address.
#include "gpu/contract.h"

// LONE and DETAILED are macros, 0 or 1, with a module for each case. They leave out so much that drivers compile a
// module several times faster.
layout(constant_id = 0) const uint VARIANT = 0;
const bool PAGED = (VARIANT & VARIANT_PAGED) != 0;
const bool DEEP = (VARIANT & VARIANT_DEEP) != 0;

layout(binding = FRAME_BINDING, std140) uniform frame_block { gpu_frame frame; };
layout(binding = POOL_BINDING, std430) readonly buffer pool_as_words { uint items[]; }
pool_words[POOL_BUFFERS];
layout(binding = POOL_BINDING, std430) readonly buffer pool_as_quads { uvec4 items[]; }
pool_quads[POOL_BUFFERS];

// Indexing an array of buffers by a number that differs between threads needs an extension; choosing does not.
#define FROM_PAGE(pages, page, index)                                                                                  \
    (page < 4 ? (page < 2 ? (page == 0 ? pages[0].items[index] : pages[1].items[index])                                \
                          : (page == 2 ? pages[2].items[index] : pages[3].items[index]))                               \
              : (page < 6 ? (page == 4 ? pages[4].items[index] : pages[5].items[index])                                \
                          : (page == 6 ? pages[6].items[index] : pages[7].items[index])))

uint pool_word(uint address) {
    if (!PAGED) return pool_words[0].items[address];
    const uint page = address >> frame.page_shift, index = address - (page << frame.page_shift);
    return FROM_PAGE(pool_words, page, index);
}

/// The words from the address 4 * `row`.
uvec4 pool_row(uint row) {
    if (!PAGED) return pool_quads[0].items[row];
    const uint shift = frame.page_shift - 2, page = row >> shift, index = row - (page << shift);
    return FROM_PAGE(pool_quads, page, index);
}

/// The address is a multiple of 4.
uvec4 pool_quad(uint address) { return pool_row(address / 4); }

float pool_float(uint address) { return uintBitsToFloat(pool_word(address)); }

vec4 pool_vector(uint address) { return uintBitsToFloat(pool_quad(address)); }
