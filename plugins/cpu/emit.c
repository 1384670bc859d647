/* A unit's source: the prelude, the user's code, then a function for each loop. */
#include "plugins/cpu/emit.h"

#include <inttypes.h>

#include "yoke_kit.h"

__asm__(".pushsection .rodata\n"
        "prelude_text: .incbin \"plugins/cpu/prelude.h\"\n"
        ".incbin \"plugins/cpu/prelude_moves.h\"\n"
        ".byte 0\n"
        ".popsection");
extern const char prelude_text[] __attribute__((visibility("hidden")));

static const yoke_space *stencil_space(const yoke_unit *unit, int64_t *component_pitch)
{
    const yoke_space *space = NULL;
    for (int i = 0; i < unit->loop_count; i++)
        for (int a = 0; a < unit->loops[i]->arg_count; a++) {
            const yoke_arg *arg = unit->loops[i]->args[a];
            if (arg->access != YOKE_STENCIL)
                continue;
            space = arg->data->space;
            *component_pitch = cpu_pitch(&(yoke_array){space, arg->data->type, 2}).component;
        }
    return space;
}

/* The source may hold kernels for other grids too, so AT must parse with any number of offsets. */
static void emit_stencil_macros(FILE *out, const yoke_unit *unit)
{
    static const char *const offsets[] = {"k", "j, k", "i, j, k"};
    int64_t component_pitch = 0;
    const yoke_space *space = stencil_space(unit, &component_pitch);
    for (int axes = 1; axes <= 3; axes++) {
        fprintf(out, "#define YOKE_AT%d(%s) ", axes, offsets[axes - 1]);
        if (!space || space->axes != axes) {
            fputs(space ? "YOKE_WRONG_AT\n" : "0L\n", out);
            continue;
        }
        fputc('(', out);
        for (int axis = 3 - axes; axis < 3; axis++)
            fprintf(out, "(%c) * %" PRId64 "L%s", "ijk"[axis], space -> stride[axis],
                    axis < 2 ? " + " : ")\n");
    }
    fprintf(out, "#define COMP(c) ((c) * %" PRId64 "L)\n", component_pitch);
}

/* Declared before the user's code, so that a mismatch is an error at the user's own line. */
static void emit_prototypes(FILE *out, const yoke_unit *unit)
{
    yoke_kit_line(out, ARGS_PLACE);
    for (int i = 0; i < unit->loop_count; i++) {
        fputs("static ", out);
        yoke_kit_prototype(out, unit->loops[i]);
        fprintf(out, " __asm__(\"" KERNEL_SYMBOL "\");\n", unit->loops[i]->kernel);
    }
}

void emit_unit(FILE *out, const yoke_unit *unit)
{
    yoke_kit_line(out, "<prelude>");
    fputs(prelude_text, out);
    emit_stencil_macros(out, unit);
    yoke_kit_declarations(out, unit->code);
    emit_prototypes(out, unit);
    yoke_kit_sources(out, unit->code);
    yoke_kit_line(out, "<generated>");
    /* Clang expands the user's macros in its pragmas. */
    fputs("#undef loop\n#undef vectorize\n#undef enable\n#undef unroll\n#undef disable\n", out);
    for (int i = 0; i < unit->loop_count; i++)
        emit_loop(out, unit->loops[i], i);
}

yoke_status cpu_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    (void)device, (void)error;
    emit_unit(out, unit);
    return YOKE_OK;
}
