/* Text in columns. It is filled cell by cell, and its first row is the heading. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <stdbool.h>
#include <stdio.h>

enum {
    MOST_COLUMNS = 16
};

struct table {
    const char *sides; /* 'l' or 'r' for each column, to which its text keeps */
    char **cells;
    size_t count;
    bool lacks_memory;
};

__attribute__((format(printf, 2, 3))) void table_add(struct table *table, const char *format, ...);

/* Leaves out columns that have only a heading. Gives false if memory ran out. */
bool table_print(const struct table *table, FILE *to);
void table_free(struct table *table);

#endif
