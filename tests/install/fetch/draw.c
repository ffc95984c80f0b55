// Draws tower.vox as the bare pixels of scene.rgba, with only the core and the codec.
#include <karst/karst.h>

#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 120 };

int main(void) {
    static uint8_t bytes[4096], pixels[WIDTH * HEIGHT * 4];
    FILE *file = fopen("tower.vox", "rb");
    if (!file) return 1;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);

    karst_grid *grid;
    karst_box bounds;
    karst_renderer *renderer;
    karst_camera camera = {.struct_size = sizeof camera};
    if (karst_vox_decode(bytes, size, NULL, &grid) || karst_grid_bounds(grid, &bounds) ||
        karst_camera_frame(&camera, bounds, WIDTH, HEIGHT) || karst_renderer_create(NULL, &renderer) ||
        karst_renderer_draw(renderer, grid, &camera,
                            KARST_DESC(karst_picture, .width = WIDTH, .height = HEIGHT, .pixels = pixels))) {
        (void)fprintf(stderr, "%s\n", karst_last_error());
        return 1;
    }

    file = fopen("scene.rgba", "wb");
    if (!file) return 1;
    const size_t written = fwrite(pixels, sizeof pixels, 1, file);
    return fclose(file) != 0 || written != 1;
}
