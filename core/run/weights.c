#include "core/run/weights.h"

#include <math.h>
#include <xxhash.h>

#include "core/engine/engine.h"

/* Hashes of the identities of a rank's working devices, by their numbers; 0 for the rest. */
struct cards {
    uint64_t hashes[DEVICE_LIMIT];
};

static struct cards list_cards(const yoke_engine *engine)
{
    struct cards cards = {{0}};
    for (device_set left = scheduler_working(&engine->scheduler); left; left &= left - 1) {
        const char *identity = machine_device(&engine->machine, first_device(left))->info->identity;
        cards.hashes[first_device(left)] = identity ? XXH3_64bits(identity, strlen(identity)) : 0;
    }
    return cards;
}

static int count_users(const struct cards *ranks, int count, uint64_t card)
{
    int users = 0;
    for (int rank = 0; rank < count; rank++) {
        bool uses = false;
        for (int number = 0; number < DEVICE_LIMIT; number++)
            uses |= ranks[rank].hashes[number] == card;
        users += uses;
    }
    return card ? users : 1;
}

/* Devices that take turns add up their times. It is 0 if a plugin does not tell its bandwidth. */
static yoke_status find_speed(yoke_engine *engine, double *speed)
{
    const struct cards own = list_cards(engine);
    const device_set working = scheduler_working(&engine->scheduler);
    struct cards *all;
    double seconds = 0; /* for a byte on each */
    YOKE_TRY(ALLOCATE(all, engine->ranks.node_size, &engine->error));
    const yoke_status status = ranks_gather_on_node(&engine->ranks, &own, sizeof own, all);
    for (device_set left = working; left && status == YOKE_OK; left &= left - 1) {
        const int number = first_device(left);
        const double bandwidth = machine_device(&engine->machine, number)->info->bandwidth;
        const int users = count_users(all, engine->ranks.node_size, own.hashes[number]);
        seconds += bandwidth > 0 ? users / bandwidth : INFINITY;
    }
    *speed = seconds > 0 ? __builtin_popcountll(working) / seconds : 0;
    free(all);
    return status;
}

/* A given weight and a bandwidth don't compare, so once any rank gives one the rest count as 1. */
static yoke_status find_weight(yoke_engine *engine, double *weight)
{
    const double given = engine->mpi.weight;
    double speed;
    YOKE_TRY(find_speed(engine, &speed));
    struct term terms[] = {{REAL_MAX, {.real = given}}, {REAL_MIN, {.real = speed}}};
    YOKE_TRY(ranks_reduce(&engine->ranks, terms, 2));
    const double most_given = terms[0].real, least_speed = terms[1].real;
    if (most_given > 0)
        *weight = (given > 0 ? given : 1) / fmax(most_given, 1);
    else
        *weight = least_speed > 0 ? speed / least_speed : 1;
    return YOKE_OK;
}

static yoke_status share_out(yoke_engine *engine, double weight)
{
    const int size = engine->ranks.size;
    double *fractions;
    bool are_equal = true;
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, fractions, size + 1, &engine->error));
    YOKE_TRY(ranks_gather(&engine->ranks, &weight, sizeof weight, fractions + 1));
    for (int rank = 1; rank <= size; rank++) {
        are_equal &= fractions[rank] == weight;
        fractions[rank] += fractions[rank - 1];
    }
    for (int rank = 1; rank <= size; rank++)
        fractions[rank] /= fractions[size];
    engine->model.fractions = are_equal ? NULL : fractions;
    return YOKE_OK;
}

yoke_status weights_settle(yoke_engine *engine)
{
    int64_t alignment = engine->model.row_alignment;
    YOKE_TRY(ranks_max(&engine->ranks, &alignment));
    engine->model.row_alignment = (int)alignment;
    engine->loops_laid_out = -1;
    double weight;
    YOKE_TRY(find_weight(engine, &weight));
    return share_out(engine, weight);
}
