// A grid of icons to choose from. It draws only the rows in view, and lists its items anew only after a change.
#ifndef STUDIO_SHELF_H
#define STUDIO_SHELF_H

#include "stock.h"

enum { FILTER_CAPACITY = 64 };

/// Which items a shelf holds.
typedef struct shelf_query {
    stock from;
    const char *filter;         ///< Words that a name must all contain, in any case.
    const karst_blocks *except; ///< Leaves out the blocks whose names this set has.
    uint32_t except_id;
} shelf_query;

/// All zeros is empty.
typedef struct shelf {
    uint32_t *ids;
    size_t count;

    // What those were listed for.
    stock from;
    uint64_t set_hash, except_hash;
    uint32_t except_id;
    char filter[FILTER_CAPACITY];
} shelf;

/// It is left empty if memory runs out.
void shelf_fill(shelf *row, shelf_query query);
void shelf_free(shelf *row);

/// Gives the id that was clicked, or 0. With `reveals`, it scrolls to the chosen one.
uint32_t shelf_show(const shelf *row, icons *drawn, uint32_t chosen, bool reveals);

#endif
