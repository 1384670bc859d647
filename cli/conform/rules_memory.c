/* Allocating and releasing. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/conform/mirror.h"
#include "cli/conform/rules.h"

#define IMPOSSIBLE (INT64_C(1) << 46) /* elements, the most that a set can have */

enum {
    NEIGHBOURS = 96,
    HEAVY = 1 << 20, /* floats */
    BATCH = 16,      /* of such buffers */
    BATCHES = 6      /* in which memory must grow, for that to be a leak and not a pool */
};

/* The memory that a new buffer gets has most likely been another's. */
static void check_halo(struct trial *trial, const yoke_space *space, yoke_type type, int dim)
{
    mirror_draw(trial, space, type, dim);
    tested_tidy(trial);
    const struct mirror *mirror = mirror_create(trial, space, type, dim);
    trial_scene(trial, "a new buffer of %s", mirror_words(trial, mirror));
    const struct parcel *parcel = mirror_fetch(trial, mirror);
    for (int64_t i = 0; i < space->span * dim; i++)
        if (number_load(type, parcel->values, i) != 0 && !space_holds(space, i / dim))
            trial_fail(trial,
                       say(trial, "0 in component %d at position %" PRId64 ", beyond the edge",
                           (int)(i % dim), i / dim),
                       number_words(trial, type, number_load(type, parcel->values, i)));
    tested_tidy(trial);
}

static void halo(struct trial *trial)
{
    static const struct grid grids[] = {{1, {1, 1, 1}, 1}, {1, {1, 1, 37}, 3}, {2, {1, 9, 67}, 1},
                                        {2, {1, 2, 3}, 2}, {3, {5, 6, 7}, 2},  {3, {1, 1, 1}, 1},
                                        {3, {3, 4, 65}, 1}};
    for (int i = 0; i < 4 * COUNT(grids); i++) {
        const yoke_space space = space_of_grid(trial, &grids[i % COUNT(grids)]);
        check_halo(trial, &space, i % 4, 1 + i % 3);
    }
    const yoke_space large = space_of_grid(trial, &(struct grid){2, {1, 401, 400}, 1});
    check_halo(trial, &large, YOKE_DOUBLE, 1);
}

static struct mirror *draw_neighbour(struct trial *trial, int i)
{
    const yoke_space space =
        i % 5 ? space_of_set(1 + i / 3) : space_of_grid(trial, &(struct grid){2, {1, 2, 1 + i}, 1});
    struct mirror *mirror = mirror_draw(trial, &space, i % 4, 1 + i % 3);
    mirror->name = mirror_words(trial, mirror);
    return mirror;
}

static void apart(struct trial *trial)
{
    struct mirror *mirrors[NEIGHBOURS];
    trial_scene(trial, "%d small buffers, some of which are released and made anew", NEIGHBOURS);
    for (int i = 0; i < NEIGHBOURS; i++)
        mirrors[i] = draw_neighbour(trial, i);
    for (int i = 0; i < NEIGHBOURS; i++)
        mirror_check(trial, mirrors[i]);
    for (int i = 0; i < NEIGHBOURS; i += 2)
        mirror_release(trial, mirrors[i]);
    for (int i = 0; i < NEIGHBOURS; i += 2)
        mirrors[i] = draw_neighbour(trial, NEIGHBOURS - 1 - i);
    for (int i = 0; i < NEIGHBOURS; i++)
        mirror_check(trial, mirrors[i]);
}

static void empty(struct trial *trial)
{
    const yoke_space spaces[] = {space_of_set(0),
                                 space_of_grid(trial, &(struct grid){2, {1, 0, 5}, 0})};
    for (int i = 0; i < 4 * COUNT(spaces); i++) {
        trial_scene(trial, "%s", space_words(trial, &spaces[i / 4]));
        mirror_create(trial, &spaces[i / 4], i % 4, 1 + i % 3);
    }
}

static yoke_status allocate(struct trial *trial, int64_t size, int dim, yoke_buffer **buffer)
{
    const yoke_space space = space_of_set(size);
    const yoke_array array = {trial_lend(trial, &space, sizeof space), YOKE_FLOAT, dim};
    const yoke_array *lent = trial_lend(trial, &array, sizeof array);
    trial_scene(trial, "float[%d] on %s", dim, space_words(trial, &space));
    return ATTEMPT(trial, allocate, trial->device->handle, lent, buffer);
}

static void too_large(struct trial *trial)
{
    const yoke_space small = space_of_set(5);
    yoke_buffer *buffer = NULL;
    call_expect(trial, YOKE_NO_MEMORY, allocate(trial, IMPOSSIBLE, 1024, &buffer));
    trial_scene(trial, "a small buffer, after a huge one was refused");
    mirror_check(trial, mirror_draw(trial, &small, YOKE_INT, 1));
}

static double addresses_in_use(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const bool is_known = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    return is_known ? strtod(line, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static void released(struct trial *trial)
{
    const double bytes = (double)BATCH * HEAVY * sizeof(float), start = addresses_in_use();
    for (int batch = 0; batch < BATCHES; batch++) {
        const double before = addresses_in_use();
        for (int i = 0; i < BATCH; i++) {
            yoke_buffer *buffer = NULL;
            call_expect(trial, YOKE_OK, allocate(trial, HEAVY, 1, &buffer));
            WATCHED(trial, release, trial->table.release(trial->device->handle, buffer));
            tested_wait(trial);
        }
        if (addresses_in_use() - before < bytes * 3 / 4)
            return;
    }
    trial_fail(trial, say(trial, "no growth from %d such buffers, one at a time", BATCHES * BATCH),
               say(trial, "the process grew by %.0f MB", (addresses_in_use() - start) / 1e6));
}

static void room(struct trial *trial)
{
    int64_t bytes;
    yoke_buffer *buffer = NULL;
    if (!OFFERS(trial, available))
        return;
    call_expect(trial, YOKE_OK, allocate(trial, HEAVY, 1, &buffer));
    WATCHED(trial, release, trial->table.release(trial->device->handle, buffer));
    tested_wait(trial);
    WATCHED(trial, available, bytes = trial->table.available(trial->device->handle));
    if (bytes < HEAVY * (int64_t)sizeof(float))
        trial_fail(trial, "at least the bytes of this buffer, which has just been released",
                   say(trial, "%" PRId64, bytes));
}

const struct rule memory_rules[] = {
    {"memory.halo", halo, "move.whole", "Positions beyond a grid's edge start at zero."},
    {"memory.apart", apart, "move.whole",
     "A buffer has room of its own for `dim` values at each position of its span."},
    {"memory.empty", empty, "device.open", "A buffer's span may be 0."},
    {"memory.refusal", too_large, "move.whole",
     "Too little room is YOKE_NO_MEMORY, and leaves the device usable."},
    {"memory.release", released, "device.open", "`release` gives a buffer's memory back."},
    {"memory.available", room, "device.open",
     "`available` gives the bytes that can still be allocated."},
    {0}};
