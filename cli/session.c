#include "cli/session.h"

#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

yoke_status checked(const struct session *session, yoke_status status)
{
    if (status != YOKE_OK)
        yoke_error_set(session->error, "%s", yoke_message(session->engine));
    return status;
}

yoke_status agreed(const struct session *session, yoke_status status)
{
    return checked(session, yoke_agree(session->engine, status, session->error->message));
}

/* A case's folder or its kernels are easily given in its place. */
static yoke_status configure_file(const struct session *session, const char *path)
{
    const yoke_status status = checked(session, yoke_configure_file(session->engine, path));
    if (status != YOKE_INVALID || !*path)
        return status;
    char inside[PATH_MAX + sizeof "/case.cfg"];
    snprintf(inside, sizeof inside, "%s%scase.cfg", path, path[strlen(path) - 1] == '/' ? "" : "/");
    if (access(inside, F_OK) == 0)
        yoke_error_append(session->error, "; did you mean '%s'?", inside);
    else if (fnmatch("*.[ch]", path, 0) == 0)
        yoke_error_set(session->error,
                       "%s is no case file; give the one that names it as its 'source'", path);
    return status;
}

yoke_status session_configure(const struct session *session)
{
    for (const char **file = session->options->files; *file; file++)
        YOKE_TRY(configure_file(session, *file));
    for (const char **assignment = session->options->assignments; *assignment; assignment++)
        YOKE_TRY(checked(session, yoke_configure(session->engine, *assignment)));
    return checked(session, case_claim_keys(session->engine));
}

yoke_status session_load(const struct session *session, struct case_outputs *outputs,
                         yoke_step **program)
{
    YOKE_TRY(checked(session, yoke_start_devices(session->engine)));
    YOKE_TRY(case_load(session->engine, outputs, program, session->error));
    if (!*program)
        return YOKE_FAIL(session->error, YOKE_INVALID,
                         "%s: there is no 'program' to run, here or in another file",
                         session->options->files[0]);
    return YOKE_OK;
}

yoke_status session_run(const struct session *session, yoke_step *program, double *seconds)
{
    const double compiling = yoke_get_report(session->engine)->compile_seconds;
    const double start = seconds_now();
    const yoke_status ending = checked(session, yoke_run_program(program));
    if (ending != YOKE_STOPPED)
        YOKE_TRY(ending);
    YOKE_TRY(checked(session, yoke_wait(session->engine)));
    *seconds =
        seconds_now() - start - (yoke_get_report(session->engine)->compile_seconds - compiling);
    return ending;
}
