#include "core/check/checked_call.h"

#include "core/calls/call.h"
#include "core/check/comparison.h"
#include "core/check/verdict.h"
#include "core/spread/totals.h"

/* Gives a failure of the machine its loop. A complaint has that already. */
#define TRY_IN_LOOP(attempt, dispatcher)                                 \
    YOKE_TRY_IN(attempt, &(dispatcher)->step.engine->error, "loop '%s'", \
                loop_users_name(&(dispatcher)->loop))

/* No halo travels while it runs, so both runs find the same values and leave the same. */
static yoke_status inspect(struct dispatcher *dispatcher)
{
    const struct loop *loop = &dispatcher->loop;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->form.access == YOKE_GLOBAL)
            YOKE_TRY(totals_settle(arg->data));
    YOKE_TRY(border_enter(&dispatcher->border, call_gateway(dispatcher)));
    YOKE_TRY(examination_take_inputs(dispatcher->examination));
    return examination_run(dispatcher->examination, 0, 0);
}

static yoke_status judge_finding(const struct call *call)
{
    struct ranks *ranks = &call->dispatcher->step.engine->ranks;
    const yoke_finding *finding = &call->dispatcher->examination->inspection.finding;
    return verdict_reach(ranks, finding->flaw ? word_finding(call, finding, ranks->error) : YOKE_OK,
                         complaint_order(finding->flaw == YOKE_FLAW_NOT_FINITE, finding->element));
}

/* A device tells of a fault only when it is waited for. */
static yoke_status run_for_real(struct dispatcher *dispatcher, struct results *results)
{
    YOKE_TRY(results_expect(results));
    YOKE_TRY(call_launch_within_border(dispatcher));
    for (device_set left = site_devices(&dispatcher->site); left; left &= left - 1)
        YOKE_TRY(device_wait(dispatcher->postings[first_device(left)].device,
                             &dispatcher->step.engine->error));
    YOKE_TRY(results_take_actual(results));
    return border_leave(&dispatcher->border, call_gateway(dispatcher));
}

static yoke_status run_and_compare(const struct call *call, struct results *results)
{
    TRY_IN_LOOP(run_for_real(call->dispatcher, results), call->dispatcher);
    return comparison_judge(results, call);
}

yoke_status checked_call(struct dispatcher *dispatcher, int64_t pass)
{
    const struct call call = {dispatcher, pass};
    YOKE_TRY(examination_provide(dispatcher));
    TRY_IN_LOOP(inspect(dispatcher), dispatcher);
    YOKE_TRY(judge_finding(&call));
    struct results results = {.examination = dispatcher->examination};
    const yoke_status status = run_and_compare(&call, &results);
    arena_free(&results.arena);
    return status;
}
