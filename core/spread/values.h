/* A field's values in the user's numbering, whichever ranks hold them. All calls are collective,
 * and no work may be queued. */
#ifndef CORE_SPREAD_VALUES_H
#define CORE_SPREAD_VALUES_H

#include "core/data/model.h"

/* Those of this rank's home block. For a global, that is all of it on every rank. */
yoke_status values_read_home(struct store *store, void *values);
yoke_status values_write_home(struct store *store, const void *values);

/* The first, into a new array that the caller frees. */
yoke_status values_fetch_home(struct store *store, void **values);

/* Those of the elements that each rank names, side by side. */
yoke_status values_read(struct store *store, const struct spans *named, void *values);
yoke_status values_write(struct store *store, const struct spans *named, const void *values);

/* All of them, on every rank. */
yoke_status values_read_all(struct store *store, void *values);
yoke_status values_write_all(struct store *store, const void *values);

/* Gives every element the values of this one. */
yoke_status values_fill(struct store *store, const void *element);

/* On several ranks, making values is collective, so it can't wait until a device asks. */
yoke_status values_realise(struct store *store);

#endif
