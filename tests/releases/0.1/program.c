/* program PLUGIN POLICY: the policy gives a large loop to the plugin, and a small one to the CPU.
 */
#include <yoke.h>

enum {
    N = 1000
};

static const char kernels[] = "void twice(double *x, double *sum) { *sum = *x *= 2; }\n"
                              "void mean(const double *sum, double *mean) { *mean = *sum / n; }\n";

static yoke_status configure(yoke_engine *engine, const char *key, const char *value)
{
    char assignment[8192];
    snprintf(assignment, sizeof assignment, "%s=%s", key, value);
    return yoke_configure(engine, assignment);
}

static void print_reports(const yoke_engine *engine)
{
    const yoke_loop_report *loop;
    for (int row = 0; (loop = yoke_get_loop_report(engine, row)); row++)
        printf("%s on %s: %d calls, %d tiled\n", loop->name, loop->device, (int)loop->calls,
               (int)loop->tiled_calls);
    const yoke_device_report *device;
    for (int row = 0; (device = yoke_get_device_report(engine, row)); row++)
        printf("%s is %s\n", device->name, device->is_simulated ? "simulated" : "real");
    const yoke_report *report = yoke_get_report(engine);
    printf("%s kernels\n",
           report->kernels_compiled + report->kernels_cached >= 2 ? "both" : "too few");
}

static yoke_status simulate(yoke_engine *engine, const char *plugin, const char *policy)
{
    YOKE_TRY(configure(engine, "devices.cpu.plugin", "cpu"));
    YOKE_TRY(configure(engine, "devices.old.plugin", plugin));
    YOKE_TRY(configure(engine, "schedule.policy", policy));
    YOKE_TRY(configure(engine, "schedule.least_bytes", "1000"));

    yoke_field *x, *mean;
    yoke_step *twice, *average, *repeat;
    YOKE_TRY(yoke_add_source_text(engine, "twice.c", kernels));
    YOKE_TRY(yoke_add_constant(engine, "n", YOKE_INT, YOKE_SCALAR, &(int){N}));
    YOKE_TRY(yoke_add_set(engine, "beads", N));
    YOKE_TRY(yoke_add_field(engine, "x", "beads", YOKE_DOUBLE, 1, &x));
    YOKE_TRY(yoke_add_global(engine, "sum", YOKE_DOUBLE, 1, NULL));
    YOKE_TRY(yoke_add_global(engine, "mean", YOKE_DOUBLE, 1, &mean));
    YOKE_TRY(yoke_add_loop(engine, "twice", "beads", NULL, "update x, sum sum", &twice));
    YOKE_TRY(yoke_add_loop(engine, "mean", NULL, NULL, "read sum, write mean", &average));
    YOKE_TRY(yoke_add_repeat(engine, 3, NULL, NULL, &repeat));
    YOKE_TRY(yoke_append(repeat, twice, 1));

    int64_t start[N];
    for (int i = 0; i < N; i++)
        start[i] = i;
    YOKE_TRY(yoke_write(x, YOKE_LONG, N, start));
    YOKE_TRY(yoke_run(repeat));
    YOKE_TRY(yoke_run(average));

    double middle;
    float some[2];
    YOKE_TRY(yoke_read(mean, YOKE_DOUBLE, 1, &middle));
    YOKE_TRY(yoke_read_part(x, (yoke_part){0, 2, (int64_t[]){7, N - 1}}, YOKE_FLOAT, some));
    printf("mean=%g x=%g,%g\n", middle, some[0], some[1]);
    printf("%s\n", yoke_find_field(engine, "y", &x) == YOKE_INVALID ? "no y" : "a y");
    print_reports(engine);
    return YOKE_OK;
}

int main(int argc, char **argv)
{
    yoke_engine *engine;
    if (argc != 3)
        return 2;
    const int failed =
        yoke_open(&engine) != YOKE_OK || simulate(engine, argv[1], argv[2]) != YOKE_OK;
    if (failed)
        fprintf(stderr, "%s\n", yoke_message(engine));
    yoke_close(engine);
    return failed;
}
