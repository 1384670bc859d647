#include "tests/support/engine.h"

#include <math.h>
#include <stdlib.h>

void check_ok(const yoke_engine *engine, yoke_status status, const char *file, int line)
{
    if (status == YOKE_OK)
        return;
    print_error("status %d: %s\n", status, yoke_message(engine));
    _fail(file, line);
}

void check_fails(const yoke_engine *engine, yoke_status status, yoke_status expected,
                 const char *part, const char *file, int line)
{
    if (status != expected) {
        print_error("status %d, not %d: %s\n", status, expected,
                    status ? yoke_message(engine) : "");
        _fail(file, line);
    }
    check_contains(yoke_message(engine), part, file, line);
}

const char *text(const char *format, ...)
{
    static char texts[8][4096];
    static int next;
    char *result = texts[next++ % 8];
    va_list values;
    va_start(values, format);
    vsnprintf(result, sizeof *texts, format, values);
    va_end(values);
    return result;
}

yoke_engine *engine_with(int threads, const char *source)
{
    yoke_engine *engine;
    char setting[64];
    const char *machine = getenv("YOKE_TEST_MACHINE");
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    if (machine && *machine)
        OK(yoke_configure_file(engine, machine));
    snprintf(setting, sizeof setting, "devices.cpu.threads=%d", threads);
    OK(yoke_configure(engine, setting));
    if (source)
        OK(yoke_add_source_text(engine, "kernels.c", source));
    return engine;
}

static int64_t value_count(const yoke_field *field)
{
    return yoke_field_size(field) * yoke_field_dim(field);
}

void add_field(yoke_engine *engine, const char *name, const char *on, yoke_type type, int dim,
               const double *values)
{
    yoke_field *field;
    OK(yoke_add_field(engine, name, on, type, dim, &field));
    if (values)
        OK(yoke_write(field, YOKE_DOUBLE, value_count(field), values));
}

void add_global(yoke_engine *engine, const char *name, yoke_type type, int dim, double value)
{
    yoke_field *global;
    OK(yoke_add_global(engine, name, type, dim, &global));
    OK(yoke_fill(global, YOKE_DOUBLE, 1, &value));
}

void run_loop(yoke_engine *engine, const char *name, const char *over, const char *args)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, name, over, NULL, args, &loop));
    OK(yoke_run(loop));
}

double read_number(yoke_engine *engine, const char *global)
{
    yoke_field *field;
    double value = NAN;
    OK(yoke_find_field(engine, global, &field));
    OK(yoke_read(field, YOKE_DOUBLE, 1, &value));
    return value;
}

void check_field(yoke_engine *engine, const char *name, const double *expected, const char *file,
                 int line)
{
    yoke_field *field;
    check_ok(engine, yoke_find_field(engine, name, &field), file, line);
    const int64_t count = value_count(field);
    double *values = calloc(count + 1, sizeof *values);
    check_ok(engine, yoke_read(field, YOKE_DOUBLE, count, values), file, line);
    for (int64_t i = 0; i < count; i++)
        if (values[i] != expected[i] && !(isnan(values[i]) && isnan(expected[i]))) {
            print_error("%s[%ld] is %.17g, not %.17g\n", name, (long)i, values[i], expected[i]);
            _fail(file, line);
        }
    free(values);
}

double *random_values(uint64_t *seed, int64_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (double)(random_below(seed, 41) - 20);
    return values;
}
