// The studio's program. It takes the arguments of `karst view`.
#include "studio.h"

#include "cli/backend.h"
#include "cli/streaming.h"

#include <signal.h>

static exit_code run(const settings *given) {
    if (given->has_eye != given->has_target) return report_usage("view", "--eye and --target go together");
    exit_code code = check_backend("view", given);
    if (code == EXIT_DONE) code = check_reach("view", given);
    if (code != EXIT_DONE) return code;

    studio app;
    code = studio_open(&app, given);
    while (code == EXIT_DONE && !app.is_done) studio_frame(&app);
    if (code == EXIT_DONE) code = app.exit_code;
    studio_close(&app);
    return code;
}

int main(int argc, char **argv) {
    // Past a file size limit a save should fail, as on a full disk, and not kill the program.
    (void)signal(SIGXFSZ, SIG_IGN);
    command view = VIEW_COMMAND;
    view.run = run;
    return (int)run_command(&view, argc > 0 ? argv + 1 : argv);
}
