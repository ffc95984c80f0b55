// The window that lists the keys.
#ifndef STUDIO_HELP_H
#define STUDIO_HELP_H

#include "studio.h"

void help_window(studio *app);

#endif
