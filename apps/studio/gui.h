// Dear ImGui for C. Widgets are made anew each frame, between gui_begin_frame and gui_end_frame.
//
// A `label` is the studio's own text, which also names the widget in its panel; one that starts with "##" is not shown.
// A `text` may be anybody's, and is shown exactly as it is. A gui_begin_* that returns false needs no end. Colours are
// 0xAARRGGBB.
#ifndef STUDIO_GUI_H
#define STUDIO_GUI_H

#include "controls.h"

#ifdef __cplusplus
extern "C" {
#endif

bool gui_start(SDL_Window *handle, SDL_GLContext context);
void gui_stop(void);
void gui_begin_frame(const controls *input, double elapsed_seconds);

/// Draws into the bound framebuffer.
void gui_end_frame(void);

/// Whether the pointer is on a panel or is dragging a widget.
bool gui_wants_mouse(void);

/// Whether a field, a menu or a dialog has the keyboard.
bool gui_wants_keys(void);

/// Whether a field has it, outside any menu or dialog.
bool gui_is_typing(void);

/// Ends the typing. The field reports in this frame that it is done.
void gui_leave_field(void);

/// While on, no widget sees the mouse or the keyboard.
void gui_ignore_input(bool ignores);

// Containers.

/// Fixed in place. It scrolls, unless it is a bar.
void gui_begin_panel(const char *label, rect area, bool is_bar);

/// Floats over the picture, at the size of what it holds. `anchor` is the point of it that lies `at`: from 0 to 1.
void gui_begin_overlay(const char *label, point at, point anchor, bool takes_mouse);

/// Can be moved, resized and closed.
bool gui_begin_window(const char *label, point size, bool *is_open);

/// Ends any of those three.
void gui_end_panel(void);

/// A part of a panel that scrolls by itself. A height of 0 or less leaves that much of the panel below it.
void gui_begin_scroll(const char *label, float height);
void gui_end_scroll(void);

/// Call it last, to keep showing the end unless the user has scrolled away.
void gui_follow_end(void);

/// Scrolls the panel so that the next widget is at its top, or as near as it can be.
void gui_scroll_here(void);

/// Opens the popup or dialog with this label that the same panel begins.
void gui_open_popup(const char *label);
bool gui_begin_popup(const char *label);

/// A popup that shuts out all else. A width of 0 fits what it holds.
bool gui_begin_dialog(const char *label, float width);

/// A popup that a right click on the last widget opens.
bool gui_begin_context_menu(void);

/// A field that shows `text`, and opens as a popup for gui_choice.
bool gui_begin_chooser(const char *label, const char *text);
void gui_close_popup(void);

/// Ends any of those four.
void gui_end_popup(void);

/// Gives its height.
float gui_begin_menu_bar(void);
void gui_end_menu_bar(void);
bool gui_begin_menu(const char *label);
void gui_end_menu(void);
bool gui_menu_item(const char *label, const char *keys, bool is_ticked, bool is_enabled);

/// A heading that folds. If `is_kept` is given it has a cross, which clears that.
bool gui_section(const char *label, bool starts_open, bool *is_kept);

/// Tells apart widgets that have the same label.
void gui_push_name(const char *name);
void gui_pop_name(void);

/// Likewise, but leaves their paths in the transcript alone.
void gui_push_number(size_t number);
void gui_pop_number(void);

/// A number that the panel keeps under a label from frame to frame. It starts as 0, and lasts until the next call.
int *gui_kept_number(const char *label);

void gui_begin_disabled(bool is_disabled);
void gui_end_disabled(void);

/// For lists of rows of one height: gives those in view, and leaves room for the others. If `reveal` is one of the
/// rows, it scrolls to that.
void gui_begin_rows(size_t count, float row_height, size_t reveal, size_t *first, size_t *end);
void gui_end_rows(size_t count, float row_height, size_t end);

// Layout.

void gui_same_line(void);
void gui_separator(void);

/// Moves what follows to the right, or back again.
void gui_indent(bool goes_in);
void gui_gap(float width, float height);

/// Of the next field. Less than 0 leaves that much on its right. Default: all that is left.
void gui_next_width(float width);
point gui_room(void);
float gui_row_height(void);
float gui_line_height(void);
float gui_text_width(const char *text);

// Widgets. A field's label stands on its left.

typedef enum gui_tone { GUI_PLAIN, GUI_FAINT, GUI_GOOD, GUI_BAD } gui_tone;

void gui_text(gui_tone tone, const char *text);
void gui_wrapped_text(gui_tone tone, const char *text);

/// A field that cannot be changed. In an overlay, labels take `label_width`; otherwise pass 0.
void gui_fact(const char *label, const char *text, float label_width);

/// For the last widget.
void gui_tooltip(const char *text);
void gui_progress(float fraction, const char *text);
bool gui_button(const char *label);

/// A button that stays lit while it is on.
bool gui_toggle(const char *label, bool is_on);
bool gui_checkbox(const char *label, bool *value);

/// A line of a list or of a chooser.
bool gui_choice(const char *text, bool is_chosen);

/// What a field reports: any of these.
enum {
    GUI_CHANGED = 1 << 0, ///< Its value, in this frame.
    GUI_DONE = 1 << 1,    ///< The user has left it after changing it.
    GUI_ACTIVE = 1 << 2,  ///< The user is in it.
    GUI_ENTERED = 1 << 3, ///< Enter was pressed in it.
};

unsigned gui_text_field(const char *label, char *text, size_t capacity, const char *hint);

/// Gives the text for the up (-1) or the down (1) key, or NULL to leave the field as it is.
typedef const char *gui_recall_fn(void *user, int direction);

/// A text field that keeps the keyboard after Enter.
unsigned gui_prompt(const char *label, char *text, size_t capacity, gui_recall_fn *recall, void *user);

/// Numbers side by side, to drag by `step` a pixel or to click and type. Nothing limits them. `format` is printf's.
unsigned gui_numbers(const char *label, double *values, int count, double step, const char *format);
unsigned gui_slider(const char *label, float *value, float least, float most, const char *format, bool is_logarithmic);

/// A value as text, which the caller gives anew each frame. What is typed stays in the field until the user leaves it.
typedef struct gui_value {
    char *text;
    size_t capacity;
    bool is_faulty;
    unsigned outcome; ///< GUI_ACTIVE; or GUI_DONE, and `text` is what was typed; or GUI_CHANGED throughout a drag.
    float dragged;    ///< In points to the right, since the last frame.
} gui_value;

/// Values side by side, to click and type or, if `can_drag`, also to drag.
void gui_values(const char *label, gui_value *values, int count, bool can_drag);

/// Three sRGB channels from 0 to 1, as hex beside a swatch that opens a picker.
unsigned gui_color(const char *label, float *channels);

/// The picker itself.
unsigned gui_color_picker(const char *label, float *channels, float width);

/// Gives the keyboard to the next field.
void gui_focus_next(void);

/// Draws the next widgets in the colour of errors.
void gui_begin_fault(bool is_faulty);
void gui_end_fault(void);

/// An empty widget, to be drawn on with the calls below. `text` says what it stands for.
typedef struct gui_area {
    rect place;
    bool is_hovered, is_pressed, is_clicked, is_double_clicked;
} gui_area;

/// A width of 0 takes all that is left.
gui_area gui_make_area(const char *label, const char *text, point size);

/// Lets the last widget be dragged, as `item`.
void gui_drag_source(uint64_t item, const char *text);

typedef enum gui_drop { GUI_NO_DROP, GUI_DRAGGED_OVER, GUI_DROPPED } gui_drop;

/// Whether an item is over the last widget.
gui_drop gui_drop_target(uint64_t *item);

// Drawing: in the panel that is open, or else over the picture.

void gui_draw_line(point from, point to, uint32_t color, float thickness);

/// Convex.
void gui_draw_polygon(const point *corners, int count, uint32_t color);
void gui_draw_rect(rect area, uint32_t color, float rounding);
void gui_draw_frame(rect area, uint32_t color, float rounding, float thickness);

/// A thickness of 0 fills it.
void gui_draw_circle(point middle, float radius, uint32_t color, float thickness);
void gui_draw_text(point at, uint32_t color, const char *text);

/// `part` of an OpenGL texture, from 0 to 1.
void gui_draw_image(rect area, unsigned texture, rect part);

/// Lists something that was drawn by hand in the transcript.
void gui_mark(const char *label, const char *text, rect area);

/// All the widgets of the last frame, one a line: path, value, x, y, width and height, between tabs. It is empty unless
/// it is kept.
const char *gui_transcript(void);
void gui_keep_transcript(void);

/// The colours of the theme.
#define GUI_INK 0xFFE4E7ECU
#define GUI_FAINT_INK 0xFF8D95A3U
#define GUI_GOOD_INK 0xFF8FD694U
#define GUI_BAD_INK 0xFFFF8A80U
#define GUI_PAPER 0xFF1E2127U
#define GUI_FIELD 0xFF2C313AU
#define GUI_HOVERED 0xFF3A414DU
#define GUI_ACCENT 0xFF35689FU

#ifdef __cplusplus
}
#endif

#endif
