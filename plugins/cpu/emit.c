/* A unit's source: the prelude, the user's code, then the loop's function. */
#include "plugins/cpu/element.h"
#include "plugins/cpu/exact.h"
#include "plugins/cpu/watched.h"

YOKE_EMBED(prelude_text, "plugins/cpu/prelude.h");
YOKE_EMBED(moves_text, "plugins/cpu/prelude_moves.h");
YOKE_EMBED(vectors_text, "plugins/cpu/prelude_vectors.h");
YOKE_EMBED(batches_text, "plugins/cpu/prelude_batches.h");

static int64_t component_pitch(const yoke_space *space)
{
    return cpu_pitch(&(yoke_array){space, YOKE_DOUBLE, 2}).component;
}

/* With no stencil, any offset but zero reaches for a value that the kernel is not given. AT stays a
 * constant in a table, as YOKE_WRONG_AT does, so this tells only where the compiler optimises. */
static void emit_stray_at(FILE *out)
{
    fputs("#ifdef __OPTIMIZE__\n"
          "YOKE_EXPORT int " STRAYED_SYMBOL ";\n"
          "YOKE_INLINE long yoke_stray(long offsets) { if (offsets) " STRAYED_SYMBOL
          " = 1; return 0; }\n"
          "#define YOKE_STRAY(i, j, k, ...) "
          "(__builtin_constant_p(yoke_never_changed) ? yoke_stray((i) | (j) | (k)) : 0L)\n"
          "#undef AT\n"
          "#define AT(...) YOKE_STRAY(__VA_ARGS__, 0, 0, 0)\n"
          "#endif\n",
          out);
}

static void emit_fast(FILE *out, const yoke_unit *unit)
{
    fputs(moves_text, out);
    fputs(vectors_text, out);
    fputs(batches_text, out);
    emit_exact_prelude(out, unit);
    yoke_kit_stencil_macros(out, unit, component_pitch);
    if (unit->loop && !any_arg(unit->loop, is_stencil))
        emit_stray_at(out);
    yoke_kit_c_code(out, unit);
    /* Clang expands the user's macros in its pragmas. */
    fputs("#undef loop\n#undef vectorize\n#undef enable\n#undef unroll\n#undef disable\n#undef "
          "full\n",
          out);
    if (unit->loop)
        emit_loop(out, unit->loop);
}

static void emit_watched(FILE *out, const yoke_unit *unit)
{
    emit_watched_prelude(out, unit);
    yoke_kit_c_code(out, unit);
    if (unit->loop)
        emit_watched_call(out, unit->loop);
}

void emit_unit(FILE *out, const yoke_unit *unit)
{
    yoke_kit_line(out, PRELUDE_PLACE);
    yoke_kit_c_prelude(out);
    fputs(prelude_text, out);
    (unit->code->numerics & YOKE_WATCHED ? emit_watched : emit_fast)(out, unit);
}

/* The prelude heeds these. */
static void emit_switches(FILE *out, const yoke_device *device)
{
    if (!device->prefetches)
        fputs("#define YOKE_NO_PREFETCH\n", out);
    if (!device->jams_rows)
        fputs("#define YOKE_NO_JAM\n", out);
    if (device->batch_bits == 0)
        fputs("#define YOKE_BATCHES 0\n", out);
    else if (device->batch_bits != TARGETS_BITS)
        fprintf(out, "#define YOKE_BATCH_BITS %d\n", device->batch_bits);
}

yoke_status cpu_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    (void)error;
    emit_switches(out, device);
    emit_unit(out, unit);
    return YOKE_OK;
}
