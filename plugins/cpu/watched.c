#include "plugins/cpu/watched.h"

#include <inttypes.h>

#include "plugins/cpu/lattice.h"

YOKE_EMBED(hooks_text, "plugins/cpu/hooks.h");
YOKE_EMBED(watch_text, "plugins/cpu/prelude_watch.h");

/* AT has its steps even in a loop with no stencil, so that using it there shows. */
void emit_watched_prelude(FILE *out, const yoke_unit *unit)
{
    const struct lattice lattice = lattice_of(unit->loop ? unit->loop : &(yoke_signature){0});
    fputs(hooks_text, out);
    fputs(watch_text, out);
    fprintf(out,
            "#define YOKE_AT(k, j, i) ((i) * %" PRId64 "L + (j) * %" PRId64 "L + (k) * %" PRId64
            "L)\n#define COMP(c) ((c) * %" PRId64 "L)\n",
            lattice.axis[0], lattice.axis[1], lattice.axis[2], lattice.component);
    fputs(
        "#define YOKE_AT1(k) YOKE_AT(k, 0, 0)\n"
        "#define YOKE_AT2(j, k) YOKE_AT(k, j, 0)\n"
        "#define YOKE_AT3(i, j, k) YOKE_AT(k, j, i)\n"
        "#define YOKE_FOURTH(a, b, c, d, ...) d\n"
        "#define AT(...) YOKE_FOURTH(__VA_ARGS__, YOKE_AT3, YOKE_AT2, YOKE_AT1, 0)(__VA_ARGS__)\n",
        out);
}

void emit_watched_call(FILE *out, const yoke_signature *loop)
{
    fprintf(out, "YOKE_EXPORT const void *const " FUNCTION_SYMBOL " = (const void *)%s;\n",
            loop->kernel);
    fprintf(out,
            "YOKE_EXPORT YOKE_UNWATCHED void " LOOP_SYMBOL
            "(void *const *yoke_args, const long *yoke_box, int yoke_reach)\n{\n    %s(",
            loop->kernel);
    for (int i = 0; i < loop->arg_count; i++)
        fprintf(out, "%syoke_args[%d]", i ? ", " : "", i);
    fputs(");\n}\n", out);
}
