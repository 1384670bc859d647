/* The faces and geometry of meshes, against values worked out by hand. */
#include <math.h>

#include "core/mesh/mesh.h"
#include "tests/support/scratch.h"

enum {
    MOST_VALUES = 256
};

#define assert_rows(rows, ...)                                  \
    assert_memory_equal(rows, ((const int32_t[]){__VA_ARGS__}), \
                        sizeof((const int32_t[]){__VA_ARGS__}))

/* A mesh of one cell, which lists its nodes in order. */
struct specimen {
    int dim, type, corners, sides;
    double x[8][3];
    double volume, centre[3];
    double normals[6][3];
};

/* None has its centroid at the mean of its corners, unless every cell of its shape does. The prism
 * and the hexahedron are pyramids of height 2 with their upper half cut off. */
static const struct specimen specimens[] = {
    {2, 5, 3, 3, {{0, 0}, {3, 0}, {0, 6}}, 9, {1, 2}, {{0, -3}, {6, 3}, {-6, 0}}},
    {2,
     9,
     4,
     4,
     {{0, 0}, {4, 0}, {2, 2}, {0, 2}},
     6,
     {14.0 / 9, 8.0 / 9},
     {{0, -4}, {2, 2}, {0, 2}, {-2, 0}}},
    {3,
     10,
     4,
     4,
     {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 4}},
     4,
     {0.5, 0.75, 1},
     {{0, 0, -3}, {0, -4, 0}, {-6, 0, 0}, {6, 4, 3}}},
    {3,
     14,
     5,
     5,
     {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {0, 0, 3}},
     4,
     {0.75, 0.75, 0.75},
     {{0, 0, -4}, {-3, 0, 0}, {0, -3, 0}, {3, 0, 2}, {0, 3, 2}}},
    {3,
     13,
     6,
     5,
     {{0, 0, 0}, {0, 2, 0}, {2, 0, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}},
     7.0 / 6,
     {15.0 / 28, 15.0 / 28, 11.0 / 28},
     {{-1.5, 0, 0}, {1.5, 1.5, 1.5}, {0, -1.5, 0}, {0, 0, -2}, {0, 0, 0.5}}},
    {3,
     12,
     8,
     6,
     {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
     7.0 / 3,
     {45.0 / 56, 45.0 / 56, 11.0 / 28},
     {{0, -1.5, 0}, {1.5, 0, 1.5}, {0, 1.5, 1.5}, {-1.5, 0, 0}, {0, 0, -4}, {0, 0, 1}}},
};

static struct mesh read_file(void)
{
    struct mesh mesh;
    yoke_error error;
    if (mesh_read("m", &mesh, &error) != YOKE_OK)
        fail_msg("%s", error.message);
    return mesh;
}

static struct mesh read_mesh(const char *text)
{
    write_text("m", text);
    return read_file();
}

static FILE *create_file(void)
{
    FILE *file = fopen("m", "w");
    assert_non_null(file);
    return file;
}

/* Scales x, and then moves the cell along every axis. */
static struct mesh read_specimen(const struct specimen *specimen, double stretch, double shift)
{
    FILE *file = create_file();
    fprintf(file, "NDIME= %d\nNPOIN= %d", specimen->dim, specimen->corners);
    for (int k = 0; k < specimen->corners; k++)
        for (int axis = 0; axis < specimen->dim; axis++)
            fprintf(file, "%c%.17g", axis ? ' ' : '\n',
                    specimen->x[k][axis] * (axis ? 1 : stretch) + shift);
    fprintf(file, "\nNELEM= 1\n%d", specimen->type);
    for (int k = 0; k < specimen->corners; k++)
        fprintf(file, " %d", k);
    fclose(file);
    return read_file();
}

/* `mirror` is 1 or -1. */
static void check_specimen(const struct specimen *specimen, double mirror, double shift)
{
    struct mesh mesh = read_specimen(specimen, mirror, shift);
    assert_int_equal(mesh.size[MESH_FACES], 0);
    assert_int_equal(mesh.arity[MESH_FACES], specimen->dim);
    assert_int_equal(mesh.size[MESH_BOUNDARY], specimen->sides);
    double volume, centre[3], normals[MOST_VALUES];
    mesh_volumes(&mesh, &volume);
    mesh_centres(&mesh, MESH_CELLS, centre);
    mesh_normals(&mesh, MESH_BOUNDARY, normals);
    assert_near(volume, specimen->volume, 1e-14);
    for (int axis = 0; axis < mesh.dim; axis++) {
        const double sign = axis ? 1 : mirror;
        assert_near(centre[axis], sign * specimen->centre[axis] + shift, 1e-14 + 2e-16 * shift);
        for (int side = 0; side < specimen->sides; side++)
            assert_near(normals[side * mesh.dim + axis], sign * specimen->normals[side][axis],
                        1e-14);
    }
    mesh_free(&mesh);
}

static void check_specimens(double mirror, double shift)
{
    for (size_t i = 0; i < sizeof specimens / sizeof *specimens; i++)
        check_specimen(&specimens[i], mirror, shift);
}

static void every_shape_has_its_volume_centroid_and_normals(void **state)
{
    (void)state;
    check_specimens(1, 0);
}

static void mirrored_cells_have_positive_volumes_and_outward_normals(void **state)
{
    (void)state;
    check_specimens(-1, 0);
}

static void far_off_cells_keep_their_digits(void **state)
{
    (void)state;
    check_specimens(1, 1e12);
}

static void thin_cells_are_not_taken_for_flat(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof specimens / sizeof *specimens; i++) {
        struct mesh mesh = read_specimen(&specimens[i], 1e-20, 0);
        double volume;
        mesh_volumes(&mesh, &volume);
        assert_near(volume * 1e20, specimens[i].volume, 1e-14);
        mesh_free(&mesh);
    }
}

static void check_values(const double *values, const double *expected, int count)
{
    for (int i = 0; i < count; i++)
        assert_near(values[i], expected[i], 1e-14);
}

/*  3 - 4 - 5
 *  | 2 | 0/|    Cell 1 runs clockwise.
 *  |   |/ 1|
 *  0 - 1 - 2  */
static const char mixed_plane[] = "NDIME= 2\nNPOIN= 6\n0 0\n1 0\n2 0\n0 1\n1 1\n2 1\n"
                                  "NELEM= 3\n5 4 1 5\n5 2 1 5\n9 0 1 4 3\n";

static void check_mixed_plane(const struct mesh *mesh)
{
    assert_int_equal(mesh->size[MESH_FACES], 2);
    assert_int_equal(mesh->size[MESH_BOUNDARY], 6);
    assert_rows(mesh->cell_nodes, 4, 1, 5, 5, 2, 1, 5, 5, 0, 1, 4, 3);
    assert_rows(mesh->face_cells, 0, 2, 0, 1);
    assert_rows(mesh->face_nodes, 4, 1, 1, 5);
    assert_rows(mesh->boundary_cell, 0, 1, 1, 2, 2, 2);
    assert_rows(mesh->boundary_nodes, 5, 4, 1, 2, 2, 5, 0, 1, 4, 3, 3, 0);
    double values[MOST_VALUES];
    mesh_normals(mesh, MESH_FACES, values);
    check_values(values, (double[]){-1, 0, 1, -1}, 4);
    mesh_centres(mesh, MESH_FACES, values);
    check_values(values, (double[]){1, 0.5, 1.5, 0.5}, 4);
}

static void faces_follow_their_first_cell_and_come_back_the_same(void **state)
{
    (void)state;
    struct mesh mesh = read_mesh(mixed_plane);
    check_mixed_plane(&mesh);
    mesh_drop_faces(&mesh);
    assert_null(mesh.face_nodes);
    yoke_error error;
    assert_int_equal(mesh_find_faces(&mesh, &error), YOKE_OK);
    assert_int_equal(mesh_find_faces(&mesh, &error), YOKE_OK);
    check_mixed_plane(&mesh);
    mesh_free(&mesh);
}

/* A cube with a pyramid on top, a prism on its right, and a mirrored tetrahedron on the pyramid. */
static struct mesh read_house(const char *node_6)
{
    char text[512];
    snprintf(text, sizeof text,
             "NDIME= 3\nNPOIN= 12\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n%s\n0 1 1\n"
             "0.5 0.5 2\n2 0 0\n2 1 0\n0.5 -1 2\n"
             "NELEM= 4\n14 4 5 6 7 8\n10 5 4 8 11\n12 0 1 2 3 4 5 6 7\n13 1 9 5 2 10 6\n",
             node_6);
    return read_mesh(text);
}

static void solids_of_every_shape_fit_together(void **state)
{
    (void)state;
    struct mesh mesh = read_house("1 1 1");
    assert_int_equal(mesh.size[MESH_FACES], 3);
    assert_int_equal(mesh.size[MESH_BOUNDARY], 14);
    assert_memory_equal(mesh.corners, ((uint8_t[]){5, 4, 8, 6}), 4);
    assert_rows(mesh.arity, 8, 4, 4);
    assert_rows(mesh.cell_nodes, 4, 5, 6, 7, 8, 8, 8, 8, 5, 4, 8, 11, 11, 11, 11, 11);
    assert_rows(mesh.face_cells, 0, 2, 0, 1, 2, 3);
    assert_rows(mesh.face_nodes, 4, 7, 6, 5, 8, 4, 5, 5, 1, 2, 6, 5);
    double values[MOST_VALUES];
    mesh_volumes(&mesh, values);
    check_values(values, (double[]){1.0 / 3, 0.25, 1, 0.5}, 4);
    mesh_normals(&mesh, MESH_FACES, values);
    check_values(values, (double[]){0, 0, -1, 0, -0.5, 0.25, 1, 0, 0}, 9);
    mesh_centres(&mesh, MESH_FACES, values);
    check_values(values, (double[]){0.5, 0.5, 1, 0.5, 1.0 / 6, 4.0 / 3, 1, 0.5, 0.5}, 9);
    mesh_free(&mesh);
}

/* Adds each face's normal, and its flux of x / 3, to the cells on its sides. */
static void add_fluxes(const struct mesh *mesh, enum mesh_part part, double sums[][4])
{
    double normals[MOST_VALUES], centres[MOST_VALUES];
    mesh_normals(mesh, part, normals);
    mesh_centres(mesh, part, centres);
    const int sides = part == MESH_FACES ? 2 : 1;
    const int32_t *cells = part == MESH_FACES ? mesh->face_cells : mesh->boundary_cell;
    for (int64_t i = 0; i < mesh->size[part] * 3; i++)
        for (int side = 0; side < sides; side++) {
            double *sum = sums[cells[i / 3 * sides + side]];
            const double outward = side ? -normals[i] : normals[i];
            sum[i % 3] += outward;
            sum[3] += outward * centres[i] / 3;
        }
}

static void warped_faces_obey_the_divergence_theorem(void **state)
{
    (void)state;
    struct mesh mesh = read_house("1.2 1.1 1.3");
    double volumes[4], sums[4][4] = {0};
    mesh_volumes(&mesh, volumes);
    add_fluxes(&mesh, MESH_FACES, sums);
    add_fluxes(&mesh, MESH_BOUNDARY, sums);
    for (int cell = 0; cell < 4; cell++)
        check_values(sums[cell], (double[]){0, 0, 0, volumes[cell]}, 4);
    /* A trilinear cube grows by a quarter of how far a corner moves along each axis. */
    assert_near(volumes[2], 1.15, 1e-14);
    mesh_free(&mesh);
}

/* The dart is a triangle of area 8 and centroid (4/3, 4/3), less one of 4 at (5/3, 5/3). */
static void concave_cells_and_faces_have_true_centroids(void **state)
{
    (void)state;
    double values[MOST_VALUES];
    struct mesh mesh = read_mesh("NDIME= 2\nNPOIN= 4\n4 0\n1 1\n0 4\n0 0\nNELEM= 1\n9 0 1 2 3\n");
    mesh_centres(&mesh, MESH_CELLS, values);
    check_values(values, (double[]){1, 1}, 2);
    mesh_free(&mesh);
    mesh = read_mesh(
        "NDIME= 3\nNPOIN= 5\n4 0 0\n1 1 0\n0 4 0\n0 0 0\n0 0 3\nNELEM= 1\n14 0 1 2 3 4\n");
    mesh_centres(&mesh, MESH_BOUNDARY, values);
    check_values(values, (double[]){1, 1, 0}, 3);
    mesh_volumes(&mesh, values);
    assert_near(values[0], 4, 1e-14);
    mesh_free(&mesh);
}

/* Anything quadratic in the cells of one node, or in the markers, would take minutes. */
static void a_huge_fan_with_a_marker_on_each_spoke_is_no_trouble(void **state)
{
    (void)state;
    const int blades = 100000;
    FILE *file = create_file();
    fprintf(file, "NDIME= 2\nNPOIN= %d\n0 0\n", blades + 1);
    for (int i = 0; i < blades; i++)
        fprintf(file, "%.9f %.9f\n", cos(2 * M_PI * i / blades), sin(2 * M_PI * i / blades));
    fprintf(file, "NELEM= %d\n", blades);
    for (int i = blades; i > 0; i--)
        fprintf(file, "5 0 %d %d\n", i, i % blades + 1);
    for (int i = 1; i <= blades; i++)
        fprintf(file, "MARKER_TAG= s%d\nMARKER_ELEMS= 1\n3 0 %d\n", i, i);
    fclose(file);
    struct mesh mesh = read_file();
    assert_int_equal(mesh.size[MESH_FACES], blades);
    assert_int_equal(mesh.size[MESH_BOUNDARY], blades);
    assert_int_equal(mesh.marker_count, blades);
    for (int i = 0; i < blades; i++) {
        const int32_t *ends = mesh.face_nodes + 2 * mesh.markers[i].elements[0];
        assert_int_equal(ends[0] + ends[1], i + 1);
    }
    mesh_free(&mesh);
}

static void cells_that_do_not_fit_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1\n5 0 5 2", "m:11: cell 0 has zero area"},
        {"1\n5 0 5 6", "m:11: cell 0 has zero area"},
        {"1\n9 0 1 3 2", "m:11: cell 0 has zero area"},
        {"1\n9 4 1 3 6", "m:11: cell 0 crosses itself"},
        {"1\n9 0 1 2 2", "m:11: cell 0 names a node twice"},
        {"2\n5 0 1 2\n5 2 1 0", "m:12: cell 1 is a duplicate of cell 0"},
        {"3\n5 0 1 2\n5 1 0 4\n5 1 2 0", "m:13: cell 2 is a duplicate of cell 0"},
        {"3\n5 0 1 2\n5 1 0 4\n5 0 1 3", "m:13: a face is shared by three cells, 0, 1 and 2"},
        {"2\n5 0 1 2\n5 1 0 3", "m:12: cells 0 and 1 overlap"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        FILE *file = create_file();
        fprintf(file, "NDIME= 2\nNPOIN= 7\n1 2\n2 2\n2 3\n1 3\n1 1\n1.1 2.1\n1.7 2.7\nNELEM= %s\n",
                cases[i][0]);
        fclose(file);
        struct mesh mesh;
        yoke_error error;
        assert_int_equal(mesh_read("m", &mesh, &error), YOKE_INVALID);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_shape_has_its_volume_centroid_and_normals),
        SCRATCH_TEST(mirrored_cells_have_positive_volumes_and_outward_normals),
        SCRATCH_TEST(far_off_cells_keep_their_digits),
        SCRATCH_TEST(thin_cells_are_not_taken_for_flat),
        SCRATCH_TEST(faces_follow_their_first_cell_and_come_back_the_same),
        SCRATCH_TEST(solids_of_every_shape_fit_together),
        SCRATCH_TEST(warped_faces_obey_the_divergence_theorem),
        SCRATCH_TEST(concave_cells_and_faces_have_true_centroids),
        SCRATCH_TEST(a_huge_fan_with_a_marker_on_each_spoke_is_no_trouble),
        SCRATCH_TEST(cells_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
