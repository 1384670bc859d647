#include "plugins/gpu/source.h"

#include "yoke_dialect.h"

/* Whether C wants a constant initialiser here, for something that is no pointer. */
static bool declares_constant(const char *at, bool is_at_top)
{
    bool is_const = false, is_static = is_at_top;
    for (int brackets = 0; *at; at += yoke_kit_token_length(at)) {
        brackets += (*at == '[') - (*at == ']');
        is_const |= yoke_kit_is_word(at, "const");
        is_static |= yoke_kit_is_word(at, "static");
        if (yoke_kit_is_word(at, "extern") || yoke_kit_is_word(at, "volatile"))
            return false;
        if (brackets == 0 && strchr("=;,({}*#", *at))
            return *at == '=' && is_const && is_static;
    }
    return false;
}

static void write_token(FILE *out, const yoke_token *token, void *context)
{
    (void)context;
    if (token->starts_statement && declares_constant(token->at, token->braces == 0))
        fputs("YOKE_CONSTANT ", out);
    fwrite(token->at, 1, yoke_kit_token_length(token->at), out);
}

yoke_status source_write(FILE *out, const yoke_code *code, yoke_error *error)
{
    return yoke_kit_translate(out, code, &(yoke_dialect){.write_token = write_token}, error);
}
