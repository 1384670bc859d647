/* The generated source. */
#ifndef OPENCL_EMIT_H
#define OPENCL_EMIT_H

#include "form.h"

/* What the parts of a loop's kernel are written from. */
struct emitter {
    yoke_writer writer;
    const yoke_device *device;
    const yoke_signature *loop;
    const struct form *form;
};

void emit_loop(struct emitter *emitter);

/* What is the same for all of a work-item's elements. */
void emit_globals(struct emitter *emitter);

/* For the element at `yoke_at`: gathers its values, calls the kernel and scatters the results. */
void emit_element(struct emitter *emitter);

/* Defines what merges values: in a work-item, in a group, and by atomics. */
void totals_emit_prelude(FILE *out, const yoke_unit *unit);

/* Before the elements, and after them. */
void totals_emit_start(struct emitter *emitter);
void totals_emit_end(struct emitter *emitter);

/* Merges this value, of component `yoke_c`, into the work-item's total. */
void totals_emit_term(struct emitter *emitter, const yoke_arg *arg, const char *value);

static inline const char *merge_name(yoke_mode mode)
{
    return mode == YOKE_MIN ? "least" : mode == YOKE_MAX ? "greatest" : "add";
}

#endif
