/* What the command reads and writes on several ranks, against the same on one. */
#include <hdf5.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/launcher.h"

static void add_array(hid_t file, const char *name, int rank, const hsize_t *extent, double scale)
{
    const hid_t space = H5Screate_simple(rank, extent, NULL);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    double *values = malloc(count * sizeof *values);
    for (hssize_t i = 0; i < count; i++)
        values[i] = scale * (double)i;
    const hid_t dataset =
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
    H5Sclose(space);
    free(values);
}

/* Each value is its own place in its array, times a scale. */
static void write_inputs(void)
{
    const hid_t file = H5Fcreate("in.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    add_array(file, "box", 4, (hsize_t[]){71, 67, 35, 2}, 1); /* four tiles of a save */
    add_array(file, "sheet", 2, (hsize_t[]){4, 7}, 1);
    add_array(file, "line", 1, (hsize_t[]){4}, 1);
    add_array(file, "at", 2, (hsize_t[]){4, 2}, 0.25);
    add_array(file, "steep", 2, (hsize_t[]){4, 2}, 4e8);
    H5Fclose(file);
}

/* Runs case.cfg, and keeps all that it has written or printed in a folder of this name. */
static void run_into(const char *folder, int ranks, const char *mesh)
{
    const char *const *words = WORDS(YOKE, "run", "case.cfg", "--set", text("mesh.file=%s", mesh));
    const struct outcome outcome = ranks == 1 ? run_program(words) : run_on_ranks(ranks, words);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    write_text("out/printed", outcome.out);
    assert_int_equal(rename("out", folder), 0);
}

static void assert_same_on(int ranks, const char *mesh)
{
    char folder[64];
    snprintf(folder, sizeof folder, "%s on %d", mesh, ranks);
    run_into(folder, ranks, mesh);
    assert_prints(run_program(WORDS("diff", "-r", "alone", folder)), "");
}

static void loads_saves_prints_and_plots_alike(void **state)
{
    (void)state;
    write_inputs();
    write_text("flat.su2", "NDIME= 2\nNELEM= 3\n9 0 1 2 3\n5 1 4 2\n5 3 2 5\n"
                           "NPOIN= 6\n0 0\n1 0\n1 1\n0 1\n2 0.5\n0.5 2\n"
                           "NMARK= 1\nMARKER_TAG= roof\nMARKER_ELEMS= 2\n3 1 4\n3 5 3\n");
    write_text("kernels.c", "void shift(double *u) { u[1] += 0.5; }\n"
                            "void mark(int *corners) { *corners += 10; }\n");
    write_text(
        "case.cfg",
        "sets = { box = { shape = [71, 67, 35]; }; line = { shape = [4]; };\n"
        "  sheet = { shape = [4, 7]; periodic = [false, true]; spacing = [1.0, 0.5]; };\n"
        "  shots = { in = \"sheet\"; load = \"in.h5:at\"; };\n"
        "  things = { size = 4; }; none = { size = 0; }; };\n"
        "maps = { self = { from = \"things\"; to = \"line\"; arity = 1; load = "
        "\"in.h5:line\"; }; };\n"
        "globals = { g = { type = \"int\"; dim = 4; load = \"in.h5:line\"; }; n = 7; };\n"
        "fields = { u = { on = \"box\"; dim = 2; load = \"in.h5:box\"; };\n"
        "  s = { on = \"sheet\"; type = \"float\"; load = \"in.h5:sheet\"; };\n"
        "  l = { on = \"line\"; type = \"long\"; load = \"in.h5:line\"; };\n"
        "  t = { on = \"things\"; dim = 2; load = \"in.h5:at\"; };\n"
        "  p = { on = \"shots\"; value = 1.5; }; e = { on = \"none\"; }; };\n"
        "source = \"kernels.c\";\n"
        "loops = { shift = { over = \"box[1:-1]\"; args = [\"update u\"]; };\n"
        "  mark = { over = \"boundary[roof]\"; args = [\"inc corners[boundary_cell]\"]; }; };\n"
        "program = ( \"shift\", \"mark\",\n"
        "  { print = \"g, l, t, volume, corners\"; }, { print = \"s, e, "
        "face_normal\"; },\n"
        "  { save = \"u, s, l, t, p, e, g, x, centre, face_centre, boundary_normal\";\n"
        "    to = \"out/all-{n}.h5\"; },\n"
        "  { plot = \"u[60:3:-7, 50, 1::2]:1\"; to = \"out/slice.png\"; },\n"
        "  { plot = \"s\"; to = \"out/sheet.png\"; }, { plot = \"centre:1\"; to = "
        "\"out/cells.png\"; } );\n");
    run_into("alone", 1, "flat.su2");
    char *printed = read_text("alone/printed");
    assert_contains(printed, "g=0,1,2,3 l=0,1,2,3 t=0,0.25,0.5,0.75,1,1.25,1.5,1.75 "
                             "volume=1,0.5,0.5 corners=4,13,13\n");
    free(printed);
    assert_prints(RUN_YOKE("convert", "flat.su2", "flat.h5"), "");
    assert_same_on(3, "flat.h5");
    assert_same_on(5, "flat.su2");
}

/* A crooked bar of hexahedra and pairs of prisms, some of them mirrored. */
static void write_bar(const char *path, int slices)
{
    static const struct {
        int type, corners, corner[8];
    } cells[] = {{5, 8, {0, 1, 2, 3, 4, 5, 6, 7}},
                 {5, 8, {4, 5, 6, 7, 0, 1, 2, 3}},
                 {6, 6, {0, 1, 2, 4, 5, 6}},
                 {6, 6, {0, 3, 2, 4, 7, 6}}};
    uint64_t seed = 1;
    FILE *out = fopen(path, "w");
    fprintf(out, "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n", 4 * (3 * slices + 1));
    for (int node = 0; node < 4 * (3 * slices + 1); node++)
        fprintf(out, "%d %d.%02d %d %d\n", node + 1, (node + 1) / 2 % 2,
                (int)random_below(&seed, 30), node / 2 % 2, node / 4);
    fprintf(out, "$EndNodes\n$Elements\n%d\n", 4 * slices);
    for (int cell = 0; cell < 4 * slices; cell++) {
        const int kind = cell % 4, layer = cell / 4 * 3 + (kind < 2 ? kind : 2);
        fprintf(out, "%d %d 2 %d 1", cell + 1, cells[kind].type, kind + 1);
        for (int k = 0; k < cells[kind].corners; k++)
            fprintf(out, " %d", 4 * layer + cells[kind].corner[k] + 1);
        fputc('\n', out);
    }
    fputs("$EndElements\n", out);
    fclose(out);
}

static void measures_and_saves_solids_alike(void **state)
{
    (void)state;
    write_bar("bar.msh", 3200); /* two batches on each rank */
    write_text("case.cfg",
               "program = ( { save = \"x, volume, centre, corners, face_normal, face_centre, "
               "boundary_normal, boundary_centre\"; to = \"out/bar.h5\"; } );\n");
    run_into("alone", 1, "bar.msh");
    assert_prints(RUN_YOKE_ON(2, "convert", "bar.msh", "bar.h5"), "");
    assert_same_on(3, "bar.msh");
    assert_same_on(3, "bar.h5");
}

static void names_a_value_that_one_rank_refuses(void **state)
{
    (void)state;
    write_inputs();
    write_text(
        "case.cfg",
        "sets = { things = { size = 4; }; };\n"
        "fields = { t = { on = \"things\"; dim = 2; type = \"int\"; load = \"in.h5:steep\"; }; };\n"
        "program = ( { print = \"t\"; } );\n");
    const struct outcome outcome = RUN_YOKE_ON(3, "run", "case.cfg");
    assert_int_equal(outcome.status, 2);
    assert_contains(
        outcome.err,
        "rank 2: cannot read in.h5:steep: 2400000000 does not fit the type int (value number 6)");
}

static void keeps_the_old_file_if_a_rank_cannot_write(void **state)
{
    (void)state;
    write_text("case.cfg",
               "sets = { things = { size = 4; }; };\nfields = { t = { on = \"things\"; }; };\n"
               "program = ( { save = \"t\"; to = \"out/t.h5\"; } );\n");
    write_text("out/t.xdmf", "old");
    assert_int_equal(mkdir("elsewhere", 0777), 0);
    const struct outcome outcome = RUN_YOKE_ON(2, "run", "case.cfg", ":", "-n", "1", "env", "-C",
                                               "elsewhere", YOKE, "run", "../case.cfg");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "cannot write out/t.h5: rank 2: cannot open out/t.h5.");
    assert_contains(outcome.err, "all ranks must see the same folder");
    assert_prints(run_program(WORDS("grep", "-r", "-c", "old", "out")), "out/t.xdmf:1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(loads_saves_prints_and_plots_alike),
        SCRATCH_TEST(measures_and_saves_solids_alike),
        SCRATCH_TEST(names_a_value_that_one_rank_refuses),
        SCRATCH_TEST(keeps_the_old_file_if_a_rank_cannot_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
