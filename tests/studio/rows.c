// Finds and clicks rows.
#include "rows.h"

#include "robot.h"

#include <stdio.h>
#include <string.h>

const char *row_path(const char *name) {
    static char path[512];
    (void)snprintf(path, sizeof path, "Hierarchy/Rows/Row/%s", name);
    return path;
}

void select_row(const char *name) {
    // A second click could count as a double one, which renames.
    if (!strstr(await_widget(row_path(name)).value, "selected")) click(row_path(name));
    await_value(row_path(name), "selected");
}
