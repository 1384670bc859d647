/* Finding and loading plugins, and the parts of the table that no engine call reaches. */
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/machine.h"
#include "yoke_plugin.h"

#define FIXTURES BUILD_FOLDER "/fixtures"

static void check_refused(const char *setting, const char *part)
{
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_configure(engine, setting));
    REFUSED(yoke_start_devices(engine), part);
    yoke_close(engine);
}

static void what_is_no_usable_plugin_gets_a_clear_error(void **state)
{
    (void)state;
    write_text("notes.so", "not a library\n");
    assert_int_equal(run_program(WORDS("cp", BUILD_FOLDER "/lib/yoke/cpu.so", "cut.so")).status, 0);
    assert_int_equal(truncate("cut.so", 9000), 0);
    check_refused("devices.cpu.plugin=notes.so", "cannot load notes.so as a plugin");
    check_refused("devices.cpu.plugin=cut.so", "the file is cut short");
    check_refused("devices.cpu.plugin=" FIXTURES "/no_entry.so",
                  "lacks the symbol yoke_plugin_entry");
    check_refused("devices.cpu.plugin=" FIXTURES "/wrong_version.so",
                  "is for ABI version 42, and this engine has version 1");
    check_refused("devices.cpu.plugin=" FIXTURES "/no_slots.so",
                  "lacks the required slot 'allocate'");
    check_refused("devices.cpu.plugin=abacus", "unknown plugin 'abacus'");
    check_refused("devices.cpu.thread=2", "unknown key 'thread'; did you mean 'threads'?");
    check_refused("devices.cpu.threads=0", "devices.cpu: threads must be from 1");
    check_refused("devices.cpu.threads=two", "expected an integer");
    check_refused("device.cpu.threads=2", "did you mean 'devices'?");
}

static void an_optional_device_may_be_missing_and_an_older_table_runs(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(2, "void count(long *n) { *n = 1; }");
    OK(yoke_configure(engine, "devices.cpu.plugin=" FIXTURES "/older.so"));
    OK(yoke_configure(engine, "devices.gpu={ plugin = \"abacus\"; optional = true; }"));
    OK(yoke_add_set(engine, "all", 77));
    add_global(engine, "n", YOKE_LONG, 1, 0);
    OK(yoke_start_trace(engine));
    run_loop(engine, "count", "all", "sum n");
    assert_near(read_number(engine, "n"), 77, 0);
    int launches = 0;
    for (int64_t row = 0; yoke_get_event(engine, row); row++)
        launches += yoke_get_event(engine, row)->track == YOKE_TRACK_DEVICE;
    assert_int_equal(launches, 1);
    yoke_close(engine);
}

static void the_devices_command_says_why_a_plugin_is_unusable(void **state)
{
    (void)state;
    const struct outcome outcome =
        run_program(WORDS("env", "YOKE_PLUGIN_PATH=/absent::" FIXTURES, YOKE, "devices"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "wrong_version unusable: the plugin");
    assert_contains(outcome.out, "\ncpu ");
}

static void the_threads_follow_the_affinity_mask(void **state)
{
    (void)state;
    const char *core = text("%d", sched_getcpu());
    assert_contains(
        run_program(WORDS("env", "-u", "OMP_NUM_THREADS", "taskset", "-c", core, YOKE, "devices"))
            .out,
        ", 1 thread\n");
    assert_contains(run_program(WORDS("env", "OMP_NUM_THREADS=5", YOKE, "devices")).out,
                    ", 5 threads\n");
}

static yoke_kernel *build(const yoke_plugin *cpu, yoke_device *device, const yoke_unit *unit)
{
    char *texts[3];
    size_t sizes[3];
    FILE *out[3];
    yoke_error error;
    yoke_kernel *kernel;
    for (int i = 0; i < 3; i++)
        out[i] = open_memstream(&texts[i], &sizes[i]);
    assert_int_equal(cpu->identify(device, unit->code, out[0], &error), YOKE_OK);
    assert_int_equal(cpu->emit(device, unit, out[1], &error), YOKE_OK);
    fflush(out[1]);
    assert_int_equal(cpu->compile(device, unit, texts[1], out[2], &error), YOKE_OK);
    fflush(out[2]);
    assert_int_equal(cpu->load(device, unit, texts[2], sizes[2], &kernel, &error), YOKE_OK);
    for (int i = 0; i < 3; i++) {
        fclose(out[i]);
        free(texts[i]);
    }
    return kernel;
}

/* Two loops take turns on each half of a set, as they would in tiles. */
static void one_launch_interleaves_the_loops_of_a_unit(void **state)
{
    (void)state;
    const yoke_space space = {.shape = {1, 1, 4}, .stride = {0, 0, 1}, .span = 4};
    const yoke_array array = {&space, YOKE_INT, 1};
    const yoke_arg *args[] = {
        &(yoke_arg){.access = YOKE_DIRECT, .mode = YOKE_UPDATE, .data = &array, .slots = 1}};
    const yoke_signature *loops[] = {&(yoke_signature){"add", &space, {1, 1, 1}, 1, args},
                                     &(yoke_signature){"scale", &space, {1, 1, 1}, 1, args}};
    const yoke_source *source = &(yoke_source){
        "k.c", "/", "void add(int *u) { *u += 1; } void scale(int *u) { *u *= 10; }"};
    const yoke_task tasks[] = {
        {{{0, 0, 0}, {1, 1, 2}}, 0}, {{{0, 0, 0}, {1, 1, 4}}, 1}, {{{0, 0, 2}, {1, 1, 2}}, 0}};
    const yoke_region all = {.count = {1, 1, 4}, .stride = {0, 0, 1}};

    void *library = dlopen(BUILD_FOLDER "/lib/yoke/cpu.so", RTLD_NOW | RTLD_NODELETE);
    const yoke_plugin *cpu = ((const yoke_plugin *(*)(void))dlsym(library, "yoke_plugin_entry"))();
    yoke_error error;
    yoke_device *device = open_plainly(cpu);
    yoke_buffer *buffer;
    int32_t values[] = {1, 2, 3, 4};
    yoke_kernel *kernel = build(
        cpu, device, &(yoke_unit){&(yoke_code){.source_count = 1, .sources = &source}, 2, loops});
    assert_int_equal(cpu->allocate(device, &array, &buffer, &error), YOKE_OK);
    assert_int_equal(cpu->unpack(device, buffer, &all, values, &error), YOKE_OK);
    const yoke_work work = {.kernel = kernel,
                            .schedule = &(yoke_schedule){1, 1, (int64_t[]){0, 3}, tasks},
                            .seconds = &(double){0}};
    const yoke_launch launch = {&work, NULL, (yoke_binding[]){{.data = buffer}, {.data = buffer}}};
    assert_int_equal(cpu->launch(device, &launch, &error), YOKE_OK);
    assert_int_equal(cpu->pack(device, buffer, &all, values, &error), YOKE_OK);
    assert_memory_equal(values, ((int32_t[]){20, 30, 31, 41}), sizeof values);
    cpu->release(device, buffer);
    cpu->unload(device, kernel);
    cpu->close(device);
    dlclose(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(what_is_no_usable_plugin_gets_a_clear_error),
        cmocka_unit_test(an_optional_device_may_be_missing_and_an_older_table_runs),
        SCRATCH_TEST(the_devices_command_says_why_a_plugin_is_unusable),
        SCRATCH_TEST(the_threads_follow_the_affinity_mask),
        cmocka_unit_test(one_launch_interleaves_the_loops_of_a_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
