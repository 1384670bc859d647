/* In words: whether a loop will be fused and tiled, and if not, why. */
#ifndef CORE_CHAINS_VERDICTS_H
#define CORE_CHAINS_VERDICTS_H

#include "core/chains/preview.h"

/* The loop's most frequent visit, or NULL. */
const struct visit *verdict_visit(const struct preview *preview, const struct dispatcher *loop);

/* Each writes one line, without its end. */
void verdict_on_fusion(const struct preview *preview, const struct visit *visit, FILE *out);
void verdict_on_tiling(const struct preview *preview, const struct visit *visit, FILE *out);

/* Names a step that is no loop, as in "a swap". */
const char *verdict_step_name(const struct visit *visit);

#endif
