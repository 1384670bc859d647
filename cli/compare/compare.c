#include "cli/compare/compare.h"

#include "cli/compare/run.h"
#include "cli/compare/show.h"

/* Ranks with different numbers of runs would wait for each other for ever. They compare the sizes
 * of their sets whenever they meet, so these two serve as a check. */
static yoke_status check_ranks(const struct session *session, const struct results *results)
{
    if (yoke_add_set(session->engine, "variants", results->count) == YOKE_OK &&
        yoke_add_set(session->engine, "rounds", session->options->rounds) == YOKE_OK &&
        yoke_agree(session->engine, YOKE_OK, NULL) == YOKE_OK)
        return YOKE_OK;
    return YOKE_FAIL(session->error, YOKE_INVALID,
                     "all ranks need the same --rounds, and the same number of --variants");
}

/* The quick checks of all come first, so that a misspelt name does not wait for a mesh. */
static yoke_status check_variants(const struct session *session, struct results *results)
{
    for (enum extent extent = TO_DEVICES; extent <= TO_PREPARED; extent++)
        for (EACH_VARIANT(variant, results))
            YOKE_TRY(run_variant(session, &(struct run){results, variant, .extent = extent}));
    return YOKE_OK;
}

/* Tracing changes no modelled time, but it slows a real device, which any other rank may have. */
static bool is_slowed_by_tracing(const struct results *results, const struct variant *variant)
{
    bool has_real = results->ranks > 1;
    for (int i = 0; i < variant->device_count; i++)
        has_real |= !variant->devices[i].is_simulated;
    return has_real;
}

static yoke_status run_all(const struct session *session, struct results *results)
{
    const int rounds = session->options->rounds, count = results->count;
    double runs = (double)rounds * count;
    for (EACH_VARIANT(variant, results))
        runs += is_slowed_by_tracing(results, variant);
    struct run run = {results, .extent = TO_THE_END, .progress_share = 1 / runs};
    /* Every other round goes backwards, so that a machine that drifts favours none. */
    for (run.round = 1; run.round <= rounds; run.round++)
        for (int turn = 0; turn < count; turn++) {
            run.variant = &results->variants[run.round % 2 ? turn : count - 1 - turn];
            run.is_traced = run.round == 1 && !is_slowed_by_tracing(results, run.variant);
            YOKE_TRY(run_variant(session, &run));
            run.progress += run.progress_share;
        }
    run.round = 0;
    run.is_traced = true;
    for (EACH_VARIANT(variant, results)) {
        if (!is_slowed_by_tracing(results, variant))
            continue;
        run.variant = variant;
        YOKE_TRY(run_variant(session, &run));
        run.progress += run.progress_share;
    }
    return YOKE_OK;
}

static yoke_status give_verdict(const struct results *results, yoke_error *error)
{
    yoke_status status = YOKE_OK;
    yoke_error_set(error,
                   "the results differ from those of '%s' in round 1:", results->variants[0].name);
    for (EACH_VARIANT(variant, results))
        if (variant->difference) {
            yoke_error_append(error, "\n  variant '%s' %s", variant->name, variant->difference);
            status = YOKE_FAILED;
        }
    return status;
}

static yoke_status present(const struct session *session, struct results *results)
{
    const struct options *options = session->options;
    results_sum_up(results);
    if (!show_text(results, session->terminal->out))
        return OUT_OF_MEMORY(session->error);
    fflush(session->terminal->out);
    if (!results->printed || !*results->printed)
        terminal_warn(session->terminal, "the case prints nothing, so no result was checked; it "
                                         "needs a print step that comes due");
    YOKE_TRY(output_write(&options->csv, show_csv, results, session->error));
    YOKE_TRY(output_write(&options->html, show_page, results, session->error));
    fprintf(stderr, "wrote %s, %s\n", options->csv.path, options->html.path);
    return give_verdict(results, session->error);
}

static yoke_status conduct(const struct session *session, struct results *results)
{
    const struct options *options = session->options;
    yoke_status status = results_begin(results, options, session->ranks, session->error);
    if (status == YOKE_OK && session->rank == 0)
        status = output_check_pair(&options->csv, &options->html, session->error);
    YOKE_TRY(agreed(session, status));
    if (session->ranks > 1)
        YOKE_TRY(check_ranks(session, results));
    YOKE_TRY(check_variants(session, results));
    YOKE_TRY(run_all(session, results));
    return session->rank == 0 ? present(session, results) : YOKE_OK;
}

yoke_status compare(const struct session *session)
{
    struct results results;
    const yoke_status status = conduct(session, &results);
    results_free(&results);
    return status;
}
