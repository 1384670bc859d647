/* From a unit to a kernel: sources, identities, binaries, and faults in the user's code. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>

#include "cli/conform/bytes.h"
#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

enum {
    THREADS = 3,
    RELOADS = 20 /* in each of which files must be left open, for that to be a leak */
};

static const struct scene usual = {.size = USUAL_SIZE};

static struct loop plain_with(int factor)
{
    struct loop loop = plain_loop;
    loop.factor = factor;
    return loop;
}

/* Is empty if the loop is declined. */
static struct bytes source_of(struct trial *trial, const struct form *form)
{
    struct bytes source = {0};
    if (!kernel_is_accepted(trial, kernel_emit(trial, &form->unit, &source)))
        return (struct bytes){trial_allocate(trial, 1), 0};
    return source;
}

static void emit_same(struct trial *trial)
{
    const struct loop *loops[] = {&plain_loop, &totals_loop, &scatter_loop, &plane_loop};
    struct bytes firsts[COUNT(loops)];
    for (int i = 0; i < 2 * COUNT(loops); i++) {
        const struct loop *loop = loops[i % COUNT(loops)];
        trial_scene(trial, "the loop '%s', twice", loop->name);
        const struct bytes source = source_of(trial, kernel_form(trial, loop));
        if (i < COUNT(loops))
            firsts[i] = source;
        bytes_check_equal(trial, firsts[i % COUNT(loops)], source);
    }
}

static void emit_any_size(struct trial *trial)
{
    const struct loop *loops[] = {&plain_loop, &direct_loop, &gather_loop};
    for (int i = 0; i < COUNT(loops); i++) {
        struct form *forms = trial_keep(trial, 2 * sizeof *forms);
        trial_scene(trial, "the loop '%s' over sets of 7 and of 70001", loops[i]->name);
        const struct bytes small = source_of(trial, form_make(trial, &forms[0], loops[i], 7));
        bytes_check_equal(trial, small,
                          source_of(trial, form_make(trial, &forms[1], loops[i], 70001)));
    }
}

static void check_differs(struct trial *trial, const struct form *one, const struct form *other,
                          const char *change)
{
    trial_scene(trial, "two units that differ in %s", change);
    if (bytes_are_equal(source_of(trial, one), source_of(trial, other)) &&
        bytes_are_equal(kernel_identify(trial, &one->code), kernel_identify(trial, &other->code)) &&
        trial->result->verdict != DECLINED)
        trial_fail(trial, "another source or identity", "the same text from `emit` and `identify`");
}

static void emit_differs(struct trial *trial)
{
    const struct form *base = kernel_form(trial, &plain_loop);
    struct form *other = kernel_form(trial, &plain_loop);
    other->factor = 3;
    check_differs(trial, base, other, "the value of a constant");
    other = kernel_form(trial, &plain_loop);
    other->alias.type = YOKE_INT;
    check_differs(trial, base, other, "the type of an alias");
    other = kernel_form(trial, &plain_loop);
    *strrchr(other->text, '+') = '-';
    check_differs(trial, base, other, "one character of the kernel");
    other = kernel_form(trial, &plain_loop);
    *other->name = 'P';
    check_differs(trial, base, other, "the name of the kernel that they call");
}

static void identify_same(struct trial *trial)
{
    if (!OFFERS(trial, identify))
        return;
    const struct bytes first = kernel_identify(trial, &kernel_form(trial, &plain_loop)->code);
    trial_scene(trial, "the same code, twice");
    bytes_check_equal(trial, first, kernel_identify(trial, &kernel_form(trial, &plain_loop)->code));
}

static void identify_headers(struct trial *trial)
{
    static const char *const changes[][2] = {
        {"outer.h", "#include \"inner.h\"\nenum { OUTER = 2 };\n"},
        {"inner.h", "enum { INNER = 2 };\n"}};
    struct loop loop = plain_loop;
    if (!OFFERS(trial, identify) || !OFFERS(trial, compile))
        return;
    loop.preamble = "#include \"outer.h\"\n";
    const struct form *form = kernel_form(trial, &loop);
    bytes_save_text(trial, "outer.h", "#include \"inner.h\"\nenum { OUTER = 1 };\n");
    bytes_save_text(trial, "inner.h", "enum { INNER = 1 };\n");
    for (int i = 0; i < COUNT(changes); i++) {
        trial_scene(trial, "a source includes outer.h, which includes inner.h; %s changes",
                    changes[i][0]);
        const struct bytes identity = kernel_identify(trial, &form->code);
        const struct bytes source = source_of(trial, form);
        bytes_save_text(trial, changes[i][0], changes[i][1]);
        if (bytes_are_equal(identity, kernel_identify(trial, &form->code)) &&
            bytes_are_equal(source, source_of(trial, form)))
            trial_fail(trial, "another identity", "the same text from `identify` and `emit`");
    }
}

static void plain(struct trial *trial)
{
    if (!run_once(trial, &plain_loop, usual, ABOUT_UPDATES))
        trial_fail(trial, "a loop that runs",
                   say(trial, "it was declined: %s", trial->result->came));
}

static void load_several(struct trial *trial)
{
    const struct loop other = plain_with(3);
    if (!kernel_for(trial, &plain_loop) || !run_once(trial, &other, usual, ABOUT_UPDATES))
        return;
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
    const struct bytes binary = kernel_for(trial, &plain_loop)->binary;
    kernel_unload(trial, kernel_for(trial, &other));
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
    call_expect(trial, YOKE_OK, kernel_load(trial, &plain_loop, binary));
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
    kernel_unload(trial, kernel_for(trial, &plain_loop));
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
}

static int count_open_files(void)
{
    int count = 0;
    DIR *files = opendir("/proc/self/fd");
    while (files && readdir(files))
        count++;
    if (files)
        closedir(files);
    return count;
}

static void unloading(struct trial *trial)
{
    const struct bytes binary = kernel_for(trial, &plain_loop)->binary;
    trial_scene(trial, "a kernel is loaded and unloaded %d times", RELOADS);
    for (int i = 0; i < RELOADS; i++) {
        const int before = count_open_files();
        call_expect(trial, YOKE_OK, kernel_load(trial, &plain_loop, binary));
        kernel_unload(trial, kernel_for(trial, &plain_loop));
        if (count_open_files() <= before)
            return;
    }
    trial_fail(trial, "as many open files as before", "more each time");
}

/* A runtime may complain aloud, since the core would never do this. */
static void load_rubbish(struct trial *trial)
{
    static char rubbish[1024] = "This is neither a binary nor a source.\n";
    trial_scene(trial, "a line of English for a binary");
    trial->tolerates_printing = true;
    if (kernel_load(trial, &plain_loop, (struct bytes){rubbish, sizeof rubbish - 1}) == YOKE_OK)
        trial_fail(trial, "a failure", call_outcome(trial, YOKE_OK));
    trial->tolerates_printing = false;
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
}

struct job {
    struct trial *trial;
    pthread_barrier_t *start;
    pthread_t thread;
    const struct form *form;
    struct bytes source, binary;
    FILE *out;
    yoke_status status;
    yoke_error error;
};

static void *compile_job(void *item)
{
    struct job *job = item;
    const struct trial *trial = job->trial;
    pthread_barrier_wait(job->start);
    job->status = trial->table.compile(trial->device->handle, &job->form->unit, job->source.bytes,
                                       job->out, &job->error);
    return NULL;
}

static yoke_status compile_together(struct trial *trial, struct job *jobs)
{
    pthread_barrier_t start;
    yoke_status status = YOKE_OK;
    pthread_barrier_init(&start, NULL, THREADS);
    call_enter(trial, "compile");
    for (struct job *job = jobs; job < jobs + THREADS; job++) {
        job->start = &start;
        if ((errno = pthread_create(&job->thread, NULL, compile_job, job)))
            trial_refuse(trial, YOKE_FAILED,
                         say(trial, "cannot start a thread: %s", strerror(errno)));
    }
    for (struct job *job = jobs; job < jobs + THREADS; job++) {
        pthread_join(job->thread, NULL);
        bytes_close(trial, job->out);
        if (job->status != YOKE_OK) {
            status = job->status;
            trial->error = job->error;
        }
    }
    pthread_barrier_destroy(&start);
    return call_leave(trial, status);
}

static void compile_threads(struct trial *trial)
{
    struct job jobs[THREADS];
    if (!OFFERS(trial, compile))
        return;
    trial_scene(trial, "%d units that differ in a constant, each on its own thread", THREADS);
    for (int i = 0; i < THREADS; i++) {
        const struct loop loop = plain_with(2 + i);
        jobs[i] = (struct job){trial, .form = kernel_form(trial, &loop)};
        kernel_identify(trial, &jobs[i].form->code);
        jobs[i].source = source_of(trial, jobs[i].form);
        jobs[i].out = bytes_open(trial, &jobs[i].binary);
    }
    call_expect(trial, YOKE_OK, compile_together(trial, jobs));
    for (const struct job *job = jobs; job < jobs + THREADS; job++) {
        call_expect(trial, YOKE_OK, kernel_load(trial, &job->form->loop, job->binary));
        run_once(trial, &job->form->loop, usual, ABOUT_UPDATES);
        kernel_unload(trial, kernel_for(trial, &job->form->loop));
    }
}

/* Gives the message, or NULL if the loop is declined. */
static const char *refusal_of(struct trial *trial, const struct probe *probes, const char *text)
{
    const struct loop loop = {"faulty", probes, .preamble = "enum { FIRST };\n\n", .text = text};
    struct bytes binary;
    yoke_status status = kernel_build(trial, &kernel_form(trial, &loop)->unit, &binary);
    if (status == YOKE_OK)
        status = kernel_load(trial, &loop, binary);
    if (status == YOKE_DECLINED && probes->access != YOKE_DIRECT) {
        kernel_is_accepted(trial, status);
        return NULL;
    }
    call_expect(trial, YOKE_INVALID, status);
    return trial->error.message;
}

/* Compilers write "kernels.c:3" or "kernels.c(3)". */
static void check_place(struct trial *trial, const char *message, char line)
{
    static const char file[] = "kernels.c";
    if (!message)
        return;
    for (const char *at = message; (at = strstr(at, file));) {
        at += strlen(file);
        if ((*at == ':' || *at == '(') && at[1] == line && !isdigit((unsigned char)at[2]))
            return;
    }
    trial_fail(trial, say(trial, "a message that names %s:%c", file, line), message);
}

static const struct probe two_floats[] = {DIRECT(READ, FLOAT, 1), DIRECT(WRITE, FLOAT, 1), {0}};

static void syntax_error(struct trial *trial)
{
    trial_scene(trial, "an undeclared name in line 5 of kernels.c, the second of two sources");
    check_place(trial,
                refusal_of(trial, two_floats,
                           "#include <math.h>\n\n"
                           "void faulty(const float *x, float *y)\n{\n    *y = *x + unknown;\n}\n"),
                '5');
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
}

static void misfit(struct trial *trial)
{
    static const struct probe rows[] = {
        MAPPED(READ, FLOAT, 2, TRIPLES), DIRECT(WRITE, FLOAT, 1), {0}};
    static const struct {
        const struct probe *probes;
        const char *parameters, *wanted;
    } misfits[] = {{two_floats, "const int *x, float *y", "const float *, float *"},
                   {two_floats, "float *x, float *y", "const float *, float *"},
                   {two_floats, "float *y", "const float *, float *"},
                   {rows, "const float x[3][4], float *y", "const float [3][2], float *"}};
    for (int i = 0; i < COUNT(misfits); i++) {
        trial_scene(trial, "the kernel in line 3 takes (%s), and the loop gives (%s)",
                    misfits[i].parameters, misfits[i].wanted);
        const char *text = say(trial, "\n\nvoid faulty(%s) { *y = 1; }\n", misfits[i].parameters);
        check_place(trial, refusal_of(trial, misfits[i].probes, text), '3');
    }
}

static void missing_kernel(struct trial *trial)
{
    trial_scene(trial, "the loop calls 'faulty', and no source defines it");
    const char *message =
        refusal_of(trial, two_floats, "void other(const float *x, float *y) { *y = *x; }\n");
    if (message && !strstr(message, "faulty"))
        trial_fail(trial, "a message that names the kernel", message);
}

const struct rule code_rules[] = {
    {"emit.same", emit_same, "device.open", "The same unit gives the same source."},
    {"emit.size", emit_any_size, "emit.same",
     "A loop's code does not depend on the size of a space that is no grid."},
    {"emit.differs", emit_differs, "emit.same",
     "All that a binary depends on is in what `emit` or `identify` writes."},
    {"identify.same", identify_same, "device.open", "The same code gives the same identity."},
    {"identify.headers", identify_headers, "identify.same",
     "`identify` writes the contents of the headers that the sources reach."},
    {"launch.plain", plain, "move.whole",
     "A device builds and launches a loop over a set, whose kernel updates each element's float."},
    {"load.several", load_several, "launch.plain",
     "Each kernel runs its own code, whichever others are loaded or unloaded."},
    {"load.unload", unloading, "load.several", "`unload` gives back what `load` took."},
    {"load.rubbish", load_rubbish, "launch.plain",
     "`load` fails on bytes that are no binary, and leaves the device usable."},
    {"compile.threads", compile_threads, "load.several", "Several threads call `compile` at once."},
    {"compile.error", syntax_error, "launch.plain",
     "A fault in the code is YOKE_INVALID, with a message at the user's file and line."},
    {"compile.misfit", misfit, "compile.error",
     "A kernel that does not fit its loop in count, type, const or inner extent is such a fault."},
    {"compile.missing", missing_kernel, "compile.error",
     "A kernel that no source defines is YOKE_INVALID, with a message that names it."},
    {0}};
