/* A grid's field with its axes reversed. */
#ifndef CORE_SAVES_ZYX_H
#define CORE_SAVES_ZYX_H

#include "core/saves/plan.h"

/* Collective. `home` is the field's home block. */
yoke_status save_zyx(struct ranks *ranks, int file, const struct save_entry *entry,
                     const void *home);

#endif
