/* The sets, maps, fields, markers and constants that a mesh file stands for. */
#ifndef CORE_DATA_MESH_MODEL_H
#define CORE_DATA_MESH_MODEL_H

#include "core/data/model.h"

/* Collective. */
yoke_status model_add_mesh(struct model *model, const char *path);

/* Frees the mesh's tables that no map uses, and that can be had again. */
void model_trim_mesh(struct model *model);

/* The map from one of the mesh's parts to its nodes. */
struct map *model_mesh_nodes_of(const struct model *model, enum mesh_part part);

struct store *model_mesh_coordinates(const struct model *model);

#endif
