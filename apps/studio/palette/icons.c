// Keeps the icons in one OpenGL texture. Each goes by the hash of its set, so a change needs no telling, and the one
// that was shown longest ago gives way to a new one.
#include "icons.h"

#include "gui.h"
#include "portrait.h"

#include <GLES3/gl3.h>
#include <stdlib.h>

/// The preview lies below the tiles.
enum { TILES_ACROSS = 24, TILE_COUNT = TILES_ACROSS * TILES_ACROSS, PREVIEW_TOP = TILES_ACROSS * ICON_SIDE };
enum { SHEET_WIDTH = TILES_ACROSS * ICON_SIDE, SHEET_HEIGHT = PREVIEW_TOP + PREVIEW_SIDE };

typedef struct subject {
    uint64_t set_hash;
    uint32_t id;
    bool is_texture;
} subject;

typedef struct tile {
    subject shows;
    uint64_t last_shown;
} tile;

struct icons {
    karst_renderer *renderer;
    GLuint sheet;
    uint64_t clock;
    tile tiles[TILE_COUNT];
    subject previewed;
    uint8_t pixels[PREVIEW_SIDE * PREVIEW_SIDE * 4];
};

/// A square of the sheet, in pixels.
typedef struct patch {
    int x, y, side;
} patch;

karst_status icons_create(icons **created) {
    icons *all = *created = calloc(1, sizeof *all);
    if (!all) return KARST_ERROR_MEMORY;
    glGenTextures(1, &all->sheet);
    glBindTexture(GL_TEXTURE_2D, all->sheet);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SHEET_WIDTH, SHEET_HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return karst_renderer_create(NULL, &all->renderer);
}

void icons_destroy(icons *all) {
    if (!all) return;
    glDeleteTextures(1, &all->sheet);
    karst_renderer_destroy(all->renderer);
    free(all);
}

static bool is_same(subject a, subject b) {
    return a.set_hash == b.set_hash && a.id == b.id && a.is_texture == b.is_texture;
}

/// The tile that shows a subject, or else the one to reuse for it.
static tile *tile_for(icons *all, subject wanted) {
    tile *found = all->tiles;
    for (tile *each = all->tiles; each < all->tiles + TILE_COUNT && !is_same(found->shows, wanted); each++) {
        if (is_same(each->shows, wanted) || each->last_shown < found->last_shown) found = each;
    }
    found->last_shown = ++all->clock;
    return found;
}

static patch patch_of(const icons *all, const tile *held) {
    const int index = (int)(held - all->tiles);
    return (patch){index % TILES_ACROSS * ICON_SIDE, index / TILES_ACROSS * ICON_SIDE, ICON_SIDE};
}

static void upload(const icons *all, patch into) {
    glBindTexture(GL_TEXTURE_2D, all->sheet);
    glTexSubImage2D(GL_TEXTURE_2D, 0, into.x, into.y, into.side, into.side, GL_RGBA, GL_UNSIGNED_BYTE, all->pixels);
}

/// It stays half a pixel inside, so that no neighbour is filtered in.
static void show(const icons *all, patch from, rect area) {
    const float x = (float)from.x + 0.5F, y = (float)from.y + 0.5F, side = (float)from.side - 1;
    gui_draw_image(area, all->sheet,
                   (rect){x / SHEET_WIDTH, y / SHEET_HEIGHT, side / SHEET_WIDTH, side / SHEET_HEIGHT});
}

typedef karst_status portrait_fn(karst_renderer *renderer, karst_blocks *blocks, karst_voxel value, uint8_t *pixels);

static void show_value(icons *all, portrait_fn *portray, karst_blocks *blocks, subject wanted, subject *held,
                       patch place, rect area) {
    if (!is_same(*held, wanted)) {
        if (portray(all->renderer, blocks, wanted.id, all->pixels) != KARST_OK) {
            gui_draw_rect(area, KARST_RGB(0, 0, 0) | karst_blocks_look(blocks, wanted.id), 3);
            return;
        }
        upload(all, place);
        *held = wanted;
    }
    show(all, place, area);
}

void icon_of_value(icons *all, karst_blocks *blocks, karst_voxel value, rect area) {
    const subject wanted = {karst_blocks_hash(blocks), value, false};
    tile *held = tile_for(all, wanted);
    show_value(all, portray_cube, blocks, wanted, &held->shows, patch_of(all, held), area);
}

void icon_preview(icons *all, karst_blocks *blocks, karst_voxel value, rect area) {
    show_value(all, portray_lit_cube, blocks, (subject){karst_blocks_hash(blocks), value, false}, &all->previewed,
               (patch){0, PREVIEW_TOP, PREVIEW_SIDE}, area);
}

void icon_of_texture(icons *all, const karst_blocks *blocks, uint32_t id, rect area) {
    karst_texture texture = {.struct_size = sizeof texture};
    if (!karst_blocks_texture(blocks, id, &texture)) return;
    const subject wanted = {karst_blocks_hash(blocks), id, true};
    tile *held = tile_for(all, wanted);
    if (!is_same(held->shows, wanted)) {
        portray_texture(&texture, all->pixels);
        upload(all, patch_of(all, held));
        held->shows = wanted;
    }
    show(all, patch_of(all, held), area);
}
