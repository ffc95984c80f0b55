// Brings a picture, or the blocks of a block file, into a set.
#ifndef STUDIO_SET_IMPORT_H
#define STUDIO_SET_IMPORT_H

#include "stock.h"

#include <karst/io.h>

/// The last item that was added.
typedef struct imported {
    stock_kind kind;
    uint32_t id;
} imported;

/// The set keeps the blocks whose names it has. Gives NULL or why it failed, which may be after adding some.
const char *set_import(karst_blocks *blocks, const char *path, imported *last);

#endif
