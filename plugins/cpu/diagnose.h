/* Turns what the compiler said into a message for the user. */
#ifndef PLUGINS_CPU_DIAGNOSE_H
#define PLUGINS_CPU_DIAGNOSE_H

#include "yoke_plugin.h"

/* `error` holds a compiler's log. Fails if that blames the machine, and not the code. */
yoke_status blame_machine(yoke_error *error);

/* `error` holds the log of a compile that failed. Returns the status that the failure deserves. */
yoke_status explain_failure(const yoke_unit *unit, yoke_error *error);

/* C++ that fails if a kernel's type is not the one that its loop calls for. */
void emit_signature_check(FILE *out, const yoke_unit *unit);

/* `error` holds that check's log. YOKE_OK unless a signature was the first thing to fail. */
yoke_status explain_signature_check(const yoke_unit *unit, yoke_error *error);

#endif
