#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/case/case.h"
#include "cli/options.h"
#include "cli/report.h"
#include "cli/terminal.h"

struct session {
    struct options options;
    yoke_engine *engine;
    int rank;
    struct terminal terminal;
    double started;
    yoke_error error;
};

/* Passes on the status of a call to the engine, with its message. */
static yoke_status checked(struct session *session, yoke_status status)
{
    if (status != YOKE_OK)
        yoke_error_set(&session->error, "%s", yoke_message(session->engine));
    return status;
}

/* Gives all ranks the status and the message of one that has failed. */
static yoke_status agreed(struct session *session, yoke_status status)
{
    return checked(session, yoke_agree(session->engine, status, session->error.message));
}

/* The ranks join after this, since the settings say how. */
static yoke_status configure(struct session *session, int argc, char **argv)
{
    YOKE_TRY(options_parse(argc, argv, &session->options, &session->error));
    if (session->options.command == COMMAND_HELP || session->options.command == COMMAND_CONVERT)
        return YOKE_OK;
    for (const char **file = session->options.files; *file; file++)
        YOKE_TRY(checked(session, yoke_configure_file(session->engine, *file)));
    for (const char **assignment = session->options.assignments; *assignment; assignment++)
        YOKE_TRY(checked(session, yoke_configure(session->engine, *assignment)));
    return checked(session, case_claim_keys(session->engine));
}

static double setup_seconds(const struct session *session)
{
    return seconds_now() - session->started - yoke_get_report(session->engine)->compile_seconds;
}

static yoke_status sum_up(struct session *session, struct timing timing)
{
    YOKE_TRY(checked(session, yoke_gather_reports(session->engine)));
    if (session->rank > 0)
        return YOKE_OK;
    terminal_clear_bar(&session->terminal);
    if (session->options.shows_picture)
        picture_show(session->terminal.last_picture);
    report_print(session->engine, timing, stderr);
    terminal_list_files(&session->terminal);
    const char *path = session->options.report;
    return path ? report_write(session->engine, timing, path, &session->error) : YOKE_OK;
}

static yoke_status run(struct session *session)
{
    yoke_step *program;
    YOKE_TRY(checked(session, yoke_start_devices(session->engine)));
    YOKE_TRY(case_load(session->engine, session->terminal.out, &program, &session->error));
    if (!program)
        return YOKE_FAIL(&session->error, YOKE_INVALID,
                         "%s: there is no 'program' to run, here or in another file",
                         session->options.files[0]);
    YOKE_TRY(checked(session, yoke_prepare(program)));
    const double setup = setup_seconds(session), start = seconds_now();
    YOKE_TRY(checked(session, yoke_run(program)));
    YOKE_TRY(checked(session, yoke_wait(session->engine)));
    return sum_up(session, (struct timing){setup, seconds_now() - start});
}

static yoke_status generate(struct session *session)
{
    const struct options *options = &session->options;
    yoke_step *step;
    YOKE_TRY(case_load(session->engine, session->terminal.out, &step, &session->error));
    if (options->loop)
        YOKE_TRY(checked(session, yoke_find_loop(session->engine, options->loop, &step)));
    if (options->command == COMMAND_EMIT)
        return checked(session,
                       yoke_emit(session->engine, step, options->plugin, session->terminal.out));
    YOKE_TRY(checked(session, yoke_compile(session->engine, step, options->plugin, options->arch,
                                           options->ranks)));
    return sum_up(session, (struct timing){setup_seconds(session), 0});
}

static void print_device(const yoke_found *found, void *out)
{
    fprintf(out, "%-8s %s%s\n%-8s from %s\n", found->plugin,
            found->device ? "" : "unusable: ", found->device ? found->device : found->problem, "",
            found->path);
}

static yoke_status obey(struct session *session)
{
    switch (session->options.command) {
    case COMMAND_RUN:
        return run(session);
    case COMMAND_EMIT:
    case COMMAND_COMPILE:
        return generate(session);
    case COMMAND_CONVERT:
        return checked(session, yoke_convert_mesh(session->engine, session->options.files[0],
                                                  session->options.files[1]));
    case COMMAND_DEVICES:
        return checked(session,
                       yoke_list_devices(session->engine, print_device, session->terminal.out));
    case COMMAND_VERSION:
        fprintf(session->terminal.out, "yoke %s\n", yoke_version());
        return YOKE_OK;
    default:
        fputs(usage, session->terminal.out);
        return YOKE_OK;
    }
}

static yoke_status take_part(struct session *session)
{
    const char *report = session->options.report;
    YOKE_TRY(terminal_open(&session->terminal, session->engine, session->rank, &session->error));
    if (report && session->rank == 0)
        YOKE_TRY(report_check_path(report, &session->error));
    YOKE_TRY(obey(session));
    if (fflush(session->terminal.out) != 0 || ferror(session->terminal.out))
        return YOKE_FAIL(&session->error, YOKE_FAILED, "cannot write to standard output");
    return YOKE_OK;
}

static void prepare_process(void)
{
    /* A closed stream's number would go to the next file opened, and printed lines with it. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    /* So that a limit on file size is an error with a message. */
    signal(SIGXFSZ, SIG_IGN);
    /* By default GNU OpenMP's idle threads spin for milliseconds, which on busy cores slows a run
     * tenfold. It reads this when a plugin loads it. */
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "2000", 0);
}

int main(int argc, char **argv)
{
    prepare_process();
    struct session session = {.started = seconds_now()};
    yoke_status status = checked(&session, yoke_open(&session.engine));
    if (status == YOKE_OK) {
        terminal_listen(&session.terminal, session.engine);
        status = agreed(&session, configure(&session, argc, argv));
        yoke_rank(session.engine, &session.rank, NULL);
    }
    if (status == YOKE_OK)
        status = agreed(&session, take_part(&session));
    terminal_close(&session.terminal);
    if (status != YOKE_OK && session.rank == 0)
        fprintf(stderr, "yoke: %s\n", session.error.message);
    yoke_close(session.engine);
    options_free(&session.options);
    return status == YOKE_OK ? 0 : status == YOKE_INVALID ? 2 : 1;
}
