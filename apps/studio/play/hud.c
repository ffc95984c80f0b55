// What is drawn over the picture in play: the crosshair, the aimed cell, the status line and the hint.
#include "game.h"

#include "play.h"

static const double hint_seconds = 12, fade_seconds = 2;
static const float margin = 8, line_height = 17;

const gesture PLAY_GESTURES[] = {
    {"Mouse, arrows", "Look"},
    {"W A S D", "Walk, swim or fly"},
    {"Space", "Jump, or rise"},
    {"Shift", "Run, dive or sink"},
    {"F", "Fly, or land"},
    {"V", "First or third person"},
    {"Comma, full stop", "Shrink, grow"},
    {"Left, right click", "Dig, build"},
    {"Middle click", "Pick a block"},
    {"Digits, wheel", "Choose a block"},
    {"B", "Throw a bomb"},
    {"Escape", "Stop playing"},
    {0},
};

static uint32_t faded(uint32_t color, double opacity) {
    return (uint32_t)((color >> 24) * opacity) << 24 | (color & 0xFFFFFFU);
}

static void draw_crosshair(rect picture) {
    const point middle = {floorf(picture.x + picture.width / 2), floorf(picture.y + picture.height / 2)};
    for (int pass = 0; pass < 2; pass++) {
        const float arm = pass ? 7 : 8, half = pass ? 1 : 2;
        const uint32_t color = pass ? 0xFFFFFFFFU : 0x70000000U;
        gui_draw_rect((rect){middle.x - arm, middle.y - half, 2 * arm, 2 * half}, color, 0);
        gui_draw_rect((rect){middle.x - half, middle.y - arm, 2 * half, 2 * arm}, color, 0);
    }
}

/// Only the face that is aimed at, since lines are drawn over all and the others may be hidden.
static void outline_aim(const game *now) {
    const placing placed = placing_of(now->scene, now->aim.entity);
    const vector normal = vector_of(karst_face_normal(now->aim.face));
    if (!placed.grid || now->aim.face == KARST_FACE_NONE) return;
    const vector middle = plus(vector_of(now->aim.cell), scaled(plus(normal, (vector){1, 1, 1}), 0.5));
    const vector along = {normal.y / 2, normal.z / 2, normal.x / 2};
    vector corner = plus(along, cross(normal, along));
    for (int i = 0; i < 4; i++) {
        const vector next = cross(normal, corner);
        const vector from = placing_to_world(&placed, plus(middle, corner));
        const vector to = placing_to_world(&placed, plus(middle, next));
        lens_draw_line(now->app, from, to, 0x60000000U, 3);
        lens_draw_line(now->app, from, to, 0xE0FFFFFFU, 1);
        corner = next;
    }
}

static const char *gait_of(const karst_character *is) {
    if (is->mode != KARST_CHARACTER_WALK) return "flying";
    if (is->state & KARST_SWIMMING) return "swimming";
    return is->state & KARST_ON_GROUND ? "on ground" : "in the air";
}

/// With no minus before a zero.
static double rounded(double value, int decimals) { return round(value * pow(10, decimals)) / pow(10, decimals) + 0.0; }

static void draw_status(const game *now) {
    const rect picture = now->app->picture;
    const vector at = now->player.is.position;
    const int decimals = now->player.pace < 0.5 ? 2 : 1;
    const char *text = formatted("%s%s   x %.*f  y %.*f  z %.*f   heading %ld  pitch %ld", gait_of(&now->player.is),
                                 now->sight.is_under_water ? ", under water" : "", decimals, rounded(at.x, decimals),
                                 decimals, rounded(at.y, decimals), decimals, rounded(at.z, decimals),
                                 lround(now->sight.heading) % 360, lround(now->sight.pitch));
    const float width = gui_text_width(text) + 2 * margin;
    const rect area = {picture.x + margin, picture.y + margin, width, line_height + 6};
    gui_draw_rect(area, faded(GUI_PAPER, 0.55), 4);
    gui_draw_text((point){area.x + margin, area.y + 4}, GUI_INK, text);
    gui_mark("Status", text, area);
}

static void draw_hint(const game *now) {
    const double opacity = fmin(1, (now->began + hint_seconds - now->seen) / fade_seconds);
    if (opacity <= 0) return;
    float keys_width = 0, effect_width = 0, height = 2 * margin;
    for (const gesture *each = PLAY_GESTURES; each->keys; each++) {
        keys_width = fmaxf(keys_width, gui_text_width(each->keys) + 2 * margin);
        effect_width = fmaxf(effect_width, gui_text_width(each->effect));
        height += line_height;
    }
    const rect picture = now->app->picture;
    const float width = keys_width + effect_width + 2 * margin;
    const rect area = {picture.x + margin, picture.y + 2 * margin + line_height + 4, width, height};
    gui_draw_rect(area, faded(GUI_PAPER, 0.55 * opacity), 4);
    point at = {area.x + margin, area.y + margin};
    for (const gesture *each = PLAY_GESTURES; each->keys; each++) {
        gui_draw_text(at, faded(0xFFFFD98AU, opacity), each->keys);
        gui_draw_text((point){at.x + keys_width, at.y}, faded(GUI_INK, opacity), each->effect);
        at.y += line_height;
    }
    gui_mark("Hint", "", area);
}

void hud_draw(game *now) {
    outline_aim(now);
    draw_crosshair(now->app->picture);
    draw_status(now);
    draw_hint(now);
}
