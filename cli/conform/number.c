#include "cli/conform/number.h"

#include <math.h>

enum {
    FEWEST_BITS = 8
};

int number_precision(yoke_type type)
{
    static const int bits[] = {DBL_MANT_DIG, FLT_MANT_DIG, 31, 63};
    return bits[type];
}

number number_draw(struct trial *trial, yoke_type type, int bits, int sign)
{
    const int64_t least = 1 << (FEWEST_BITS - 1),
                  most = INT64_MAX >> (63 - (bits > FEWEST_BITS ? bits : FEWEST_BITS));
    const int64_t size = least + trial_random(trial, most - least);
    const number value = (sign ? sign > 0 : size & 4) ? size : -size;
    return yoke_type_is_real(type) ? value / 4 : value;
}

number number_load(yoke_type type, const void *values, int64_t i)
{
    switch (type) {
    case YOKE_DOUBLE:
        return ((const double *)values)[i];
    case YOKE_FLOAT:
        return ((const float *)values)[i];
    case YOKE_INT:
        return ((const int32_t *)values)[i];
    default:
        return ((const int64_t *)values)[i];
    }
}

void number_store(yoke_type type, void *values, int64_t i, number value)
{
    if (type == YOKE_DOUBLE)
        ((double *)values)[i] = (double)value;
    else if (type == YOKE_FLOAT)
        ((float *)values)[i] = (float)value;
    else if (type == YOKE_INT)
        ((int32_t *)values)[i] = (int32_t)value;
    else
        ((int64_t *)values)[i] = (int64_t)value;
}

number number_round(yoke_type type, number value)
{
    return type == YOKE_DOUBLE ? (double)value : type == YOKE_FLOAT ? (float)value : value;
}

number number_identity(yoke_type type, yoke_mode mode)
{
    static const number greatest[] = {INFINITY, INFINITY, INT32_MAX, INT64_MAX};
    return mode == YOKE_MIN ? greatest[type] : mode == YOKE_MAX ? -greatest[type] - 1 : 0;
}

number number_combine(yoke_type type, yoke_mode mode, number a, number b)
{
    if (mode == YOKE_MIN || mode == YOKE_MAX)
        return isnan(a) || (mode == YOKE_MIN ? a < b : a > b) ? a : b;
    if (yoke_type_is_real(type))
        return a + b;
    const uint64_t sum = (uint64_t)(int64_t)a + (uint64_t)(int64_t)b;
    return type == YOKE_INT ? (int32_t)sum : (int64_t)sum;
}

const char *number_words(struct trial *trial, yoke_type type, number value)
{
    return say(trial, "%.*Lg", type == YOKE_LONG ? 19 : 17, value);
}
