/* What one call of a loop leaves in each store that it changes, as lists on the host. */
#ifndef CORE_CHECK_RESULTS_H
#define CORE_CHECK_RESULTS_H

#include "core/check/examination.h"

/* Each list is [position in the region][dim], in the store's type. */
struct result {
    const struct arg *arg; /* the first with this store */
    yoke_region region;
    int64_t count;                   /* of values; the region is undefined if there are none */
    char *expected, *actual, *trial; /* from the inspector, the real device, and a further run */
    char *start;                     /* of a total, before the call */
    bool *is_suspect;
};

struct results {
    struct examination *examination;
    struct result *items;
    int count;
    bool has_non_finite_terms; /* on any rank */
    struct arena arena;
};

/* Collective, once the inspector has run and before the real device does. Makes the lists, and
 * fills those that are expected. The caller frees the arena, whatever happens. */
yoke_status results_expect(struct results *results);

/* Collective, once the real device has been given the call. */
yoke_status results_take_actual(struct results *results);

/* Collective, once the inspector has run again. */
yoke_status results_take_trial(struct results *results);

/* The position of the element that holds a value of the lists. */
int64_t result_position(const struct result *result, int64_t value);

static inline struct term result_value(const struct result *result, const char *list, int64_t value)
{
    const yoke_type type = result->arg->data->array.type;
    return term_of(type, result->arg->form.mode, list + value * yoke_type_size(type));
}

#endif
