// A set's blocks, materials and textures, treated alike.
#ifndef STUDIO_STOCK_H
#define STUDIO_STOCK_H

#include "icons.h"

typedef enum stock_kind { STOCK_BLOCKS, STOCK_MATERIALS, STOCK_TEXTURES, STOCK_KINDS } stock_kind;

/// One kind of what a set defines. The set may be NULL, and then has only the matte material.
typedef struct stock {
    karst_blocks *blocks;
    stock_kind kind;
} stock;

/// The highest id that may be defined.
uint32_t stock_limit(stock all);

/// NULL if the id is undefined. A material is named by its id and what it is like, as text from `formatted`.
const char *stock_name(stock all, uint32_t id);

/// The nearest id that is defined, looking upwards first, or 0.
uint32_t stock_nearest(stock all, uint32_t id);

/// The voxel that shows a block or a material.
karst_voxel stock_sample(stock all, uint32_t id);

void stock_draw_icon(icons *drawn, stock all, uint32_t id, rect area);

/// A word for a material, such as "glass". The text is constant.
const char *material_word(const karst_blocks *blocks, uint32_t id);

/// A material's short name, such as "3: glass".
const char *material_title(const karst_blocks *blocks, uint32_t id);

/// A chooser of a set's materials, which shows `text`. Gives the one that was clicked, or 0.
uint32_t material_chooser(karst_blocks *blocks, const char *text, uint32_t chosen);

#endif
