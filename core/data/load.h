/* Sets, maps and fields from HDF5 datasets, each at a location "file.h5:dataset". All calls are
 * collective, and each rank reads only its home block. */
#ifndef CORE_DATA_LOAD_H
#define CORE_DATA_LOAD_H

#include "core/data/model.h"

yoke_status load_set(struct model *model, const char *name, const char *location);
yoke_status load_points(struct model *model, const char *name, struct set *grid,
                        const char *location);
yoke_status load_map(struct model *model, struct map *map, const char *location);

/* Reads `dim` values for each element of the home block into a new array, which the caller frees.
 */
yoke_status load_values(struct model *model, const char *location, const struct set *set,
                        yoke_type type, int dim, void **values);

#endif
