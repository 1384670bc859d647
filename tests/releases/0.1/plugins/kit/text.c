#include "yoke_kit.h"

yoke_text yoke_kit_text(const char *format, ...)
{
    yoke_text result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

void yoke_kit_write(yoke_writer *writer, const char *format, ...)
{
    writer->depth -= *format == '}';
    fprintf(writer->out, "%*s", 4 * writer->depth, "");
    va_list values;
    va_start(values, format);
    vfprintf(writer->out, format, values);
    va_end(values);
    fputc('\n', writer->out);
    writer->depth += format[strlen(format) - 1] == '{';
}
