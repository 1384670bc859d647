/* The forms of results that have been summed up. Each gives false if memory runs out. */
#ifndef CLI_COMPARE_SHOW_H
#define CLI_COMPARE_SHOW_H

#include "cli/compare/results.h"
#include "cli/table.h"

bool show_text(const struct results *results, FILE *to);

/* `content` is the results, as output_write hands them over. */
bool show_csv(const void *content, FILE *to);
bool show_page(const void *content, FILE *to);

/* What the text and the page share: a row for each variant, and sentences on how to read them. */
struct table show_figures(const struct results *results);
void show_notes(const struct results *results, const char *before, const char *after, FILE *to);

#endif
