// The parts that a build or an installation may lack.
#ifndef KARST_CLI_PARTS_H
#define KARST_CLI_PARTS_H

#include <limits.h>

/// The studio lies beside this program. Where the system does not say where that is, this gives its bare name.
void find_studio(char path[PATH_MAX]);

/// Prints a line for each part, with whether it is there.
void print_parts(void);

#endif
