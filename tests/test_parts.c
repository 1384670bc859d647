/* Data that the program has spread over its ranks, and measures of whole fields. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/launcher.h"
#include "tests/support/machine.h"

enum {
    SIZE = 101
};

static const char source[] = "void pour(const int *a, double b[2]) { b[0] = *a, b[1] = 1000; }\n"
                             "void sample(const double *u, double *s) { *s = *u; }\n"
                             "void mark(int *a) { *a = -1; }\n";

/* Every rank_count()th element, backwards. */
static yoke_part cyclic(int64_t elements[SIZE])
{
    yoke_part part = {.elements = elements};
    for (int64_t element = SIZE - 1 - own_rank(); element >= 0; element -= rank_count())
        elements[part.count++] = element;
    return part;
}

static yoke_field *field_named(yoke_engine *engine, const char *name)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    return field;
}

static void maps_fields_and_markers_come_in_parts(void **state)
{
    (void)state;
    int64_t elements[SIZE], ends[SIZE][2], marked = 10L * own_rank();
    double own[SIZE], got[SIZE], expected[SIZE];
    const yoke_part part = cyclic(elements);
    for (int64_t i = 0; i < part.count; i++) {
        ends[i][0] = elements[i];
        ends[i][1] = (elements[i] + 1) % SIZE;
        own[i] = 2.0 * (double)elements[i];
    }
    yoke_engine *engine = engine_with(1, source);
    OK(yoke_add_set(engine, "edges", SIZE));
    OK(yoke_add_set(engine, "nodes", SIZE));
    OK(yoke_add_map_part(engine, "ends", "edges", "nodes", 2, part, YOKE_LONG, ends));
    OK(yoke_add_marker(engine, "tens", "edges", 1, &marked));
    add_field(engine, "a", "edges", YOKE_INT, 1, NULL);
    add_field(engine, "b", "nodes", YOKE_DOUBLE, 1, NULL);
    OK(yoke_write_part(field_named(engine, "a"), part, YOKE_DOUBLE, own));
    run_loop(engine, "mark", "edges[tens]", "write a");
    run_loop(engine, "pour", "edges", "read a, inc b[ends]");
    OK(yoke_write_part(field_named(engine, "b"), (yoke_part){99, own_rank() == 0, NULL}, YOKE_INT,
                       &(int32_t){5}));
    for (int node = 0; node < SIZE; node++)
        expected[node] =
            node == 99 ? 5 : 1000 + (node % 10 == 0 && node / 10 < rank_count() ? -1 : 2 * node);
    OK(yoke_read_part(field_named(engine, "b"), part, YOKE_DOUBLE, got));
    for (int64_t i = 0; i < part.count; i++)
        assert_true(got[i] == expected[elements[i]]);
    assert_field("b", expected);
    OK(yoke_read_map(engine, "ends", YOKE_LONG, 2L * SIZE, ends));
    for (int edge = 0; edge < SIZE; edge++)
        assert_int_equal(ends[edge][1], (edge + 1) % SIZE);
    yoke_close(engine);
}

static void grids_and_points_come_in_parts(void **state)
{
    (void)state;
    int64_t elements[SIZE];
    double nodes[SIZE], at[SIZE], expected[SIZE];
    const yoke_part part = cyclic(elements);
    for (int64_t i = 0; i < part.count; i++) {
        nodes[i] = 4.0 * (double)elements[i];
        at[i] = 0.75 * (double)elements[i];
    }
    for (int point = 0; point < SIZE; point++)
        expected[point] = 3 * point;
    yoke_engine *engine = engine_with(1, source);
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){SIZE}, NULL, NULL, NULL));
    OK(yoke_add_points_part(engine, "ears", "line", SIZE, part, at));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "s", "ears", YOKE_DOUBLE, 1, NULL);
    OK(yoke_write_part(field_named(engine, "u"), part, YOKE_DOUBLE, nodes));
    run_loop(engine, "sample", "ears", "read u, write s");
    assert_field("s", expected);
    yoke_close(engine);
}

static void one_ranks_wrong_part_is_refused_on_all_and_the_engine_goes_on(void **state)
{
    (void)state;
    static const int32_t zeros[SIZE];
    const bool is_last = own_rank() == rank_count() - 1;
    double values[SIZE] = {0.5};
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_add_set(engine, "nodes", SIZE));
    add_field(engine, "a", "nodes", YOKE_INT, 1, NULL);
    yoke_field *a = field_named(engine, "a");
    REFUSED(yoke_add_map_part(engine, "m", "nodes", "nodes", 1, (yoke_part){0, 77, NULL}, YOKE_INT,
                              zeros),
            "no rank's part holds the element 77 of 'nodes'");
    REFUSED(yoke_read_part(a, (yoke_part){100, is_last ? 2 : 1, NULL}, YOKE_DOUBLE, values),
            "the element 101");
    REFUSED(yoke_read_part(a, (yoke_part){0, is_last, &(int64_t){-4}}, YOKE_DOUBLE, values),
            "the element -4");
    REFUSED(yoke_write_part(a, (yoke_part){0, is_last, NULL}, YOKE_DOUBLE, values), "0.5");
    OK(yoke_add_map_part(engine, "m", "nodes", "nodes", 1, (yoke_part){0, SIZE, NULL}, YOKE_INT,
                         zeros));
    values[0] = 0;
    assert_field("a", values);
    yoke_close(engine);
}

static void fields_have_sums_extremes_products_and_norms(void **state)
{
    (void)state;
    double values[SIZE][2], got[2];
    int64_t wide[2];
    for (int i = 0; i < SIZE; i++) {
        values[i][0] = i;
        values[i][1] = -2e9;
    }
    yoke_engine *engine = engine_with(2, NULL);
    OK(yoke_add_set(engine, "nodes", SIZE));
    add_field(engine, "a", "nodes", YOKE_INT, 2, *values);
    add_field(engine, "b", "nodes", YOKE_FLOAT, 2, NULL);
    add_field(engine, "c", "nodes", YOKE_FLOAT, 1, NULL);
    yoke_field *a = field_named(engine, "a"), *b = field_named(engine, "b");
    OK(yoke_fill(b, YOKE_DOUBLE, 2, (double[]){3, 4}));
    OK(yoke_sum(a, YOKE_LONG, 2, wide));
    assert_true(wide[0] == 5050 && wide[1] == -202000000000);
    OK(yoke_max(a, YOKE_DOUBLE, 2, got));
    assert_true(got[0] == 100 && got[1] == -2e9);
    OK(yoke_dot(a, b, got));
    assert_true(got[0] == 3 * 5050 - 4 * 202e9);
    OK(yoke_norm(b, got));
    assert_true(got[0] == sqrt(25 * SIZE));
    OK(yoke_write_part(b, (yoke_part){SIZE / 2, 1, NULL}, YOKE_DOUBLE, (double[]){-1, NAN}));
    OK(yoke_min(b, YOKE_DOUBLE, 2, got));
    assert_true(got[0] == -1 && isnan(got[1]));
    OK(yoke_norm(b, got));
    assert_true(isnan(got[0]));
    REFUSED(yoke_dot(a, field_named(engine, "c"), got), "'a' and 'c' differ");
    yoke_close(engine);
}

static void a_norm_is_right_where_its_square_is_out_of_range(void **state)
{
    (void)state;
    static const double scales[] = {0x1p700, 0x1p1015, 0x1p-700, 0x1p-515, 0};
    yoke_engine *engine = engine_with(2, NULL);
    OK(yoke_configure(engine, "reassociate=true"));
    OK(yoke_add_set(engine, "nodes", 49));
    add_field(engine, "a", "nodes", YOKE_DOUBLE, 2, NULL);
    yoke_field *a = field_named(engine, "a");
    for (int i = 0; i < LENGTH(scales); i++) {
        double norm;
        OK(yoke_fill(a, YOKE_DOUBLE, 2, (double[]){3 * scales[i], -4 * scales[i]}));
        OK(yoke_norm(a, &norm));
        assert_true(norm == 35 * scales[i]);
    }
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_fields_and_markers_come_in_parts),
        cmocka_unit_test(grids_and_points_come_in_parts),
        cmocka_unit_test(one_ranks_wrong_part_is_refused_on_all_and_the_engine_goes_on),
        cmocka_unit_test(fields_have_sums_extremes_products_and_norms),
        cmocka_unit_test(a_norm_is_right_where_its_square_is_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
