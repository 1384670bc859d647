/* Each rank's report, on every rank. */
#ifndef CORE_RUN_RANK_REPORTS_H
#define CORE_RUN_RANK_REPORTS_H

#include "yoke.h"

/* A rank's report, as it travels. */
struct rank_row {
    yoke_rank_report report;
    char device[128];
};

/* Collective. Fills the engine's rank_rows. */
yoke_status rank_reports_gather(yoke_engine *engine);

#endif
