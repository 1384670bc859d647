/* What the generator and those who use its code agree on. */
#ifndef PLUGINS_CPU_EMIT_H
#define PLUGINS_CPU_EMIT_H

#include "plugins/cpu/cpu.h"

#define LOOP_SYMBOL "yoke_loop_%d"

/* A kernel's name to the linker. It is never the C library's `link` or `listen`. */
#define KERNEL_SYMBOL "yoke_kernel_%s_"

/* Where the compiler's messages place the declaration that a loop's args call for. */
#define ARGS_PLACE "<the loop's args>"

/* And the code before and after the user's. */
#define PRELUDE_PLACE "<prelude>"
#define GENERATED_PLACE "<generated>"

/* How many totals a worker keeps of each component: a power of two. */
int total_lanes(const yoke_signature *loop);

/* The function that runs a box of the loop. */
void emit_loop(FILE *out, const yoke_signature *loop, int number);

void emit_unit(FILE *out, const yoke_unit *unit);

#endif
