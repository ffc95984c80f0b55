// Draws one textured rectangle.
#include "screen.h"

#include "stretch.h"

#include <GLES2/gl2ext.h>
#include <math.h>
#include <string.h>

static const char *const VERTEX_SHADER = "#version 300 es\n"
                                         "uniform bool starts_at_bottom;\n"
                                         "out vec2 place;\n"
                                         "void main() {\n"
                                         "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                         "    place = vec2(corner.x, starts_at_bottom ? corner.y : 1.0 - corner.y);\n"
                                         "    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);\n"
                                         "}\n";

static const char *const FRAGMENT_SHADER =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform sampler2D picture;\n"
    "uniform vec3 tint;\n"
    "in vec2 place;\n"
    "out vec4 color;\n"
    "const int rgb = " TEXT_OF(
        BACKDROP_COLOR) ";\n"
                        "const vec3 backdrop = vec3(ivec3(rgb >> 16, rgb >> 8, rgb) & 255) / 255.0;\n"
                        "void main() {\n"
                        "    vec4 seen = texture(picture, place);\n"
                        "    color = vec4(mix(backdrop, seen.rgb, seen.a) * tint, 1.0);\n"
                        "}\n";

static void attach_shader(GLuint program, GLenum kind, const char *source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

exit_code screen_open(screen *glass) {
    const char *driver = (const char *)glGetString(GL_RENDERER);
    *glass = (screen){.program = glCreateProgram()};
    const bool is_software = driver && (strstr(driver, "llvmpipe") || strstr(driver, "softpipe"));
    if (is_software && SDL_GL_ExtensionSupported("GL_EXT_texture_format_BGRA8888"))
        glGenFramebuffers(1, &glass->framebuffer);
    glGenVertexArrays(1, &glass->vertices);
    glGenTextures(1, &glass->texture);
    attach_shader(glass->program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach_shader(glass->program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(glass->program);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(glass->program, GL_LINK_STATUS, &is_linked);
    char cause[512] = "";
    glGetProgramInfoLog(glass->program, sizeof cause, NULL, cause);
    return is_linked ? EXIT_DONE : report_failure("OpenGL refuses the picture's shader: %s", cause);
}

void screen_close(screen *glass) {
    if (!glass->program) return;
    glDeleteProgram(glass->program);
    glDeleteVertexArrays(1, &glass->vertices);
    glDeleteTextures(1, &glass->texture);
    glDeleteFramebuffers(1, &glass->framebuffer);
    free(glass->stretched.pixels);
}

/// From points to OpenGL's pixels, which count from the bottom.
static SDL_Rect pixels_of(const studio *app, rect area) {
    int points = 1, pixels = 1, height = 1;
    SDL_GetWindowSize(app->window.handle, &points, NULL);
    SDL_GL_GetDrawableSize(app->window.handle, &pixels, &height);
    const float scale = (float)pixels / (float)SDL_max(points, 1);
    const int left = (int)floorf(area.x * scale), right = (int)ceilf((area.x + area.width) * scale);
    const int top = (int)floorf(area.y * scale), bottom = (int)ceilf((area.y + area.height) * scale);
    return (SDL_Rect){left, height - bottom, SDL_max(right - left, 1), SDL_max(bottom - top, 1)};
}

extent screen_size(const studio *app) {
    const SDL_Rect area = pixels_of(app, app->picture);
    return (extent){(uint32_t)area.w, (uint32_t)area.h};
}

void screen_take_texture(screen *glass, GLuint texture, extent size) {
    glass->shown = texture;
    glass->shown_size = size;
    glass->starts_at_bottom = texture != glass->texture;
}

static void upload(screen *glass, const canvas *sheet, GLenum format) {
    const GLsizei width = (GLsizei)sheet->size.width, height = (GLsizei)sheet->size.height;
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, glass->texture);
    if (is_same_extent(sheet->size, glass->texture_size)) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format, GL_UNSIGNED_BYTE, sheet->pixels);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, format, GL_UNSIGNED_BYTE, sheet->pixels);
    }
    glass->texture_size = sheet->size;
}

void screen_take_pixels(screen *glass, const canvas *sheet, extent full_size) {
    if (glass->framebuffer) {
        if (canvas_resize(&glass->stretched, full_size) != KARST_OK) return;
        stretch_to_bgra(sheet, &glass->stretched);
        upload(glass, &glass->stretched, GL_BGRA_EXT);
    } else {
        upload(glass, sheet, GL_RGBA);
    }
    screen_take_texture(glass, glass->texture, sheet->size);
}

static bool is_ready_to_copy(const screen *glass, const studio *app) {
    return glass->framebuffer && glass->shown == glass->texture &&
           is_same_extent(glass->texture_size, screen_size(app)) && app->tint[0] == 1 && app->tint[1] == 1 &&
           app->tint[2] == 1;
}

static void copy_picture(const screen *glass, SDL_Rect area) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, glass->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, glass->texture, 0);
    glBlitFramebuffer(0, 0, area.w, area.h, area.x, area.y + area.h, area.x + area.w, area.y, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static void bind_picture(const screen *glass, bool is_stretched) {
    const GLint filter = is_stretched && !glass->framebuffer ? GL_LINEAR : GL_NEAREST;
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, glass->shown);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void screen_draw(const screen *glass, const studio *app) {
    static const GLenum unwanted[] = {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST, GL_DITHER};
    const SDL_Rect area = pixels_of(app, app->picture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (size_t i = 0; i < COUNT_OF(unwanted); i++) glDisable(unwanted[i]);
    if (is_ready_to_copy(glass, app)) {
        copy_picture(glass, area);
        return;
    }
    glViewport(area.x, area.y, area.w, area.h);
    bind_picture(glass, !is_same_extent(glass->shown_size, screen_size(app)));
    glUseProgram(glass->program);
    glUniform1i(glGetUniformLocation(glass->program, "starts_at_bottom"), glass->starts_at_bottom);
    glUniform3fv(glGetUniformLocation(glass->program, "tint"), 1, app->tint);
    glBindVertexArray(glass->vertices);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

uint32_t screen_color_at(const studio *app, point at) {
    const SDL_Rect area = pixels_of(app, (rect){at.x, at.y, 1, 1});
    uint8_t color[4] = {0};
    glReadPixels(area.x, area.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, color);
    return (uint32_t)color[0] << 16 | (uint32_t)color[1] << 8 | color[2];
}
