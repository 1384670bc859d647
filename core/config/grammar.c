#include "core/config/grammar.h"

#include <string.h>

enum {
    KEY_LIMIT = 16384, /* in one group */
    VALUE_LIMIT = 1 << 22
};

static bool expects_value(const struct grammar *grammar)
{
    if (grammar->last == ',')
        return grammar->open[grammar->depth].is_list;
    return grammar->last && strchr("=:([", grammar->last);
}

static const char *open_bracket(struct grammar *grammar, char bracket)
{
    if (grammar->last == '[')
        return "[ ] holds only plain values, so write the outer list with ( )";
    if (grammar->depth == BRACKET_LIMIT)
        return "brackets are nested more than 100 deep";
    grammar->depth++;
    grammar->open[grammar->depth].is_list = bracket != '{';
    grammar->open[grammar->depth].keys = 0;
    return NULL;
}

static const char *judge(struct grammar *grammar, char token)
{
    if (strchr(")]}", token)) {
        grammar->depth -= grammar->depth > 0;
        return token != '}' && grammar->last == ',' ? "remove the comma before the closing bracket"
                                                    : NULL;
    }
    if (expects_value(grammar) && ++grammar->values > VALUE_LIMIT)
        return "a file and its includes hold at most 2^22 values; load large arrays from HDF5";
    if (strchr("=:", token) && ++grammar->open[grammar->depth].keys > KEY_LIMIT)
        return "a group holds at most 16384 keys";
    if (token == '"' && grammar->last != '"' && !expects_value(grammar))
        return "syntax error at text in quotes; is a comma or an = missing before it? A key takes "
               "no quotes";
    return strchr("([{", token) ? open_bracket(grammar, token) : NULL;
}

const char *grammar_take(struct grammar *grammar, char token)
{
    const char *cause = judge(grammar, token);
    grammar->last = token;
    return cause;
}
