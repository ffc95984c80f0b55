// All that the page's JavaScript may call: CMakeLists.txt exports each function that is declared here, and
// page/karst.d.ts gives their types. Distances on the screen are in CSS pixels.
#ifndef KARST_WEB_H
#define KARST_WEB_H

#include "painter/problem.h"

typedef enum web_mode { WEB_ORBIT, WEB_WALK, WEB_MAP } web_mode;
typedef enum web_action { WEB_DIG, WEB_BUILD, WEB_DROP } web_action;
typedef enum web_format { WEB_KARST, WEB_VOX } web_format;

/// Red, green, blue and alpha, from the top row.
typedef struct web_image {
    uint8_t *pixels;
    uint32_t width, height;
} web_image;

typedef struct web_file {
    uint8_t *bytes;
    size_t size;
} web_file;

/// Call it first, and then web_resize.
problem web_start(void);

/// `density` is the device's pixels along a CSS pixel, and so gives the size of the WebGL canvas.
void web_resize(uint32_t width, uint32_t height, double density);

/// Shows a .vox or .karst file, or with NULL the built-in world. A failure keeps the scene that was there.
problem web_open(const uint8_t *bytes, size_t size);

/// Fills in `file`. The caller frees its bytes.
problem web_save(web_format format, web_file *file);

/// What the latest opening or saving left out or changed, a line each.
const char *web_notes(void);

/// Walking needs a current WebGL 2 context. Leave it when that is lost.
problem web_set_mode(web_mode mode);

/// A drag orbits, looks about or moves the map.
void web_drag(double right, double down);

/// These two do nothing to a walker. A factor above 1 comes closer.
void web_pan(double right, double down);
void web_zoom(double factor);

/// Where the walker goes, as shares of its speed, until the next call.
void web_steer(double ahead, double right, bool runs, bool jumps);

/// The blocks to choose from. After the last the name is NULL. An icon lasts until the next call.
const char *web_block_name(uint32_t block);
const web_image *web_block_icon(uint32_t block);

/// Acts on what is in the middle of the picture.
problem web_act(web_action action, uint32_t block);

/// Moves on by the time since the last frame, and draws. What takes long is spread over many frames.
problem web_frame(double seconds);

/// Whether another frame would do anything, if there is no more input.
bool web_is_busy(void);

/// The picture that the latest frame finished, or NULL. It lasts until the next. A walker's goes straight to WebGL.
const web_image *web_picture(void);

/// The counters, as a JSON object of numbers.
const char *web_report(void);

#endif
