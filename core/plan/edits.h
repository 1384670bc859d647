/* A loop that moves is compiled for its new site, from headers that may have been edited since the
 * run began. Its results must not hang on whether and when a policy moves it. */
#ifndef CORE_PLAN_EDITS_H
#define CORE_PLAN_EDITS_H

#include "core/launch/dispatcher.h"

/* What is known during one planning. Asking a device may start its compiler. */
struct edits {
    device_set asked;
    bool are_found;
};

/* For a loop that has just been given a site. After an edit it goes back to `before`, if it can,
 * and no more reviews are held. */
void edits_guard(struct edits *edits, struct dispatcher *dispatcher, struct site before);

#endif
