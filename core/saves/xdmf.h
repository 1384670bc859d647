/* The XDMF file that tells a viewer what a saved HDF5 file holds. */
#ifndef CORE_SAVES_XDMF_H
#define CORE_SAVES_XDMF_H

#include "core/saves/plan.h"

/* `data_name` is the HDF5 file's name, without its folder: the two files can move together. */
void save_xdmf(FILE *out, const char *data_name, const struct save_plan *plan);

/* XML holds only UTF-8, and few control characters. Any other byte becomes a question mark. */
bool save_xdmf_can_name(const char *name);

#endif
