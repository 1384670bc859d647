/* Runs that are killed outright. YOKE_TEST_KILLS says how many. */
#include <fnmatch.h>
#include <glob.h>
#include <jansson.h>
#include <png.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/files/dataset.h"
#include "tests/support/command.h"

enum {
    NODES = 200 * 150,
    PASSES = 4, /* of each job */
    MOST_JOBS_A_KILL = 200
};

/* After n passes, each node holds its number and 1 + 2 + ... + n. */
static void write_case(void)
{
    write_text("kernels.c",
               "void start(const long at[2], long *u) { *u = 150 * at[0] + at[1]; }\n"
               "void grow(const long *i, const long *u, long *next) { *next = *u + *i; }\n");
    write_text(
        "case.cfg",
        "source = \"kernels.c\"; constants = { steps = 1; };\n"
        "devices = { cpu = { threads = 1; }; }; sets = { sheet = { shape = [200, 150]; }; };\n"
        "fields = { u = { on = \"sheet\"; type = \"long\"; };\n"
        "  next = { on = \"sheet\"; type = \"long\"; }; };\n"
        "loops = { start = { over = \"sheet\"; args = [\"index\", \"write u\"]; };\n"
        "  grow = { over = \"sheet\"; args = [\"read i\", \"read u\", \"write next\"]; }; };\n"
        "program = (\"start\", { repeat = \"steps\"; counter = \"i\"; do = (\n"
        "  \"grow\", { swap = [\"u\", \"next\"]; }, { save = [\"i\", \"u\"]; to = \"out.h5\"; },\n"
        "  { plot = \"u\"; to = \"out.png\"; }, { checkpoint = \"run.h5\"; }); });");
}

/* Gives the passes that the file's field is whole and right for. */
static int64_t check_values(const char *place)
{
    static int64_t values[NODES];
    int64_t passes = 0;
    yoke_error error;
    if (dataset_read(text("%si", place), YOKE_LONG, 0, 1, &passes, &error) != YOKE_OK ||
        dataset_read(text("%su", place), YOKE_LONG, 0, NODES, values, &error) != YOKE_OK)
        fail_msg("%s", error.message);
    for (int64_t node = 0; node < NODES; node++)
        assert_int_equal(values[node], node + passes * (passes + 1) / 2);
    return passes;
}

static void check_picture(void)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "out.png"));
    image.format = PNG_FORMAT_GRAY;
    void *pixels = malloc((size_t)image.width * image.height);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    free(pixels);
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

enum {
    CHECKPOINT,
    SAVE,
    PICTURE,
    REPORT,
    AIMED_KINDS
};

static const char *const drafts[] = {"run.h5.*.part", "out.h5.*.part", "out.png.*.part",
                                     "report.json.*.part", "out.xdmf.*.part"};

/* Gives the checkpoint's pass. */
static int64_t check_files(void)
{
    const int64_t passes = check_values("run.h5:fields/");
    assert_in_range(check_values("out.h5:"), passes, passes + 1);
    check_picture();
    char *description = read_text("out.xdmf");
    assert_contains(description, "</Xdmf>\n");
    free(description);
    json_t *report = json_load_file("report.json", 0, NULL);
    assert_non_null(json_object_get(report, "loops"));
    json_decref(report);
    for (int i = 0; i < LENGTH(drafts); i++)
        assert_in_range(count_files(drafts[i]), 0, 1);
    return passes;
}

static pid_t start_job(int64_t passes)
{
    return start_program(WORDS(YOKE, "run", "case.cfg", "--restart", "run.h5", "--report",
                               "report.json", "--set", text("constants.steps=%d", (int)passes)),
                         "job");
}

static bool has_ended(pid_t child, int options)
{
    siginfo_t news = {0};
    assert_int_equal(waitid(P_PID, child, &news, WEXITED | WNOWAIT | options), 0);
    return news.si_pid == child && news.si_code != CLD_STOPPED;
}

/* Returns at one of the first few writes to a draft, or when the job has ended. */
static void await_writing(pid_t child, int watcher, const char *draft, int64_t writes)
{
    _Alignas(struct inotify_event) char events[4096];
    while (!has_ended(child, WNOHANG)) {
        poll(&(struct pollfd){watcher, POLLIN, 0}, 1, 10);
        const ssize_t size = read(watcher, events, sizeof events);
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            if (event->len > 0 && fnmatch(draft, event->name, 0) == 0 && writes-- == 0)
                return;
            at += sizeof *event + event->len;
        }
    }
}

/* Kills a job that is writing this draft, or with NULL after a part of `seconds`. Gives false if
 * that came too late. The job is frozen first, so the draft that is seen is the one that it leaves.
 */
static bool kill_job(int64_t passes, const char *draft, double seconds, uint64_t *seed)
{
    const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_true(inotify_add_watch(watcher, ".", IN_MODIFY) >= 0);
    const pid_t child = start_job(passes);
    if (draft)
        await_writing(child, watcher, draft, random_below(seed, draft == drafts[REPORT] ? 1 : 3));
    else
        usleep(random_below(seed, (int64_t)(1e6 * seconds)));
    kill(child, SIGSTOP);
    const bool is_hit = !has_ended(child, WSTOPPED) && (!draft || count_files(draft) > 0);
    kill(child, SIGKILL);
    const struct outcome outcome = finish_program(child, "job");
    if (outcome.status != 0 && outcome.status != 128 + SIGKILL)
        fail_msg("%s", outcome.err);
    close(watcher);
    return is_hit;
}

/* Each job goes on from what the last has left. Every other kill is aimed at a file. */
static void the_last_good_files_always_open(void **state)
{
    (void)state;
    const char *given = getenv("YOKE_TEST_KILLS");
    const int kills = given ? (int)strtol(given, NULL, 10) : 4;
    write_case();
    assert_prints(RUN_YOKE("run", "case.cfg"), "");
    const double start = clock_seconds();
    assert_prints(finish_program(start_job(1 + PASSES), "job"), "");
    const double seconds = clock_seconds() - start;
    uint64_t seed = 7;
    int64_t passes = check_files();
    int aimed[AIMED_KINDS] = {0}, jobs = 0;
    for (int kill = 0; kill < kills; kill++) {
        const int kind = kill / 2 % AIMED_KINDS;
        bool is_hit = false;
        for (int tries = 0; !is_hit; tries++, jobs++) {
            assert_true(tries < MOST_JOBS_A_KILL);
            is_hit = kill_job(passes + PASSES, kill % 2 ? NULL : drafts[kind], seconds, &seed);
            passes = check_files();
        }
        aimed[kind] += kill % 2 == 0;
    }
    assert_prints(finish_program(start_job(passes + 1), "job"), "");
    assert_int_equal(check_files(), passes + 1);
    assert_int_equal(count_files("*.part"), 0);
    print_message(
        "%d kills in %d jobs; aimed at a checkpoint %d, a save %d, a picture %d, a report %d\n",
        kills, jobs, aimed[CHECKPOINT], aimed[SAVE], aimed[PICTURE], aimed[REPORT]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(the_last_good_files_always_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
