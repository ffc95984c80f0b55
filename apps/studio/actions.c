// The table of actions.
#include "actions.h"

// Tools are on digits and the bottom row, which leaves the keys around W, A, S and D for flying.
static const action_info ACTIONS[ACTION_COUNT] = {
    [ACTION_NEW] = {"New", "Ctrl+N", SDLK_n, WITH_CTRL, false},
    [ACTION_OPEN] = {"Open", "Ctrl+O", SDLK_o, WITH_CTRL, false},
    [ACTION_SAVE] = {"Save", "Ctrl+S", SDLK_s, WITH_CTRL, false},
    [ACTION_SAVE_AS] = {"Save as", "Ctrl+Shift+S", SDLK_s, WITH_CTRL | WITH_SHIFT, false},
    [ACTION_EXPORT] = {"Export", "Ctrl+E", SDLK_e, WITH_CTRL, false},
    [ACTION_SCREENSHOT] = {"Screenshot", "F12", SDLK_F12, WITH_NOTHING, true},
    [ACTION_QUIT] = {"Quit", "Ctrl+Q", SDLK_q, WITH_CTRL, true},
    [ACTION_UNDO] = {"Undo", "Ctrl+Z", SDLK_z, WITH_CTRL, false},
    [ACTION_REDO] = {"Redo", "Ctrl+Y", SDLK_y, WITH_CTRL, false},
    [ACTION_RENAME] = {"Rename", "F2", SDLK_F2, WITH_NOTHING, false},
    [ACTION_DUPLICATE] = {"Duplicate", "Ctrl+D", SDLK_d, WITH_CTRL, false},
    [ACTION_DELETE] = {"Delete", "Delete", SDLK_DELETE, WITH_NOTHING, false},
    [ACTION_SELECT_TOOL] = {"Select", "1", SDLK_1, WITH_NOTHING, false},
    [ACTION_MOVE_TOOL] = {"Move", "2", SDLK_2, WITH_NOTHING, false},
    [ACTION_ROTATE_TOOL] = {"Rotate", "3", SDLK_3, WITH_NOTHING, false},
    [ACTION_SCALE_TOOL] = {"Scale", "4", SDLK_4, WITH_NOTHING, false},
    [ACTION_VOXEL_BRUSH] = {"Voxel", "5", SDLK_5, WITH_NOTHING, false},
    [ACTION_BOX_BRUSH] = {"Box", "6", SDLK_6, WITH_NOTHING, false},
    [ACTION_BALL_BRUSH] = {"Ball", "7", SDLK_7, WITH_NOTHING, false},
    [ACTION_ADD] = {"Add", "Z", SDLK_z, WITH_NOTHING, false},
    [ACTION_CARVE] = {"Carve", "X", SDLK_x, WITH_NOTHING, false},
    [ACTION_PAINT] = {"Paint", "C", SDLK_c, WITH_NOTHING, false},
    [ACTION_PICK] = {"Pick", "V", SDLK_v, WITH_NOTHING, false},
    [ACTION_SMALLER] = {"Smaller brush", "Comma", SDLK_COMMA, WITH_NOTHING, false},
    [ACTION_LARGER] = {"Larger brush", "Full stop", SDLK_PERIOD, WITH_NOTHING, false},
    [ACTION_FRAME] = {"Frame the selection", "F", SDLK_f, WITH_NOTHING, false},
    [ACTION_SWITCH_CAMERA] = {"Fly camera", "G", SDLK_g, WITH_NOTHING, false},
    [ACTION_ORTHOGRAPHIC] = {"Orthographic", "O", SDLK_o, WITH_NOTHING, false},
    [ACTION_NEXT_MODE] = {"Next render mode", "F6", SDLK_F6, WITH_NOTHING, true},
    [ACTION_MAP] = {"Map", "M", SDLK_m, WITH_NOTHING, true},
    [ACTION_COUNTERS] = {"Counters", "F3", SDLK_F3, WITH_NOTHING, true},
    [ACTION_PANELS] = {"Panels", "F4", SDLK_F4, WITH_NOTHING, false},
    [ACTION_CONSOLE] = {"Lua console", "F8", SDLK_F8, WITH_NOTHING, true},
    [ACTION_BLOCK_EDITOR] = {"Blocks and materials", "B", SDLK_b, WITH_NOTHING, false},
    [ACTION_PLAY] = {"Play", "F5", SDLK_F5, WITH_NOTHING, true},
    [ACTION_HELP] = {"Keys", "F1", SDLK_F1, WITH_NOTHING, true},
};

const action_info *describe_action(action wanted) { return &ACTIONS[wanted]; }

/// Some layouts need Shift for a digit, so those go by their place.
static SDL_Keycode code_of(SDL_Keysym key) {
    const bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9;
    return is_digit ? SDLK_1 + (SDL_Keycode)(key.scancode - SDL_SCANCODE_1) : key.sym;
}

action action_of_key(const controls *input, keyboard_user user, bool is_playing) {
    const SDL_Keycode key = code_of(input->now.key);
    const bool is_free = user == WINDOW_HAS_KEYS || (key >= SDLK_F1 && key <= SDLK_F12);
    if (is_free && key == SDLK_z && input->modifiers == (WITH_CTRL | WITH_SHIFT) && !is_playing) return ACTION_REDO;
    // In play, Shift is held to sink.
    const unsigned modifiers = is_playing ? input->modifiers & ~(unsigned)WITH_SHIFT : input->modifiers;
    for (action each = NO_ACTION + 1; each < ACTION_COUNT; each++) {
        const action_info *info = &ACTIONS[each];
        if (!is_free && (user == POPUP_HAS_KEYS || each > ACTION_QUIT)) break;
        if (info->key == key && info->modifiers == modifiers && (info->works_in_play || !is_playing)) return each;
    }
    return NO_ACTION;
}
