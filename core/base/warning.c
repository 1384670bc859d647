#include "core/base/warning.h"

#include "yoke_error.h"

void warn_user(const struct warnings *warnings, const char *format, ...)
{
    if (!warnings->listener)
        return;
    yoke_error warning;
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    warnings->listener(warning.message, warnings->context);
}
