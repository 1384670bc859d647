/* What follows from a loop's signature, for its source and its launches alike. */
#ifndef OPENCL_FORM_H
#define OPENCL_FORM_H

#include "opencl.h"

/* The caller frees its parameters. */
yoke_status form_make(const yoke_device *device, const yoke_unit *unit, struct form *form,
                      yoke_error *error);

/* A global that stands in a loop twice has one total. */
static inline bool starts_total(const yoke_signature *loop, int i)
{
    return yoke_kit_is_total(loop->args[i]) && loop->args[i]->same_data == i;
}

/* Whether other work-items may change the same values, through a map. */
bool needs_atomics(const yoke_signature *loop, const yoke_arg *arg);

#endif
