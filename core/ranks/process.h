/* MPI's life cycle, which is the whole process's. Yoke starts MPI only if asked to and nobody has,
 * and ends only what it started, when the process exits. */
#ifndef CORE_RANKS_PROCESS_H
#define CORE_RANKS_PROCESS_H

#include <stdbool.h>

#include "core/base/warning.h"
#include "yoke_settings.h"

/* The group `mpi` of the settings. */
struct mpi_settings {
    enum {
        INITIALIZE_AUTO,
        INITIALIZE_NEVER,
        INITIALIZE_ALWAYS
    } initialize;
    int thread_level;            /* counted from "single" */
    const yoke_setting *demands; /* `thread_level`, if it is given */
    bool finalizes;
    double weight; /* of this rank's share; 0 if its devices decide */
};

/* `group` may be NULL. After a failure the settings that were not read have their defaults. */
yoke_status mpi_settings_read(const yoke_setting *group, struct mpi_settings *settings,
                              yoke_error *error);

/* Starts MPI if the settings say so, and tells whether it is running. */
yoke_status mpi_start(const struct mpi_settings *settings, const struct warnings *warnings,
                      bool *is_running, yoke_error *error);

bool mpi_is_under_launcher(void);

/* For when MPI itself keeps this rank from the others. Finalizing would wait for them for ever; a
 * process that exits without it has the launcher end them. */
void mpi_abandon(void);

/* MPI must be running. */
yoke_status mpi_check_threads(const struct mpi_settings *settings, yoke_error *error);

#endif
