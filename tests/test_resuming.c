/* Stopping and going on through the C API, on any number of ranks. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/engine/engine.h"
#include "tests/support/launcher.h"

enum {
    SIZE = 7,
    PRIME = 1009,
    OUTER = 4,
    INNER = 3
};

static const char source[] =
    "void start(const long i[1], long *u) { *u = i[0] * i[0]; }\n"
    "void mix(const long *u, const long *i, const long *j, long *next, long *total) {\n"
    "    *next = (u[AT(-1)] + 2 * u[AT(1)] + *i * *j) % 1009; *total += *next; }\n"
    "void halve(long *rest) { *rest /= 2; }\n"
    "void refill(const long *total, long *rest) { *rest = *total % 13; }\n";

struct run {
    yoke_engine *engine;
    yoke_step *program, *mix, *checkpoint;
    int64_t steps_to_stop; /* the last rank asks for one after so many; never if it is negative */
};

static void count_down(double done, void *context)
{
    (void)done;
    struct run *run = context;
    if (--run->steps_to_stop == 0 && own_rank() == rank_count() - 1)
        yoke_request_stop(run->engine);
}

static yoke_step *add_loop(yoke_engine *engine, const char *name, const char *over,
                           const char *args)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, name, over, NULL, args, &loop));
    return loop;
}

static void declare(struct run *run, const char *device)
{
    yoke_engine *engine = engine_with(1, source);
    *run = (struct run){engine, .steps_to_stop = -1};
    if (device) {
        OK(yoke_configure(engine, device));
        OK(yoke_configure(engine, "schedule.policy=round_robin"));
    }
    yoke_on_progress(engine, count_down, run);
    OK(yoke_add_grid(engine, "ring", 1, (int64_t[]){SIZE}, (bool[]){true}, NULL, NULL));
    add_field(engine, "u", "ring", YOKE_LONG, 1, NULL);
    add_field(engine, "next-u", "ring", YOKE_LONG, 1, NULL);
    for (const char *const *name = WORDS("i", "j", "total", "rest"); *name; name++)
        add_global(engine, *name, YOKE_LONG, 1, 0);
    yoke_step *swap;
    OK(yoke_add_swap(engine, "u, next-u", &swap));
    OK(yoke_add_sequence(engine, &run->mix));
    OK(yoke_append(
        run->mix,
        add_loop(engine, "mix", "ring", "read u[star 1], read i, read j, write next-u, inc total"),
        1));
    OK(yoke_append(run->mix, swap, 1));
    OK(yoke_add_checkpoint(engine, "run.h5", &run->checkpoint));
}

/* print_expected() is the same in plain C. */
static void add_program(struct run *run, FILE *out)
{
    yoke_engine *engine = run->engine;
    yoke_step *outer, *inner, *drain, *show, *show_rest, *show_all;
    OK(yoke_add_print(engine, "i, j, total", out, &show));
    OK(yoke_add_print(engine, "rest", out, &show_rest));
    OK(yoke_add_print(engine, "u", out, &show_all));
    OK(yoke_add_repeat(engine, INNER, "j", NULL, &inner));
    OK(yoke_append(inner, run->mix, 1));
    OK(yoke_append(inner, show, 2));
    OK(yoke_append(inner, run->checkpoint, 3));
    OK(yoke_add_repeat(engine, 100, NULL, "rest < 2", &drain));
    OK(yoke_append(drain, add_loop(engine, "halve", NULL, "update rest"), 1));
    OK(yoke_append(drain, show_rest, 1));
    OK(yoke_add_repeat(engine, OUTER, "i", NULL, &outer));
    OK(yoke_append(outer, inner, 1));
    OK(yoke_append(outer, run->mix, 2));
    OK(yoke_append(outer, add_loop(engine, "refill", NULL, "read total, write rest"), 1));
    OK(yoke_append(outer, drain, 1));
    OK(yoke_append(outer, show, 1));
    OK(yoke_add_sequence(engine, &run->program));
    OK(yoke_append(run->program, add_loop(engine, "start", "ring", "index, write u"), 1));
    OK(yoke_append(run->program, outer, 1));
    OK(yoke_append(run->program, show_all, 1));
}

static void mix(long u[SIZE], long product, long *total)
{
    long next[SIZE];
    for (int k = 0; k < SIZE; k++)
        *total += next[k] = (u[(k + SIZE - 1) % SIZE] + 2 * u[(k + 1) % SIZE] + product) % PRIME;
    memcpy(u, next, sizeof next);
}

static void print_expected(FILE *out)
{
    long u[SIZE], total = 0;
    for (long k = 0; k < SIZE; k++)
        u[k] = k * k;
    for (long i = 1; i <= OUTER; i++) {
        for (long j = 1; j <= INNER; j++) {
            mix(u, i * j, &total);
            if (j % 2 == 0)
                fprintf(out, "i=%ld j=%ld total=%ld\n", i, j, total);
        }
        if (i % 2 == 0)
            mix(u, i * INNER, &total);
        long rest = total % 13;
        do
            fprintf(out, "rest=%ld\n", rest /= 2);
        while (rest >= 2);
        fprintf(out, "i=%ld j=%d total=%ld\n", i, INNER, total);
    }
    for (int k = 0; k < SIZE; k++)
        fprintf(out, "%s%ld%s", k ? "," : "u=", u[k], k + 1 < SIZE ? "" : "\n");
}

struct page {
    FILE *out;
    char *text;
    size_t size;
};

static FILE *open_page(struct page *page)
{
    return page->out = open_memstream(&page->text, &page->size);
}

static void assert_printed_all_once(struct page *printed)
{
    struct page expected;
    print_expected(open_page(&expected));
    fclose(expected.out);
    fclose(printed->out);
    assert_string_equal(printed->text, own_rank() == 0 ? expected.text : "");
    free(expected.text);
    free(printed->text);
}

/* Two engines with other devices take turns, so a run stops and goes on at every boundary. */
static void a_run_goes_on_from_every_step_on_other_devices(void **state)
{
    (void)state;
    struct run runs[2];
    struct page page;
    open_page(&page);
    for (int i = 0; i < 2; i++) {
        declare(&runs[i], i ? "devices.card.plugin=sim" : NULL);
        add_program(&runs[i], page.out);
    }
    int stops = 0;
    for (yoke_status status = YOKE_STOPPED; status == YOKE_STOPPED; stops++) {
        struct run *run = &runs[stops % 2];
        yoke_engine *engine = run->engine;
        if (stops > 0)
            OK(yoke_restart(engine, run->program, "run.h5"));
        run->steps_to_stop = 1;
        status = yoke_run_program(run->program);
        if (status != YOKE_STOPPED)
            OK(status);
    }
    /* Other ranks may be some steps ahead of the one that asks. */
    assert_true(stops > (rank_count() == 1 ? 50 : 2 * OUTER));
    assert_printed_all_once(&page);
    yoke_close(runs[0].engine);
    yoke_close(runs[1].engine);
}

static void a_stopped_program_goes_on_in_its_own_engine(void **state)
{
    (void)state;
    struct run run;
    struct page page;
    declare(&run, NULL);
    add_program(&run, open_page(&page));
    yoke_engine *engine = run.engine;
    assert_null(yoke_last_checkpoint(engine));
    /* The start, two counters, and a pass and a half of the inner repeat. */
    run.steps_to_stop = 7;
    FAILS(yoke_run_program(run.program), YOKE_STOPPED, "stopped on request in pass ");
    if (rank_count() == 1) /* others may be ahead */
        assert_contains(yoke_message(engine), "in pass 2 of 3, within pass 1 of 4");
    assert_string_equal(yoke_last_checkpoint(engine), "run.h5");
    OK(yoke_set_time_limit(engine, 0));
    FAILS(yoke_run_program(run.program), YOKE_STOPPED, "stopped at the time limit in pass ");
    OK(yoke_run_program(run.program));
    assert_printed_all_once(&page);
    yoke_close(engine);
}

static yoke_step *add_endless(yoke_engine *engine, yoke_step *step, int64_t every)
{
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, INT64_MAX, NULL, NULL, &repeat));
    OK(yoke_append(repeat, step, every));
    return repeat;
}

/* They wait for halos, or only listen, or have no step to do. */
static void ranks_that_never_meet_stop_together(void **state)
{
    (void)state;
    struct run run;
    declare(&run, NULL);
    yoke_engine *engine = run.engine;
    yoke_step *halve = add_loop(engine, "halve", NULL, "update rest");
    yoke_step *const programs[] = {add_endless(engine, run.mix, 1), add_endless(engine, halve, 1),
                                   add_endless(engine, halve, INT64_MAX)};
    for (int i = 0; i < 4 * LENGTH(programs); i++) {
        if (own_rank() >= i % rank_count()) /* one rank, or several */
            OK(yoke_set_time_limit(engine, 0.005));
        FAILS(yoke_run_program(programs[i % LENGTH(programs)]), YOKE_STOPPED, "time limit in pass");
        char message[200];
        snprintf(message, sizeof message, "%s", yoke_message(engine));
        tell_all_ranks(message, sizeof message);
        assert_string_equal(yoke_message(engine), message);
    }
    assert_null(yoke_last_checkpoint(engine));
    yoke_close(engine);
}

static void a_host_with_its_own_loop_stops_where_it_chooses(void **state)
{
    (void)state;
    long expected[SIZE] = {0}, total = 0;
    for (long i = 1; i <= 9; i++)
        mix(expected, i, &total);
    for (int job = 0; job < 2; job++) {
        struct run run;
        yoke_field *counter, *u;
        declare(&run, NULL);
        yoke_engine *engine = run.engine;
        OK(yoke_find_field(engine, "j", &counter));
        OK(yoke_fill(counter, YOKE_INT, 1, &(int){1}));
        OK(yoke_find_field(engine, "i", &counter));
        OK(yoke_find_field(engine, "u", &u));
        if (job == 1) {
            REFUSED(yoke_restart(engine, run.mix, "run.h5"), "has no place in a program");
            OK(yoke_restart(engine, NULL, "run.h5"));
        }
        bool should_stop = false;
        for (int i = (int)read_number(engine, "i") + 1; i <= 9 && !should_stop; i++) {
            if (i == 4 && own_rank() == 0)
                yoke_request_stop(engine);
            OK(yoke_fill(counter, YOKE_INT, 1, &i));
            OK(yoke_run(run.mix));
            OK(yoke_should_stop(engine, &should_stop));
        }
        /* The global that this makes is no part of the case. */
        int64_t greatest, got[SIZE];
        OK(yoke_max(u, YOKE_LONG, 1, &greatest));
        OK(yoke_run(run.checkpoint));
        assert_int_equal(read_number(engine, "i"), job == 0 ? 4 : 9);
        OK(yoke_read(u, YOKE_LONG, SIZE, got));
        for (int k = 0; k < SIZE && job == 1; k++)
            assert_int_equal(got[k], expected[k]);
        assert_true(job == 0 || read_number(engine, "total") == (double)total);
        yoke_close(engine);
    }
}

static void a_stop_before_any_step_spares_an_earlier_checkpoint(void **state)
{
    (void)state;
    struct page page;
    open_page(&page);
    for (int job = 0; job < 3; job++) {
        struct run run;
        declare(&run, NULL);
        add_program(&run, page.out);
        yoke_engine *engine = run.engine;
        if (job != 1 && access("run.h5", F_OK) == 0)
            OK(yoke_restart(engine, run.program, "run.h5"));
        run.steps_to_stop = job == 0 ? 30 : -1;
        if (job == 1)
            yoke_request_stop(engine);
        await_all_ranks();
        if (job == 2)
            OK(yoke_run_program(run.program));
        else
            FAILS(yoke_run_program(run.program), YOKE_STOPPED, job ? "left as it was" : "in pass");
        yoke_close(engine);
    }
    assert_printed_all_once(&page);
}

/* Stand for a device whose work is done only when it is waited for, at a millisecond a launch. */
static struct {
    yoke_plugin table;
    const yoke_plugin *real;
    int64_t behind, most_behind, waits;
    yoke_engine *engine;
} laggard;

static yoke_status launch_later(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    if (++laggard.behind > 100000)
        return YOKE_FAIL(error, YOKE_FAILED, "the host is far ahead");
    return laggard.real->launch(device, launch, error);
}

static yoke_status catch_up(yoke_device *device, yoke_error *error)
{
    (void)device, (void)error;
    usleep(1000 * laggard.behind);
    laggard.most_behind =
        laggard.behind > laggard.most_behind ? laggard.behind : laggard.most_behind;
    if (laggard.behind > 0 && ++laggard.waits == 2)
        yoke_request_stop(laggard.engine);
    laggard.behind = 0;
    return YOKE_OK;
}

static void the_host_keeps_within_a_second_of_a_device_with_a_queue(void **state)
{
    (void)state;
    struct run run;
    declare(&run, NULL);
    yoke_engine *engine = laggard.engine = run.engine;
    yoke_step *program = add_endless(engine, add_loop(engine, "halve", NULL, "update rest"), 1);
    OK(yoke_prepare(program));
    struct device *device = machine_device(&engine->machine, 0);
    laggard.real = device->table;
    laggard.table = *device->table;
    laggard.table.launch = launch_later;
    laggard.table.wait = catch_up;
    device->table = &laggard.table;
    FAILS(yoke_run_program(program), YOKE_STOPPED, "on request");
    assert_in_range(laggard.most_behind, 1, 1000);
    device->table = laggard.real;
    yoke_close(engine);
}

static yoke_status break_down(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    (void)device, (void)launch;
    return YOKE_FAIL(error, YOKE_FAILED, "the device has broken");
}

static void a_failure_on_one_rank_wins_over_a_stop_on_another(void **state)
{
    (void)state;
    struct run run;
    declare(&run, NULL);
    yoke_engine *engine = run.engine;
    yoke_step *program = add_endless(engine, run.mix, 1);
    OK(yoke_append(program, run.checkpoint, 1000));
    OK(yoke_prepare(program));
    struct device *device = machine_device(&engine->machine, 0);
    const yoke_plugin *real = device->table;
    yoke_plugin broken = *real;
    broken.launch = break_down;
    device->table = own_rank() == 0 ? &broken : real;
    if (own_rank() > 0)
        OK(yoke_set_time_limit(engine, 0));
    FAILS(yoke_run_program(program), YOKE_FAILED, "the device has broken");
    assert_int_equal(access("run.h5", F_OK), -1);
    device->table = real;
    yoke_close(engine);
}

static void wrong_calls_are_refused(void **state)
{
    (void)state;
    struct run run;
    declare(&run, NULL);
    yoke_engine *engine = run.engine;
    REFUSED(yoke_set_time_limit(engine, -1), "at least 0 seconds");
    REFUSED(yoke_set_time_limit(engine, NAN), "at least 0 seconds");
    REFUSED(yoke_add_checkpoint(engine, "", NULL), "the file name is empty");
    REFUSED(yoke_restart(engine, NULL, NULL), "a NULL argument");
    REFUSED(yoke_restart(engine, NULL, "absent.h5"), "absent.h5: No such file");
    REFUSED(yoke_should_stop(engine, NULL), "a NULL argument");
    OK(yoke_append(run.mix, run.checkpoint, 1));
    OK(yoke_run(run.mix));
    REFUSED(yoke_restart(engine, NULL, "run.h5"), "none is given");
    yoke_request_stop(NULL);
    assert_int_equal(yoke_run_program(NULL), YOKE_INVALID);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_run_goes_on_from_every_step_on_other_devices),
        SCRATCH_TEST(a_stopped_program_goes_on_in_its_own_engine),
        SCRATCH_TEST(ranks_that_never_meet_stop_together),
        SCRATCH_TEST(a_host_with_its_own_loop_stops_where_it_chooses),
        SCRATCH_TEST(a_stop_before_any_step_spares_an_earlier_checkpoint),
        SCRATCH_TEST(the_host_keeps_within_a_second_of_a_device_with_a_queue),
        SCRATCH_TEST(a_failure_on_one_rank_wins_over_a_stop_on_another),
        SCRATCH_TEST(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
