/* What writing and reading a checkpoint share. docs/checkpoints.md records the format. */
#ifndef CORE_CHECKPOINT_FORMAT_H
#define CORE_CHECKPOINT_FORMAT_H

#include <jansson.h>

#include "core/engine/step.h"

enum {
    CHECKPOINT_FORMAT = 1
};

#define FORMAT_ATTRIBUTE "yoke_checkpoint"
#define CASE_DATASET "case"
#define CHECKSUMS_DATASET "checksums" /* of each stored field */
#define FIELDS_GROUP "fields"
#define DIGEST_PREFIX "xxh3:" /* of a text that stands for many values */

/* The engine's own hold nothing between steps, and the mesh still defines those left as they were.
 */
bool field_is_stored(const yoke_field *field);

/* The elements of a field that this rank writes and sums. A global's is rank 0's. */
struct span field_own_rows(const yoke_field *field);

/* Collective. `values` are those of the home block. */
yoke_status field_checksum(const yoke_field *field, const void *values, int64_t *checksum);

/* Each takes the value over, and takes NULL for a lack of memory. */
yoke_status json_put(json_t *object, const char *key, json_t *value, yoke_error *error);
yoke_status json_push(json_t *array, json_t *value, yoke_error *error);

#endif
