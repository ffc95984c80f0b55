// What the files of a block's form share. A call that shows fields tells whether the user has changed any.
#ifndef STUDIO_FORM_BLOCK_H
#define STUDIO_FORM_BLOCK_H

#include "editor.h"

/// A block to be changed, with lists of its own. Its names are the set's, so it lasts until that changes.
typedef struct draft {
    karst_blocks *blocks;
    karst_voxel id;
    karst_block block;
    const char *tags[KARST_BLOCK_MAX_PARTS];
    karst_block_box boxes[KARST_BLOCK_MAX_PARTS];
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
    char new_tag[NAME_CAPACITY];
} draft;

// In form_looks.c.

/// A look keeps its material.
bool color_field(editor *edits, karst_voxel *look);

/// The texture of each face. `none` says what having none means.
bool face_fields(studio *app, karst_blocks *blocks, uint32_t textures[6], const char *none);

bool covered_field(studio *app, draft *changed);

// In form_lists.c.

bool box_fields(studio *app, draft *changed);
bool variant_fields(studio *app, draft *changed);
bool tag_fields(studio *app, draft *changed);

#endif
