/* Writes the Airfoil benchmark's C-shaped mesh in SU2 format.
 *
 * A NACA 0012 section is unwrapped by a complex square root, a rectangle of 3I by J cells is laid
 * above it, and squaring wraps both up again. The published residuals hold for coordinates rounded
 * to six decimals, and for exactly the thickness coefficients below. */
#include <complex.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STATIONS = 100,
    KNOTS = 2 * STATIONS - 1,
    LARGEST_SIDE = 1000000,
};

static const char usage[] =
    "usage: airfoil-mesh I J [SEED] > mesh.su2\n"
    "  I     cells along the wall, 1 to 1000000\n"
    "  J     cells from the wall to the far field, 1 to 1000000\n"
    "  SEED  shuffle the nodes and cells with this whole number, 0 or more\n"
    "The mesh has 3 I J cells; 400 600 gives the standard 720,000.\n";

typedef struct {
    double x[KNOTS], y[KNOTS];
    double bend[KNOTS]; /* second derivatives */
} Spline;

/* Nodes and cells have a natural place, row by row, and a number in the file. */
typedef struct {
    long chord, width, height;
    long nodes, cells;
    long *node_place, *cell_place; /* by number */
    long *node_number;             /* by place */
} Mesh;

static double half_thickness(double s)
{
    return 0.594689181 * (0.298222773 * sqrt(s) - 0.127125232 * s - 0.357907906 * pow(s, 2) +
                          0.291984971 * pow(s, 3) - 0.105174696 * pow(s, 4));
}

static void unwrap_section(Spline *section)
{
    const double pi = acos(-1);
    const int last = STATIONS - 1;
    for (int k = 0; k <= last; k++) {
        double s = pow(sin(k * pi / (2 * last)), 2);
        double complex z = csqrt(s - 0.0077 + (k < last ? half_thickness(s) : 0) * I);
        section->x[last - k] = -creal(z);
        section->x[last + k] = creal(z);
        section->y[last - k] = section->y[last + k] = cimag(z);
    }
}

/* A cubic spline with not-a-knot ends. Each end's bend follows from the next two, which leaves a
 * tridiagonal system for the inner knots. */
static void fit_spline(Spline *spline)
{
    const int last = KNOTS - 1;
    const double *x = spline->x, *y = spline->y;
    double below[KNOTS], diagonal[KNOTS], above[KNOTS], *bend = spline->bend;
    for (int i = 1; i < last; i++) {
        below[i] = x[i] - x[i - 1];
        above[i] = x[i + 1] - x[i];
        diagonal[i] = 2 * (below[i] + above[i]);
        bend[i] = 6 * ((y[i + 1] - y[i]) / above[i] - (y[i] - y[i - 1]) / below[i]);
    }
    double head = below[1] / above[1], tail = above[last - 1] / below[last - 1];
    diagonal[1] += below[1] * (1 + head);
    above[1] -= below[1] * head;
    diagonal[last - 1] += above[last - 1] * (1 + tail);
    below[last - 1] -= above[last - 1] * tail;

    for (int i = 2; i < last; i++) {
        double factor = below[i] / diagonal[i - 1];
        diagonal[i] -= factor * above[i - 1];
        bend[i] -= factor * bend[i - 1];
    }
    bend[last - 1] /= diagonal[last - 1];
    for (int i = last - 2; i > 0; i--)
        bend[i] = (bend[i] - above[i] * bend[i + 1]) / diagonal[i];
    bend[0] = bend[1] + head * (bend[1] - bend[2]);
    bend[last] = bend[last - 1] + tail * (bend[last - 1] - bend[last - 2]);
}

static double spline_at(const Spline *spline, double x)
{
    int i = 0;
    while (i < KNOTS - 2 && spline->x[i + 1] <= x)
        i++;
    double h = spline->x[i + 1] - spline->x[i], a = (spline->x[i + 1] - x) / h, b = 1 - a;
    double sag = (a * a * a - a) * spline->bend[i] + (b * b * b - b) * spline->bend[i + 1];
    return a * spline->y[i] + b * spline->y[i + 1] + sag * h * h / 6;
}

/* Knuth's 64-bit linear congruence, so that a seed gives the same mesh with any C library. */
static long random_below(long limit, uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (long)((*state >> 16) % (uint64_t)limit);
}

/* 0 to count - 1, shuffled if there is a random state. */
static void fill_order(long *order, long count, uint64_t *state)
{
    for (long n = 0; n < count; n++) {
        long other = state ? random_below(n + 1, state) : n;
        order[n] = order[other];
        order[other] = n;
    }
}

static bool number_mesh(Mesh *mesh, uint64_t *state)
{
    mesh->width = 3 * mesh->chord;
    mesh->cells = mesh->width * mesh->height;
    mesh->nodes = 2 * mesh->chord + (mesh->width + 1) * mesh->height;
    mesh->node_place = calloc(mesh->nodes, sizeof(long));
    mesh->node_number = calloc(mesh->nodes, sizeof(long));
    mesh->cell_place = calloc(mesh->cells, sizeof(long));
    if (!mesh->node_place || !mesh->node_number || !mesh->cell_place)
        return false;
    fill_order(mesh->node_place, mesh->nodes, state);
    fill_order(mesh->cell_place, mesh->cells, state);
    for (long n = 0; n < mesh->nodes; n++)
        mesh->node_number[mesh->node_place[n]] = n;
    return true;
}

/* The lowest row stops at the trailing edge, because the wake's two sides are one. */
static long node_at(const Mesh *mesh, long i, long j)
{
    long lowest_row = 2 * mesh->chord;
    if (j == 0)
        return mesh->node_number[i < lowest_row ? i : mesh->width - i];
    return mesh->node_number[lowest_row + (j - 1) * (mesh->width + 1) + i];
}

static void write_cells(const Mesh *mesh)
{
    printf("NELEM= %ld\n", mesh->cells);
    for (long n = 0; n < mesh->cells; n++) {
        long i = mesh->cell_place[n] % mesh->width, j = mesh->cell_place[n] / mesh->width;
        printf("9 %ld %ld %ld %ld\n", node_at(mesh, i, j), node_at(mesh, i + 1, j),
               node_at(mesh, i + 1, j + 1), node_at(mesh, i, j + 1));
    }
}

static void write_node(const Mesh *mesh, const Spline *section, long i, long j)
{
    double xi = -3 + 2.0 * i / mesh->chord;
    double low = mesh->chord < i && i < 2 * mesh->chord ? spline_at(section, xi) : 0;
    double eta = low + (3 - low) * j / mesh->height;
    /* A fused multiply-add could flip the sign of a zero x; adding 0 drops that of a zero y. */
    double xi_squared = xi * xi, eta_squared = eta * eta;
    printf("%f %f\n", xi_squared - eta_squared, 2 * xi * eta + 0.0);
}

static void write_nodes(const Mesh *mesh)
{
    Spline section;
    unwrap_section(&section);
    fit_spline(&section);
    printf("NPOIN= %ld\n", mesh->nodes);
    for (long n = 0; n < mesh->nodes; n++) {
        long place = mesh->node_place[n], past = place - 2 * mesh->chord, row = mesh->width + 1;
        if (past < 0)
            write_node(mesh, &section, place, 0);
        else
            write_node(mesh, &section, past % row, 1 + past / row);
    }
}

static void write_markers(const Mesh *mesh)
{
    printf("NMARK= 2\nMARKER_TAG= wall\nMARKER_ELEMS= %ld\n", mesh->chord);
    for (long i = mesh->chord; i < 2 * mesh->chord; i++)
        printf("3 %ld %ld\n", node_at(mesh, i, 0), node_at(mesh, i + 1, 0));
    printf("MARKER_TAG= farfield\nMARKER_ELEMS= %ld\n", 2 * mesh->height + mesh->width);
    for (long i = 0; i <= mesh->width; i += mesh->width)
        for (long j = 0; j < mesh->height; j++)
            printf("3 %ld %ld\n", node_at(mesh, i, j), node_at(mesh, i, j + 1));
    for (long i = 0; i < mesh->width; i++)
        printf("3 %ld %ld\n", node_at(mesh, i, mesh->height), node_at(mesh, i + 1, mesh->height));
}

static bool write_mesh(const Mesh *mesh)
{
    printf("NDIME= 2\n");
    write_cells(mesh);
    write_nodes(mesh);
    write_markers(mesh);
    return fflush(stdout) == 0 && !ferror(stdout);
}

static bool parse(const char *text, long least, long most, long *value)
{
    char *end;
    errno = 0;
    *value = strtol(text, &end, 10);
    return end != text && !*end && !errno && least <= *value && *value <= most;
}

int main(int argc, char **argv)
{
    Mesh mesh = {0};
    long seed = 0;
    bool seeded = argc == 4;
    if ((argc != 3 && !seeded) || !parse(argv[1], 1, LARGEST_SIDE, &mesh.chord) ||
        !parse(argv[2], 1, LARGEST_SIDE, &mesh.height) ||
        (seeded && !parse(argv[3], 0, LONG_MAX, &seed))) {
        fputs(usage, stderr);
        return 2;
    }
    uint64_t state = seed;
    bool written = number_mesh(&mesh, seeded ? &state : NULL) && write_mesh(&mesh);
    if (!written)
        perror("airfoil-mesh");
    free(mesh.node_place);
    free(mesh.node_number);
    free(mesh.cell_place);
    return written ? 0 : 1;
}
