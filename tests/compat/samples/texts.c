// The samples that people write by hand, with every key.
#include "sample.h"

#include <string.h>

static const char BLOCKS[] =
    "{'karst_blocks': 1, 'seed': 9,\n"
    " 'textures': [{'name': 'embers', 'file': 'embers.png', 'frames': 2, 'frame_ms': 150}],\n"
    " 'blocks': [\n"
    "  {'name': 'ash', 'color': '#404040', 'tags': ['soft'], 'smooth': true, 'shape': 'slab'},\n"
    "  {'name': 'hearth', 'like': 'ash', 'id': 7, 'glow': 0.5, 'covered': 'ash', 'shape': 'stairs_east',\n"
    "   'texture': {'all': 'embers.png', 'side': 'embers', 'top': null, '-x': 'embers.png'}, 'render': 'cutout',\n"
    "   'hides': 'like', 'variants': [{'weight': 3}, {'color': '#ff8000', 'texture': 'embers'}]},\n"
    "  {'name': 'oil', 'liquid': true, 'collides': false, 'supports': false, 'walkable': false,\n"
    "   'shape': [{'min': [2, 0, 4], 'max': [14, 6, 12]}],\n"
    "   'material': {'smoothness': 0.5, 'metal': 0.25, 'transparency': 0.75, 'scattering': 0.125, 'emission': 2,\n"
    "                'density': 3, 'strength': 4, 'ior': 1.25, 'weight': 0.5}}]}\n";

static const char SCENE[] =
    "{'types': [{'name': 'door', 'fields': [{'name': 'open', 'type': 'bool'}, {'name': 'key', 'type': 'entity'}]}],\n"
    " 'grids': [{'name': 'gate', 'file': 'huts.vox'}],\n"
    " 'settings': {'karst.environment': {'exposure': 1}},\n"
    " 'entities': [\n"
    "  {'name': 'yard', 'position': [100, 0, 0], 'rotation': [0, 1, 0, 0], 'scale': [2, 2, 2], 'children': [1, 2]},\n"
    "  {'name': 'gate', 'grid': 'gate', 'voxel_size': 0.1, 'components': {'door': {'key': 'yard/key'}}},\n"
    "  {'name': 'key', 'enabled': false}]}\n";

static void write_json(const char *kind, const char *file, const char *single_quoted) {
    blob text = {0};
    OK(append_bytes(&text, single_quoted, strlen(single_quoted)));
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'') text.data[i] = '"';
    }
    save_bytes(file, &text);
    list_sample((sample){.kind = kind, .file = file}, (opened){0});
}

void write_texts(void) {
    OK(karst_png_save("embers.png", (const uint8_t[]){255, 80, 0, 255, 90, 10, 0, 0}, 1, 2));
    write_json("blocks", "blocks.json", BLOCKS);
    write_json("scene", "by-hand.json", SCENE);
}
