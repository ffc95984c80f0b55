// The orbit and fly cameras. All that they know of where they are is in `app->camera`.
#ifndef STUDIO_VIEW_STEERING_H
#define STUDIO_VIEW_STEERING_H

#include "studio.h"

typedef enum grip { NO_GRIP, GRIP_TURN, GRIP_PAN } grip;

/// Zeros are the orbit camera.
typedef struct steering {
    bool flies;
    double speed; ///< Of flying, in world units a second.
    double speed_shown_until;
    grip held;
    mouse_button button; ///< That holds it.
    double pan_scale;    ///< World units a point, at what was under the pointer when the grip began.
} steering;

/// Answers the mouse, the held keys and the cameras' actions.
void steering_update(steering *hands, studio *app);

/// For a camera that has been put somewhere new.
void steering_reset(steering *hands, const karst_camera *camera);

/// The camera's, with the default filled in.
double field_of_view(const karst_camera *camera);

#endif
