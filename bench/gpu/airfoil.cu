/* Airfoil with atomic increments. It also prints the seconds of one call of each loop. */
#include <algorithm>

#include "bench/gpu/airfoil_loops.cuh"
#include "bench/mesh.h"

enum Loop {
    KEEP,
    RADIUS,
    FLUX,
    BOUNDARY,
    ADVANCE,
    LOOPS
};

static const char *const names[LOOPS] = {"keep", "radius", "flux", "boundary", "advance"};
static const std::vector<Loop> one_step = {KEEP,   RADIUS, FLUX,     BOUNDARY, ADVANCE,
                                           RADIUS, FLUX,   BOUNDARY, ADVANCE};

static int cells, face_count, boundary_count, blocks[LOOPS] = {256, 256, 256, 256, 256};
static int4 *cell_nodes;
static Face *faces, *listed_faces, *grouped_faces;
static BoundaryFace *boundary;
static double2 *x;
static double *q, *q0, *res, *adt, *change;

/* The mesh lists each cell's faces together. Grouped by direction, a warp's faces reach 32 cells in
 * a row on either side, and its atomics never meet. */
static bool is_grouped_before(const Face &a, const Face &b)
{
    return std::pair(a.cells[0] / 32, a.cells[1] - a.cells[0]) <
           std::pair(b.cells[0] / 32, b.cells[1] - b.cells[0]);
}

static void upload_faces(const mesh &from)
{
    std::vector<Face> inner;
    for (int face = 0; face < face_count; face++) {
        const int *nodes = from.face_nodes[face], *sides = from.face_cells[face];
        inner.push_back({{nodes[0], nodes[1]}, {sides[0], sides[1]}});
    }
    faces = listed_faces = upload<Face>(inner.data(), face_count);
    std::stable_sort(inner.begin(), inner.end(), is_grouped_before);
    grouped_faces = upload<Face>(inner.data(), face_count);

    std::vector<BoundaryFace> outer;
    for (int face = 0; face < boundary_count; face++) {
        const int *nodes = from.boundary_nodes[face];
        outer.push_back({{nodes[0], nodes[1]}, from.boundary_cell[face], from.is_wall[face]});
    }
    boundary = upload<BoundaryFace>(outer.data(), boundary_count);
}

static void set_up(const mesh &from)
{
    cells = from.cells;
    face_count = from.faces;
    boundary_count = from.boundary;
    upload_faces(from);
    cell_nodes = upload<int4>(from.cell_nodes, cells);
    x = upload<double2>(from.x, from.nodes);
    for (double **state : {&q, &q0, &res})
        *state = device_zeros<double>(4 * cells);
    adt = device_zeros<double>(cells);
    change = device_zeros<double>(1);
}

static void launch(Loop loop)
{
    const int count = loop == FLUX ? face_count : loop == BOUNDARY ? boundary_count : cells;
    const unsigned block = blocks[loop], grid = blocks_for(count, block);
    if (loop == KEEP)
        keep_all<<<grid, block>>>(cells, q, q0);
    else if (loop == RADIUS)
        radius_all<<<grid, block>>>(cells, cell_nodes, x, q, adt, change);
    else if (loop == FLUX)
        flux_all<<<grid, block>>>(count, faces, cells, x, q, adt, res);
    else if (loop == BOUNDARY)
        boundary_all<<<grid, block>>>(count, boundary, cells, x, q, adt, res);
    else
        advance_all<<<grid, block>>>(cells, q0, adt, q, res, change);
}

/* A step leaves `res` at zero, so only `q` needs setting. */
static void start()
{
    start_all<<<blocks_for(cells, 256), 256>>>(cells, q);
}

static void step()
{
    for (Loop loop : one_step)
        launch(loop);
}

/* Times whole steps, since a loop repeated alone would find its data in the cache. */
template <class T> static void tune(T &setting, const std::vector<T> &choices)
{
    start();
    setting = fastest(choices, 20, [&](T choice) {
        setting = choice;
        step();
    });
}

/* Between events, so each figure includes the gap before its kernel. */
static void print_loop_times(int steps)
{
    std::vector<cudaEvent_t> events(steps * one_step.size() + 1);
    for (cudaEvent_t &event : events)
        CHECK(cudaEventCreate(&event));
    CHECK(cudaEventRecord(events[0]));
    for (size_t i = 1; i < events.size(); i++) {
        launch(one_step[(i - 1) % one_step.size()]);
        CHECK(cudaEventRecord(events[i]));
    }
    finish();
    std::vector<float> times[LOOPS];
    for (size_t i = 1; i < events.size(); i++) {
        float ms;
        CHECK(cudaEventElapsedTime(&ms, events[i - 1], events[i]));
        times[one_step[(i - 1) % one_step.size()]].push_back(ms / 1e3F);
    }
    for (int loop = 0; loop < LOOPS; loop++) {
        std::sort(times[loop].begin(), times[loop].end());
        printf(" %s=%g", names[loop], times[loop][times[loop].size() / 2]);
    }
}

int main(int argc, char **argv)
{
    require(argc == 3, "cuda-airfoil STEPS MESH");
    const int steps = atoi(argv[1]);
    finish(); /* with no GPU, fails before the mesh is read */
    set_up(read_mesh(argv[2]));
    tune(faces, {listed_faces, grouped_faces});
    for (int &block : blocks)
        tune(block, {64, 128, 256, 512});

    const double began = seconds_now();
    start();
    for (int done = 0; done < steps; done++)
        step();
    const double answer = sqrt(fetch(change) / cells), seconds = seconds_now() - began;
    printf("answer=%.17g seconds=%g faces=%s blocks=%d,%d,%d,%d,%d", answer, seconds,
           faces == listed_faces ? "listed" : "grouped", blocks[KEEP], blocks[RADIUS], blocks[FLUX],
           blocks[BOUNDARY], blocks[ADVANCE]);
    print_loop_times(40);
    printf("\n");
    return 0;
}
