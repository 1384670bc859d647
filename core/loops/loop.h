/* A declared loop: a kernel, the elements that it runs over, and what it reads and writes. */
#ifndef CORE_LOOPS_LOOP_H
#define CORE_LOOPS_LOOP_H

#include "core/data/selection.h"

enum {
    ARG_LIMIT = 256,
    PRIVATE_VALUE_LIMIT = 1 << 16 /* that one element's arguments hold together, on a stack */
};

struct arg {
    const char *text;
    yoke_arg form;       /* as plugins see it */
    yoke_arg split_form; /* the same in a split loop, whose totals are always partial */
    yoke_field *field;   /* NULL for `index` */
    struct map *map;
    struct store *data, *positions, *weights; /* each NULL if it has none */
};

struct loop {
    const char *name;
    struct selection over;
    int arg_count;
    struct arg *args;
    yoke_signature signature, split_signature;
    const yoke_code *own_code; /* in place of the user's; unless it serves, it is prepared alone */
    const struct loop *serves; /* the declared loop whose work it does some of, or NULL */
    bool has_partials;         /* its totals never go straight to their globals */
};

/* Collective. Parses and checks a declaration. */
yoke_status loop_declare(struct model *model, const char *name, const char *over,
                         const char *kernel, const char *args, struct loop *loop);

/* Gives the signatures their arguments, once the loop has them. */
yoke_status loop_sign(struct loop *loop, struct arena *arena, yoke_error *error);

/* Whether several elements may so reduce into one value of the store. */
bool loop_reduces_through_map(const struct loop *loop, const struct store *store);

/* The first argument that goes through the same slots of the same map as this one, or -1. */
int loop_first_with_targets(const struct loop *loop, const struct arg *arg);

/* Brings the signature up to date with the layout. */
void loop_follow_layout(struct loop *loop);

yoke_status arg_parse(struct cursor *cursor, const struct loop *loop, struct arg *arg);

/* Collective. Refuses a loop whose result could depend on the order of its elements. */
yoke_status loop_check_races(struct model *model, const struct loop *loop);

/* Whether the result depends on the values that were there. */
static inline bool arg_reads(const yoke_arg *form)
{
    if (form->access == YOKE_GLOBAL && yoke_mode_reduces(form->mode))
        return form->mode == YOKE_INC;
    return form->mode != YOKE_WRITE;
}

/* Whether it reaches other elements than the loop's own. */
static inline bool arg_reaches_out(const struct arg *arg)
{
    return arg->map || arg->form.radius > 0;
}

static inline bool arg_is_total(const struct arg *arg)
{
    return arg->form.access == YOKE_GLOBAL && yoke_mode_reduces(arg->form.mode);
}

static inline struct slice loop_slice(const struct loop *loop, const yoke_box *box)
{
    struct slice slice;
    memcpy(slice.start, box->start, sizeof slice.start);
    memcpy(slice.count, box->count, sizeof slice.count);
    memcpy(slice.step, loop->signature.step, sizeof slice.step);
    return slice;
}

static inline bool loop_runs_once(const struct loop *loop)
{
    return !loop->signature.space;
}

#endif
