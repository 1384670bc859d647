/* What the generator and those who use its code agree on. */
#ifndef PLUGINS_CPU_EMIT_H
#define PLUGINS_CPU_EMIT_H

#include "plugins/cpu/cpu.h"

#define LOOP_SYMBOL "yoke_loop"
#define STRAYED_SYMBOL "yoke_has_strayed"

/* Where the compiler's messages place the code before the user's. */
#define PRELUDE_PLACE "<prelude>"

/* How many totals a worker keeps of each component: a power of two. */
int total_lanes(const yoke_signature *loop);

/* The function that runs a box of the loop. */
void emit_loop(FILE *out, const yoke_signature *loop);

void emit_unit(FILE *out, const yoke_unit *unit);

#endif
