#include "cli/compare/run.h"

#include <stdlib.h>

#include "cli/compare/variant.h"
#include "yoke_stream.h"

struct attempt {
    const struct run *run;
    struct session session;
    struct case_outputs outputs;
    char *printed;
    size_t printed_size;
};

/* Each of a variant's engines would give the same warnings. */
static void warn_once(const char *text, void *context)
{
    const struct attempt *attempt = context;
    struct variant *variant = attempt->run->variant;
    const char *shown = variant->warnings ? variant->warnings : "";
    yoke_error warning;
    char *longer;
    yoke_error_set(&warning, "variant '%s': %s", variant->name, text);
    if (strstr(shown, warning.message))
        return;
    terminal_warn(attempt->session.terminal, warning.message);
    if (asprintf(&longer, "%s%s\n", shown, warning.message) >= 0) {
        free(variant->warnings);
        variant->warnings = longer;
    }
}

static void show_progress(double done, void *context)
{
    const struct attempt *attempt = context;
    terminal_draw_bar(attempt->session.terminal,
                      attempt->run->progress + done * attempt->run->progress_share);
}

static yoke_status configure(struct attempt *attempt)
{
    const struct session *session = &attempt->session;
    const char *name = attempt->run->variant->name;
    yoke_on_warning(session->engine, warn_once, attempt);
    if (session->terminal->wants_bar)
        yoke_on_progress(session->engine, show_progress, attempt);
    attempt->outputs.omits_files = !session->options->writes_case_files;
    attempt->outputs.prints = yoke_stream_open(&attempt->printed, &attempt->printed_size);
    if (!attempt->outputs.prints)
        return OUT_OF_MEMORY(session->error);
    YOKE_TRY(session_configure(session));
    return attempt->run->extent == TO_DEVICES ? variant_apply_to_machine(name, session)
                                              : variant_apply(name, session);
}

static yoke_status survey(const struct session *session, struct variant *variant)
{
    YOKE_TRY(checked(session, yoke_start_devices(session->engine)));
    YOKE_TRY(variant_check_machine(variant->name, session));
    variant->problem = variant_problem(session->engine);
    if (!variant->problem || !results_note_devices(variant, session->engine))
        return OUT_OF_MEMORY(session->error);
    return YOKE_OK;
}

static void note_case(const struct attempt *attempt)
{
    struct results *results = attempt->run->results;
    const double usual = printed_usual_tolerance(attempt->session.engine);
    if (results->options->tolerance < 0 && usual > results->agreement.tolerance)
        results->agreement.tolerance = usual;
    results->has_omitted_files |= attempt->outputs.has_omitted;
}

/* A difference is a result, and no failure. */
static yoke_status check_printed(const struct attempt *attempt, bool *agrees)
{
    struct results *results = attempt->run->results;
    struct variant *variant = attempt->run->variant;
    yoke_error *error = attempt->session.error;
    if (!attempt->printed || fflush(attempt->outputs.prints) != 0 ||
        ferror(attempt->outputs.prints))
        return OUT_OF_MEMORY(error);
    *agrees = true;
    if (!results->printed)
        return (results->printed = strdup(attempt->printed)) ? YOKE_OK : OUT_OF_MEMORY(error);
    const yoke_status status = printed_check(attempt->session.engine, attempt->printed,
                                             results->printed, &results->agreement, error);
    if (status != YOKE_FAILED)
        return status;
    *agrees = false;
    if (attempt->run->round > 0)
        yoke_error_prefix(error, "in round %d", attempt->run->round);
    else
        yoke_error_prefix(error, "in its traced run");
    if (!variant->difference && !(variant->difference = strdup(error->message)))
        return OUT_OF_MEMORY(error);
    return YOKE_OK;
}

static yoke_status record(const struct attempt *attempt, double seconds, double trace_origin)
{
    const struct run *run = attempt->run;
    const yoke_engine *engine = attempt->session.engine;
    struct sample sample = results_sample(engine, seconds);
    YOKE_TRY(check_printed(attempt, &sample.agrees));
    if (run->round > 0)
        run->variant->samples[run->round - 1] = sample;
    if (run->is_traced && !timeline_take(&run->variant->timeline, engine, trace_origin,
                                         sample.clock & WALL, &run->results->activities))
        return OUT_OF_MEMORY(attempt->session.error);
    return YOKE_OK;
}

static yoke_status perform(struct attempt *attempt)
{
    const struct session *session = &attempt->session;
    const struct run *run = attempt->run;
    if (run->extent == TO_DEVICES)
        return survey(session, run->variant);
    yoke_step *program;
    YOKE_TRY(session_load(session, &attempt->outputs, &program));
    note_case(attempt);
    /* Modelled time counts the first uploads, and wall time starts after them. */
    if (run->is_traced)
        YOKE_TRY(checked(session, yoke_start_trace(session->engine)));
    const double trace_started = seconds_now();
    YOKE_TRY(checked(session, yoke_prepare(program)));
    if (run->extent == TO_PREPARED)
        return YOKE_OK;
    const double trace_origin = seconds_now() - trace_started;
    double seconds;
    YOKE_TRY(session_run(session, program, &seconds));
    YOKE_TRY(checked(session, yoke_gather_reports(session->engine)));
    return session->rank == 0 ? record(attempt, seconds, trace_origin) : YOKE_OK;
}

yoke_status run_variant(const struct session *outer, const struct run *run)
{
    struct attempt attempt = {run, *outer, .outputs = {0}};
    const struct session *session = &attempt.session;
    yoke_status status = agreed(outer, checked(session, yoke_open(&attempt.session.engine)));
    if (status == YOKE_OK)
        status = agreed(session, configure(&attempt));
    if (status == YOKE_OK)
        status = agreed(session, perform(&attempt));
    yoke_close(session->engine);
    if (attempt.outputs.prints)
        fclose(attempt.outputs.prints);
    free(attempt.printed);
    if (status != YOKE_OK)
        yoke_error_prefix(outer->error, "variant '%s'", run->variant->name);
    return status;
}
