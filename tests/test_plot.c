#include "tests/support/scratch.h"

#include <float.h>
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/pictures/plot.h"
#include "core/pictures/ticks.h"

enum {
    PURPLE = 0x440154, /* the ends and the middle of viridis */
    TEAL = 0x21918C,
    YELLOW = 0xFDE725,
    BLUE = 0x3B4CC0, /* those of the diverging scale */
    GREY = 0xDDDDDD,
    RED = 0xB40426,
    MAGENTA = 0xFF00FF,
    WHITE = 0xFFFFFF,
    OUTLINE = 0x282828
};

static yoke_error error;
static const struct plot_view whole = {.title = "u"};

/* The latest picture, and the box of its field. */
static struct {
    uint8_t pixels[1000][1000][3];
    int left, top, width, height;
} picture;

static int pixel(int x, int y)
{
    const uint8_t *rgb = picture.pixels[y][x];
    return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

static int run_length(int x, int y, int dx, int dy)
{
    int length = 0;
    while (pixel(x + length * dx, y + length * dy) == OUTLINE)
        length++;
    return length;
}

/* The field's outline is the first long upright line from the left. Ticks prolong its ends. */
static void find_field(int height)
{
    for (int x = 0; x < 1000; x++)
        for (int y = 0; y < height; y++) {
            if (run_length(x, y, 0, 1) < 40)
                continue;
            picture.left = x + 1;
            picture.top = y + 1;
            picture.width = run_length(x, y, 1, 0) - 2;
            for (picture.height = 0; pixel(x + 2, y + 1 + picture.height) != OUTLINE;)
                picture.height++;
            return;
        }
    fail_msg("the picture has no field");
}

static void load_picture(void)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "a.png"));
    assert_int_equal(image.width, 1000);
    assert_in_range(image.height, 200, 1000);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, picture.pixels, 0, NULL));
    find_field((int)image.height);
}

static void plot_grid(const struct plot_view *view, struct plot_grid grid)
{
    assert_int_equal(plot_write_grid("a.png", view, &grid, &error), YOKE_OK);
    load_picture();
}

static void plot_row(const struct plot_view *view, int64_t count, const double *values)
{
    plot_grid(view, (struct plot_grid){{count, 1}, {0, 0}, {1, 1}, values});
}

static void plot_mesh(const struct plot_view *view, struct plot_mesh mesh)
{
    assert_int_equal(plot_write_mesh("a.png", view, &mesh, &error), YOKE_OK);
    load_picture();
}

/* At fractions of the field's size, from its lower left corner. */
static int colour_at(double x, double y)
{
    return pixel(picture.left + (int)(x * picture.width),
                 picture.top + (int)((1 - y) * picture.height));
}

static double share_of(int colour)
{
    int count = 0;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            count += pixel(picture.left + x, picture.top + y) == colour;
    return (double)count / (picture.width * picture.height);
}

static void assert_alike(int colour, int expected)
{
    for (int shift = 0; shift < 24; shift += 8)
        assert_near(colour >> shift & 255, expected >> shift & 255, 2);
}

static void draws_axis_0_rightward_and_axis_1_upward(void **state)
{
    (void)state;
    const double values[] = {0, 1, NAN, 2};
    plot_grid(&whole, (struct plot_grid){{2, 2}, {5, 5}, {3, 1}, values});
    assert_near(picture.width, 3 * picture.height, 2);
    assert_int_equal(colour_at(0.49, 0.49), PURPLE);
    assert_int_equal(colour_at(0.49, 0.51), TEAL);
    assert_int_equal(colour_at(0.51, 0.49), MAGENTA);
    assert_int_equal(colour_at(0.51, 0.51), YELLOW);
    plot_grid(&whole, (struct plot_grid){{2, 2}, {5, 5}, {1, -3}, values});
    assert_near(3 * picture.width, picture.height, 2);
    assert_int_equal(colour_at(0.25, 0.75), PURPLE);
    assert_int_equal(colour_at(0.75, 0.25), YELLOW);
}

static void chooses_the_scale(void **state)
{
    (void)state;
    plot_row(&whole, 3, (double[]){-1, 0, 2});
    assert_int_equal(colour_at(0.5, 0.5), GREY);
    assert_int_equal(colour_at(0.9, 0.5), RED);
    plot_row(&whole, 3, (double[]){-0.01, -INFINITY, 2});
    assert_int_equal(colour_at(0.1, 0.5), PURPLE);
    assert_int_equal(colour_at(0.5, 0.5), MAGENTA);
    plot_row(&whole, 2, (double[]){-DBL_MAX, DBL_MAX});
    assert_int_equal(colour_at(0.1, 0.5), BLUE);
    assert_int_equal(colour_at(0.9, 0.5), RED);
    const struct plot_view ranged = {.has_range = true, .range = {1, 2}};
    plot_row(&ranged, 3, (double[]){-9, 1.5, DBL_MAX});
    assert_int_equal(colour_at(0.1, 0.5), PURPLE);
    assert_int_equal(colour_at(0.5, 0.5), TEAL);
    assert_int_equal(colour_at(0.9, 0.5), YELLOW);
}

static void draws_constant_and_empty_fields(void **state)
{
    (void)state;
    const double constants[] = {0, -7, 1e300, DBL_TRUE_MIN};
    for (int i = 0; i < 4; i++) {
        plot_row(&whole, 1, &constants[i]);
        assert_near(share_of(TEAL), 1, 0);
    }
    plot_row(&whole, 1, (double[]){NAN});
    assert_near(share_of(MAGENTA), 1, 0);
    plot_row(&whole, 0, NULL);
    assert_near(share_of(WHITE), 1, 0);
    plot_mesh(&whole, (struct plot_mesh){.arity = 3});
    assert_near(share_of(WHITE), 1, 0);
}

static void stretches_a_sliver(void **state)
{
    (void)state;
    static double values[100000];
    for (int i = 0; i < 100000; i++)
        values[i] = i >= 25000;
    plot_row(&whole, 100000, values);
    assert_true(picture.width > 700 && picture.height > 100);
    assert_near(share_of(YELLOW), 0.75, 0.002);
}

static void shows_a_window_of_a_grid(void **state)
{
    (void)state;
    const struct plot_view view = {.has_window = true, .window = {0.5, 4.5, -0.5, 1.5}};
    plot_row(&view, 3, (double[]){0, 1, 2});
    assert_near(share_of(PURPLE), 0, 0);
    assert_int_equal(colour_at(0.2, 0.4), TEAL);
    assert_int_equal(colour_at(0.3, 0.4), YELLOW);
    assert_near(share_of(WHITE), 0.75, 0.005);
}

static void fills_a_concave_cell_either_way_round(void **state)
{
    (void)state;
    const double dart[] = {0, 0, 2, 1, 4, 0, 2, 4};
    const int32_t orders[][4] = {{0, 1, 2, 3}, {1, 2, 3, 0}, {2, 1, 0, 3}};
    for (int i = 0; i < 3; i++) {
        plot_mesh(&whole, (struct plot_mesh){4, 1, 4, dart, orders[i], false, (double[]){1}});
        assert_int_equal(colour_at(0.5, 0.2), WHITE);
        assert_near(share_of(TEAL), 6.0 / 16, 0.002);
    }
}

static void interpolates_node_values(void **state)
{
    (void)state;
    const double x[] = {0, 0, 1, 0, 1, 1, 0, 1}, x_plus_y[] = {0, 1, 2, 1};
    const int32_t short_rows[] = {0, 1, 2, 2, 0, 3, 2, 2}, square[] = {0, 1, 2, 3};
    for (int cells = 1; cells <= 2; cells++) {
        plot_mesh(&whole, (struct plot_mesh){4, cells, 4, x, cells == 1 ? square : short_rows, true,
                                             x_plus_y});
        assert_alike(colour_at(0.001, 0.001), PURPLE);
        assert_alike(colour_at(0.2, 0.8), TEAL);
        assert_alike(colour_at(0.7, 0.3), TEAL);
        assert_alike(colour_at(0.999, 0.999), YELLOW);
    }
}

static void leaves_no_gaps_at_any_zoom(void **state)
{
    (void)state;
    enum {
        N = 300
    };
    static double x[N + 1][N + 1][2], values[N][N];
    static int32_t quads[N][N][4];
    uint64_t seed = 1;
    for (int i = 0; i <= N; i++)
        for (int j = 0; j <= N; j++) {
            x[i][j][0] = i + (double)random_below(&seed, 5) / 8;
            x[i][j][1] = j + (double)random_below(&seed, 5) / 8;
            const int32_t node = i * (N + 1) + j;
            if (i < N && j < N)
                memcpy(quads[i][j], (int32_t[]){node, node + 1, node + N + 2, node + N + 1},
                       sizeof **quads);
        }
    const struct plot_mesh mesh = {(N + 1) * (N + 1), N * N, 4, **x, **quads, false, *values};
    const double *centre = x[N / 2][N / 2], radii[] = {1e-10, 3, N / 2.0 - 2, 2 * N};
    for (int i = 0; i < 4; i++) {
        const double r = radii[i];
        const struct plot_view view = {
            .has_window = true,
            .window = {centre[0] - r, centre[0] + r, centre[1] - r, centre[1] + r}};
        plot_mesh(&view, mesh);
        assert_near(share_of(TEAL), r < N ? 1 : 1.0 / 16, r < N ? 0 : 0.001);
    }
}

static int ink_above_field(void)
{
    int count = 0;
    for (int y = 0; y < 50; y++)
        for (int x = 0; x < 1000; x++)
            count += pixel(x, y) != WHITE;
    return count;
}

static void letters_any_title(void **state)
{
    (void)state;
    const double one = 1;
    plot_row(&(struct plot_view){0}, 1, &one);
    assert_int_equal(ink_above_field(), 0);
    plot_row(&(struct plot_view){.title = "?"}, 1, &one);
    const int one_mark = ink_above_field();
    plot_row(&(struct plot_view){.title = "ρ"}, 1, &one);
    assert_true(one_mark > 20 && ink_above_field() == one_mark);
    char every_byte[256] = "";
    for (int i = 0; i < 255; i++)
        every_byte[i] = (char)(i + 1);
    plot_row(&(struct plot_view){.title = every_byte}, 1, &one);
    assert_true(ink_above_field() > 30 * one_mark);
}

static void assert_labels(double low, double high, int steps, const char *expected)
{
    const struct ticks ticks = ticks_choose((struct interval){low, high}, steps);
    char labels[1024] = "";
    for (int i = 0; i < ticks.count; i++) {
        sprintf(labels + strlen(labels), "%s%s", i ? " " : "", ticks.at[i].label);
        assert_near(ticks.at[i].fraction, (strtod(ticks.at[i].label, NULL) - low) / (high - low),
                    1e-9);
    }
    assert_string_equal(labels, expected);
}

static void marks_round_numbers(void **state)
{
    (void)state;
    assert_labels(0, 0.3, 3, "0 0.1 0.2 0.3");
    assert_labels(-0.7, 1.2, 4, "-0.5 0 0.5 1.0");
    assert_labels(-5, 630, 5, "0 200 400 600");
    assert_labels(101.28, 101.41, 3, "101.30 101.35 101.40");
    assert_labels(0, 1.6e-7, 4, "0 0.5e-7 1.0e-7 1.5e-7");
    assert_labels(-3e12, 3e12, 3, "-2e12 0 2e12");
}

static void refuses_what_it_cannot_draw(void **state)
{
    (void)state;
    const struct plot_grid grid = {{1, 1}, {0, 0}, {1, 1}, (double[]){1}};
    assert_int_equal(plot_write_mesh("a.png", &whole, &(struct plot_mesh){.arity = 8}, &error),
                     YOKE_INVALID);
    assert_int_not_equal(access("a.png", F_OK), 0);
    write_text("file", "");
    assert_int_equal(plot_write_grid("file/a.png", &whole, &grid, &error), YOKE_FAILED);
    assert_contains(error.message, "file/a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(draws_axis_0_rightward_and_axis_1_upward),
        SCRATCH_TEST(chooses_the_scale),
        SCRATCH_TEST(draws_constant_and_empty_fields),
        SCRATCH_TEST(stretches_a_sliver),
        SCRATCH_TEST(shows_a_window_of_a_grid),
        SCRATCH_TEST(fills_a_concave_cell_either_way_round),
        SCRATCH_TEST(interpolates_node_values),
        SCRATCH_TEST(leaves_no_gaps_at_any_zoom),
        SCRATCH_TEST(letters_any_title),
        cmocka_unit_test(marks_round_numbers),
        SCRATCH_TEST(refuses_what_it_cannot_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
