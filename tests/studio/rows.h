// The rows of the studio's hierarchy panel.
#ifndef KARST_TESTS_ROWS_H
#define KARST_TESTS_ROWS_H

/// The path of an entity's row, until the next call. The first row is "Scene". Its value holds "selected" if it is.
const char *row_path(const char *name);

/// Clicks a row that is in view, and waits until it is selected.
void select_row(const char *name);

#endif
