/* The settings in `optimise`. */
#ifndef CORE_CHAINS_OPTIONS_H
#define CORE_CHAINS_OPTIONS_H

#include "core/config/settings.h"

enum {
    CHAIN_LIMIT = 128, /* launches */
    DEPTH_LIMIT = 64
};

enum eagerness {
    NEVER,
    WHERE_IT_PAYS,
    ALWAYS
};

struct chain_options {
    enum eagerness fusion, tiling;
    int64_t tile_depth, tile_size; /* each 0 unless given */
};

/* `group` may be NULL. */
yoke_status chain_options_read(const yoke_setting *group, struct chain_options *options,
                               yoke_error *error);

#endif
