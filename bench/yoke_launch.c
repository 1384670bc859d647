/* yoke-launch SIZE repeat|single [KEY=VALUE]... What it costs to launch a tiny loop: from a repeat
 * step, or with a yoke_run for each. The answer is the share of the launches that took effect. */
#include "bench/launches.h"
#include "yoke.h"

static const char kernels[] =
    "void tick(const double *a, const double *b, double *count) { *count += *a * *b; }";

static yoke_engine *engine;
static yoke_step *tick, *batch;

static void must(yoke_status status)
{
    if (status == YOKE_OK)
        return;
    fprintf(stderr, "%s\n", yoke_message(engine));
    exit(1);
}

static yoke_field *add_field(const char *name, double value)
{
    yoke_field *field;
    must(yoke_add_field(engine, name, "items", YOKE_DOUBLE, 1, &field));
    must(yoke_fill(field, YOKE_DOUBLE, 1, &value));
    return field;
}

/* Returns the field that counts the launches. */
static yoke_field *declare_batch(int64_t size)
{
    must(yoke_add_source_text(engine, "tick.c", kernels));
    must(yoke_add_set(engine, "items", size));
    add_field("a", 2);
    add_field("b", 0.5);
    yoke_field *count = add_field("count", 0);
    must(yoke_add_loop(engine, "tick", "items", NULL, "read a, read b, update count", &tick));
    must(yoke_add_repeat(engine, BATCH, NULL, NULL, &batch));
    must(yoke_append(batch, tick, 1));
    return count;
}

static void submit_batch(void)
{
    must(yoke_run(batch));
}

static void submit_singly(void)
{
    for (int done = 0; done < BATCH; done++)
        must(yoke_run(tick));
}

static void finish_all(void)
{
    must(yoke_wait(engine));
}

static const char *busiest_device(void)
{
    const yoke_loop_report *most = yoke_get_loop_report(engine, 0), *row;
    for (int64_t i = 1; (row = yoke_get_loop_report(engine, i)); i++)
        most = row->calls > most->calls ? row : most;
    return most->device;
}

int main(int argc, char **argv)
{
    if (argc < 3 || (strcmp(argv[2], "repeat") != 0 && strcmp(argv[2], "single") != 0)) {
        fputs("usage: yoke-launch SIZE repeat|single [KEY=VALUE]...\n", stderr);
        return 2;
    }
    must(yoke_open(&engine));
    for (int i = 3; i < argc; i++)
        must(yoke_configure(engine, argv[i]));
    yoke_field *count = declare_batch(strtol(argv[1], NULL, 10));
    time_launches(strcmp(argv[2], "repeat") == 0 ? submit_batch : submit_singly, finish_all);
    double last;
    must(yoke_read_part(count, (yoke_part){yoke_field_size(count) - 1, 1, NULL}, YOKE_DOUBLE,
                        &last));
    printf("answer=%.17g device=%s\n", last / ALL_LAUNCHES, busiest_device());
    yoke_close(engine);
    return 0;
}
