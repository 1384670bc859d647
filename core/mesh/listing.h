/* What a mesh file lists, in terms that both formats share. */
#ifndef CORE_MESH_LISTING_H
#define CORE_MESH_LISTING_H

#include "core/mesh/scanner.h"
#include "core/mesh/shapes.h"

/* A group is an SU2 marker, or a physical group of Gmsh. Their numbers are positive. */
struct group_member {
    int32_t group, element;
};

struct group_name {
    int32_t group;
    char *text;
};

/* The elements and groups of one dimension, in file order. */
struct element_list {
    int64_t count, corners_room, places_room;
    uint8_t *corners;
    int64_t *places;

    int64_t node_count, nodes_room;
    int32_t *nodes; /* of one element after another, with no padding */

    int64_t member_count, members_room;
    struct group_member *members;

    int64_t name_count, names_room;
    struct group_name *names; /* no two for one group */
};

struct listing {
    struct mesh_file file;
    int dim; /* of cells, and the number of coordinates that a node has */
    int64_t nodes, x_room;
    double *x;
    struct element_list of_dim[4];
};

/* Each fills an empty listing, and leaves it with cells whose nodes exist. */
yoke_status su2_read(struct scanner *scanner, struct listing *listing);
yoke_status gmsh_read(struct scanner *scanner, struct listing *listing);

/* These refuse bad input at the scanner's place. */
yoke_status listing_add_coordinates(struct listing *listing, const double *x,
                                    const struct scanner *scanner);
yoke_status listing_add_element(struct listing *listing, const struct element_shape *shape,
                                const int32_t *nodes, const struct scanner *scanner);

/* Puts the list's last element in a group. */
yoke_status element_list_join(struct element_list *list, int32_t group, yoke_error *error);
yoke_status element_list_name(struct element_list *list, int32_t group, struct word name,
                              yoke_error *error);

/* Hands the nodes and cells to the mesh. Places and groups stay. */
yoke_status listing_give_cells(struct listing *listing, struct mesh *mesh, yoke_error *error);

void listing_free(struct listing *listing);

#endif
