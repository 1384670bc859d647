/* Single values of any type, for code that learns the type only as it runs. */
#ifndef PLUGINS_CPU_VALUES_H
#define PLUGINS_CPU_VALUES_H

#include <math.h>

#include "plugins/cpu/cpu.h"

static inline union total value_load(yoke_type type, const void *at)
{
    if (yoke_type_is_real(type))
        return (union total){.real = type == YOKE_FLOAT ? *(const float *)at : *(const double *)at};
    return (union total){.whole = type == YOKE_INT ? *(const int32_t *)at : *(const int64_t *)at};
}

static inline void value_store(yoke_type type, void *at, union total value)
{
    if (type == YOKE_DOUBLE)
        *(double *)at = value.real;
    else if (type == YOKE_FLOAT)
        *(float *)at = (float)value.real;
    else if (type == YOKE_INT)
        *(int32_t *)at = (int32_t)value.whole;
    else
        *(int64_t *)at = value.whole;
}

static inline union total value_identity(yoke_type type, yoke_mode mode)
{
    const bool is_min = mode == YOKE_MIN, is_max = mode == YOKE_MAX;
    if (yoke_type_is_real(type))
        return (union total){.real = is_min ? INFINITY : is_max ? -INFINITY : -0.0};
    const int64_t greatest = type == YOKE_INT ? INT32_MAX : INT64_MAX;
    return (union total){.whole = is_min ? greatest : is_max ? -greatest - 1 : 0};
}

static inline union total value_combine(yoke_type type, yoke_mode mode, union total a,
                                        union total b)
{
    const bool is_real = yoke_type_is_real(type);
    if (mode == YOKE_MIN)
        return (is_real ? b.real < a.real || isnan(b.real) : b.whole < a.whole) ? b : a;
    if (mode == YOKE_MAX)
        return (is_real ? b.real > a.real || isnan(b.real) : b.whole > a.whole) ? b : a;
    return is_real ? (union total){.real = a.real + b.real}
                   : (union total){.whole = (int64_t)((uint64_t)a.whole + (uint64_t)b.whole)};
}

static inline char *value_address(const yoke_buffer *buffer, int64_t position, int64_t component)
{
    return buffer->values +
           (position * buffer->pitch.position + component * buffer->pitch.component) *
               (int64_t)buffer->value_size;
}

#endif
