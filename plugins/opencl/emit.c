/* A unit's source: the preludes, the user's code, then the kernel that runs the loop. */
#include "emit.h"

#include <stdlib.h>

#include "dialect.h"
#include "move.h"
#include "piece.h"
#include "window.h"

EMBED_COMPANION(emit_text);

static void emit_facts(FILE *out, const struct facts *facts, unsigned numerics)
{
    fprintf(out,
            "#define YOKE_HAS_DOUBLES %d\n#define YOKE_HAS_LONG_ATOMICS %d\n"
            "#define YOKE_IS_FLAT %d\n#define YOKE_IS_REPRODUCIBLE %d\n"
            "#define YOKE_REASSOCIATES %d\n",
            facts->has_doubles, facts->has_long_atomics, facts->is_flat,
            !!(numerics & YOKE_REPRODUCIBLE), !!(numerics & YOKE_REASSOCIATE));
}

/* With this before it, a kernel that does not fit is an error at the user's own line. */
static void emit_prototype(FILE *out, const yoke_signature *loop)
{
    const yoke_text name = dialect_name(loop->kernel);
    yoke_signature renamed = *loop;
    renamed.kernel = name.text;
    fputs("#ifndef YOKE_GENERIC\nstatic ", out);
    yoke_kit_prototype(out, &renamed);
    fputs(";\n#endif\n", out);
}

/* What follows uses these free names, of which the user may have made macros. */
static void emit_end_of_users_code(FILE *out)
{
    static const char *const names[] = {"start",     "count", "share", "bits",
                                        "is_listed", "place", "left",  "pop"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        fprintf(out, "#undef %s\n", names[i]);
    fputs("YOKE_END_USERS_CODE\n\n", out);
}

static yoke_status emit_unit(FILE *out, const yoke_device *device, const yoke_unit *unit,
                             const struct form *form, yoke_error *error)
{
    yoke_kit_line(out, "<prelude>");
    piece_emit(out, form);
    if (!unit->loop) {
        move_emit(out);
        return YOKE_OK;
    }
    emit_facts(out, &device->facts, unit->code->numerics);
    fputs(emit_text, out);
    dialect_emit_library(out);
    totals_emit_prelude(out, unit);
    window_emit_macros(out, device, unit);
    fputs("YOKE_BEGIN_USERS_CODE\n", out);
    emit_prototype(out, unit->loop);
    YOKE_TRY(dialect_translate(out, unit->code, &device->facts, error));
    yoke_kit_line(out, "<generated>");
    emit_end_of_users_code(out);
    emit_loop(&(struct emitter){{out, 0, FEW_VALUES}, device, unit->loop, form});
    return YOKE_OK;
}

yoke_status opencl_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    struct form form;
    YOKE_TRY(form_make(device, unit, &form, error));
    const yoke_status status = emit_unit(out, device, unit, &form, error);
    free(form.parameters);
    return status;
}
