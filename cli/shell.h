/* Text for the commands that the user is told to type. */
#ifndef CLI_SHELL_H
#define CLI_SHELL_H

#include <stdio.h>

/* Quotes it, unless a shell takes it as one word anyway. */
void shell_put_word(FILE *out, const char *word);

#endif
