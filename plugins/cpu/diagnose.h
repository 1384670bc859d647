/* Checks a kernel's signature as C++, where C can't. */
#ifndef PLUGINS_CPU_DIAGNOSE_H
#define PLUGINS_CPU_DIAGNOSE_H

#include "yoke_plugin.h"

/* C++ that fails if a kernel's type is not the one that its loop calls for. */
void emit_signature_check(FILE *out, const yoke_unit *unit);

/* `error` holds that check's log. YOKE_OK unless a signature was the first thing to fail. */
yoke_status explain_signature_check(const yoke_unit *unit, yoke_error *error);

#endif
