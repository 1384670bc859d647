/* Moving values: pack, unpack, copy and fill. */
#include "cli/conform/mirror.h"
#include "cli/conform/rules.h"

enum {
    LAYOUTS = 35, /* in which any two of space, type and dim meet in every way */
    DRAWS = 6,    /* of regions in each */
    LARGE = 700001,
    FAR = 349999 /* a stride */
};

static yoke_space space_for(const struct trial *trial, int i)
{
    static const struct grid grids[] = {
        {1, {1, 1, 37}, 2}, {2, {1, 9, 67}, 1}, {3, {5, 6, 7}, 2}, {3, {3, 4, 65}, 0}};
    static const int64_t sizes[] = {301, 1, 130, 64, 3, 1025};
    if (i % 5 < COUNT(grids))
        return space_of_grid(trial, &grids[i % 5]);
    return i / 5 < COUNT(sizes) ? space_of_set(sizes[i / 5]) : space_of_global();
}

static struct mirror *draw_layout(struct trial *trial, int i, int shift)
{
    static const int dims[] = {1, 3, 2, 1, 4, 5, 35};
    const yoke_space space = space_for(trial, (i + shift) % LAYOUTS);
    trial_scene(trial, "all of %s[%d] on %s", yoke_type_name(i % 4), dims[i % COUNT(dims)],
                space_words(trial, &space));
    return mirror_draw(trial, &space, i % 4, dims[i % COUNT(dims)]);
}

typedef void mover(struct trial *trial, struct mirror *mirror, const yoke_region *region);

static void move(struct trial *trial, mover *try, struct mirror *mirror, yoke_region region)
{
    trial_scene(trial, "%s, in %s", region_words(trial, &region), mirror_words(trial, mirror));
    try(trial, mirror, &region);
}

static void sweep(struct trial *trial, mover *try, enum region_kind kind)
{
    for (int i = 0; i < LAYOUTS; i++) {
        struct mirror *mirror = draw_layout(trial, i, 0);
        if (kind == REGION_BOX)
            move(trial, try, mirror, yoke_space_region(&mirror->space));
        for (int draw = 0; draw < DRAWS; draw++)
            move(trial, try, mirror, region_draw(trial, &mirror->space, kind));
        tested_tidy(trial);
    }
}

static void sweep_any(struct trial *trial, mover *try, enum region_kind kind)
{
    if (OFFERS(trial, takes_any_region))
        sweep(trial, try, kind);
}

static void sweep_all(struct trial *trial, mover *try)
{
    const enum region_kind last = trial->table.takes_any_region ? REGION_LIST : REGION_RUN;
    for (enum region_kind kind = REGION_RUN; kind <= last; kind++)
        sweep(trial, try, kind);
}

static void whole(struct trial *trial)
{
    for (int i = 0; i < LAYOUTS; i++) {
        parcel_check(trial, mirror_fetch(trial, draw_layout(trial, i, 0)));
        tested_tidy(trial);
    }
}

static void try_pack(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    const struct parcel *parcel = mirror_pack(trial, mirror, region);
    tested_wait(trial);
    parcel_check(trial, parcel);
}

static void try_pack_bounds(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    const struct parcel *parcel = mirror_pack(trial, mirror, region);
    tested_wait(trial);
    parcel_check_guards(trial, parcel);
}

static void *redraw(struct trial *trial, struct mirror *mirror, const yoke_region *region,
                    void *into)
{
    mirror_redraw(trial, mirror, region, number_precision(mirror->type));
    return mirror_gather(trial, mirror, region, into);
}

static void try_unpack(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    mirror_unpack(trial, mirror, region, redraw(trial, mirror, region, NULL));
    mirror_check(trial, mirror);
}

static void try_unpack_bounds(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    const size_t size = mirror_bytes(mirror, region);
    const void *values = redraw(trial, mirror, region, trial_allocate_fenced(trial, size));
    mirror_unpack(trial, mirror, region, values);
    tested_wait(trial);
    if (memcmp(values, mirror_gather(trial, mirror, region, NULL), size) != 0)
        trial_fail(trial, "the host's values as they were", "they have changed");
}

static void try_unpack_taken(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    void *values = redraw(trial, mirror, region, NULL);
    mirror_unpack(trial, mirror, region, values);
    memset(values, 0, mirror_bytes(mirror, region));
    mirror_check(trial, mirror);
}

static void try_fill(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    mirror_fill_anew(trial, mirror, region, number_precision(mirror->type));
    mirror_check(trial, mirror);
}

static void try_fill_taken(struct trial *trial, struct mirror *mirror, const yoke_region *region)
{
    memset(mirror_fill_anew(trial, mirror, region, number_precision(mirror->type)), 0,
           mirror->dim * yoke_type_size(mirror->type));
    mirror_check(trial, mirror);
}

static void pack_runs(struct trial *trial)
{
    sweep(trial, try_pack, REGION_RUN);
}

static void pack_strides(struct trial *trial)
{
    sweep_any(trial, try_pack, REGION_BOX);
}

static void pack_backwards(struct trial *trial)
{
    sweep_any(trial, try_pack, REGION_BACKWARDS);
}

static void pack_lists(struct trial *trial)
{
    sweep_any(trial, try_pack, REGION_LIST);
}

static void pack_bounds(struct trial *trial)
{
    sweep_all(trial, try_pack_bounds);
}

static void unpack_runs(struct trial *trial)
{
    sweep(trial, try_unpack, REGION_RUN);
}

static void unpack_strides(struct trial *trial)
{
    sweep_any(trial, try_unpack, REGION_BOX);
}

static void unpack_backwards(struct trial *trial)
{
    sweep_any(trial, try_unpack, REGION_BACKWARDS);
}

static void unpack_lists(struct trial *trial)
{
    sweep_any(trial, try_unpack, REGION_LIST);
}

static void unpack_bounds(struct trial *trial)
{
    sweep_all(trial, try_unpack_bounds);
}

static void unpack_taken(struct trial *trial)
{
    sweep(trial, try_unpack_taken, REGION_RUN);
    if (trial->table.takes_any_region)
        sweep(trial, try_unpack_taken, REGION_BOX);
}

static void fill_regions(struct trial *trial)
{
    for (enum region_kind kind = REGION_RUN; kind < REGION_LIST && OFFERS(trial, fill); kind++)
        sweep(trial, try_fill, kind);
}

static void fill_taken(struct trial *trial)
{
    if (OFFERS(trial, fill))
        sweep(trial, try_fill_taken, REGION_BOX);
}

static void try_copy(struct trial *trial, struct mirror *from, struct mirror *to,
                     const yoke_region regions[2], bool avoids_kernels)
{
    trial_scene(trial, "from %s, in %s, to %s, in %s%s", region_words(trial, &regions[0]),
                mirror_words(trial, from), region_words(trial, &regions[1]),
                from == to ? "the same buffer" : space_words(trial, &to->space),
                avoids_kernels ? ", avoiding kernels" : "");
    mirror_copy(trial, from, to, regions, avoids_kernels);
    mirror_check(trial, to);
}

static void sweep_copies(struct trial *trial, bool goes_backwards, bool avoids_kernels)
{
    for (int i = 0; i < LAYOUTS && OFFERS(trial, copy); i++) {
        struct mirror *from = draw_layout(trial, i, 0), *to = draw_layout(trial, i, i % 3 == 0);
        yoke_region regions[] = {yoke_space_region(&from->space), yoke_space_region(&to->space)};
        from->name = "the source";
        if (i % 3 != 0)
            try_copy(trial, from, to, regions, avoids_kernels);
        for (int draw = 0; draw < DRAWS; draw++) {
            region_draw_pair(trial, (const yoke_space *[]){&from->space, &to->space},
                             goes_backwards, regions);
            try_copy(trial, from, to, regions, avoids_kernels);
        }
        mirror_check(trial, from);
        tested_tidy(trial);
    }
}

static void copy_strides(struct trial *trial)
{
    sweep_copies(trial, false, false);
}

static void copy_backwards(struct trial *trial)
{
    sweep_copies(trial, true, false);
}

static void copy_natively(struct trial *trial)
{
    sweep_copies(trial, true, true);
}

static bool share_a_position(struct trial *trial, const yoke_space *space,
                             const yoke_region pair[2])
{
    bool *is_taken = trial_allocate(trial, space->span * sizeof *is_taken);
    for (int64_t n = 0; n < yoke_volume(pair->count); n++)
        is_taken[region_nth(&pair[0], n)] = true;
    for (int64_t n = 0; n < yoke_volume(pair->count); n++)
        if (is_taken[region_nth(&pair[1], n)])
            return true;
    return false;
}

static void copy_within(struct trial *trial)
{
    for (int i = 0; i < LAYOUTS && OFFERS(trial, copy); i++) {
        struct mirror *mirror = draw_layout(trial, i, 0);
        const yoke_space *space = &mirror->space;
        yoke_region pair[] = {{0, {1, 1, space->span / 2}, {0, 0, 2}, NULL},
                              {1, {1, 1, space->span / 2}, {0, 0, 2}, NULL}};
        for (int draw = 0; draw < 2 * DRAWS && space->span > 1; draw++) {
            if (!share_a_position(trial, space, pair))
                try_copy(trial, mirror, mirror, pair, false);
            region_draw_pair(trial, (const yoke_space *[]){space, space}, false, pair);
        }
        tested_tidy(trial);
    }
}

static void large(struct trial *trial)
{
    const yoke_space space = space_of_set(LARGE);
    const yoke_region far[] = {{1, {1, 1, 3}, {0, 0, FAR}, NULL},
                               {LARGE - 1, {1, 1, 3}, {0, 0, -FAR}, NULL}};
    const yoke_region halves[] = {region_run(1, LARGE / 2), region_run(LARGE / 2 + 1, LARGE / 2)};
    trial_scene(trial, "all of double[2] on %s", space_words(trial, &space));
    struct mirror *mirror = mirror_draw(trial, &space, YOKE_DOUBLE, 2);
    mirror_check(trial, mirror);
    move(trial, try_pack, mirror, halves[1]);
    if (trial->table.takes_any_region) {
        move(trial, try_pack, mirror, (yoke_region){1, {1, 1, LARGE / 2}, {0, 0, 2}, NULL});
        move(trial, try_unpack, mirror, far[0]);
    }
    if (trial->table.copy) {
        mirror_copy(trial, mirror, mirror, halves, false);
        try_copy(trial, mirror, mirror, far, false);
    }
}

const struct rule move_rules[] = {
    {"move.whole", whole, "device.open",
     "What `unpack` puts into a new buffer, `pack` gives back, for every type and dim."},
    {"pack.runs", pack_runs, "move.whole",
     "`pack` gives a run's values as [position in the region][dim]."},
    {"pack.strides", pack_strides, "pack.runs",
     "`pack` gives a strided region's values in C order of its counts."},
    {"pack.backwards", pack_backwards, "pack.strides", "To `pack`, a stride may be negative."},
    {"pack.lists", pack_lists, "pack.runs", "`pack` gives the values at a list's positions."},
    {"pack.bounds", pack_bounds, "pack.runs", "`pack` writes no byte before or after the values."},
    {"unpack.runs", unpack_runs, "move.whole", "`unpack` sets a run's positions, and no other."},
    {"unpack.strides", unpack_strides, "unpack.runs",
     "`unpack` sets a strided region's positions in C order of its counts, and no other."},
    {"unpack.backwards", unpack_backwards, "unpack.strides",
     "To `unpack`, a stride may be negative."},
    {"unpack.lists", unpack_lists, "unpack.runs",
     "`unpack` sets a list's positions, and no other."},
    {"unpack.bounds", unpack_bounds, "unpack.runs",
     "`unpack` reads no byte after the values, and changes none of them."},
    {"unpack.taken", unpack_taken, "unpack.runs", "Values to unpack are taken on return."},
    {"fill.regions", fill_regions, "move.whole",
     "`fill` gives each position of a region the values of one element, and sets no other."},
    {"fill.taken", fill_taken, "fill.regions", "The element to fill with is taken on return."},
    {"copy.strides", copy_strides, "move.whole",
     "`copy` sets the target's positions from the source's, each by its own strides, and no "
     "other."},
    {"copy.backwards", copy_backwards, "copy.strides", "To `copy`, a stride may be negative."},
    {"copy.within", copy_within, "copy.strides", "A copy's regions may lie in one buffer."},
    {"copy.native", copy_natively, "copy.backwards",
     "A copy that avoids kernels gives the same values, whatever its strides."},
    {"move.large", large, "pack.runs", "Regions may be large, and so may strides."},
    {0}};
