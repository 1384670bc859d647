/* A value that says how it combines, so that one reduction can carry any mix. */
#ifndef CORE_RANKS_TERM_H
#define CORE_RANKS_TERM_H

#include <math.h>

#include "yoke_plugin.h"

enum term_kind {
    WHOLE_SUM, /* wraps round */
    WHOLE_MIN,
    WHOLE_MAX,
    REAL_SUM,
    REAL_MIN,
    REAL_MAX
};

struct term {
    int64_t kind;
    union {
        int64_t whole;
        double real;
    };
};

static inline enum term_kind term_kind_of(yoke_type type, yoke_mode mode)
{
    const int kind = mode == YOKE_MIN ? WHOLE_MIN : mode == YOKE_MAX ? WHOLE_MAX : WHOLE_SUM;
    return (enum term_kind)(yoke_type_is_real(type) ? kind + REAL_SUM : kind);
}

/* A value of a type, as a term of a reduction in this mode. */
static inline struct term term_of(yoke_type type, yoke_mode mode, const void *value)
{
    const enum term_kind kind = term_kind_of(type, mode);
    if (yoke_type_is_real(type))
        return (struct term){
            kind, {.real = type == YOKE_FLOAT ? *(const float *)value : *(const double *)value}};
    return (struct term){kind,
                         {type == YOKE_INT ? *(const int32_t *)value : *(const int64_t *)value}};
}

/* What changes nothing. For a sum that is -0, since 0 would change a -0. */
static inline struct term term_identity(yoke_type type, yoke_mode mode)
{
    const int64_t greatest = type == YOKE_INT ? INT32_MAX : INT64_MAX;
    struct term term = {.kind = term_kind_of(type, mode)};
    if (yoke_type_is_real(type))
        term.real = mode == YOKE_MIN ? INFINITY : mode == YOKE_MAX ? -INFINITY : -0.0;
    else
        term.whole = mode == YOKE_MIN ? greatest : mode == YOKE_MAX ? -greatest - 1 : 0;
    return term;
}

static inline void term_store(struct term term, yoke_type type, void *value)
{
    if (type == YOKE_DOUBLE)
        *(double *)value = term.real;
    else if (type == YOKE_FLOAT)
        *(float *)value = (float)term.real;
    else if (type == YOKE_INT)
        *(int32_t *)value = (int32_t)term.whole;
    else
        *(int64_t *)value = term.whole;
}

/* Unlike MPI_MIN and MPI_MAX, it keeps a NaN, and the order of two zeros does not matter. */
static inline void term_combine(struct term *into, struct term other)
{
    switch (into->kind) {
    case WHOLE_SUM:
        into->whole = (int64_t)((uint64_t)into->whole + (uint64_t)other.whole);
        return;
    case REAL_SUM:
        into->real += other.real;
        return;
    case WHOLE_MIN:
    case WHOLE_MAX:
        if ((other.whole < into->whole) == (into->kind == WHOLE_MIN))
            *into = other;
        return;
    default:
        break;
    }
    const int is_less =
        other.real == into->real ? signbit(other.real) != 0 : other.real < into->real;
    if (isnan(other.real) || (!isnan(into->real) && is_less == (into->kind == REAL_MIN)))
        into->real = other.real;
}

#endif
