#include "yoke_kit.h"

YOKE_EMBED(exact_text, "plugins/kit/exact_text.h");

bool yoke_kit_has_exact(const yoke_unit *unit)
{
    const yoke_signature *loop = unit->loop;
    for (int i = 0; loop && i < loop->arg_count; i++)
        if (loop->args[i]->is_exact)
            return true;
    return false;
}

void yoke_kit_exact(FILE *out)
{
    fprintf(out,
            "enum { YOKE_EXACT_BITS = %d, YOKE_EXACT_NANS = %d, YOKE_EXACT_INFINITIES = %d, "
            "YOKE_EXACT_WORDS = %d };\n",
            YOKE_EXACT_BITS, YOKE_EXACT_NANS, YOKE_EXACT_INFINITIES, YOKE_EXACT_WORDS);
    fputs(exact_text, out);
}
