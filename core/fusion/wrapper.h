/* The source of a fused loop's kernel. */
#ifndef CORE_FUSION_WRAPPER_H
#define CORE_FUSION_WRAPPER_H

#include "core/fusion/group.h"

/* `served_by` numbers the fused loop's argument for each of the members', member after member. */
yoke_status wrapper_write(const struct group *group, const struct loop *fused, const int *served_by,
                          struct arena *arena, const char **text, yoke_error *error);

#endif
