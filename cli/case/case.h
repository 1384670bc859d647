/* Turns an engine's settings into declarations and a program, through the public API alone. */
#ifndef CLI_CASE_CASE_H
#define CLI_CASE_CASE_H

#include "yoke.h"

/* `program` is NULL if the case has none. Its print steps write to `out`. */
yoke_status case_load(yoke_engine *engine, FILE *out, yoke_step **program, yoke_error *error);

/* Checks the top level of the settings, which is quick. */
yoke_status case_claim_keys(yoke_engine *engine);

#endif
