#include "tests/support/scratch.h"

#include <glob.h>
#include <hdf5.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/saves/save.h"

static yoke_error error;
static struct ranks alone = {.size = 1, .error = &error};

static const double cube[8][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                  {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
static const struct save_domain things = {.kind = SAVE_PLAIN, .name = "things", .size = 3};

/* Each value is its own place in the array. The context is the item. */
static yoke_status count_up(void *context, void *values, yoke_error *unused)
{
    (void)unused;
    const struct save_item *item = context;
    for (int64_t i = 0; i < (item->domain ? item->domain->size : 1) * item->dim; i++)
        if (item->type == YOKE_DOUBLE)
            ((double *)values)[i] = (double)i;
        else if (item->type == YOKE_FLOAT)
            ((float *)values)[i] = (float)i;
        else if (item->type == YOKE_INT)
            ((int32_t *)values)[i] = (int32_t)i;
        else
            ((int64_t *)values)[i] = i;
    return YOKE_OK;
}

static struct save_item item_of(const char *name, const struct save_domain *domain, yoke_type type,
                                int dim)
{
    return (struct save_item){name, domain, type, dim, count_up, NULL};
}

static yoke_status save(const char *path, int count, struct save_item *items)
{
    for (int i = 0; i < count; i++)
        items[i].context = &items[i];
    return save_write(&alone, path, count, items);
}

static yoke_status save_one(const char *path, const struct save_domain *domain, int dim)
{
    struct save_item item = item_of("u", domain, YOKE_DOUBLE, dim);
    return save(path, 1, &item);
}

/* Checks the type and the shape of an array in a.h5, and returns its values for the caller to free.
 */
static double *read_array(const char *path, hid_t type, const char *shape)
{
    const hid_t file = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
    const hid_t stored = H5Dget_type(dataset), space = H5Dget_space(dataset);
    assert_true(H5Tequal(stored, type) > 0);
    hsize_t extent[H5S_MAX_RANK];
    char text[128] = "";
    for (int axis = 0; axis < H5Sget_simple_extent_dims(space, extent, NULL); axis++)
        sprintf(text + strlen(text), "[%d]", (int)extent[axis]);
    assert_string_equal(text, shape);
    double *values = calloc(H5Sget_simple_extent_npoints(space) + 1, sizeof *values);
    assert_true(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Sclose(space);
    H5Tclose(stored);
    H5Dclose(dataset);
    H5Fclose(file);
    return values;
}

static void check_array(const char *path, hid_t type, const char *shape, const double *expected,
                        size_t size)
{
    double *values = read_array(path, type, shape);
    assert_memory_equal(values, expected, size);
    free(values);
}

#define assert_array(path, type, shape, ...) \
    check_array(path, type, shape, (double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__})

static void read_attribute(const char *path, const char *name, void *value)
{
    const hid_t file = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t attribute = H5Aopen_by_name(file, path, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    assert_true(H5Aread(attribute, type, value) >= 0);
    H5Tclose(type);
    H5Aclose(attribute);
    H5Fclose(file);
}

static int count_in(const char *path, const char *part)
{
    char *text = read_text(path);
    int count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    free(text);
    return count;
}

#define assert_described(part) assert_int_equal(count_in("a.xdmf", part), 1)

static size_t count_files(void)
{
    glob_t found = {0};
    glob("*", 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static struct save_domain elements_of(const char *name, int element_dim, int64_t size, int arity,
                                      const int32_t *nodes)
{
    return (struct save_domain){.kind = SAVE_CELLS,
                                .name = name,
                                .size = size,
                                .dim = 3,
                                .points = 8,
                                .x = &cube[0][0],
                                .element_dim = element_dim,
                                .arity = arity,
                                .element_nodes = nodes};
}

static void keeps_types_and_shapes(void **state)
{
    (void)state;
    struct save_item items[] = {item_of("d", &things, YOKE_DOUBLE, 1),
                                item_of("f", &things, YOKE_FLOAT, 2),
                                item_of("i", NULL, YOKE_INT, 1), item_of("l", NULL, YOKE_LONG, 4)};
    assert_int_equal(save("a.h5", 4, items), YOKE_OK);
    assert_array("d", H5T_NATIVE_DOUBLE, "[3]", 0, 1, 2);
    assert_array("f", H5T_NATIVE_FLOAT, "[3][2]", 0, 1, 2, 3, 4, 5);
    assert_array("i", H5T_NATIVE_INT32, "[1]", 0);
    assert_array("l", H5T_NATIVE_INT64, "[4]", 0, 1, 2, 3);
    assert_array("yoke-geometry/things/x", H5T_NATIVE_DOUBLE, "[3][2]", 0, 0, 1, 0, 2, 0);
    int format = 0;
    char set[16] = "";
    read_attribute("/", "yoke_format", &format);
    read_attribute("f", "set", set);
    assert_int_equal(format, 1);
    assert_string_equal(set, "things");
    assert_described("Name=\"f\" AttributeType=\"Vector\" Center=\"Node\"");
    assert_described("NumberType=\"Float\" Precision=\"4\" Dimensions=\"3 2\">a.h5:/f<");
    assert_int_equal(count_files(), 2);
}

static void shows_a_grids_first_axis_as_x(void **state)
{
    (void)state;
    const struct save_domain box = {
        SAVE_GRID, "box", 6, 2, .shape = {2, 3}, .origin = {-1, 0.5}, .spacing = {0.1, 4}};
    assert_int_equal(save_one("a.h5", &box, 1), YOKE_OK);
    assert_array("u", H5T_NATIVE_DOUBLE, "[2][3]", 0, 1, 2, 3, 4, 5);
    assert_array("yoke-geometry/box/zyx/u", H5T_NATIVE_DOUBLE, "[1][3][2]", 0, 3, 1, 4, 2, 5);
    assert_array("yoke-geometry/box/origin", H5T_NATIVE_DOUBLE, "[2]", -1, 0.5);
    assert_array("yoke-geometry/box/spacing", H5T_NATIVE_DOUBLE, "[2]", 0.1, 4);
    assert_described("\"3DCoRectMesh\" Dimensions=\"1 3 2\"");
    assert_described(">0 0.5 -1<");
    assert_described(">1 4 0.1<");
    assert_described("a.h5:/yoke-geometry/box/zyx/u<");
}

static void transposes_a_grid_of_several_tiles(void **state)
{
    (void)state;
    const struct save_domain box = {SAVE_GRID, "box", 141 * 30 * 37, 3, .shape = {141, 30, 37}};
    assert_int_equal(save_one("a.h5", &box, 2), YOKE_OK);
    free(read_array("u", H5T_NATIVE_DOUBLE, "[141][30][37][2]"));
    double(*zyx)[30][141][2] =
        (void *)read_array("yoke-geometry/box/zyx/u", H5T_NATIVE_DOUBLE, "[37][30][141][2]");
    for (int n = 0; n < 2 * box.size; n++)
        assert_near(zyx[n / 2 % 37][n / 2 / 37 % 30][n / 2 / 37 / 30][n % 2], n, 0);
    free(zyx);
}

static void lists_a_mesh_and_its_faces(void **state)
{
    (void)state;
    const struct save_domain cells = elements_of("cells", 3, 1, 6, (int32_t[]){0, 1, 3, 4, 4, 4});
    const struct save_domain faces =
        elements_of("faces", 2, 2, 4, (int32_t[]){0, 1, 2, 3, 0, 1, 5, 5});
    const struct save_domain nodes = {SAVE_NODES, "nodes", 8, 3, .cells = &cells};
    struct save_item items[] = {item_of("n", &nodes, YOKE_INT, 1),
                                item_of("f", &faces, YOKE_INT, 1),
                                item_of("c", &cells, YOKE_INT, 5)};
    assert_int_equal(save("a.h5", 3, items), YOKE_OK);
    assert_array("yoke-geometry/cells/elements", H5T_NATIVE_INT32, "[1][4]", 0, 1, 3, 4);
    assert_array("yoke-geometry/faces/elements", H5T_NATIVE_INT32, "[9]", 5, 0, 1, 2, 3, 4, 0, 1,
                 5);
    check_array("yoke-geometry/cells/x", H5T_NATIVE_DOUBLE, "[8][3]", &cube[0][0], sizeof cube);
    check_array("yoke-geometry/faces/x", H5T_NATIVE_DOUBLE, "[8][3]", &cube[0][0], sizeof cube);
    assert_int_equal(count_in("a.xdmf", "<Grid "), 2);
    assert_described("\"Tetrahedron\" NumberOfElements=\"1\"");
    assert_described("\"Mixed\" NumberOfElements=\"2\"");
    assert_described("Name=\"n\" AttributeType=\"Scalar\" Center=\"Node\"");
    assert_described("Name=\"c\" AttributeType=\"Matrix\" Center=\"Cell\"");
}

static void turns_solids_right_side_out(void **state)
{
    (void)state;
    const int32_t right[4][8] = {{0, 1, 3, 4, 4, 4, 4, 4},
                                 {0, 1, 2, 3, 6, 6, 6, 6},
                                 {0, 3, 1, 4, 7, 5, 5, 5},
                                 {0, 1, 2, 3, 4, 5, 6, 7}};
    const int32_t mirrored[4][8] = {{0, 3, 1, 4, 4, 4, 4, 4},
                                    {0, 3, 2, 1, 6, 6, 6, 6},
                                    {0, 1, 3, 4, 5, 7, 7, 7},
                                    {0, 3, 2, 1, 4, 7, 6, 5}};
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        const struct save_domain cells =
            elements_of("cells", 3, 4, 8, is_mirrored ? *mirrored : *right);
        assert_int_equal(save_one("a.h5", &cells, 1), YOKE_OK);
        assert_array("yoke-geometry/cells/elements", H5T_NATIVE_INT32, "[27]", 6, 0, 1, 3, 4, 7, 0,
                     1, 2, 3, 6, 8, 0, 3, 1, 4, 7, 5, 9, 0, 1, 2, 3, 4, 5, 6, 7);
    }
}

static void puts_points_of_one_axis_on_a_line(void **state)
{
    (void)state;
    const struct save_domain shots = {SAVE_POINTS, "shots",     2,
                                      1,           .points = 2, .x = (double[]){0.5, 7}};
    assert_int_equal(save_one("a.h5", &shots, 1), YOKE_OK);
    assert_array("yoke-geometry/shots/x", H5T_NATIVE_DOUBLE, "[2][2]", 0.5, 0, 7, 0);
    assert_array("yoke-geometry/shots/elements", H5T_NATIVE_INT32, "[2][1]", 0, 1);
    assert_described("\"Polyvertex\" NumberOfElements=\"2\"");
}

static void shows_globals_where_nothing_else_is(void **state)
{
    (void)state;
    const struct save_domain none = {.kind = SAVE_PLAIN, .name = "none"};
    struct save_item items[] = {item_of("e", &none, YOKE_INT, 2),
                                item_of("g", NULL, YOKE_DOUBLE, 3)};
    assert_int_equal(save("a.h5", 2, items), YOKE_OK);
    free(read_array("e", H5T_NATIVE_INT32, "[0][2]"));
    assert_described("<Grid ");
    assert_described("<Attribute ");
    assert_described("Dimensions=\"1 3\">a.h5:/g<");
}

static void names_the_description_after_the_data(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"a.1.h5", "a.1.xdmf", ">a.1.h5:/u<"},
        {"e.0.1", "e.0.1.xdmf", ">e.0.1:/u<"},
        {"new.d/b", "new.d/b.xdmf", ">b:/u<"},
        {".c", ".c.xdmf", ">.c:/u<"},
        {"d.xdmf", "d.xdmf.xdmf", ">d.xdmf:/u<"},
        {"12:30.h5", "12:30.xdmf", ">FILE:12:30.h5:/u<"},
        {" <é&\">.h5", " <é&\">.xdmf", ">./ &#60;é&#38;&#34;&#62;.h5:/u<"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(save_one(cases[i][0], &things, 1), YOKE_OK);
        assert_int_equal(count_in(cases[i][1], cases[i][2]), 1);
    }
}

static void refuses_what_it_cannot_describe(void **state)
{
    (void)state;
    struct save_item twins[] = {item_of("u", NULL, YOKE_INT, 1), item_of("u", NULL, YOKE_INT, 1)};
    assert_int_equal(save("a.h5", 2, twins), YOKE_INVALID);
    assert_contains(error.message, "a.h5: u is listed twice");
    const struct save_domain pentagon = elements_of("cells", 2, 1, 5, (int32_t[]){0, 1, 2, 3, 4});
    assert_int_equal(save_one("a.h5", &pentagon, 1), YOKE_INVALID);
    assert_contains(error.message, "element 0 of cells");
    assert_int_equal(count_files(), 0);
}

static void assert_first_save_stands(void)
{
    assert_array("u", H5T_NATIVE_DOUBLE, "[3]", 0, 1, 2);
    assert_described("Dimensions=\"3\">a.h5:/u<");
    assert_int_equal(count_files(), 2);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

static yoke_status lose_device(void *context, void *values, yoke_error *failure)
{
    (void)context, (void)values;
    return YOKE_FAIL(failure, YOKE_FAILED, "the device is gone");
}

static void keeps_the_old_files_if_a_fetch_fails(void **state)
{
    (void)state;
    assert_int_equal(save_one("a.h5", &things, 1), YOKE_OK);
    struct save_item items[] = {item_of("v", &things, YOKE_INT, 2),
                                {"w", &things, YOKE_INT, 1, lose_device, NULL}};
    assert_int_equal(save("a.h5", 2, items), YOKE_FAILED);
    assert_contains(error.message, "a.h5: the device is gone");
    assert_first_save_stands();
}

static yoke_status save_within(rlim_t bytes, int dim)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    const yoke_status status = save_one("a.h5", &things, dim);
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
}

static void keeps_the_old_files_however_full_the_disk(void **state)
{
    (void)state;
    assert_int_equal(save_one("a.h5", &things, 1), YOKE_OK);
    rlim_t bytes = 0;
    for (yoke_status status; (status = save_within(bytes, 4000)) != YOKE_OK; bytes += 5000) {
        assert_int_equal(status, YOKE_FAILED);
        assert_contains(error.message, "cannot write a.h5: File too large");
        assert_first_save_stands();
    }
    assert_in_range(bytes, 96000, 150000);
    struct stat facts;
    assert_int_equal(stat("a.h5", &facts), 0);
    assert_in_range(facts.st_size, 96000, 106000); /* the spare room is given back */
}

static void reports_a_place_that_cannot_be_written(void **state)
{
    (void)state;
    write_text("file", "");
    assert_int_equal(save_one("file/a.h5", &things, 1), YOKE_FAILED);
    assert_contains(error.message, "file/a.h5");
    assert_int_equal(mkdir("a.xdmf", 0777), 0);
    assert_int_equal(save_one("a.h5", &things, 1), YOKE_FAILED);
    assert_contains(error.message, "a.xdmf");
    assert_int_equal(count_files(), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(keeps_types_and_shapes),
        SCRATCH_TEST(shows_a_grids_first_axis_as_x),
        SCRATCH_TEST(transposes_a_grid_of_several_tiles),
        SCRATCH_TEST(lists_a_mesh_and_its_faces),
        SCRATCH_TEST(turns_solids_right_side_out),
        SCRATCH_TEST(puts_points_of_one_axis_on_a_line),
        SCRATCH_TEST(shows_globals_where_nothing_else_is),
        SCRATCH_TEST(names_the_description_after_the_data),
        SCRATCH_TEST(refuses_what_it_cannot_describe),
        SCRATCH_TEST(keeps_the_old_files_if_a_fetch_fails),
        SCRATCH_TEST(keeps_the_old_files_however_full_the_disk),
        SCRATCH_TEST(reports_a_place_that_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
