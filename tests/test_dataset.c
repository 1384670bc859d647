#include "tests/support/scratch.h"

#include <fcntl.h>
#include <hdf5.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files/dataset.h"

static yoke_error error;

static hid_t create_file(const char *path)
{
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    assert_true(file >= 0);
    return file;
}

/* The values pass through long double, which holds every 64-bit integer. */
static void add_with(hid_t file, const char *name, hid_t type, int rank, const hsize_t *extent,
                     const long double *values, hid_t creation)
{
    const hid_t space = H5Screate_simple(rank, extent, NULL), linking = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(linking, true);
    const hid_t dataset = H5Dcreate2(file, name, type, space, linking, creation, H5P_DEFAULT);
    assert_true(dataset >= 0);
    if (values)
        assert_true(H5Dwrite(dataset, H5T_NATIVE_LDOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >=
                    0);
    H5Dclose(dataset);
    H5Pclose(linking);
    H5Sclose(space);
}

static void write_pair(const char *path, const char *name, hid_t type, long double first,
                       long double second)
{
    const hid_t file = create_file(path);
    add_with(file, name, type, 1, (hsize_t[]){2}, (long double[]){first, second}, H5P_DEFAULT);
    H5Fclose(file);
}

static void expect_refusal(const char *location, yoke_type type, const char *reason)
{
    int64_t values[2];
    assert_int_equal(dataset_read(location, type, 0, 2, values, &error), YOKE_INVALID);
    assert_contains(error.message, location);
    assert_contains(error.message, reason);
}

static void expect_pair(const char *location, double first, double second)
{
    double values[2];
    assert_int_equal(dataset_read(location, YOKE_DOUBLE, 0, 2, values, &error), YOKE_OK);
    assert_near(values[0], first, 0);
    assert_near(values[1], second, 0);
}

static void describes_shapes(void **state)
{
    (void)state;
    const hid_t file = create_file("a.h5");
    add_with(file, "block", H5T_IEEE_F32LE, 4, (hsize_t[]){2, 3, 4, 5}, NULL, H5P_DEFAULT);
    add_with(file, "scalar", H5T_STD_I8LE, 0, NULL, (long double[]){7}, H5P_DEFAULT);
    add_with(file, "empty", H5T_STD_I8LE, 2, (hsize_t[]){0, 3}, NULL, H5P_DEFAULT);
    add_with(file, "deep", H5T_STD_I8LE, 5, (hsize_t[]){1, 1, 1, 1, 2}, NULL, H5P_DEFAULT);
    H5Fclose(file);
    struct dataset_shape shape;
    assert_int_equal(dataset_describe("a.h5:block", &shape, &error), YOKE_OK);
    assert_true(shape.rank == 4 && shape.count == 120 && shape.is_real);
    assert_memory_equal(shape.extent, ((int64_t[]){2, 3, 4, 5}), sizeof shape.extent);
    assert_int_equal(dataset_describe("a.h5:/scalar", &shape, &error), YOKE_OK);
    assert_true(shape.rank == 0 && shape.count == 1 && !shape.is_real);
    assert_int_equal(dataset_describe("a.h5:empty", &shape, &error), YOKE_OK);
    assert_true(shape.rank == 2 && shape.count == 0);
    assert_int_equal(dataset_read("a.h5:empty", YOKE_INT, 0, 0, NULL, &error), YOKE_OK);
    expect_refusal("a.h5:deep", YOKE_INT, "5 axes");
    expect_refusal("a.h5:scalar", YOKE_INT, "1 values, fewer than 2");
}

static void reads_any_range(void **state)
{
    (void)state;
    long double numbers[36];
    for (int i = 0; i < 36; i++)
        numbers[i] = i;
    numbers[35] = 0.5;
    const hid_t file = create_file("a.h5");
    add_with(file, "v", H5T_IEEE_F32LE, 4, (hsize_t[]){3, 2, 3, 2}, numbers, H5P_DEFAULT);
    H5Fclose(file);
    int32_t values[36];
    for (int first = 0; first < 35; first++)
        for (int count = 0; first + count <= 35; count++) {
            values[count] = -1;
            assert_int_equal(dataset_read("a.h5:v", YOKE_INT, first, count, values, &error),
                             YOKE_OK);
            for (int i = 0; i <= count; i++)
                assert_int_equal(values[i], i < count ? first + i : -1);
        }
    assert_int_equal(dataset_read("a.h5:v", YOKE_INT, 35, 1, values, &error), YOKE_INVALID);
    assert_contains(error.message, "0.5 does not fit the type int (value number 35)");
}

static void reads_any_storage_as_any_type(void **state)
{
    (void)state;
    const hid_t stored[] = {H5T_STD_I8LE,      H5T_STD_U8BE,   H5T_STD_I16BE,  H5T_STD_U16LE,
                            H5T_STD_I32LE,     H5T_STD_I32BE,  H5T_STD_U32BE,  H5T_STD_I64BE,
                            H5T_STD_U64LE,     H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_IEEE_F64BE,
                            H5T_NATIVE_LDOUBLE};
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        write_pair("a.h5", "v", stored[i], 3, 127);
        float floats[2];
        int32_t ints[2];
        int64_t longs[2];
        expect_pair("a.h5:v", 3, 127);
        assert_int_equal(dataset_read("a.h5:v", YOKE_FLOAT, 0, 2, floats, &error), YOKE_OK);
        assert_int_equal(dataset_read("a.h5:v", YOKE_INT, 0, 2, ints, &error), YOKE_OK);
        assert_int_equal(dataset_read("a.h5:v", YOKE_LONG, 0, 2, longs, &error), YOKE_OK);
        assert_true(floats[0] == 3 && ints[0] == 3 && longs[0] == 3);
        assert_true(floats[1] == 127 && ints[1] == 127 && longs[1] == 127);
    }
}

static void keeps_extreme_values(void **state)
{
    (void)state;
    int64_t longs[2];
    write_pair("a.h5", "v", H5T_STD_I64BE, -0x1p53L - 1, 0x1p62L + 1);
    assert_int_equal(dataset_read("a.h5:v", YOKE_LONG, 0, 2, longs, &error), YOKE_OK);
    assert_true(longs[0] == -9007199254740993 && longs[1] == 4611686018427387905);
    float floats[2];
    write_pair("a.h5", "v", H5T_IEEE_F64LE, -INFINITY, NAN);
    assert_int_equal(dataset_read("a.h5:v", YOKE_FLOAT, 0, 2, floats, &error), YOKE_OK);
    assert_true(floats[0] == -INFINITY && isnan(floats[1]));
    write_pair("a.h5", "v", H5T_IEEE_F32BE, -INFINITY, INFINITY);
    expect_pair("a.h5:v", -INFINITY, INFINITY);
    write_pair("a.h5", "v", H5T_NATIVE_LDOUBLE, -INFINITY, INFINITY);
    expect_pair("a.h5:v", -INFINITY, INFINITY);
}

static void refuses_values_that_do_not_fit(void **state)
{
    (void)state;
    write_pair("a.h5", "v", H5T_IEEE_F64BE, 1, 2.5);
    expect_refusal("a.h5:v", YOKE_INT, "2.5 does not fit the type int (value number 1)");
    write_pair("a.h5", "v", H5T_IEEE_F32LE, NAN, 0);
    expect_refusal("a.h5:v", YOKE_LONG, "nan does not fit");
    write_pair("a.h5", "v", H5T_IEEE_F64LE, 0, 1e300);
    expect_refusal("a.h5:v", YOKE_FLOAT, "1e+300 does not fit");
    write_pair("a.h5", "v", H5T_STD_U32LE, 0, 3e9);
    expect_refusal("a.h5:v", YOKE_INT, "3000000000 does not fit");
    write_pair("a.h5", "v", H5T_STD_U64LE, 0, 0x1p63);
    expect_refusal("a.h5:v", YOKE_LONG, "does not fit");
    expect_pair("a.h5:v", 0, 0x1p63);
    write_pair("a.h5", "v", H5T_NATIVE_LDOUBLE, 0, 1e400L);
    expect_refusal("a.h5:v", YOKE_DOUBLE, "does not fit");
}

static void reads_compressed_chunks(void **state)
{
    (void)state;
    const hid_t file = create_file("a.h5"), creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 2, (hsize_t[]){2, 2});
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 6);
    add_with(file, "v", H5T_STD_I16BE, 2, (hsize_t[]){2, 3}, (long double[]){1, -2, 3, 4, 5, 6},
             creation);
    H5Pclose(creation);
    H5Fclose(file);
    int32_t values[6];
    assert_int_equal(dataset_read("a.h5:v", YOKE_INT, 0, 6, values, &error), YOKE_OK);
    assert_memory_equal(values, ((int32_t[]){1, -2, 3, 4, 5, 6}), sizeof values);
}

static size_t pass_through(unsigned flags, size_t count, const unsigned *options, size_t bytes,
                           size_t *room, void **buffer)
{
    (void)flags, (void)count, (void)options, (void)room, (void)buffer;
    return bytes;
}

static void write_first_chunks(hid_t file, const char *name, int count)
{
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    for (hsize_t chunk = 0; chunk < (hsize_t)count; chunk++)
        assert_true(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){chunk << 20}, 1, "x") >= 0);
    H5Dclose(dataset);
}

/* Only shapes are asked for, so a byte stands in for each compressed chunk. */
static void refuses_a_shape_that_the_file_cannot_fill(void **state)
{
    (void)state;
    const hid_t file = create_file("a.h5"), packed = H5Pcreate(H5P_DATASET_CREATE);
    const hsize_t huge = 1L << 40, large = 1 << 26, small = 1000;
    H5Pset_chunk(packed, 1, (hsize_t[]){1 << 20});
    add_with(file, "chunked", H5T_NATIVE_INT, 1, &huge, NULL, packed);
    H5Pset_deflate(packed, 9);
    add_with(file, "plain", H5T_NATIVE_INT, 1, &huge, NULL, H5P_DEFAULT);
    add_with(file, "sparse", H5T_NATIVE_INT, 1, &huge, NULL, packed);
    add_with(file, "packed", H5T_NATIVE_INT, 1, &large, NULL, packed);
    add_with(file, "zeros", H5T_NATIVE_INT, 1, &small, NULL, H5P_DEFAULT);
    write_first_chunks(file, "sparse", 2);
    write_first_chunks(file, "packed", 64);
    H5Pclose(packed);
    H5Fclose(file);
    expect_refusal("a.h5:plain", YOKE_INT,
                   "claims 1099511627776 values, but the file holds at most 0");
    expect_refusal("a.h5:chunked", YOKE_INT, "the file holds at most 0");
    expect_refusal("a.h5:sparse", YOKE_INT, "the file holds at most 2097152");
    struct dataset_shape shape;
    assert_int_equal(dataset_describe("a.h5:packed", &shape, &error), YOKE_OK);
    assert_int_equal(shape.count, large);
    expect_pair("a.h5:zeros", 0, 0);
}

static void names_a_missing_filter(void **state)
{
    (void)state;
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, 300, 1, 1, "rare", NULL, NULL, pass_through};
    H5Zregister(&filter);
    const hid_t file = create_file("a.h5"), creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, (hsize_t[]){2});
    H5Pset_filter(creation, filter.id, H5Z_FLAG_MANDATORY, 0, NULL);
    add_with(file, "v", H5T_STD_I32LE, 1, (hsize_t[]){2}, (long double[]){1, 2}, creation);
    H5Pclose(creation);
    H5Fclose(file);
    H5Zunregister(filter.id);
    expect_refusal("a.h5:v", YOKE_INT, "filter 300 (rare)");
}

static void finds_groups_behind_colons(void **state)
{
    (void)state;
    assert_int_equal(mkdir("12:30", 0777), 0);
    write_pair("12:30/a:b.h5", "mesh/x", H5T_IEEE_F64LE, 0.5, -1);
    expect_pair("12:30/a:b.h5:mesh/x", 0.5, -1);
    expect_refusal("12:30/a:b.h5:mesh/y", YOKE_INT, "no such dataset; the file has mesh/x");
    expect_refusal("12:30/a:b.h5:mesh", YOKE_INT, "a group, not a dataset; it has x");
}

static void refuses_what_is_no_array_of_numbers(void **state)
{
    (void)state;
    expect_refusal("a.h5", YOKE_INT, "name a file and a dataset");
    expect_refusal("a.h5:", YOKE_INT, "name a file and a dataset");
    expect_refusal("a.h5:v", YOKE_INT, "No such file");
    expect_refusal(".:v", YOKE_INT, "not a plain file");
    write_text("a.h5", "1 2\n");
    expect_refusal("a.h5:v", YOKE_INT, "not HDF5");
    const hid_t file = create_file("a.h5");
    add_with(file, "v", H5T_C_S1, 1, (hsize_t[]){2}, NULL, H5P_DEFAULT);
    H5Fclose(file);
    expect_refusal("a.h5:v", YOKE_INT, "neither integers nor floats");
}

static void refuses_a_file_cut_off_anywhere(void **state)
{
    (void)state;
    write_pair("a.h5", "v", H5T_IEEE_F64LE, 1, 2);
    struct stat facts;
    assert_int_equal(stat("a.h5", &facts), 0);
    for (off_t size = facts.st_size - 1; size >= 0; size -= 13) {
        assert_int_equal(truncate("a.h5", size), 0);
        expect_refusal("a.h5:v", YOKE_DOUBLE, "cut off");
    }
}

static void reads_a_file_that_others_hold(void **state)
{
    (void)state;
    write_pair("a.h5", "v", H5T_IEEE_F64LE, 1, 2);
    assert_int_equal(chmod("a.h5", 0444), 0);
    const hid_t hosts = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    expect_pair("a.h5:v", 1, 2);
    assert_true(H5Fclose(hosts) >= 0);
#if H5_VERSION_GE(1, 10, 7)
    const int holder = open("a.h5", O_RDONLY);
    assert_int_equal(flock(holder, LOCK_EX), 0);
    expect_pair("a.h5:v", 1, 2);
    close(holder);
#endif
}

static herr_t count_call(hid_t stack, void *calls)
{
    (void)stack;
    ++*(int *)calls;
    return 0;
}

static void leaves_the_hosts_handler_alone(void **state)
{
    (void)state;
    H5E_auto2_t usual;
    void *usual_context;
    int calls = 0;
    write_pair("a.h5", "g/v", H5T_IEEE_F64LE, 1, 2);
    H5Eget_auto2(H5E_DEFAULT, &usual, &usual_context);
    H5Eset_auto2(H5E_DEFAULT, count_call, &calls);
    expect_refusal("a.h5:w", YOKE_INT, "no such dataset");
    assert_int_equal(calls, 0);
    H5Fclose(-1);
    assert_int_equal(calls, 1);
    H5Eset_auto2(H5E_DEFAULT, usual, usual_context);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(describes_shapes),
        SCRATCH_TEST(reads_any_range),
        SCRATCH_TEST(reads_any_storage_as_any_type),
        SCRATCH_TEST(keeps_extreme_values),
        SCRATCH_TEST(refuses_values_that_do_not_fit),
        SCRATCH_TEST(reads_compressed_chunks),
        SCRATCH_TEST(refuses_a_shape_that_the_file_cannot_fill),
        SCRATCH_TEST(names_a_missing_filter),
        SCRATCH_TEST(finds_groups_behind_colons),
        SCRATCH_TEST(refuses_what_is_no_array_of_numbers),
        SCRATCH_TEST(refuses_a_file_cut_off_anywhere),
        SCRATCH_TEST(reads_a_file_that_others_hold),
        SCRATCH_TEST(leaves_the_hosts_handler_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
