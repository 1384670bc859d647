/* Turns an engine's settings into declarations and a program, through the public API alone. */
#ifndef CLI_CASE_CASE_H
#define CLI_CASE_CASE_H

#include "yoke.h"

struct case_outputs {
    FILE *prints;
    bool omits_files; /* saves, plots and checkpoints are checked, but left out of the program */
    bool has_omitted; /* set if there were any */
};

/* `program` is NULL if the case has none. */
yoke_status case_load(yoke_engine *engine, struct case_outputs *outputs, yoke_step **program,
                      yoke_error *error);

/* Checks the top level of the settings, which is quick. */
yoke_status case_claim_keys(yoke_engine *engine);

#endif
