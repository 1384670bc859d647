/* Sets are a thousandth of a real size, and rates likewise, so the modelled times are realistic. */
#include "bench/schedules/scenario.h"

#include <math.h>
#include <stdlib.h>

enum {
    SETS = 2,
    FIELDS = 4, /* on each set */
    LARGEST = 3000
};

static const char source[] =
    "void copy(const double *a, double *b) { *b = *a; }\n"
    "void mean(const double *a, const double *b, double *c) { *c = (*a + *b) / 2; }\n"
    "void halve(double *a) { *a /= 2; }\n"
    "void blend(const double *a, double *b) { *b = (*a + *b) / 2; }\n"
    "void total(const double *a, double *t) { *t = *a / 4000; }\n"
    "void gather(const double a[2], double *b) { *b = (a[0] + a[1]) / 2; }\n"
    "void scatter(const double *a, double b[2]) { b[0] = *a / 1e6; b[1] = -b[0]; }\n";

void check(const yoke_engine *engine, yoke_status status)
{
    if (status != YOKE_OK) {
        fprintf(stderr, "%s\n", yoke_message(engine));
        exit(1);
    }
}

static int below(int bound)
{
    return (int)(drand48() * bound);
}

/* Evenly in the logarithm. */
static double between(double low, double high)
{
    return low * pow(high / low, drand48());
}

/* It lasts for a few calls. */
__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
    static char texts[8][512];
    static int turn;
    char *own = texts[turn++ % 8];
    va_list values;
    va_start(values, format);
    vsnprintf(own, sizeof *texts, format, values);
    va_end(values);
    return own;
}

/* A quarter of the loops run at another speed than the device says, and some memories are tight. */
static void add_device(const struct scenario *scenario, int number, int largest)
{
    yoke_engine *engine = scenario->engine;
    const double bandwidth = number ? between(200e6, 3000e6) : between(50e6, 400e6);
    const double latency = number ? between(2e-6, 10e-6) : between(0.2e-6, 2e-6);
    const double link = between(10e6, 400e6), link_latency = between(2e-6, 20e-6);
    check(engine, yoke_configure(
                      engine, text("devices.d%d={ plugin = \"sim\"; threads = 1; host_memory = %s; "
                                   "bandwidth = %e; latency = %e; link = %e; link_latency = %e; }",
                                   number, number ? "false" : "true", bandwidth, latency, link,
                                   link_latency)));
    for (int loop = 0; loop < scenario->loops; loop++)
        if (below(4) == 0)
            check(engine, yoke_configure(engine, text("devices.d%d.slowdown.l%d=%e", number, loop,
                                                      between(0.5, 100))));
    if (number > 0 && below(4) == 0)
        check(engine, yoke_configure(engine, text("devices.d%d.memory=%d", number,
                                                  (int)(8 * largest * between(2, 6)))));
}

/* The second set's elements each reach two of the first's, in a random part of it. */
static void add_data(yoke_engine *engine, const int sizes[SETS])
{
    static int32_t ends[2 * LARGEST];
    const int reach = (int)ceil(sizes[0] * between(0.02, 1));
    for (int set = 0; set < SETS; set++) {
        check(engine, yoke_add_set(engine, text("s%d", set), sizes[set]));
        for (int field = 0; field < FIELDS; field++)
            check(engine, yoke_add_field(engine, text("f%d%d", set, field), text("s%d", set),
                                         YOKE_DOUBLE, 1, NULL));
    }
    for (int i = 0; i < 2 * sizes[1]; i++)
        ends[i] = below(reach);
    check(engine, yoke_add_map(engine, "ends", "s1", "s0", 2, YOKE_INT, 2L * sizes[1], ends));
    check(engine, yoke_add_global(engine, "g", YOKE_DOUBLE, 1, NULL));
}

static yoke_step *add_loop(yoke_engine *engine, int number)
{
    const int kind = below(8), set = kind < 6 ? below(SETS) : 1, first = below(FIELDS),
              gap = 1 + below(FIELDS - 2);
    const int a = 10 * set + first, b = 10 * set + (first + gap) % FIELDS,
              c = 10 * set + (first + FIELDS - 1) % FIELDS;
    static const char *const kernels[] = {"copy",  "mean",  "halve",  "blend",
                                          "total", "blend", "gather", "scatter"};
    const char *args = kind == 0   ? text("read f%02d, write f%02d", a, b)
                       : kind == 1 ? text("read f%02d, read f%02d, write f%02d", a, b, c)
                       : kind == 2 ? text("update f%02d", a)
                       : kind == 3 ? text("read f%02d, update f%02d", a, b)
                       : kind == 4 ? text("read f%02d, sum g", a)
                       : kind == 5 ? text("read g, update f%02d", a)
                       : kind == 6 ? text("read f%02d[ends], write f%02d", a % 10, b)
                                   : text("read f%02d, inc f%02d[ends]", a, b % 10);
    yoke_step *loop;
    check(engine,
          yoke_add_loop(engine, text("l%d", number), text("s%d", set), kernels[kind], args, &loop));
    return loop;
}

struct scenario scenario_open(int seed, const char *policy)
{
    struct scenario scenario;
    yoke_step *swap;
    srand48(seed * 2654435761L);
    scenario.devices = 2 + below(2);
    scenario.loops = 3 + below(scenario.devices == 2 ? 7 : 4);
    const int sizes[SETS] = {(int)between(10, LARGEST), (int)between(10, LARGEST)};
    check(NULL, yoke_open(&scenario.engine));
    yoke_engine *engine = scenario.engine;
    check(engine, yoke_configure(engine, text("schedule.policy=\"%s\"", policy)));
    check(engine, yoke_configure(engine, "schedule.splitting=false"));
    for (int number = 0; number < scenario.devices; number++)
        add_device(&scenario, number, sizes[0] > sizes[1] ? sizes[0] : sizes[1]);
    check(engine, yoke_add_source_text(engine, "kernels.c", source));
    add_data(engine, sizes);
    check(engine, yoke_add_sequence(engine, &scenario.pass));
    for (int number = 0; number < scenario.loops; number++)
        check(engine, yoke_append(scenario.pass, add_loop(engine, number), 1));
    if (below(3) == 0) {
        check(engine, yoke_add_swap(engine, "f00, f01", &swap));
        check(engine, yoke_append(scenario.pass, swap, 1));
    }
    return scenario;
}
