/* Follows the tokens that go to libconfig, to refuse what it would take badly: its time grows with
 * the square of a group's keys, it dies if memory runs out, and it leaks a string that is astray.
 */
#ifndef CORE_CONFIG_GRAMMAR_H
#define CORE_CONFIG_GRAMMAR_H

#include <stdbool.h>

enum {
    BRACKET_LIMIT = 100
};

/* Zeroed, it stands before the first token. */
struct grammar {
    char last; /* the start of the last token */
    int values, depth;
    struct {
        bool is_list;
        int keys;
    } open[BRACKET_LIMIT + 1];
};

/* Takes the token that starts so. Returns why it is refused, or NULL. */
const char *grammar_take(struct grammar *grammar, char token);

#endif
