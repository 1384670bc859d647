#include <ctype.h>

#include "yoke_dialect.h"

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

size_t yoke_kit_token_length(const char *at)
{
    size_t length = 1;
    if (strncmp(at, "/*", 2) == 0)
        return strstr(at + 2, "*/") ? (size_t)(strstr(at + 2, "*/") + 2 - at) : strlen(at);
    if (strncmp(at, "//", 2) == 0)
        return strcspn(at, "\n");
    if (*at == '\\')
        return 1 + (at[1] == '\r') + (at[1 + (at[1] == '\r')] == '\n');
    if (*at == '"' || *at == '\'') {
        while (at[length] && at[length] != *at && at[length] != '\n')
            length += 1 + (at[length] == '\\' && at[length + 1]);
        return length + (at[length] == *at);
    }
    while (is_in_word(*at) && is_in_word(at[length]))
        length++;
    return length;
}

bool yoke_kit_is_blank(const char *at)
{
    return isspace((unsigned char)*at) || strncmp(at, "/*", 2) == 0 || strncmp(at, "//", 2) == 0;
}

bool yoke_kit_is_word(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 && yoke_kit_token_length(at) == strlen(word);
}
