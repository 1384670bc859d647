#include "dialect.h"

#include <ctype.h>

#include "arrays.h"
#include "calls.h"
#include "names.h"
#include "opencl.h"
#include "yoke_dialect.h"

EMBED_COMPANION(dialect_text);

/* A declaration of something that outlives its function, up to its semicolon. */
struct table {
    const char *qualified; /* the token that the address space goes before */
    int braces;
    bool is_in_declarator;
};

struct translation {
    const struct facts *facts;
    struct arrays arrays;
    struct calls calls;
    struct table table;
    bool is_in_table;
    int brackets; /* round and square, outside directives */
    bool follows_long, follows_type, was_in_directive;
};

void dialect_emit_library(FILE *out)
{
    yoke_kit_limits(out);
    fputs(dialect_text, out);
}

yoke_text dialect_name(const char *name)
{
    return yoke_kit_text("%s%s", name_is_taken(name, strlen(name)) ? NAME_PREFIX : "", name);
}

/* If the statement declares a table, the token that its address space goes before. */
static const char *table_in(const yoke_token *start)
{
    const char *qualified = NULL;
    bool lasts = start->braces == 0, has_members = false;
    char last = '\0';
    int depth = 0;
    for (const char *at = start->at; *at && depth >= 0; at += yoke_kit_token_length(at)) {
        if (*at == '#')
            at += strcspn(at, "\n");
        if (!*at)
            break;
        if (depth == 0 && *at == '=')
            return !lasts ? NULL : qualified ? qualified : start->at;
        if (depth == 0 && (*at == ';' || (*at == '{' && (!has_members || last == ')'))))
            return NULL;
        const bool is_static = depth == 0 && yoke_kit_is_word(at, "static");
        if (!qualified && (is_static || (depth == 0 && yoke_kit_is_word(at, "const"))))
            qualified = at;
        lasts |= is_static;
        has_members |= yoke_kit_is_word(at, "struct") || yoke_kit_is_word(at, "union") ||
                       yoke_kit_is_word(at, "enum");
        depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
        if (!yoke_kit_is_blank(at))
            last = *at;
    }
    return NULL;
}

/* OpenCL's `long long` would have 128 bits. */
static void write_number(FILE *out, const char *at, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (i == 0 || toupper((unsigned char)at[i]) != 'L' || at[i] != at[i - 1])
            fputc(at[i], out);
}

static void write_word(FILE *out, struct translation *state, const char *at)
{
    const size_t length = yoke_kit_token_length(at);
    const bool follows_long = state->follows_long;
    state->follows_long = yoke_kit_is_word(at, "long");
    if (yoke_kit_is_word(at, "register") || yoke_kit_is_word(at, "auto") ||
        (follows_long && state->follows_long))
        return;
    if (yoke_kit_is_word(at, "double") && (follows_long || !state->facts->has_doubles))
        fputs(follows_long ? "YOKE_LACKS_LONG_DOUBLE " : "YOKE_LACKS_DOUBLES ", out);
    if (isdigit((unsigned char)*at))
        write_number(out, at, length);
    else
        fprintf(out, "%s%.*s", is_name(at) && name_is_taken(at, length) ? NAME_PREFIX : "",
                (int)length, at);
}

/* A pointer in a table can only point at another. */
static void write_in_table(FILE *out, struct translation *state, const yoke_token *token)
{
    struct table *table = &state->table;
    const char *at = token->at;
    const bool is_outermost = token->braces == table->braces && state->brackets == 0;
    if (at == table->qualified)
        fputs("YOKE_TABLE ", out);
    if (table->braces > 0 && yoke_kit_is_word(at, "AT"))
        fputs("YOKE_TABLE_", out);
    write_word(out, state, at);
    if (is_outermost && *at == '*' && table->is_in_declarator)
        fputs(" YOKE_TABLE ", out);
    if (is_outermost && (*at == '=' || *at == ','))
        table->is_in_declarator = *at == ',';
    state->is_in_table = !(*at == ';' && token->braces <= table->braces);
}

/* In a head such as `void NAMED(flux)(double *q)`, the name is a macro's. */
static bool closes_recursion(struct translation *state, const yoke_token *token)
{
    const char *at = token->at;
    const bool is_in_head = token->braces == 0 && state->brackets == 0;
    if (is_in_head && *at == '(' && !state->follows_type)
        state->calls.current = NULL;
    if (!is_name(at) || strncmp(at, "__", 2) == 0 || *next_token(at) != '(')
        return false;
    if (is_in_head)
        calls_enter(&state->calls, at, yoke_kit_token_length(at));
    return token->braces > 0 &&
           calls_add_is_recursive(&state->calls, at, yoke_kit_token_length(at));
}

static void write_in_code(FILE *out, struct translation *state, const yoke_token *token)
{
    if (!arrays_rewrite(out, &state->arrays, token, state->brackets))
        return;
    if (closes_recursion(state, token))
        fputs("YOKE_LACKS_RECURSION ", out);
    write_word(out, state, token->at);
}

static void write_token(FILE *out, const yoke_token *token, void *context)
{
    struct translation *state = context;
    const char *at = token->at;
    /* A `long` does not reach across the end of a directive. */
    state->follows_long &= token->is_in_directive == state->was_in_directive;
    state->was_in_directive = token->is_in_directive;
    if (token->is_in_directive) {
        write_word(out, state, at);
        return;
    }
    if (token->starts_statement && !state->is_in_table) {
        state->table = (struct table){table_in(token), token->braces, true};
        state->is_in_table = state->table.qualified;
        state->brackets = 0;
    }
    if (state->is_in_table)
        write_in_table(out, state, token);
    else
        write_in_code(out, state, token);
    state->brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    state->follows_type = is_name(at) && !yoke_kit_is_word(at, "sizeof");
}

/* The prelude has what the first few would declare. */
static const struct header {
    const char *name, *text;
} headers[] = {
    {"math.h", ""},
    {"float.h", ""},
    {"stdint.h", ""},
    {"stddef.h", ""},
    {"limits.h", ""},
    {"stdlib.h", "#define " NAME_PREFIX "abs yoke_abs\n#define labs yoke_labs\n"},
    {"stdbool.h", "#define " NAME_PREFIX "bool bool\n#define " NAME_PREFIX "true 1\n"
                  "#define " NAME_PREFIX "false 0\n"},
    {"string.h", "#define memcpy __builtin_memcpy\n#define memset __builtin_memset\n"},
    {"stdio.h", "#define " NAME_PREFIX "printf(...) YOKE_LACKS_PRINTF 0\n"},
    {"assert.h", "#define assert(test) ((void)0)\n#define static_assert _Static_assert\n"},
};

static void write_include(FILE *out, const char *name, void *context)
{
    (void)context;
    const size_t length = 1 + strcspn(name + 1, ">\"\n");
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (length == strlen(headers[i].name) + 1 &&
            !strncmp(name + 1, headers[i].name, length - 1)) {
            fputs(headers[i].text, out);
            return;
        }
    /* The compiler tells of a header of the user's that is missing. */
    if (*name == '"')
        fprintf(out, "#include %.*s\"", (int)length, name);
    else if (*name == '<')
        fprintf(out, "#error " LACKING "the header %.*s>; do without it", (int)length, name);
    else
        fputs("#error " LACKING "a way to include a header that a macro names", out);
}

yoke_status dialect_translate(FILE *out, const yoke_code *code, const struct facts *facts,
                              yoke_error *error)
{
    struct translation state = {.facts = facts};
    const yoke_dialect dialect = {write_token, write_include, &state};
    const yoke_status status = yoke_kit_translate(out, code, &dialect, error);
    calls_free(&state.calls);
    return state.calls.lacks_memory ? YOKE_OUT_OF_MEMORY(error) : status;
}
