/* Code for exact sums. A row runs in stretches, whose terms are listed and then added together. */
#ifndef PLUGINS_CPU_EXACT_H
#define PLUGINS_CPU_EXACT_H

#include "plugins/cpu/element.h"

void emit_exact_prelude(FILE *out, const yoke_unit *unit);

/* A loop with too many totals for lanes adds each term by itself, with yoke_exact_add. */
bool lists_terms(const yoke_signature *loop);

/* Where the element at hand lists its term of component `yoke_c`. */
yoke_text listed_term(int arg);

/* Before and after the box. */
void emit_lists(struct generator *generator);
void emit_adding_of_lists(struct generator *generator);

/* These go round the code for a row, in which they make `yoke_count` the stretch's end. */
void open_stretch(struct generator *generator);
void close_stretch(struct generator *generator);

#endif
