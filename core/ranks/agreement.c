/* How a failure on one rank becomes that of all, and so does its wish to stop. */
#include <time.h>
#include <xxhash.h>

#include "core/ranks/post.h"
#include "core/ranks/process.h"
#include "core/ranks/relay.h"
#include "core/ranks/world.h"

/* Seconds that a rank which has failed waits for the others before it raises the alarm. */
#define PATIENCE 0.2

/* The first terms of an agreement. The rest carry a small reduction, which so needs no message of
 * its own. */
enum {
    SPEAKER, /* the lowest rank that has failed, or else that leaves, or else that calls a halt */
    FARTHEST_ARRIVAL,
    LEAST_HASH, /* of a failure, or else of the history */
    GREATEST_HASH,
    WARNER, /* the lowest rank that holds warnings */
    CARRIED,
    TERMS = 16
};

yoke_status mpi_check(int code, const char *call, yoke_error *error)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    if (code == MPI_SUCCESS)
        return YOKE_OK;
    MPI_Error_string(code, text, &length);
    return YOKE_FAIL(error, YOKE_FAILED, "%s failed: %s", call, text);
}

yoke_status ranks_check(struct ranks *ranks)
{
    const struct world *world = ranks->world;
    if (!world || !world->has_parted)
        return YOKE_OK;
    *ranks->error = world->verdict.cause;
    return world->verdict.status;
}

void ranks_note(struct ranks *ranks, const char *format, ...)
{
    if (!ranks->world)
        return;
    char note[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(note, sizeof note, format, values);
    va_end(values);
    ranks->history = XXH3_64bits_withSeed(note, strlen(note), ranks->history);
}

/* The same on all ranks if they have come the same way, to the same end. */
static int64_t hash_arrival(const struct ranks *ranks, yoke_status status, enum arrival arrival)
{
    if (arrival == ARRIVES_TO_LEAVE)
        return 0;
    if (status == YOKE_OK)
        return (int64_t)XXH3_64bits_withSeed(&arrival, sizeof arrival, ranks->history);
    const char *message = ranks->error->message;
    const uint64_t place =
        ranks->is_torn ? ~(uint64_t)ranks->rank : 8 * (uint64_t)ranks->steps + arrival;
    return (int64_t)XXH3_64bits_withSeed(message, strlen(message), place);
}

static void describe_arrival(const struct ranks *ranks, yoke_status status, enum arrival arrival,
                             struct term terms[TERMS])
{
    const bool leaves = arrival == ARRIVES_TO_LEAVE;
    const int64_t hash = hash_arrival(ranks, status, arrival);
    const int64_t turn = ranks->rank + (leaves ? ranks->size : 0);
    terms[SPEAKER] = (struct term){WHOLE_MIN, {status == YOKE_OK ? NOBODY : turn}};
    terms[FARTHEST_ARRIVAL] = (struct term){WHOLE_MAX, {status == YOKE_OK ? 0 : arrival}};
    terms[LEAST_HASH] = (struct term){WHOLE_MIN, {hash}};
    terms[GREATEST_HASH] = (struct term){WHOLE_MAX, {hash}};
    terms[WARNER] = (struct term){WHOLE_MIN, {relay_holder(ranks)}};
}

static yoke_status wait_or_alarm(struct ranks *ranks, MPI_Request *request, struct post *alarms)
{
    int is_done = false;
    for (const double start = MPI_Wtime(); !is_done && MPI_Wtime() - start < PATIENCE;) {
        MPI_TRY(ranks->error, MPI_Test, request, &is_done, MPI_STATUS_IGNORE);
        if (!is_done)
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    return is_done ? YOKE_OK : alarm_raise(ranks, alarms);
}

static yoke_status meet(struct ranks *ranks, struct term terms[TERMS], struct post *alarms)
{
    const struct world *world = ranks->world;
    MPI_Request request = MPI_REQUEST_NULL;
    yoke_status status = mpi_check(MPI_Iallreduce(MPI_IN_PLACE, terms, TERMS, world->term,
                                                  world->combine, world->comm, &request),
                                   "MPI_Iallreduce", ranks->error);
    if (status == YOKE_OK && alarms)
        status = wait_or_alarm(ranks, &request, alarms);
    MPI_TRY(ranks->error, MPI_Wait, &request, MPI_STATUS_IGNORE);
    return status == YOKE_OK ? relay_deliver(ranks, terms[WARNER].whole) : status;
}

static bool are_alike(const struct term terms[TERMS])
{
    return terms[LEAST_HASH].whole == terms[GREATEST_HASH].whole;
}

static yoke_status part_for_differing(struct ranks *ranks)
{
    struct world *world = ranks->world;
    world->verdict = (struct verdict){
        YOKE_INVALID,
        {"the ranks were given different cases: up to here, their sets, maps, fields, loops or "
         "programs differ, or the order of their calls"}};
    world->has_parted = true;
    world->came_from = ARRIVES_TO_WORK;
    return posts_drain(ranks);
}

static yoke_status hear_verdict(struct ranks *ranks, yoke_status own, enum arrival arrival,
                                const struct term terms[TERMS])
{
    struct world *world = ranks->world;
    const int speaker = (int)(terms[SPEAKER].whole % ranks->size);
    const bool is_alike = are_alike(terms);
    const enum arrival farthest = (enum arrival)terms[FARTHEST_ARRIVAL].whole;
    world->verdict = (struct verdict){own, *ranks->error};
    MPI_TRY(ranks->error, MPI_Bcast, &world->verdict, sizeof world->verdict, MPI_BYTE, speaker,
            world->comm);
    if (!is_alike)
        yoke_error_prefix(&world->verdict.cause, "rank %d", speaker);
    world->has_parted = farthest == ARRIVES_TO_LEAVE || (!is_alike && farthest > ARRIVES_AT_POINT);
    world->came_from = arrival < farthest ? farthest : ARRIVES_TO_WORK;
    YOKE_TRY(posts_drain(ranks));
    return world->has_parted ? YOKE_OK : alarm_arm(ranks);
}

static bool is_call_for_halt(const struct ranks *ranks, const struct term terms[TERMS])
{
    return terms[SPEAKER].whole != NOBODY && terms[SPEAKER].whole >= 2L * ranks->size;
}

/* Each caller has raised the alarm, and none of those may be left to wake a rank later. */
static yoke_status hear_halt(struct ranks *ranks, bool has_called, struct post *alarms)
{
    const struct world *world = ranks->world;
    struct term terms[] = {{WHOLE_SUM, {has_called}}, {WHOLE_MAX, {ranks->halt.passed}}};
    MPI_TRY(ranks->error, MPI_Allreduce, MPI_IN_PLACE, terms, 2, world->term, world->combine,
            world->comm);
    ranks->halt.at = terms[1].whole;
    ranks->halt.is_agreed = true;
    YOKE_TRY(alarm_take(ranks, terms[0].whole - has_called));
    return post_await_all(alarms);
}

/* Ends a meeting that has had this status. A failure is that of all ranks. */
static yoke_status adjourn(struct ranks *ranks, yoke_status status, yoke_status own,
                           enum arrival arrival, const struct term terms[TERMS])
{
    struct world *world = ranks->world;
    const bool has_speaker = terms[SPEAKER].whole != NOBODY;
    world->is_passing_up = status != YOKE_OK ||
                           (!is_call_for_halt(ranks, terms) && (has_speaker || !are_alike(terms)));
    if (!world->is_passing_up)
        return YOKE_OK;
    if (status == YOKE_OK)
        status = has_speaker ? hear_verdict(ranks, own, arrival, terms) : part_for_differing(ranks);
    if (status != YOKE_OK) {
        world->verdict = (struct verdict){status, *ranks->error};
        world->has_parted = true;
        mpi_abandon();
    }
    *ranks->error = world->verdict.cause;
    return world->verdict.status;
}

static struct post room_for_alarms(const struct ranks *ranks)
{
    return (struct post){
        .requests = ranks->world->raised, .capacity = ranks->size, .borrows = true};
}

static yoke_status agree_once(struct ranks *ranks, yoke_status own, enum arrival arrival,
                              struct term terms[TERMS])
{
    struct post alarms = room_for_alarms(ranks);
    describe_arrival(ranks, own, arrival, terms);
    yoke_status status = meet(ranks, terms, own == YOKE_OK ? NULL : &alarms);
    if (status == YOKE_OK && is_call_for_halt(ranks, terms))
        status = hear_halt(ranks, false, &alarms);
    status = adjourn(ranks, status, own, arrival, terms);
    post_free(&alarms);
    return status;
}

/* A rank that calls a halt has not come for this agreement, so it is held again. */
static yoke_status agree(struct ranks *ranks, yoke_status own, enum arrival arrival,
                         struct term terms[TERMS])
{
    struct term given[TERMS];
    memcpy(given, terms, sizeof given);
    YOKE_TRY(agree_once(ranks, own, arrival, terms));
    if (!is_call_for_halt(ranks, terms))
        return YOKE_OK;
    memcpy(terms, given, sizeof given);
    return agree_once(ranks, own, arrival, terms);
}

yoke_status agreement_answer(struct ranks *ranks)
{
    YOKE_TRY(ranks_check(ranks));
    return agree_once(ranks, YOKE_OK, ARRIVES_TO_WORK, (struct term[TERMS]){{0}});
}

yoke_status ranks_call_halt(struct ranks *ranks)
{
    if (!ranks->world) {
        ranks->halt.at = ranks->halt.passed;
        ranks->halt.is_agreed = true;
        return YOKE_OK;
    }
    struct term terms[TERMS] = {{0}};
    struct post alarms = room_for_alarms(ranks);
    YOKE_TRY(ranks_check(ranks));
    /* If the alarm can't be raised, that is a failure for all to hear of. */
    const yoke_status own = alarm_raise(ranks, &alarms);
    describe_arrival(ranks, own, ARRIVES_TO_WORK, terms);
    if (own == YOKE_OK)
        terms[SPEAKER].whole = 2L * ranks->size + ranks->rank;
    yoke_status status = meet(ranks, terms, NULL);
    if (status == YOKE_OK && is_call_for_halt(ranks, terms))
        status = hear_halt(ranks, true, &alarms);
    status = adjourn(ranks, status, own, ARRIVES_TO_WORK, terms);
    post_free(&alarms);
    return status;
}

/* The callers of a rank that only heard of a failure put their own context before its message. That
 * is taken off where this rank has come as far up as the one that failed. */
static yoke_status pass_up(struct ranks *ranks, yoke_status status, enum arrival arrival)
{
    struct world *world = ranks->world;
    if (world->came_from == ARRIVES_TO_WORK)
        return status;
    *ranks->error = world->verdict.cause;
    if (arrival >= world->came_from)
        world->came_from = ARRIVES_TO_WORK;
    return world->verdict.status;
}

static yoke_status arrive(struct ranks *ranks, yoke_status status, enum arrival arrival)
{
    struct world *world = ranks->world;
    if (!world)
        return status;
    if (status != YOKE_OK && (world->is_passing_up || world->has_parted))
        status = pass_up(ranks, status, arrival);
    else if (world->has_parted)
        status = ranks_check(ranks);
    else
        status = agree(ranks, status, arrival, (struct term[TERMS]){{0}});
    world->is_passing_up &= arrival < ARRIVES_FROM_CALL;
    return status;
}

yoke_status agreement_open(struct ranks *ranks)
{
    return arrive(ranks, YOKE_OK, ARRIVES_TO_WORK);
}

yoke_status ranks_agree(struct ranks *ranks, yoke_status status)
{
    return arrive(ranks, status, ARRIVES_AT_POINT);
}

yoke_status ranks_conclude(struct ranks *ranks, yoke_status status)
{
    return arrive(ranks, status, ARRIVES_FROM_CALL);
}

yoke_status ranks_conclude_for_host(struct ranks *ranks, yoke_status status)
{
    return arrive(ranks, status, ARRIVES_FROM_HOST);
}

void agreement_leave(struct ranks *ranks)
{
    const yoke_error last = *ranks->error;
    yoke_error_set(ranks->error, "it closed its engine while other ranks went on");
    if (*last.message)
        yoke_error_append(ranks->error, "; its last message was: %s", last.message);
    arrive(ranks, YOKE_FAILED, ARRIVES_TO_LEAVE);
    *ranks->error = last;
}

yoke_status ranks_reduce(struct ranks *ranks, struct term *terms, int64_t count)
{
    const struct world *world = ranks->world;
    if (!world)
        return YOKE_OK;
    YOKE_TRY(ranks_check(ranks));
    struct term all[TERMS] = {{0}};
    const int64_t carried = count <= TERMS - CARRIED ? count : 0;
    for (int64_t i = 0; i < carried; i++)
        all[CARRIED + i] = terms[i];
    YOKE_TRY(agree(ranks, YOKE_OK, ARRIVES_TO_WORK, all));
    for (int64_t i = 0; i < carried; i++)
        terms[i] = all[CARRIED + i];
    if (carried < count)
        MPI_TRY(ranks->error, MPI_Allreduce, MPI_IN_PLACE, terms, (int)count, world->term,
                world->combine, world->comm);
    return YOKE_OK;
}
