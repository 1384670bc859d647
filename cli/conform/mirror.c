#include "cli/conform/mirror.h"

#include <inttypes.h>
#include <math.h>

enum {
    GUARD = 1024, /* bytes on each side of a parcel */
    GUARD_BYTE = 0xcb
};

static void release(struct trial *trial, void *mirror)
{
    mirror_release(trial, mirror);
}

struct mirror *mirror_create(struct trial *trial, const yoke_space *space, yoke_type type, int dim)
{
    struct mirror *mirror = trial_allocate(trial, sizeof *mirror);
    *mirror = (struct mirror){*space,
                              type,
                              dim,
                              trial->device->handle,
                              .values = trial_allocate(trial, space->span * dim * sizeof(number)),
                              .is_changed = trial_allocate(trial, space->span * sizeof(bool))};
    const yoke_array array = {trial_lend(trial, space, sizeof *space), type, dim};
    const yoke_array *lent = trial_lend(trial, &array, sizeof array);
    DEMAND(trial, allocate, mirror->device, lent, &mirror->buffer);
    trial_recall(trial);
    mirror->is_held = trial->device->has_work = true;
    trial_defer(trial, release, mirror);
    return mirror;
}

struct mirror *mirror_draw(struct trial *trial, const yoke_space *space, yoke_type type, int dim)
{
    struct mirror *mirror = mirror_create(trial, space, type, dim);
    const yoke_region all = region_run(0, space->span);
    mirror_redraw(trial, mirror, &all, number_precision(type));
    mirror_upload(trial, mirror);
    return mirror;
}

void mirror_release(struct trial *trial, struct mirror *mirror)
{
    if (mirror->is_held)
        WATCHED(trial, release, trial->table.release(mirror->device, mirror->buffer));
    mirror->is_held = false;
}

const char *mirror_words(struct trial *trial, const struct mirror *mirror)
{
    return say(trial, "%s[%d] on %s", yoke_type_name(mirror->type), mirror->dim,
               space_words(trial, &mirror->space));
}

number *mirror_change(struct mirror *mirror, int64_t position)
{
    mirror->is_changed[position] = true;
    return mirror->values + position * mirror->dim;
}

void mirror_redraw(struct trial *trial, struct mirror *mirror, const yoke_region *region, int bits)
{
    for (int64_t n = 0, count = yoke_volume(region->count); n < count; n++) {
        number *values = mirror_change(mirror, region_nth(region, n));
        for (int c = 0; c < mirror->dim; c++)
            values[c] = number_draw(trial, mirror->type, bits, 0);
    }
}

size_t mirror_bytes(const struct mirror *mirror, const yoke_region *region)
{
    return yoke_volume(region->count) * mirror->dim * yoke_type_size(mirror->type);
}

void *mirror_gather(struct trial *trial, const struct mirror *mirror, const yoke_region *region,
                    void *into)
{
    void *packed = into ? into : trial_allocate(trial, mirror_bytes(mirror, region));
    for (int64_t n = 0, count = yoke_volume(region->count); n < count; n++) {
        const number *values = mirror->values + region_nth(region, n) * mirror->dim;
        for (int c = 0; c < mirror->dim; c++)
            number_store(mirror->type, packed, n * mirror->dim + c, values[c]);
    }
    return packed;
}

void mirror_unpack(struct trial *trial, const struct mirror *mirror, const yoke_region *region,
                   const void *values)
{
    const yoke_region *lent = region_lend(trial, region);
    DEMAND(trial, unpack, mirror->device, mirror->buffer, lent, values);
    trial_recall(trial);
}

void mirror_upload(struct trial *trial, struct mirror *mirror)
{
    const yoke_region all = region_run(0, mirror->space.span);
    if (mirror->space.span > 0)
        mirror_unpack(trial, mirror, &all, mirror_gather(trial, mirror, &all, NULL));
    memset(mirror->is_changed, 0, mirror->space.span * sizeof(bool));
}

void mirror_copy(struct trial *trial, const struct mirror *from, struct mirror *to,
                 const yoke_region regions[2], bool avoids_kernels)
{
    const yoke_copy copy = {.from = from->buffer,
                            .to = to->buffer,
                            .source = region_lend(trial, &regions[0]),
                            .target = region_lend(trial, &regions[1]),
                            .avoids_kernels = avoids_kernels};
    yoke_copy *lent = trial_lend(trial, &copy, sizeof copy);
    DEMAND(trial, copy, to->device, lent);
    trial_recall(trial);
    for (int64_t n = 0, count = yoke_volume(regions->count); n < count; n++)
        memcpy(mirror_change(to, region_nth(&regions[1], n)),
               from->values + region_nth(&regions[0], n) * to->dim, to->dim * sizeof(number));
}

void *mirror_fill_anew(struct trial *trial, struct mirror *mirror, const yoke_region *region,
                       int bits)
{
    const yoke_region first = region_run(region->first, 1);
    mirror_redraw(trial, mirror, &first, bits);
    void *element = mirror_gather(trial, mirror, &first,
                                  trial_allocate_fenced(trial, mirror_bytes(mirror, &first)));
    for (int64_t n = 1, count = yoke_volume(region->count); n < count; n++)
        memcpy(mirror_change(mirror, region_nth(region, n)),
               mirror->values + region->first * mirror->dim, mirror->dim * sizeof(number));
    const yoke_region *lent = region_lend(trial, region);
    DEMAND(trial, fill, mirror->device, mirror->buffer, lent, element);
    trial_recall(trial);
    return element;
}

struct parcel *mirror_pack(struct trial *trial, const struct mirror *mirror,
                           const yoke_region *region)
{
    const size_t size = mirror_bytes(mirror, region);
    struct parcel *parcel = trial_allocate(trial, sizeof *parcel);
    char *room =
        memset(trial_allocate_fenced(trial, size + 2 * GUARD), GUARD_BYTE, size + 2 * GUARD);
    *parcel = (struct parcel){mirror, *region, room + GUARD, size,
                              mirror_gather(trial, mirror, region, NULL)};
    const yoke_region *lent = region_lend(trial, region);
    DEMAND(trial, pack, mirror->device, mirror->buffer, lent, parcel->values);
    trial_recall(trial);
    return parcel;
}

static const char *place_words(struct trial *trial, const struct mirror *mirror, int64_t position)
{
    const yoke_space *space = &mirror->space;
    const char *words = say(trial, "at position %" PRId64, position);
    int64_t at[3];
    if (space->axes == 0)
        return words;
    if (!space_holds(space, position))
        return say(trial, "%s, beyond the edge", words);
    space_locate(space, position, at);
    for (int axis = 3 - space->axes; axis < 3; axis++)
        words = say(trial, "%s%s%" PRId64, words, axis == 3 - space->axes ? ", node (" : ", ",
                    at[axis]);
    return say(trial, "%s)", words);
}

static bool is_guard(const char *bytes, size_t count)
{
    while (count > 0 && (unsigned char)bytes[count - 1] == GUARD_BYTE)
        count--;
    return count == 0;
}

static _Noreturn void tell_difference(struct trial *trial, const struct parcel *parcel, int64_t i,
                                      bool tells_changes)
{
    const struct mirror *mirror = parcel->mirror;
    const yoke_type type = mirror->type;
    const int64_t position = region_nth(&parcel->region, i / mirror->dim);
    const int c = (int)(i % mirror->dim);
    const bool is_stray = tells_changes && !mirror->is_changed[position];
    const char *expected = number_words(trial, type, number_load(type, parcel->expected, i));
    const char *part =
        mirror->labels && !is_stray ? mirror->labels[c] : say(trial, "component %d", c);
    const char *where = say(trial, "%s%s%s %s", part, mirror->name ? " of " : "",
                            mirror->name ? mirror->name : "", place_words(trial, mirror, position));
    trial_fail(trial,
               say(trial, "%s in %s%s", expected, where, is_stray ? ", as it was before" : ""),
               is_guard(parcel->values + i * yoke_type_size(type), yoke_type_size(type))
                   ? "nothing: the host's memory was not written there"
                   : number_words(trial, type, number_load(type, parcel->values, i)));
}

static void compare(struct trial *trial, const struct parcel *parcel, bool tells_changes)
{
    const struct mirror *mirror = parcel->mirror;
    const int64_t count = yoke_volume(parcel->region.count) * mirror->dim;
    if (memcmp(parcel->values, parcel->expected, parcel->size) == 0)
        return;
    for (int64_t i = 0; i < count; i++) {
        const number came = number_load(mirror->type, parcel->values, i),
                     expected = number_load(mirror->type, parcel->expected, i);
        if (came != expected && !(isnan(came) && isnan(expected)))
            tell_difference(trial, parcel, i, tells_changes);
    }
}

void parcel_check(struct trial *trial, const struct parcel *parcel)
{
    compare(trial, parcel, false);
}

void parcel_check_guards(struct trial *trial, const struct parcel *parcel)
{
    for (int i = 0; i < GUARD; i++) {
        const bool is_before = !is_guard(parcel->values - 1 - i, 1);
        if (is_before || !is_guard(parcel->values + parcel->size + i, 1))
            trial_fail(trial, say(trial, "no write outside the %zu bytes", parcel->size),
                       say(trial, "byte %d %s them was overwritten", i + 1,
                           is_before ? "before" : "after"));
    }
}

struct parcel *mirror_fetch(struct trial *trial, const struct mirror *mirror)
{
    const yoke_region all = region_run(0, mirror->space.span);
    struct parcel *parcel = mirror_pack(trial, mirror, &all);
    tested_wait(trial);
    return parcel;
}

void mirror_check(struct trial *trial, struct mirror *mirror)
{
    if (mirror->space.span > 0)
        compare(trial, mirror_fetch(trial, mirror), true);
    memset(mirror->is_changed, 0, mirror->space.span * sizeof(bool));
}
