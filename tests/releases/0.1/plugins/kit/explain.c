#include "yoke_kit.h"

yoke_status yoke_kit_explain_missing(const yoke_code *code, const char *kernel, yoke_error *error)
{
    yoke_error_set(error, "no function named '%s' is defined in", kernel);
    for (int i = 0; i < code->source_count; i++)
        yoke_error_append(error, "%s %s", i ? "," : "", code->sources[i]->path);
    yoke_error_append(error, "%s", code->source_count ? "" : " any source, since none is given");
    return YOKE_INVALID;
}

yoke_status yoke_kit_explain_misfit(const yoke_signature *loop, yoke_error *error)
{
    yoke_error wanted = {""};
    FILE *out = fmemopen(wanted.message, sizeof wanted.message - 1, "w");
    if (!out)
        return YOKE_OUT_OF_MEMORY(error);
    yoke_kit_prototype(out, loop);
    fclose(out);
    yoke_error_append(error, "\nThe loop's args call for: %s", wanted.message);
    return YOKE_INVALID;
}
