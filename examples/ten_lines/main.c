#include <karst/karst.h> // Draws a .vox as scene.png. Build: cc main.c $(pkg-config --cflags --libs karst-io)
#include <stdio.h>
int main(int argc, char **argv) {
    karst_grid *grid; karst_box box; karst_renderer *renderer; karst_camera camera = {.struct_size = sizeof camera};
    karst_picture *shot = KARST_DESC(karst_picture, .width = 400, .height = 300, .pixels = (uint8_t[400 * 300 * 4]){0});
    if (karst_grid_load(argc > 1 ? argv[1] : "scene.vox", NULL, &grid) || karst_grid_bounds(grid, &box) ||
        karst_camera_frame(&camera, box, 400, 300) || karst_renderer_create(NULL, &renderer) ||
        karst_renderer_draw(renderer, grid, &camera, shot) || karst_png_save("scene.png", shot->pixels, 400, 300))
        return fprintf(stderr, "%s\n", karst_last_error()) != 0;
}
