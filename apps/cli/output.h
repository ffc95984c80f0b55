// A command's output file: checked before the slow work, and guarded from signals while it is written.
#ifndef KARST_CLI_OUTPUT_H
#define KARST_CLI_OUTPUT_H

#include "report.h"

#include <karst/base.h>

/// In any letter case.
bool has_extension(const char *path, const char *extension);

/// Whether the format that the path ends in can hold an endless grid.
bool holds_endless(const char *path);
#define ENDLESS_FORMATS ".karstworld, .karst, .karst.zst or .json"

bool is_mesh_path(const char *path);

/// Whether the path is a device, a pipe or a name for an open descriptor, whose name says nothing of a format.
bool is_stream(const char *path);

/// Fails if it is already clear that the path cannot be written.
exit_code check_output(const char *path);

/// Holds back the signals that end the program, so that the library can remove its temporary file first.
void begin_saving(const char *path);

/// Takes the place of begin_saving, at its first call. Until then no file is at stake, so a signal ends the program at
/// once.
bool saving_progress(void *path, double fraction);

/// Lets a waiting signal end the program, or else reports how the save went.
exit_code end_saving(karst_status status);

#endif
