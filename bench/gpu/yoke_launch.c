/* yoke-launch [KEY=VALUE]... What it costs to launch a tiny loop. The answer is the share of the
 * launches that took effect. */
#include "bench/gpu/launches.h"
#include "yoke.h"

enum {
    SIZE = 32
};

static const char kernels[] =
    "void tick(const double *a, const double *b, double *count) { *count += *a * *b; }";

static yoke_engine *engine;
static yoke_step *batch;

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
static yoke_field *declare_batch(void)
{
    yoke_step *tick;
    must(yoke_add_source_text(engine, "tick.c", kernels));
    must(yoke_add_set(engine, "items", SIZE));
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

static void finish_all(void)
{
    must(yoke_wait(engine));
}

int main(int argc, char **argv)
{
    must(yoke_open(&engine));
    for (int i = 1; i < argc; i++)
        must(yoke_configure(engine, argv[i]));
    yoke_field *count = declare_batch();
    time_launches(submit_batch, finish_all);
    double counts[SIZE];
    must(yoke_read(count, YOKE_DOUBLE, SIZE, counts));
    printf("answer=%.17g\n", counts[SIZE - 1] / ALL_LAUNCHES);
    yoke_close(engine);
    return 0;
}
