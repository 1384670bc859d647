/* What the user sees while a case runs: a progress bar on a terminal, warnings and printed lines.
 */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <limits.h>

#include "yoke.h"

struct terminal {
    FILE *out; /* standard output, which takes the bar away before each line */
    bool wants_bar, has_bar;
    double started, drawn;
    double done_at_start; /* more than 0 after a restart */
    int64_t files_written;
    char last_files[3][PATH_MAX], last_picture[PATH_MAX];
};

/* Makes the terminal the engine's listener. It starts zeroed, and must stay where it is. */
void terminal_listen(struct terminal *terminal, yoke_engine *engine);

/* Opens `out`. On any rank but 0 it leads nowhere, and there is no bar. */
yoke_status terminal_open(struct terminal *terminal, yoke_engine *engine, int rank,
                          yoke_error *error);

/* Does nothing where there is to be no bar. */
void terminal_draw_bar(struct terminal *terminal, double done);
void terminal_clear_bar(struct terminal *terminal);
void terminal_warn(struct terminal *terminal, const char *text);
void terminal_list_files(const struct terminal *terminal);
void terminal_close(struct terminal *terminal);

/* Of standard error's terminal. */
int terminal_columns(void);

double seconds_now(void);

/* Draws a PNG file with coloured blocks, if standard error is a terminal. */
void picture_show(const char *path);

#endif
