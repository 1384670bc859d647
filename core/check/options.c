#include "core/check/options.h"

static yoke_status read_tolerance(const yoke_setting *setting, double *tolerance, yoke_error *error)
{
    if (!setting)
        return YOKE_OK;
    YOKE_TRY(setting_real(setting, tolerance, error));
    if (*tolerance < 0 || *tolerance >= 1)
        return SETTING_FAIL(setting, error, "a tolerance is relative: at least 0, and below 1");
    return YOKE_OK;
}

yoke_status check_options_read(const yoke_setting *root, struct check_options *options,
                               yoke_error *error)
{
    const yoke_setting *group = yoke_setting_member(root, "checks");
    YOKE_TRY(setting_check_own_keys(group, error));
    const yoke_setting *tolerance = yoke_setting_member(group, "tolerance"),
                       *float_tolerance = yoke_setting_member(group, "float_tolerance");
    *options = (struct check_options){.wants_finite = true,
                                      .compares = true,
                                      .tolerance = USUAL_TOLERANCE,
                                      .float_tolerance = USUAL_FLOAT_TOLERANCE,
                                      .has_own_tolerance = tolerance || float_tolerance};
    YOKE_TRY(setting_switch(root, "check", &options->checks, error));
    YOKE_TRY(setting_switch(root, "debug", &options->debugs, error));
    YOKE_TRY(setting_switch(group, "finite", &options->wants_finite, error));
    YOKE_TRY(setting_switch(group, "compare", &options->compares, error));
    YOKE_TRY(read_tolerance(tolerance, &options->tolerance, error));
    return read_tolerance(float_tolerance, &options->float_tolerance, error);
}
