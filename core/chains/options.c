#include "core/chains/options.h"

#include <strings.h>

static yoke_status read_eagerness(const yoke_setting *setting, enum eagerness *eagerness,
                                  yoke_error *error)
{
    if (!setting || setting->kind == YOKE_SETTING_BOOL)
        *eagerness = !setting || setting->integer ? WHERE_IT_PAYS : NEVER;
    else if (setting->kind == YOKE_SETTING_TEXT && strcasecmp(setting->text, "always") == 0)
        *eagerness = ALWAYS;
    else
        return SETTING_FAIL(setting, error, "expected true (where it pays), false or \"always\"");
    return YOKE_OK;
}

static yoke_status read_tiles(const yoke_setting *group, struct chain_options *options,
                              yoke_error *error)
{
    const yoke_setting *depth = yoke_setting_member(group, "tile_depth");
    const yoke_setting *size = yoke_setting_member(group, "tile_size");
    if (depth)
        YOKE_TRY(setting_integer(depth, &options->tile_depth, error));
    if (depth && (options->tile_depth < 2 || options->tile_depth > DEPTH_LIMIT))
        return SETTING_FAIL(depth, error, "a tile is from 2 to %d loops deep", DEPTH_LIMIT);
    if (size)
        YOKE_TRY(setting_bytes(size, &options->tile_size, error));
    if (size && options->tile_size < 1)
        return SETTING_FAIL(size, error, "a tile needs some room; tiling = false turns tiles off");
    return YOKE_OK;
}

yoke_status chain_options_read(const yoke_setting *group, struct chain_options *options,
                               yoke_error *error)
{
    *options = (struct chain_options){0};
    YOKE_TRY(setting_check_own_keys(group, error));
    YOKE_TRY(read_eagerness(yoke_setting_member(group, "fusion"), &options->fusion, error));
    YOKE_TRY(read_eagerness(yoke_setting_member(group, "tiling"), &options->tiling, error));
    return read_tiles(group, options, error);
}
