/* Finding OpenCL's devices, and living with its drivers. The first two tests load them first. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

#include "tests/opencl/support.h"
#include "yoke_plugin.h"

#define ON_OPENCL "--set", "devices.x.plugin=opencl"

static void write_case(void)
{
    write_text("kernels.c", "void count(const long *i, long *sum) { *sum = *i; }");
    write_text("case.cfg",
               "source = \"kernels.c\"; sets = { s = { size = 100000; }; };\n"
               "globals = { sum = 0; };\n"
               "loops = { count = { over = \"s\"; args = [\"index\", \"sum sum\"]; }; };\n"
               "program = ( \"count\", { print = [\"sum\"]; } );\n");
}

static void a_default_run_loads_no_opencl_beside_pocl_alone(void **state)
{
    (void)state;
    yoke_engine *engine;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_start_devices(engine));
    assert_non_null(dlopen(BUILD_FOLDER "/lib/yoke/opencl.so", RTLD_LAZY | RTLD_NOLOAD));
    assert_null(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD));
    yoke_close(engine);
}

static void the_program_keeps_its_signal_handlers(void **state)
{
    (void)state;
    struct sigaction before[SIGSYS + 1], after;
    for (int i = 1; i <= SIGSYS; i++)
        sigaction(i, NULL, &before[i]);
    yoke_engine *engine = opencl_engine("", "", "void one(double *x) { *x = 1; }");
    assert_near(result_of(engine, "one"), 1, 0);
    for (int i = 1; i <= SIGSYS; i++) {
        sigaction(i, NULL, &after);
        assert_ptr_equal(after.sa_handler, before[i].sa_handler);
    }
    yoke_close(engine);
}

static int discovered(const char *disguise, const char *const *served)
{
    void *library = dlopen(BUILD_FOLDER "/lib/yoke/opencl.so", RTLD_NOW | RTLD_NODELETE);
    const yoke_plugin *table =
        ((const yoke_plugin *(*)(void))dlsym(library, "yoke_plugin_entry"))();
    int count = -1;
    disguise_as(disguise);
    assert_int_equal(table->discover(served, &count, &(yoke_error){""}), YOKE_OK);
    dlclose(library);
    return count;
}

static void discovery_leaves_out_what_another_plugin_serves(void **state)
{
    (void)state;
    /* With a driver that it does not know, it has to ask the devices. */
    setenv("OCL_ICD_FILENAMES", "libunknown.so", true);
    assert_int_equal(discovered("", WORDS("cpu")), 0);
    assert_int_equal(discovered("", WORDS("cuda")), 1);
    assert_int_equal(discovered("gpu", WORDS("cpu", "cuda", "hip")), 1);
    assert_int_equal(discovered("gpu no-doubles", WORDS("cpu")), 0);
    assert_int_equal(discovered("gpu nvidia", WORDS("cpu", "cuda")), 0);
    assert_int_equal(discovered("gpu nvidia", WORDS("cpu", "hip")), 1);
    assert_int_equal(discovered("gpu amd", WORDS("cpu", "hip")), 0);
    assert_int_equal(discovered("gpu amd", WORDS("cpu", "cuda")), 1);
    write_case();
    disguise_as("gpu");
    const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--set",
                                            "schedule.rules=({ loops = \"*\"; on = \"opencl\"; })");
    assert_prints(outcome, "sum=4999950000\n");
    unsetenv("OCL_ICD_FILENAMES");
    disguise_as("");
    assert_contains(RUN_YOKE("devices").out, "the cpu plugin serves this processor");
}

static void check_unusable(const char *setting, const char *reason)
{
    assert_contains(run_program(WORDS("env", setting, YOKE, "devices")).out, reason);
    assert_prints(run_program(WORDS("env", setting, YOKE, "run", "case.cfg")), "sum=4999950000\n");
    const struct outcome asked =
        run_program(WORDS("env", setting, YOKE, "run", "case.cfg", ON_OPENCL));
    assert_int_equal(asked.status, 1);
    assert_contains(asked.err, reason);
}

static void with_no_loader_or_platform_only_the_device_is_missing(void **state)
{
    (void)state;
    write_case();
    write_text("broken/libOpenCL.so.1", "");
    check_unusable("LD_LIBRARY_PATH=broken", "there is no OpenCL loader");
    check_unusable("OCL_ICD_VENDORS=broken", "finds no platform");
    struct outcome outcome = run_program(
        WORDS("env", "OCL_ICD_VENDORS=broken", YOKE, "emit", "case.cfg", "--plugin", "opencl"));
    assert_contains(outcome.out, "count(yoke_arg0, yoke_arg1);");
    outcome = run_program(
        WORDS("env", "OCL_ICD_VENDORS=broken", YOKE, "compile", "case.cfg", "--plugin", "opencl"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "only for a device that is present");
}

/* Either way round, they may work together or be refused, but not abort. */
static void pocl_and_hiprtc_in_one_process_do_not_abort(void **state)
{
    (void)state;
    static const char preload[] = "LD_PRELOAD=libamd_comgr.so.2";
    write_case();
    if (RUN_YOKE("compile", "case.cfg", "--plugin", "hip").status != 0) {
        print_message("skipped: there is no hipRTC\n");
        skip();
    }
    assert_int_equal(run_program(WORDS("env", preload, YOKE, "devices")).status, 0);
    const struct outcome outcome =
        run_program(WORDS("env", preload, YOKE, "run", "case.cfg", ON_OPENCL));
    if (outcome.status != 0)
        assert_contains(outcome.err, "can't share a process");
    yoke_engine *engine = opencl_engine("", "", "void one(double *x) { *x = 1; }");
    assert_near(result_of(engine, "one"), 1, 0);
    if (yoke_compile(engine, NULL, "hip", "gfx90a", 0) != YOKE_OK)
        assert_contains(yoke_message(engine), "can't share a process");
    yoke_close(engine);
}

/* PoCL's log tells of any machine code that it makes. Its own cache starts empty. */
static void after_compiling_a_run_compiles_nothing(void **state)
{
    (void)state;
    write_case();
    assert_int_equal(RUN_YOKE("compile", "case.cfg", "--plugin", "opencl").status, 0);
    const char *script = "POCL_CACHE_DIR=$PWD/pocl POCL_DEBUG=general \"$0\" run case.cfg --set "
                         "devices.x.plugin=opencl 2>&1 | grep -o 'Built a\\|Using a cached\\|. "
                         "compiled\\|sum=.*' | LC_ALL=C sort -u";
    assert_prints(run_program(WORDS("sh", "-c", script, YOKE)),
                  "0 compiled\nUsing a cached\nsum=4999950000\n");
}

static void wrong_keys_are_refused(void **state)
{
    (void)state;
    static const char *const faults[][2] = {{"devices.x.block=48", "power of two"},
                                            {"devices.x.flags=-no-such", "'flags'"}};
    write_case();
    for (int i = 0; i < LENGTH(faults); i++) {
        const struct outcome outcome =
            RUN_YOKE("run", "case.cfg", ON_OPENCL, "--set", faults[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, faults[i][1]);
    }
    assert_contains(RUN_YOKE("run", "case.cfg", ON_OPENCL, "--set", "devices.x.index=9").err,
                    "no device with index 9");
}

static void a_failing_driver_and_a_full_device_fail_the_run(void **state)
{
    (void)state;
    write_case();
    disguise_as("failing");
    struct outcome outcome = RUN_YOKE("run", "case.cfg", ON_OPENCL);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "clEnqueueNDRangeKernel fails");
    disguise_as("small");
    outcome = RUN_YOKE("run", "case.cfg", ON_OPENCL, "--set",
                       "fields.f={ on = \"s\"; type = \"long\"; dim = 40; }", "--set",
                       "loops.count.args=[\"read f\", \"sum sum\"]");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "in one buffer");
    disguise_as("");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_run_loads_no_opencl_beside_pocl_alone),
        cmocka_unit_test(the_program_keeps_its_signal_handlers),
        SCRATCH_TEST(discovery_leaves_out_what_another_plugin_serves),
        SCRATCH_TEST(with_no_loader_or_platform_only_the_device_is_missing),
        SCRATCH_TEST(after_compiling_a_run_compiles_nothing),
        SCRATCH_TEST(wrong_keys_are_refused),
        SCRATCH_TEST(a_failing_driver_and_a_full_device_fail_the_run),
        SCRATCH_TEST(pocl_and_hiprtc_in_one_process_do_not_abort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
