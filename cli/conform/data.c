/* The data that a run starts with. */
#include <math.h>

#include "cli/conform/run.h"

enum {
    FEW_TARGETS = 13,
    TERMS = 8,       /* that an element may add to one value */
    WEIGHT_BITS = 3, /* weights are eighths */
    FINE_WEIGHT_BITS = 28,
    SPARE_BITS = 3, /* for what a kernel makes of a full value */
    CORNER_BITS = 40
};

static int weight_bits(const struct run *run)
{
    return run->scene.has_fine_weights ? FINE_WEIGHT_BITS : WEIGHT_BITS;
}

static int bits_for(const struct run *run, yoke_type type)
{
    const bool is_full = run->scene.gifts >= GIFTS_FULL;
    const int for_terms = ilogb((double)(TERMS * (run->form.over.span + 1))) + 1;
    return number_precision(type) - (is_full ? SPARE_BITS : for_terms + weight_bits(run));
}

static int sign_for(const struct run *run)
{
    return (run->scene.gifts == GIFTS_POSITIVE) - (run->scene.gifts == GIFTS_NEGATIVE);
}

static number draw_gift(struct trial *trial, const struct run *run, yoke_type type)
{
    if (run->scene.gifts == GIFTS_NONE || trial_random(trial, 8) == 0)
        return 0;
    const int bits = bits_for(run, type);
    const number gift = number_draw(trial, type, bits, sign_for(run));
    if (run->scene.gifts != GIFTS_WIDE || !yoke_type_is_real(type))
        return gift;
    const int least = type == YOKE_FLOAT ? FLT_MIN_EXP - FLT_MANT_DIG : DBL_MIN_EXP - DBL_MANT_DIG,
              most = type == YOKE_FLOAT ? FLT_MAX_EXP : DBL_MAX_EXP;
    return ldexpl(gift, least + 2 + (int)trial_random(trial, most - least - bits));
}

static void draw_gifts(struct trial *trial, const struct run *run, struct mirror *gifts)
{
    for (int64_t i = 0; i < gifts->space.span; i++)
        gifts->values[i] = draw_gift(trial, run, gifts->type);
    if (run->scene.oddity != 0 && yoke_type_is_real(gifts->type))
        gifts->values[gifts->space.origin + run->scene.odd_element] = run->scene.oddity;
}

/* The position of a space's nth element. */
static int64_t position_of(const yoke_space *space, int64_t n)
{
    const yoke_region all = yoke_space_region(space);
    return region_nth(&all, n);
}

static void draw_values(struct trial *trial, const struct run *run, const yoke_arg *arg,
                        struct mirror *mirror)
{
    const bool is_only_moved = arg->mode == YOKE_READ && arg->access != YOKE_WEIGHTED;
    const int bits = arg->access == YOKE_INDEX ? CORNER_BITS
                     : is_only_moved           ? number_precision(mirror->type)
                                               : bits_for(run, mirror->type);
    const bool has_zeros = arg->access == YOKE_STENCIL && !run->scene.fills_halos;
    for (int64_t i = 0; i < mirror->space.span * mirror->dim; i++)
        if (!has_zeros || space_holds(&mirror->space, i / mirror->dim))
            mirror->values[i] = number_draw(trial, mirror->type, bits, sign_for(run));
    if (run->scene.has_zero_weights && arg->mode == YOKE_READ)
        mirror->values[mirror->space.origin * mirror->dim] = INFINITY;
}

static struct mirror *draw_argument(struct trial *trial, const struct run *run,
                                    const struct part *part)
{
    const yoke_arg *arg = &part->arg;
    const yoke_type type = arg->is_exact     ? YOKE_LONG
                           : arg->is_widened ? YOKE_DOUBLE
                                             : part->data.type;
    struct mirror *mirror = mirror_create(trial, part->data.space, type,
                                          part->data.dim * (arg->is_exact ? YOKE_EXACT_WORDS : 1));
    if (arg->is_exact)
        for (int i = 0; i < mirror->dim; i++)
            mirror->values[i] = trial_random(trial, 1 << YOKE_EXACT_BITS);
    else if (!part->probe && arg->mode == YOKE_READ)
        draw_gifts(trial, run, mirror);
    else
        draw_values(trial, run, arg, mirror);
    mirror_upload(trial, mirror);
    return mirror;
}

/* A space's elements from the nth on: that one, the last, and then the rest in a random order. */
static const int64_t *shuffle(struct trial *trial, const yoke_space *space, int64_t n,
                              int64_t count)
{
    int64_t *positions = trial_allocate(trial, count * sizeof *positions);
    positions[0] = position_of(space, n);
    positions[1] = position_of(space, n + count - 1);
    for (int64_t i = 2; i < count; i++) {
        const int64_t other = 2 + trial_random(trial, i - 1);
        positions[i] = positions[other];
        positions[other] = position_of(space, n + i - 1);
    }
    return positions;
}

static int64_t choose_target(struct trial *trial, enum reach reach, int64_t entry, int arity)
{
    switch (reach) {
    case REACH_APART:
        return entry;
    case REACH_NEIGHBOURS:
        return entry / arity / 3 + trial_random(trial, 2);
    case REACH_FEW:
        return trial_random(trial, FEW_TARGETS);
    default:
        return 0;
    }
}

static struct mirror *draw_map(struct trial *trial, const struct run *run, const yoke_arg *arg,
                               const yoke_space *to)
{
    const int64_t reserved = run->scene.has_zero_weights, count = yoke_volume(to->shape) - reserved;
    const int64_t *targets = shuffle(trial, to, reserved, count);
    const int arity = arg->map->dim;
    struct mirror *map = mirror_create(trial, &run->form.over, arg->map->type, arity);
    for (int64_t i = 0; i < map->space.span * arity; i++)
        map->values[i] = run->scene.has_zero_weights && i % arity == arity - 1
                             ? to->origin
                             : targets[choose_target(trial, run->scene.reach, i, arity) % count];
    map->name = "a map";
    mirror_upload(trial, map);
    return map;
}

static struct mirror *draw_weights(struct trial *trial, const struct run *run, int arity)
{
    const int bits = weight_bits(run);
    struct mirror *weights = mirror_create(trial, &run->form.over, YOKE_DOUBLE, arity);
    for (int64_t i = 0; i < weights->space.span * arity; i++)
        if (!run->scene.has_zero_weights || i % arity != arity - 1)
            weights->values[i] = ldexpl(1 + trial_random(trial, 1 << bits), -bits);
    mirror_upload(trial, weights);
    return weights;
}

void data_draw(struct trial *trial, struct run *run)
{
    for (int i = 0; i < run->form.count; i++) {
        const struct part *part = &run->form.parts[i];
        const yoke_arg *arg = &part->arg;
        if (arg->data)
            run->data[i] =
                arg->same_data == i ? draw_argument(trial, run, part) : run->data[arg->same_data];
        if (arg->map && arg->same_map == i)
            run->maps[part->probe->map] = draw_map(trial, run, arg, part->data.space);
        if (arg->map && arg->access == YOKE_WEIGHTED && !run->weights)
            run->weights = draw_weights(trial, run, arg->map->dim);
    }
}
