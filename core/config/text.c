#include "core/config/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>

#include "core/base/file.h"
#include "core/base/names.h"
#include "core/base/numbers.h"

enum {
    SIZE_LIMIT = 64 << 20,
    INCLUDE_DEPTH_LIMIT = 10,
    INCLUDE_LIMIT = 1000
};

/* From `line` of the text on, lines come from `file`. */
struct stretch {
    int line, file_line;
    const char *file;
};

struct reader {
    struct config_text *out;
    const char *file, *at;
    int line, depth;
    int open_quote; /* the first line whose string runs on into the next, or 0 */
};

static yoke_status append_file(struct config_text *text, const char *path, int depth);

static yoke_status append(struct config_text *text, const char *piece, size_t length)
{
    YOKE_TRY(RESERVE(text->text, text->capacity, text->size + (int64_t)length + 1, text->error));
    for (size_t i = 0; i < length; i++)
        text->line += (text->text[text->size++] = piece[i]) == '\n';
    text->text[text->size] = '\0';
    return YOKE_OK;
}

static yoke_status pass(struct reader *reader, size_t length)
{
    const int before = reader->out->line;
    YOKE_TRY(append(reader->out, reader->at, length));
    reader->line += reader->out->line - before;
    reader->at += length;
    return YOKE_OK;
}

static yoke_status begin_stretch(const struct reader *reader)
{
    struct config_text *text = reader->out;
    YOKE_TRY(
        RESERVE(text->stretches, text->stretch_capacity, text->stretch_count + 1, text->error));
    text->stretches[text->stretch_count++] =
        (struct stretch){text->line, reader->line, reader->file};
    return YOKE_OK;
}

static yoke_status refuse(const struct reader *reader, const char *cause)
{
    yoke_error_set(reader->out->error, "%s", cause);
    if (reader->file)
        yoke_error_prefix(reader->out->error, "%s:%d", reader->file, reader->line);
    return YOKE_INVALID;
}

/* With its quotes; 0 if it never ends. */
static size_t string_length(const char *start)
{
    const char *at = start + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 - start : 0;
}

static yoke_status take_token(const struct reader *reader)
{
    const char *cause = grammar_take(&reader->out->grammar, *reader->at);
    return cause ? refuse(reader, cause) : YOKE_OK;
}

/* Once a quote is missing, strings and what lies between them have changed places. */
static yoke_status pass_string(struct reader *reader)
{
    struct config_text *text = reader->out;
    const size_t length = string_length(reader->at);
    const bool continues = text->grammar.last == '"'; /* strings side by side are one */
    const yoke_status status = take_token(reader);
    if (!length || (status != YOKE_OK && reader->open_quote)) {
        reader->line = reader->open_quote ? reader->open_quote : reader->line;
        return refuse(reader, "a string has no closing quote");
    }
    YOKE_TRY(status);
    if (!reader->open_quote && memchr(reader->at, '\n', length))
        reader->open_quote = reader->line;
    if (!continues) {
        YOKE_TRY(RESERVE(text->string_lines, text->string_capacity, text->string_count + 1,
                         text->error));
        text->string_lines[text->string_count++] = text->line;
    }
    return pass(reader, length);
}

static yoke_status pass_block_comment(struct reader *reader)
{
    const char *end = strstr(reader->at + 2, "*/");
    return end ? pass(reader, end + 2 - reader->at) : refuse(reader, "a comment has no closing */");
}

static size_t number_length(const char *start)
{
    const char *at = start + 1;
    while (isalnum((unsigned char)*at) || *at == '.' ||
           ((*at == '-' || *at == '+') && tolower((unsigned char)at[-1]) == 'e'))
        at++;
    return at - start;
}

static bool is_hex(const char *number)
{
    return strncasecmp(number + (*number == '-' || *number == '+'), "0x", 2) == 0;
}

/* Whether that many characters are an integer. If it does not fit, errno is ERANGE. */
static bool read_integer(const char *start, size_t length, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(start, &end, is_hex(start) ? 16 : 10);
    return end > start && end + strspn(end, "L") == start + length;
}

bool config_text_is_integer(const char *text)
{
    return read_integer(text, strlen(text), &(int64_t){0});
}

/* In decimal and with the suffix of 64 bits, which every release of libconfig reads alike. */
static yoke_status pass_integer(struct reader *reader, size_t length, int64_t value)
{
    char digits[NUMBER_TEXT_SIZE];
    reader->at += length;
    return append(reader->out, digits, snprintf(digits, sizeof digits, " %" PRId64 "L", value));
}

static yoke_status pass_number(struct reader *reader)
{
    const char *start = reader->at;
    const size_t length = number_length(start);
    int64_t value;
    if (read_integer(start, length, &value))
        return errno == ERANGE ? refuse(reader, "an integer needs more than 64 bits with its sign; "
                                                "write it as a real, with a point")
                               : pass_integer(reader, length, value);
    char *end, cause[128];
    number_parse(start, &end);
    if (end == start + length && !is_hex(start))
        return pass(reader, length);
    snprintf(cause, sizeof cause,
             "'%.*s' is not a number; write one as 3, 0.5 or 1e-3, and text in quotes",
             length < 40 ? (int)length : 40, start);
    return refuse(reader, cause);
}

/* As in libconfig, a backslash in an included file's name shields a quote or a backslash. */
static yoke_status read_include_name(const struct config_text *text, const char *quote,
                                     size_t length, char **name)
{
    YOKE_TRY(ARENA_ALLOCATE(text->arena, *name, (int64_t)length, text->error));
    char *out = *name;
    for (const char *in = quote + 1; in < quote + length - 1; in++) {
        in += in[0] == '\\' && (in[1] == '\\' || in[1] == '"');
        *out++ = *in;
    }
    return YOKE_OK;
}

static yoke_status include(struct reader *reader)
{
    struct config_text *text = reader->out;
    const char *quote = reader->at + strlen("@include"), *path;
    char *name;
    quote += strspn(quote, " \t");
    const size_t length = *quote == '"' ? string_length(quote) : 0;
    if (!length || !reader->file)
        return refuse(reader, "write @include \"FILE\" on a line of a file");
    if (reader->depth == INCLUDE_DEPTH_LIMIT || ++text->include_count > INCLUDE_LIMIT)
        return refuse(reader, "too many includes, past 10 deep or 1000 in all; does a file include "
                              "itself?");
    YOKE_TRY(read_include_name(text, quote, length, &name));
    YOKE_TRY(path_beside(text->arena, reader->file, name, &path, text->error));
    YOKE_TRY(append(text, "\n", 1));
    YOKE_TRY_IN(append_file(text, path, reader->depth + 1), text->error, "%s:%d", reader->file,
                reader->line);
    reader->at = quote + length;
    return begin_stretch(reader);
}

static yoke_status pass_mark(struct reader *reader)
{
    const char mark = *reader->at;
    if (mark == '\'')
        return refuse(reader, "write text in double quotes");
    if (mark == '/' || mark == '*')
        return refuse(reader,
                      "there is no arithmetic in settings; write the result, and a path in quotes");
    if (mark & 0x80 || iscntrl((unsigned char)mark))
        return refuse(reader, "a character that is not plain ASCII, such as a curly quote, an "
                              "accent or a no-break space, stands outside quotes");
    return pass(reader, 1);
}

/* A key may be a pattern, with stars. Anywhere else a star is arithmetic. */
static size_t key_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || (at[length] && strchr("_-*", at[length])))
        length++;
    const char next = at[length + strspn(at + length, " \t")];
    return next == '=' || next == ':' ? length : name_length(at);
}

static yoke_status pass_token(struct reader *reader)
{
    const char *at = reader->at;
    if (strchr(" \t\n\f", *at))
        return pass(reader, 1);
    if (*at == '#' || strncmp(at, "//", 2) == 0)
        return pass(reader, strcspn(at, "\n"));
    if (strncmp(at, "/*", 2) == 0)
        return pass_block_comment(reader);
    if (strncmp(at, "@include", strlen("@include")) == 0)
        return include(reader);
    if (*at == '"')
        return pass_string(reader);
    YOKE_TRY(take_token(reader));
    if (strchr("+-.0123456789", *at))
        return pass_number(reader);
    const size_t length = key_length(at);
    if (length > NAME_LIMIT)
        return refuse(reader, "a name has at most 255 characters");
    return length ? pass(reader, length) : pass_mark(reader);
}

static yoke_status append_all(struct reader reader, size_t size)
{
    reader.line = 1;
    reader.out->bytes_read += (int64_t)size;
    if (reader.out->bytes_read > SIZE_LIMIT)
        return refuse(&reader,
                      "a file and its includes hold at most 64 MiB; load large arrays from HDF5");
    YOKE_TRY(begin_stretch(&reader));
    while (*reader.at)
        YOKE_TRY(pass_token(&reader));
    return append(reader.out, "\n", 1);
}

static yoke_status append_file(struct config_text *text, const char *path, int depth)
{
    struct contents contents;
    YOKE_TRY(file_read_text(path, SIZE_LIMIT, &contents, text->error));
    const yoke_status status =
        append_all((struct reader){.out = text, .file = path, .at = contents.bytes, .depth = depth},
                   contents.size);
    free(contents.bytes);
    return status;
}

yoke_status config_text_from_file(struct config_text *text, const char *path)
{
    text->line = 1;
    YOKE_TRY(arena_copy(text->arena, path, &path, text->error));
    return append_file(text, path, 0);
}

yoke_status config_text_from_string(struct config_text *text, const char *string)
{
    text->line = 1;
    return append_all((struct reader){.out = text, .at = string}, strlen(string));
}

void config_text_free(struct config_text *text)
{
    free(text->text);
    free(text->stretches);
    free(text->string_lines);
}

const char *config_text_locate(const struct config_text *text, int *line)
{
    const struct stretch *stretch = text->stretches;
    for (int64_t count = text->stretch_count; count > 1; count -= count / 2)
        stretch += stretch[count / 2].line <= *line ? count / 2 : 0;
    *line += stretch->file_line - stretch->line;
    return stretch->file;
}

int config_text_string_line(struct config_text *text, int otherwise)
{
    return text->strings_taken < text->string_count ? text->string_lines[text->strings_taken++]
                                                    : otherwise;
}

static const char *start_of_line(const char *text, int line)
{
    for (; *text && line > 1; text++)
        line -= *text == '\n';
    return text;
}

const char *config_text_hint(const struct config_text *text, int line)
{
    const char *at = start_of_line(text->text, line);
    if (!at[strspn(at, " \t\n")])
        return " at the end of the file; is a bracket left open?";
    for (; *at && *at != '\n'; at += *at == '"' && string_length(at) ? string_length(at) : 1) {
        const char *next = at + 1 + strspn(at + 1, " \t");
        if (strchr("=[(", *at) && name_length(next) && strncasecmp(next, "true", 4) != 0 &&
            strncasecmp(next, "false", 5) != 0)
            return "; a name or a path needs double quotes";
    }
    return "";
}
