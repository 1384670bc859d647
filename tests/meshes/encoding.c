#include "tests/meshes/encoding.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/scratch.h"

void append(struct bytes *bytes, const void *data, size_t size, bool reversed)
{
    assert_true(bytes->size + size < sizeof bytes->data);
    for (size_t i = 0; i < size; i++)
        bytes->data[bytes->size++] = ((const char *)data)[reversed ? size - 1 - i : i];
}

struct bytes bytes_of(const char *text)
{
    struct bytes bytes = {0};
    append(&bytes, text, strlen(text), false);
    return bytes;
}

/* Returns what follows the number and its separator. */
static const char *append_number(struct bytes *bytes, const char *text, struct encoding encoding)
{
    char *end;
    const double real = strtod(text + 1, &end);
    const int64_t wide = strtoll(text + 1, NULL, 10);
    const uint32_t narrow = (uint32_t)wide;
    if (*text == 'd')
        append(bytes, &real, sizeof real, encoding.swapped);
    else if (*text == 'z' && encoding.size_bytes == 8)
        append(bytes, &wide, sizeof wide, encoding.swapped);
    else
        append(bytes, &narrow, sizeof narrow, encoding.swapped);
    return end[1] == '$' ? end : end + 1;
}

static bool starts_number(const char *text)
{
    return strchr("izd", text[0]) && (isdigit(text[1]) || text[1] == '-');
}

/* A binary element of version 2 starts with its type, a count of 1, its tag count and its number.
 */
static const char *append_element_header(struct bytes *bytes, const char *text,
                                         struct encoding encoding)
{
    const char *type = strchr(text, ' ') + 1;
    const char *tags = append_number(bytes, type, encoding);
    append_number(bytes, "i1 ", encoding);
    const char *rest = append_number(bytes, tags, encoding);
    append_number(bytes, text, encoding);
    return rest;
}

void append_encoded(struct bytes *bytes, const char *text, struct encoding encoding)
{
    const char *elements = encoding.version == 2 ? strstr(text, "$Elements") : NULL;
    for (const char *begin = text; *text;) {
        const bool starts_line = text > begin && *(text - 1) == '\n';
        if (!starts_number(text))
            append(bytes, text++, 1, false);
        else if (!encoding.binary)
            text++;
        else if (elements && text > elements && starts_line)
            text = append_element_header(bytes, text, encoding);
        else
            text = append_number(bytes, text, encoding);
    }
}

struct bytes encode(const char *sections, struct encoding encoding)
{
    char header[64];
    snprintf(header, sizeof header, "$MeshFormat\n%s %d %d\n%s$EndMeshFormat\n",
             encoding.version == 2 ? "2.2" : "4.1", encoding.binary, encoding.size_bytes,
             encoding.binary ? "i1\n" : "");
    struct bytes bytes = {0};
    append_encoded(&bytes, header, encoding);
    append_encoded(&bytes, sections, encoding);
    return bytes;
}

struct bytes replace(struct bytes text, const char *old, const char *new)
{
    const char *found = strstr(text.data, old);
    assert_contains(text.data, old);
    struct bytes bytes = {0};
    append(&bytes, text.data, found - text.data, false);
    append(&bytes, new, strlen(new), false);
    append(&bytes, found + strlen(old), strlen(found + strlen(old)), false);
    return bytes;
}
