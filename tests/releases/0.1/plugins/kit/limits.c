#include "yoke_dialect.h"

YOKE_EMBED(yoke_kit_limits_text, "plugins/kit/limits_text.h");

void yoke_kit_limits(FILE *out)
{
    fputs(yoke_kit_limits_text, out);
}
