// All that a key or a menu can ask for. One table names each action and its key, for the menus, the help and the docs.
#ifndef STUDIO_ACTIONS_H
#define STUDIO_ACTIONS_H

#include "controls.h"

typedef enum action {
    NO_ACTION,
    ACTION_NEW,
    ACTION_OPEN,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_EXPORT,
    ACTION_SCREENSHOT,
    ACTION_QUIT,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_RENAME,
    ACTION_DUPLICATE,
    ACTION_DELETE,
    ACTION_SELECT_TOOL,
    ACTION_MOVE_TOOL,
    ACTION_ROTATE_TOOL,
    ACTION_SCALE_TOOL,
    ACTION_VOXEL_BRUSH,
    ACTION_BOX_BRUSH,
    ACTION_BALL_BRUSH,
    ACTION_ADD,
    ACTION_CARVE,
    ACTION_PAINT,
    ACTION_PICK,
    ACTION_SMALLER,
    ACTION_LARGER,
    ACTION_FRAME,
    ACTION_SWITCH_CAMERA,
    ACTION_ORTHOGRAPHIC,
    ACTION_NEXT_MODE,
    ACTION_MAP,
    ACTION_COUNTERS,
    ACTION_PANELS,
    ACTION_CONSOLE,
    ACTION_BLOCK_EDITOR,
    ACTION_PLAY,
    ACTION_HELP,
    ACTION_COUNT,
} action;

typedef struct action_info {
    const char *label;
    const char *keys; ///< As shown.
    SDL_Keycode key;
    unsigned modifiers;
    bool works_in_play;
} action_info;

/// For the help: what the mouse or a held key does. A list of them ends in zeros.
typedef struct gesture {
    const char *keys, *effect;
} gesture;

const action_info *describe_action(action wanted);

typedef enum keyboard_user { WINDOW_HAS_KEYS, FIELD_HAS_KEYS, POPUP_HAS_KEYS } keyboard_user;

/// The one whose key went down in this frame. A popup leaves only the function keys, and a field those and the File
/// menu's.
action action_of_key(const controls *input, keyboard_user user, bool is_playing);

#endif
