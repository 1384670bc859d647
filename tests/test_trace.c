/* Events, and the file that holds them. On the simulated device a field is 1,000 bytes, so a launch
 * that updates it takes 2.5 s, as does a copy, and a transfer takes 13 s. */
#include <glob.h>
#include <jansson.h>
#include <signal.h>
#include <sys/resource.h>

#include "core/engine/engine.h"
#include "tests/support/launcher.h"
#include "tests/support/machine.h"

#define SOURCE "void add(double *u) { *u += 1; }\n"
#define MODEL "bandwidth = \"1 kB/s\"; latency = 0.5; link = \"100 B/s\"; link_latency = 3;"

enum {
    SIZE = 125
};

static yoke_engine *simulated_engine(const char *settings)
{
    yoke_engine *engine = engine_without_cpu(SOURCE);
    OK(yoke_configure(engine, text("devices.one={ plugin = \"sim\"; " MODEL " %s }", settings)));
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){SIZE}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[SIZE]){1});
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, NULL);
    return engine;
}

static json_t *write_and_load(yoke_engine *engine)
{
    OK(yoke_write_trace(engine, "out/trace.json"));
    json_error_t error;
    json_t *file = json_load_file("out/trace.json", JSON_REJECT_DUPLICATES, &error);
    if (!file)
        fail_msg("line %d: %s", error.line, error.text);
    json_t *records = json_incref(json_object_get(file, "traceEvents"));
    json_decref(file);
    assert_true(json_is_array(records));
    return records;
}

static const char *word(const json_t *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

static double number(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

/* The `id` that the one record of this kind gives a title that starts so, or 0. */
static double titled(const json_t *records, const char *kind, const char *title, const char *id,
                     double process)
{
    double found = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        if (strcmp(word(record, "name"), kind) != 0 ||
            (process != 0 && number(record, "pid") != process) ||
            strncmp(word(json_object_get(record, "args"), "name"), title, strlen(title)) != 0)
            continue;
        assert_true(found == 0);
        found = number(record, id);
    }
    return found;
}

/* The caller releases them. */
static json_t *slices_on(const json_t *records, const char *process, const char *track)
{
    const double pid = titled(records, "process_name", process, "pid", 0);
    const double tid = titled(records, "thread_name", track, "tid", pid);
    json_t *slices = json_array();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        if (*word(record, "ph") == 'X' && number(record, "pid") == pid &&
            number(record, "tid") == tid)
            json_array_append(slices, record);
    }
    return slices;
}

/* Each slice as "name start+length bytes; ", with times in this many microseconds. */
static void check_track(const json_t *records, const char *process, const char *track, double unit,
                        const char *expected)
{
    json_t *slices = slices_on(records, process, track);
    const char *listing = "";
    for (size_t i = 0; i < json_array_size(slices); i++) {
        const json_t *slice = json_array_get(slices, i);
        listing =
            text("%s%s %.15g+%.15g %g; ", listing, word(slice, "name"), number(slice, "ts") / unit,
                 number(slice, "dur") / unit, number(json_object_get(slice, "args"), "bytes"));
    }
    json_decref(slices);
    assert_string_equal(listing, expected);
}

static int count_on(const json_t *records, const char *process, const char *track, const char *name)
{
    json_t *slices = slices_on(records, process, track);
    int count = 0;
    for (size_t i = 0; i < json_array_size(slices); i++)
        count += strcmp(word(json_array_get(slices, i), "name"), name) == 0;
    json_decref(slices);
    return count;
}

static json_t *trace_all_kinds(yoke_engine *engine)
{
    yoke_step *add, *copy;
    yoke_field *v;
    OK(yoke_start_trace(engine));
    OK(yoke_add_loop(engine, "add", "line", NULL, "update u", &add));
    OK(yoke_add_copy(engine, "u", "v", &copy));
    OK(yoke_run(add));
    OK(yoke_run(add));
    OK(yoke_run(copy));
    OK(yoke_find_field(engine, "v", &v));
    OK(yoke_read(v, YOKE_DOUBLE, SIZE, (double[SIZE]){0}));
    json_t *records = write_and_load(engine);
    yoke_close(engine);
    return records;
}

#define MODELLED "rank 0 (simulated time)"
#define WALL "rank 0 (wall time)"

static void a_simulated_device_and_its_links_have_a_track_each(void **state)
{
    (void)state;
    json_t *records = trace_all_kinds(simulated_engine(""));
    check_track(records, MODELLED, "host to one (simulated)", 1e6, "upload 0+13 1000; ");
    check_track(records, MODELLED, "one (simulated)", 1e6,
                "add 13+2.5 2000; add 15.5+2.5 2000; copy 18+2.5 2000; ");
    check_track(records, MODELLED, "one to host (simulated)", 1e6, "download 20.5+13 1000; ");
    assert_true(titled(records, "thread_name", "one (", "pid", 0) !=
                titled(records, "process_name", WALL, "pid", 0));
    json_decref(records);
}

static void a_device_in_host_memory_has_no_link(void **state)
{
    (void)state;
    json_t *records = trace_all_kinds(simulated_engine("host_memory = true;"));
    check_track(records, MODELLED, "one (simulated)", 1e6,
                "add 0+2.5 2000; add 2.5+2.5 2000; copy 5+2.5 2000; ");
    assert_true(titled(records, "thread_name", "host to", "tid", 0) == 0);
    assert_true(titled(records, "thread_name", "one to", "tid", 0) == 0);
    json_decref(records);
}

static void time_counts_from_the_start_of_the_trace(void **state)
{
    (void)state;
    yoke_engine *engine = simulated_engine("slowdown = 2; slowdown_after = 17;");
    yoke_step *add;
    OK(yoke_add_loop(engine, "add", "line", NULL, "update u", &add));
    OK(yoke_run(add));
    REFUSED(yoke_write_trace(engine, "early.json"), "call yoke_start_trace before");
    OK(yoke_start_trace(engine));
    REFUSED(yoke_write_trace(engine, NULL), "a NULL argument");
    json_t *records = write_and_load(engine);
    assert_int_equal(json_array_size(records), 0);
    json_decref(records);
    OK(yoke_run(add));
    OK(yoke_run(add));
    records = write_and_load(engine);
    check_track(records, MODELLED, "one (", 1e6, "add 0+2.5 2000; add 2.5+5 2000; ");
    json_decref(records);
    yoke_close(engine);
}

/* An engine whose trace holds just these. */
static json_t *records_of(const yoke_event *events, int count)
{
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_start_devices(engine));
    OK(yoke_start_trace(engine));
    OK(RESERVE(engine->trace.events, engine->trace.capacity, count, &engine->error));
    memcpy(engine->trace.events, events, count * sizeof *events);
    engine->trace.count = count;
    json_t *records = write_and_load(engine);
    yoke_close(engine);
    return records;
}

static void a_devices_slices_never_overlap_and_a_ranks_may_nest(void **state)
{
    (void)state;
    const yoke_event events[] = {
        {"late", "cpu", .start = 10e-6, .seconds = 0.29e-6},
        {"touching", "cpu", .start = 10.29e-6, .seconds = 0.29e-6},
        {"inner", .track = YOKE_TRACK_RANK, .start = 2e-6, .seconds = 1e-6},
        {"too_long", "cpu", .start = 4e-6, .seconds = 7e-6},
        {"early", "cpu", .start = -1e-6, .seconds = 3e-6},
        {"outer", .track = YOKE_TRACK_RANK, .start = 2e-6, .seconds = 5e-6}};
    json_t *records = records_of(events, LENGTH(events));
    check_track(records, WALL, "cpu (", 1,
                "early 0+2 0; too_long 4+6 0; late 10+0.25 0; touching 10.25+0.375 0; ");
    check_track(records, WALL, "rank 0", 1, "outer 2+5 0; inner 2+1 0; ");
    json_decref(records);
}

static void any_name_stays_text(void **state)
{
    (void)state;
    const yoke_event events[] = {
        {"\"}],\\\n\x01", .track = YOKE_TRACK_RANK},
        {"caf\xE9 caf\xC3\xA9 \xF0\x9F\x90\x82\xED\xA0\x80\xC3", .track = YOKE_TRACK_RANK}};
    json_t *records = records_of(events, LENGTH(events));
    assert_int_equal(count_on(records, WALL, "rank 0", events[0].name), 1);
    assert_int_equal(count_on(records, WALL, "rank 0",
                              "caf\\xE9 caf\xC3\xA9 \xF0\x9F\x90\x82\\xED\\xA0\\x80\\xC3"),
                     1);
    json_decref(records);
}

static void events_past_the_limit_are_counted(void **state)
{
    (void)state;
    struct trace trace = {.is_on = true};
    for (int i = 0; i < 1000003; i++)
        trace_rank(&trace, "work", 0);
    assert_int_equal(trace.count, 1000000);
    assert_int_equal(trace.dropped, 3);
    free(trace.events);
}

/* From here on, they run on one rank and on several. */

static void each_rank_shows_its_loops_halos_and_totals(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, "void gap(const double *u, double *v, double *sum)\n"
                                         "{ *sum = *v = u[AT(1)] - u[AT(-1)]; }");
    OK(yoke_add_grid(engine, "ring", 1, (int64_t[]){30}, (bool[]){true}, NULL, NULL));
    add_field(engine, "u", "ring", YOKE_DOUBLE, 1, (double[30]){1});
    add_field(engine, "v", "ring", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    OK(yoke_start_trace(engine));
    run_loop(engine, "gap", "ring", "read u[star 1], write v, sum sum");
    assert_near(read_number(engine, "sum"), 0, 0);
    json_t *records = write_and_load(engine);
    const bool is_alone = rank_count() == 1;
    for (int rank = 0; rank < rank_count(); rank++) {
        const char *process = text("rank %d (wall time)", rank), *own = text("rank %d", rank);
        /* The rim runs apart from the rest. One rank wraps both ends by copies instead. */
        assert_in_range(count_on(records, process, "cpu (", "gap"), 2 - is_alone, is_alone ? 1 : 3);
        assert_int_equal(count_on(records, process, "cpu (", "copy"), is_alone ? 2 : 0);
        assert_int_equal(count_on(records, process, own, "halo send"), !is_alone);
        assert_int_equal(count_on(records, process, own, "halo receive"), !is_alone);
        assert_int_equal(count_on(records, process, own, "totals"), !is_alone);
    }
    json_decref(records);
    yoke_close(engine);
}

/* More than one message holds, and none on rank 0 if there are others. */
static int work_of(int rank)
{
    return rank == rank_count() - 1 ? 5000 : rank;
}

static yoke_engine *engine_that_has_worked(void)
{
    yoke_engine *engine = engine_without_cpu(NULL);
    OK(yoke_start_trace(engine));
    for (int i = 0; i < work_of(own_rank()); i++)
        trace_rank(&engine->trace, "work", trace_clock(&engine->trace));
    return engine;
}

static void all_events_arrive_and_dropped_ones_are_a_warning(void **state)
{
    (void)state;
    char warnings[WARNINGS_SIZE];
    yoke_engine *engine = engine_that_has_worked();
    keep_warnings(engine, warnings);
    engine->trace.dropped = 7;
    json_t *records = write_and_load(engine);
    for (int rank = 0; rank < rank_count(); rank++)
        assert_int_equal(count_on(records, text("rank %d (", rank), text("rank %d", rank), "work"),
                         work_of(rank));
    if (own_rank() == 0)
        assert_contains(warnings, text("out/trace.json lacks %d later events", 7 * rank_count()));
    json_decref(records);
    yoke_close(engine);
}

static void a_file_that_cannot_be_written_fails_on_all_ranks_and_leaves_nothing(void **state)
{
    (void)state;
    yoke_engine *engine = engine_that_has_worked();
    FAILS(yoke_write_trace(engine, "."), YOKE_FAILED, "cannot write .: it is not a plain file");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    const yoke_status status = yoke_write_trace(engine, "big.json");
    setrlimit(RLIMIT_FSIZE, &usual);
    FAILS(status, YOKE_FAILED, "cannot write big.json: File too large");
    assert_int_equal(glob("big*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    OK(yoke_write_trace(engine, "trace.json"));
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest alone[] = {
        SCRATCH_TEST(a_simulated_device_and_its_links_have_a_track_each),
        SCRATCH_TEST(a_device_in_host_memory_has_no_link),
        SCRATCH_TEST(time_counts_from_the_start_of_the_trace),
        SCRATCH_TEST(a_devices_slices_never_overlap_and_a_ranks_may_nest),
        SCRATCH_TEST(any_name_stays_text),
        cmocka_unit_test(events_past_the_limit_are_counted),
    };
    const struct CMUnitTest together[] = {
        SCRATCH_TEST(each_rank_shows_its_loops_halos_and_totals),
        SCRATCH_TEST(all_events_arrive_and_dropped_ones_are_a_warning),
        SCRATCH_TEST(a_file_that_cannot_be_written_fails_on_all_ranks_and_leaves_nothing),
    };
    const int failed = rank_count() == 1 ? cmocka_run_group_tests(alone, NULL, NULL) : 0;
    return failed + cmocka_run_group_tests(together, NULL, NULL);
}
