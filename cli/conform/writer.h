/* A loop as C, and in words. */
#ifndef CLI_CONFORM_WRITER_H
#define CLI_CONFORM_WRITER_H

#include "cli/conform/loop.h"

void write_kernel(struct trial *trial, const struct form *form, char *text, size_t size);

/* As the kernel spells it, such as "p2[1][0]". */
const char *write_value(struct trial *trial, const struct form *form, const struct part *part,
                        const struct spot *spot);

/* Such as "p2 (inc double[2] through a map of 3 ints)". */
const char *part_words(struct trial *trial, const struct form *form, const struct part *part);

#endif
