#include "core/base/warning.h"

#include "yoke_error.h"

void warn_user(const struct warnings *warnings, const char *format, ...)
{
    yoke_error warning;
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    if (warnings->detour)
        warnings->detour(warning.message, warnings->detour_context);
    else
        tell_listener(warnings, warning.message);
}

void tell_listener(const struct warnings *warnings, const char *text)
{
    if (warnings->listener)
        warnings->listener(text, warnings->context);
}
