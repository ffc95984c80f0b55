// Decodes a leaf's voxels, in C and GLSL. The includer defines `node` and how to read one: node_form, node_word,
// node_bits, node_rank, node_index_bits and node_palette. It also defines code_of_form, cell_block and either.

SHARED leaf_code code_of(node leaf) { return code_of_form(node_form(leaf), node_index_bits(leaf)); }

SHARED uint32_t leaf_cuts(node leaf) { return node_word(leaf, HEADER_WORD) >> CUTS_SHIFT & ALL_CUTS; }

/// Which of the leaf's indices an entry uses. The first entry uses the first, and without choices each has its own.
SHARED uint32_t coded_choice(node leaf, leaf_code code, uint32_t entry) {
    const uint32_t offset = entry * code.width, choices = code.first + code.colors * code.index_bits - code.width;
    return either(offset != 0U, node_bits(leaf, choices + offset, code.width), entry);
}

SHARED uint32_t coded_value(node leaf, leaf_code code, uint32_t choice) {
    return node_palette(leaf, node_bits(leaf, code.first + choice * code.index_bits, code.index_bits));
}

/// The value in a cell that is not air. The codings mix too freely for jumps.
SHARED uint32_t leaf_value(node leaf, uint32_t cell) {
    const uint32_t form = node_form(leaf), rank = node_rank(leaf, cell);
    if (!form_is_coded(form)) return node_word(leaf, ENTRY_WORD + (form == FORM_RAW ? rank : 0U));
    const leaf_code code = code_of(leaf);
    const uint32_t entry = either(code.by_voxel, rank, cell_block(leaf_cuts(leaf), cell));
    return coded_value(leaf, code, coded_choice(leaf, code, entry));
}
