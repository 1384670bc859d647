#include "cli/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void table_add(struct table *table, const char *format, ...)
{
    char **cells = reallocarray(table->cells, table->count + 1, sizeof *cells);
    table->cells = cells ? cells : table->cells;
    va_list values;
    va_start(values, format);
    if (cells && vasprintf(&cells[table->count], format, values) >= 0)
        table->count++;
    else
        table->lacks_memory = true;
    va_end(values);
}

/* In UTF-8 characters. */
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static int column_width(const struct table *table, size_t column)
{
    const size_t columns = strlen(table->sides);
    int width = 0;
    for (size_t i = columns + column; i < table->count; i += columns)
        width = width_of(table->cells[i]) > width ? width_of(table->cells[i]) : width;
    const int heading = width_of(table->cells[column]);
    return width > 0 && heading > width ? heading : width;
}

static void print_row(char *const *cells, const char *sides, const int *widths, FILE *to)
{
    int spaces = 0; /* held back, so that no line ends in any */
    for (int column = 0; sides[column]; column++) {
        if (widths[column] == 0)
            continue;
        const int room = widths[column] - width_of(cells[column]);
        spaces += sides[column] == 'r' ? room : 0;
        if (*cells[column]) {
            fprintf(to, "%*s%s", spaces, "", cells[column]);
            spaces = 0;
        }
        spaces += 2 + (sides[column] == 'r' ? 0 : room);
    }
    fputc('\n', to);
}

bool table_print(const struct table *table, FILE *to)
{
    const size_t columns = strlen(table->sides);
    int widths[MOST_COLUMNS] = {0};
    if (table->lacks_memory)
        return false;
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(table, column);
    for (size_t first = 0; first < table->count; first += columns)
        print_row(table->cells + first, table->sides, widths, to);
    return true;
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
}
