#include "arrays.h"

#include "names.h"

static bool is_qualifier(const char *at)
{
    return name_is_listed(" const volatile register struct union enum ", at,
                          yoke_kit_token_length(at));
}

static bool is_basic_type(const char *at)
{
    return name_is_listed(" char short int long signed unsigned float double _Bool ", at,
                          yoke_kit_token_length(at));
}

/* As in `void flux(`, `double *row(` and `void NAMED(flux)(`. */
static bool opens_list(const struct arrays *state)
{
    return state->last == ')' ||
           (state->last == 'a' && (state->before_last == 'a' || state->before_last == '*'));
}

/* Needless parentheses would make NVIDIA's compiler take the pointer to be private after all. */
static bool has_inner_extent(const char *bracket)
{
    const char *at = next_token(bracket);
    for (int depth = 1; *at && depth > 0; at = next_token(at))
        depth += (*at == '[') - (*at == ']');
    return *at == '[';
}

static void take_word(FILE *out, struct arrays *state, const char *at)
{
    state->is_named = state->has_type && !is_basic_type(at) && *next_token(at) == '[';
    if (state->is_named)
        fputs(has_inner_extent(next_token(at)) ? "(*" : "*", out);
    state->has_type |= !is_qualifier(at);
    state->is_all_words = !yoke_kit_is_word(at, "sizeof");
}

static void take_in_parameter(FILE *out, struct arrays *state, const char *at)
{
    if (is_name(at)) {
        take_word(out, state, at);
        return;
    }
    state->is_in_extent = *at == '[' && state->has_type;
    if (state->is_in_extent && has_inner_extent(at))
        fputs(state->is_named ? ")" : "(*)", out);
    else if (state->is_in_extent && !state->is_named)
        fputc('*', out);
    state->is_all_words = false;
}

bool arrays_rewrite(FILE *out, struct arrays *state, const yoke_token *token, int brackets)
{
    const char *at = token->at;
    if (state->is_in_extent) {
        state->is_in_extent = *at != ']' || brackets > 2;
        return false;
    }
    if (token->starts_statement)
        *state = (struct arrays){0};
    if (brackets == 0)
        state->is_in_list = token->braces == 0 && *at == '(' && opens_list(state);
    if (brackets == 0 || (brackets == 1 && *at == ',')) {
        state->is_all_words = true;
        state->has_type = state->is_named = false;
    } else if (state->is_in_list && brackets == 1 && state->is_all_words) {
        take_in_parameter(out, state, at);
    }
    state->before_last = state->last;
    state->last = is_name(at) ? 'a' : *at;
    return !state->is_in_extent;
}
