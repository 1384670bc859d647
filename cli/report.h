/* Where a run's time went: as a table, and as JSON. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/output.h"
#include "yoke.h"

struct timing {
    double setup, program; /* seconds, each less compiling */
    bool has_stopped;      /* before the program's end */
};

/* All need the ranks' reports to have been gathered. */

struct overall {
    int ranks;
    yoke_rank_report sum, most; /* of each number, over the ranks */
};

struct overall report_add_up(const yoke_engine *engine);

/* Whether the run was so large or so long that measuring the bandwidth won't be noticed. All ranks
 * get the same answer. */
bool report_merits_measuring(const yoke_engine *engine);

/* Gives false if memory ran out. */
bool report_print(const yoke_engine *engine, struct timing timing, FILE *to);
yoke_status report_write(const yoke_engine *engine, struct timing timing,
                         const struct output *output, yoke_error *error);

#endif
