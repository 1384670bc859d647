/* Converted meshes: what they keep, and what is refused. */
#include <hdf5.h>
#include <math.h>
#include <unistd.h>

#include "core/mesh/converted.h"
#include "tests/support/command.h"

/* A unit square and a triangle to its right. The group of both cells has no name, and "unused" has
 * no elements. */
static const char house[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
                            "$PhysicalNames\n3\n1 7 \"roof top\"\n1 8 \"beam\"\n1 9 \"unused\"\n"
                            "$EndPhysicalNames\n"
                            "$Nodes\n5\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 2 0.5 0\n$EndNodes\n"
                            "$Elements\n5\n1 1 2 7 1 2 5\n2 1 2 7 1 5 3\n3 1 2 8 2 2 3\n"
                            "4 3 2 40 1 1 2 3 4\n5 2 2 40 1 2 5 3\n$EndElements\n";

static yoke_engine *engine_after_converting(void)
{
    yoke_engine *engine = engine_with(1, NULL);
    write_text("a.msh", house);
    OK(yoke_convert_mesh(engine, "a.msh", "a.h5"));
    return engine;
}

static void check_map(yoke_engine *engine, const char *name, const int32_t *expected, size_t size)
{
    int32_t entries[16];
    OK(yoke_read_map(engine, name, YOKE_INT, (int64_t)(size / sizeof *entries), entries));
    assert_memory_equal(entries, expected, size);
}

#define assert_map(name, ...) \
    check_map(engine, name, (int32_t[]){__VA_ARGS__}, sizeof(int32_t[]){__VA_ARGS__})

static void keeps_maps_and_fields(void **state)
{
    (void)state;
    write_text("a.msh", house);
    assert_prints(RUN_YOKE("convert", "a.msh", "new/named as you like"), "");
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_add_mesh(engine, "new/named as you like"));
    assert_map("cell_nodes", 0, 1, 2, 3, 1, 4, 2, 2);
    assert_map("face_nodes", 1, 2);
    assert_map("face_cells", 0, 1);
    assert_map("boundary_nodes", 0, 1, 2, 3, 3, 0, 1, 4, 4, 2);
    assert_map("boundary_cell", 0, 0, 0, 1, 1);
    assert_field("x", ((double[]){0, 0, 1, 0, 1, 1, 0, 1, 2, 0.5}));
    assert_field("corners", ((double[]){4, 3}));
    assert_field("volume", ((double[]){1, 0.5}));
    assert_field("boundary_normal", ((double[]){0, -1, 0, 1, -1, 0, 0.5, -1, 0.5, 1}));
    yoke_close(engine);
}

static void keeps_markers(void **state)
{
    (void)state;
    const struct mesh_marker expected[] = {{NULL, 40, MESH_CELLS, 2, (int32_t[]){0, 1}},
                                           {"beam", 8, MESH_FACES, 1, (int32_t[]){0}},
                                           {"roof top", 7, MESH_BOUNDARY, 2, (int32_t[]){3, 4}},
                                           {"unused", 9, MESH_BOUNDARY, 0, (int32_t[]){0}}};
    yoke_close(engine_after_converting());
    yoke_error error;
    struct mesh mesh;
    assert_int_equal(converted_read(&(struct ranks){.size = 1, .error = &error}, "a.h5", &mesh),
                     YOKE_OK);
    assert_int_equal(mesh.marker_count, LENGTH(expected));
    for (int i = 0; i < LENGTH(expected); i++) {
        const struct mesh_marker *found = &mesh.markers[i], *wanted = &expected[i];
        assert_string_equal(found->name ? found->name : "-", wanted->name ? wanted->name : "-");
        assert_int_equal(found->number, wanted->number);
        assert_int_equal(found->part, wanted->part);
        assert_int_equal(found->count, wanted->count);
        assert_memory_equal(found->elements, wanted->elements, wanted->count * sizeof(int32_t));
    }
    mesh_free(&mesh);
}

/* A run frees the tables that it does not use. */
static yoke_engine *engine_after_a_run(const char *mesh)
{
    yoke_engine *engine = engine_after_converting();
    yoke_step *nothing;
    OK(yoke_add_mesh(engine, mesh));
    assert_map("face_cells", 0, 1);
    OK(yoke_add_sequence(engine, &nothing));
    OK(yoke_run(nothing));
    return engine;
}

static void gets_freed_tables_back(void **state)
{
    (void)state;
    for (int is_converted = 0; is_converted < 2; is_converted++) {
        yoke_engine *engine = engine_after_a_run(is_converted ? "a.h5" : "a.msh");
        assert_field("face_normal", ((double[]){1, 0}));
        assert_map("boundary_cell", 0, 0, 0, 1, 1);
        assert_map("face_cells", 0, 1);
        yoke_close(engine);
    }
    yoke_engine *engine = engine_after_a_run("a.h5");
    OK(yoke_convert_mesh(engine, "a.msh", "a.h5"));
    FAILS(yoke_read_map(engine, "face_nodes", YOKE_INT, 2, (int32_t[2]){0}), YOKE_FAILED,
          "a.h5 has changed or gone since the mesh was read, and is needed for face_nodes");
    yoke_close(engine);
}

static void spares_other_files(void **state)
{
    (void)state;
    yoke_engine *engine = engine_after_converting();
    write_text("b.su2", "NDIME= 7\n");
    REFUSED(yoke_convert_mesh(engine, "a.msh", "./a.msh"), "./a.msh exists and is not HDF5");
    REFUSED(yoke_convert_mesh(engine, "a.msh", "b.su2"), "b.su2 exists and is not HDF5");
    REFUSED(yoke_convert_mesh(engine, "a.h5", "a.msh"), "a.h5 is HDF5 already");
    REFUSED(yoke_convert_mesh(engine, "b.su2", "a.h5"), "b.su2:1");
    FAILS(yoke_convert_mesh(engine, "a.msh", "b.su2/a.h5"), YOKE_FAILED, "cannot write b.su2/a.h5");
    OK(yoke_add_mesh(engine, "a.h5"));
    yoke_close(engine);
    const struct outcome outcome = RUN_YOKE("convert", "a.msh");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "takes two files");
}

/* Without values, the array is never written. */
static void replace_array(const char *name, hsize_t rows, hsize_t width, const double *values)
{
    const hid_t file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(width ? 2 : 1, (hsize_t[]){rows, width}, NULL);
    assert_true(H5Ldelete(file, name, H5P_DEFAULT) >= 0);
    const hid_t dataset =
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    if (values)
        H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(dataset);
    H5Sclose(space);
    H5Fclose(file);
}

static void refuses_arrays_that_make_no_mesh(void **state)
{
    (void)state;
    const struct {
        const char *name;
        hsize_t rows, width;
        const double *values;
        const char *reason;
    } faults[] = {
        {"x", 1, 4, (double[4]){0}, "x: its rows have 4 values, not from 2 to 3"},
        {"x", 2, 2, (double[]){0, 0, 0, NAN}, "x: node 1 has a coordinate that is not finite"},
        {"x", 4, 2, (double[8]){0}, "cell_nodes: row 1 has the entry 4, but 'nodes' has 4"},
        {"x", 1UL << 31, 2, NULL, "x: it claims 4294967296 values"},
        {"x", 1UL << 20, 2, NULL, "x: its values were never written"},
        {"cell_nodes", 1, 5, (double[5]){0}, "not from 3 to 4"},
        {"face_nodes", 2, 0, (double[2]){0}, "face_nodes: it has 1 axes, not 2"},
        {"face_cells", 2, 2, (double[4]){0}, "face_cells: it has 2 rows, not 1"},
        {"face_cells", 1, 2, (double[]){0, -1}, "the entry -1, but 'cells' has 2"},
        {"corners", 2, 0, (double[]){4, 1}, "cell 1 has 1, which make no 2-D shape"},
        {"corners", 2, 0, (double[]){260, 3}, "cell 0 has 260"},
        {"markers/1", 1, 0, (double[]){0},
         "markers/1: it needs an integer as its attribute 'number'"},
    };
    for (int i = 0; i < LENGTH(faults); i++) {
        yoke_engine *engine = engine_after_converting();
        replace_array(faults[i].name, faults[i].rows, faults[i].width, faults[i].values);
        REFUSED(yoke_add_mesh(engine, "a.h5"), faults[i].reason);
        assert_contains(yoke_message(engine), "cannot read a.h5");
        OK(yoke_add_mesh(engine, "a.msh"));
        yoke_close(engine);
    }
}

static void overwrite_attribute(const char *path, const char *name, const void *value)
{
    const hid_t file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT),
                object = H5Oopen(file, path, H5P_DEFAULT);
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), type = H5Aget_type(attribute);
    assert_true(H5Awrite(attribute, type, value) >= 0);
    H5Tclose(type);
    H5Aclose(attribute);
    H5Oclose(object);
    H5Fclose(file);
}

static void refuses_foreign_and_newer_files(void **state)
{
    (void)state;
    yoke_engine *engine = engine_after_converting();
    overwrite_attribute("markers/0", "set", "faces");
    REFUSED(yoke_add_mesh(engine, "a.h5"), "markers/0: row 1 has the entry 1, but 'faces' has 1");
    overwrite_attribute("markers/0", "set", "nodes");
    REFUSED(yoke_add_mesh(engine, "a.h5"), "its set is 'nodes', not cells, faces or boundary");
    overwrite_attribute("/", "yoke_mesh_format", &(int){2});
    REFUSED(yoke_add_mesh(engine, "a.h5"),
            "mesh format 2, and this version of Yoke reads format 1");
    H5Fclose(H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    REFUSED(yoke_add_mesh(engine, "a.h5"), "not from `yoke convert`");
    yoke_close(engine);
}

static void notices_damage(void **state)
{
    (void)state;
    yoke_engine *engine = engine_after_converting();
    static char bytes[1 << 15];
    FILE *file = fopen("a.h5", "r+b");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    const char *last_node = memmem(bytes, size, (double[]){2, 0.5}, 2 * sizeof(double));
    assert_non_null(last_node);
    fseek(file, last_node - bytes, SEEK_SET);
    fputc(1, file);
    fclose(file);
    REFUSED(yoke_add_mesh(engine, "a.h5"), "x: the data are damaged");
    assert_int_equal(truncate("a.h5", (off_t)size - 1), 0);
    REFUSED(yoke_add_mesh(engine, "a.h5"), "damaged or cut off");
    yoke_close(engine);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(keeps_maps_and_fields),
        SCRATCH_TEST(keeps_markers),
        SCRATCH_TEST(gets_freed_tables_back),
        SCRATCH_TEST(spares_other_files),
        SCRATCH_TEST(refuses_arrays_that_make_no_mesh),
        SCRATCH_TEST(refuses_foreign_and_newer_files),
        SCRATCH_TEST(notices_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
