/* The source of a watched kernel. In place of a loop it exports one call of the user's function,
 * with a list of its arguments, and the plugin does the rest. */
#ifndef PLUGINS_CPU_WATCHED_H
#define PLUGINS_CPU_WATCHED_H

#include "plugins/cpu/emit.h"

#define HOOKS_SYMBOL "yoke_hooks"

/* A pointer to the user's function. */
#define FUNCTION_SYMBOL "yoke_function"

void emit_watched_prelude(FILE *out, const yoke_unit *unit);
void emit_watched_call(FILE *out, const yoke_signature *loop);

#endif
