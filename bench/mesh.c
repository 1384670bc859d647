#include "bench/mesh.h"

#include "bench/mesh_file.h"

struct mesh read_mesh(const char *path)
{
    struct mesh_file file = open_mesh(path);
    struct mesh mesh = {
        .nodes = file.size[NODES],
        .cells = file.size[CELLS],
        .faces = file.size[FACES],
        .boundary = file.size[BOUNDARY],
    };
    mesh.cell_nodes = read_map(&file, "cell_nodes", CELLS, NODES, 4);
    mesh.face_nodes = read_map(&file, "face_nodes", FACES, NODES, 2);
    mesh.face_cells = read_map(&file, "face_cells", FACES, CELLS, 2);
    mesh.boundary_nodes = read_map(&file, "boundary_nodes", BOUNDARY, NODES, 2);
    mesh.boundary_cell = read_map(&file, "boundary_cell", BOUNDARY, CELLS, 1);
    mesh.x = read_field(&file, "x", NODES);
    mesh.is_wall = read_walls(&file, "boundary[wall]");
    close_mesh(&file);
    return mesh;
}
