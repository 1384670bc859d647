#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/compare/compare.h"
#include "cli/conform/conform.h"
#include "cli/crash.h"
#include "cli/devices.h"
#include "cli/new.h"
#include "cli/plan.h"
#include "cli/report.h"
#include "cli/stopping.h"

/* The ranks join after this, since the settings say how. */
static yoke_status configure(const struct session *session, struct options *options, int argc,
                             char **argv)
{
    YOKE_TRY(options_parse(argc, argv, options, session->error));
    if (options->command > COMMAND_COMPILE && options->command != COMMAND_DEVICES)
        return YOKE_OK;
    if (options->command == COMMAND_RUN)
        stopping_listen(session->engine);
    return session_configure(session);
}

static double setup_seconds(const struct session *session)
{
    return seconds_now() - session->started - yoke_get_report(session->engine)->compile_seconds;
}

static yoke_status sum_up(const struct session *session, struct timing timing)
{
    YOKE_TRY(checked(session, yoke_gather_reports(session->engine)));
    if (!timing.has_stopped && report_merits_measuring(session->engine))
        YOKE_TRY(checked(session, yoke_measure_bandwidth(session->engine)));
    if (session->rank > 0)
        return YOKE_OK;
    terminal_clear_bar(session->terminal);
    if (session->options->shows_picture)
        picture_show(session->terminal->last_picture);
    if (!report_print(session->engine, timing, stderr))
        return OUT_OF_MEMORY(session->error);
    terminal_list_files(session->terminal);
    const struct output *report = &session->options->report;
    return report->path ? report_write(session->engine, timing, report, session->error) : YOKE_OK;
}

static yoke_status set_up(const struct session *session, yoke_step **program)
{
    const struct options *options = session->options;
    yoke_engine *engine = session->engine;
    const double time_left = fmax(options->time_limit - (seconds_now() - session->started), 0);
    YOKE_TRY(checked(session, yoke_set_time_limit(engine, time_left)));
    YOKE_TRY(
        session_load(session, &(struct case_outputs){.prints = session->terminal->out}, program));
    if (options->restart)
        YOKE_TRY(checked(session, yoke_restart(engine, *program, options->restart)));
    if (options->trace.path)
        YOKE_TRY(checked(session, yoke_start_trace(engine)));
    return checked(session, yoke_prepare(*program));
}

static yoke_status run(const struct session *session)
{
    const char *trace = session->options->trace.path;
    yoke_step *program;
    YOKE_TRY(set_up(session, &program));
    stopping_end_set_up();
    struct timing timing = {.setup = setup_seconds(session)};
    const yoke_status ending = session_run(session, program, &timing.program);
    if (ending != YOKE_STOPPED)
        YOKE_TRY(ending);
    timing.has_stopped = ending == YOKE_STOPPED;
    YOKE_TRY(sum_up(session, timing));
    if (trace)
        YOKE_TRY(checked(session, yoke_write_trace(session->engine, trace)));
    return ending;
}

static yoke_status generate(const struct session *session)
{
    const struct options *options = session->options;
    FILE *out = session->terminal->out;
    yoke_step *step;
    YOKE_TRY(
        case_load(session->engine, &(struct case_outputs){.prints = out}, &step, session->error));
    if (options->loop)
        YOKE_TRY(checked(session, yoke_find_loop(session->engine, options->loop, &step)));
    if (options->command == COMMAND_EMIT)
        return checked(session, yoke_emit(session->engine, step, options->plugin, out));
    YOKE_TRY(checked(session, yoke_compile(session->engine, step, options->plugin, options->arch,
                                           options->ranks)));
    return sum_up(session, (struct timing){.setup = setup_seconds(session)});
}

static yoke_status obey(const struct session *session)
{
    switch (session->options->command) {
    case COMMAND_RUN:
        return run(session);
    case COMMAND_PLAN:
        return plan(session);
    case COMMAND_COMPARE:
        return compare(session);
    case COMMAND_EMIT:
    case COMMAND_COMPILE:
        return generate(session);
    case COMMAND_CONVERT:
        return checked(session, yoke_convert_mesh(session->engine, session->options->files[0],
                                                  session->options->files[1]));
    case COMMAND_CONFORM:
        return conform(session);
    case COMMAND_NEW:
        return session->rank == 0 ? start_from_example(session) : YOKE_OK;
    case COMMAND_DEVICES:
        return checked(session,
                       yoke_list_devices(session->engine, devices_print, session->terminal->out));
    case COMMAND_VERSION:
        fprintf(session->terminal->out, "yoke %s\n", yoke_version());
        return YOKE_OK;
    default:
        fputs(usage, session->terminal->out);
        return YOKE_OK;
    }
}

static yoke_status take_part(const struct session *session)
{
    const struct options *options = session->options;
    YOKE_TRY(terminal_open(session->terminal, session->engine, session->rank, session->error));
    if (session->rank == 0)
        YOKE_TRY(output_check_pair(&options->report, &options->trace, session->error));
    YOKE_TRY(obey(session));
    if (fflush(session->terminal->out) != 0 || ferror(session->terminal->out))
        return YOKE_FAIL(session->error, YOKE_FAILED, "cannot write to standard output: %s",
                         strerror(errno));
    return YOKE_OK;
}

/* All ranks know of a stop already, and it is no failure. */
static yoke_status take_part_together(const struct session *session)
{
    const yoke_status status = take_part(session);
    YOKE_TRY(agreed(session, status == YOKE_STOPPED ? YOKE_OK : status));
    return status;
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

static void prepare_process(void)
{
    /* A closed stream's number would go to the next file opened, and printed lines with it. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    /* So that a limit on file size is an error with a message. */
    signal(SIGXFSZ, SIG_IGN);
    /* Likewise a closed pipe, as when Ctrl-C has ended a `tee`. Compilers would inherit SIG_IGN. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    /* By default GNU OpenMP's idle threads spin for milliseconds, which on busy cores slows a run
     * tenfold. It reads this when a plugin loads it. */
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "2000", 0);
}

static int exit_status(yoke_status status)
{
    if (status == YOKE_STOPPED)
        return EXIT_STOPPED;
    return status == YOKE_OK ? 0 : status == YOKE_INVALID ? 2 : 1;
}

/* Memory can run out between loops and files too, and then the whole case is too large. */
static void name_input(const struct options *options, yoke_error *error)
{
    if (options->files && *options->files && !strstr(error->message, *options->files) &&
        !strstr(error->message, "loop '"))
        yoke_error_prefix(error, "%s", *options->files);
}

int main(int argc, char **argv)
{
    prepare_process();
    struct options options = {0};
    struct terminal terminal = {0};
    yoke_error error = {""};
    struct session session = {&options, &terminal, &error, .started = seconds_now()};
    yoke_status status = checked(&session, yoke_open(&session.engine));
    if (status == YOKE_OK) {
        terminal_listen(&terminal, session.engine);
        status = agreed(&session, configure(&session, &options, argc, argv));
        yoke_rank(session.engine, &session.rank, &session.ranks);
        crash_catch(&session);
    }
    if (status == YOKE_OK)
        status = stopping_explain(take_part_together(&session), &error);
    terminal_close(&terminal);
    if (status == YOKE_NO_MEMORY)
        name_input(&options, &error);
    if (status != YOKE_OK && session.rank == 0)
        fprintf(stderr, "yoke: %s\n", error.message);
    if (status == YOKE_STOPPED && session.rank == 0)
        stopping_advise(session.engine);
    stopping_listen(NULL);
    crash_release();
    yoke_close(session.engine);
    options_free(&options);
    return exit_status(status);
}
