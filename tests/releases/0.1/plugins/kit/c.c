/* Source for the host's C compiler. */
#include "plugins/kit/internal.h"
#include "yoke_kit.h"

YOKE_EMBED(c_text, "plugins/kit/c_text.h");

void yoke_kit_c_prelude(FILE *out)
{
    fputs(c_text, out);
}

void yoke_kit_c_exact(FILE *out, const yoke_unit *unit)
{
    if (!yoke_kit_has_exact(unit))
        return;
    fputs("#define YOKE_BITS_OF(x) ((union { double value; unsigned long bits; }){x}).bits\n"
          "#define YOKE_ADD_TO_WORD(word, digit) (*(word) += (digit))\n",
          out);
    yoke_kit_exact(out);
}

/* The kernel is declared first, so that a mismatch is an error at the user's own line. */
void yoke_kit_c_code(FILE *out, const yoke_unit *unit)
{
    yoke_kit_declarations(out, unit->code);
    yoke_kit_line(out, YOKE_ARGS_PLACE);
    if (unit->loop) {
        fputs("static ", out);
        yoke_kit_prototype(out, unit->loop);
        fprintf(out, " __asm__(\"" KERNEL_SYMBOL "\");\n", unit->loop->kernel);
    }
    yoke_kit_sources(out, unit->code);
    yoke_kit_line(out, YOKE_GENERATED_PLACE);
}
