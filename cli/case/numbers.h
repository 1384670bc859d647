/* Numbers in settings. A constant's name serves for a number, or for a list of them. */
#ifndef CLI_CASE_NUMBERS_H
#define CLI_CASE_NUMBERS_H

#include "cli/case/reader.h"

/* Lists within lists are laid end to end. */
struct numbers {
    int64_t count;
    int64_t row; /* the length that the innermost lists share; 0 if there is only the outer one */
    bool is_list, is_real;
    double *reals;
    int64_t *integers; /* unless it `is_real` */
};

yoke_status read_numbers(struct reader *reader, const yoke_setting *setting,
                         struct numbers *numbers);

/* The same, where each must be whole. */
yoke_status read_integers(struct reader *reader, const yoke_setting *setting,
                          struct numbers *numbers);

/* Whichever of the two suits the type. */
yoke_status read_for_type(struct reader *reader, const yoke_setting *setting, yoke_type type,
                          struct numbers *numbers);

/* One integer from `least` to `most`. `value` stays as it is if there is no setting. */
yoke_status read_integer(struct reader *reader, const yoke_setting *setting, int64_t least,
                         int64_t most, int64_t *value);

/* Exactly `count` reals, or NULL if there is no setting. */
yoke_status read_reals(struct reader *reader, const yoke_setting *setting, int64_t count,
                       const double **values);

static inline yoke_type numbers_type(const struct numbers *numbers)
{
    return numbers->is_real ? YOKE_DOUBLE : YOKE_LONG;
}

static inline const void *numbers_values(const struct numbers *numbers)
{
    return numbers->is_real ? (const void *)numbers->reals : numbers->integers;
}

#endif
