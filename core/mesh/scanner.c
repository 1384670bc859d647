#include "core/mesh/scanner.h"

#include <inttypes.h>

#include "core/base/numbers.h"

enum {
    LONGEST_WORD = 4096,
    LONGEST_QUOTE = 40
};

/* Not <ctype.h>, which follows the locale. */
static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_visible(char c)
{
    return c > ' ' && c <= '~';
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_in_name(char c)
{
    return is_digit(c) || c == '_' || (lower(c) >= 'a' && lower(c) <= 'z');
}

static bool ends_line(const struct scanner *scanner, const char *at)
{
    return is_newline(*at) || at == scanner->end || (*at && *at == scanner->comment);
}

static bool ends_number(const struct scanner *scanner, const char *at)
{
    return is_blank(*at) || ends_line(scanner, at);
}

/* Lines end in LF, CRLF or CR. */
static bool is_last_in_line(const char *at)
{
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static struct word word_between(const char *begin, const char *end)
{
    return (struct word){begin, end - begin < LONGEST_WORD ? (int)(end - begin) : LONGEST_WORD};
}

bool word_is(struct word word, const char *text)
{
    for (int i = 0; i < word.length; i++)
        if (!text[i] || lower(word.text[i]) != lower(text[i]))
            return false;
    return !text[word.length];
}

void mesh_file_locate(const struct mesh_file *file, int64_t place, yoke_error *error)
{
    yoke_error_prefix(error, "%s:%s%" PRId64, file->path, file->binary ? " byte " : "", place);
}

struct scanner scan_begin(const struct mesh_file *file, struct contents contents, yoke_error *error)
{
    const char *text = contents.bytes + (strncmp(contents.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    return (struct scanner){.file = file,
                            .begin = contents.bytes,
                            .end = contents.bytes + contents.size,
                            .at = text,
                            .last = text,
                            .line = 1,
                            .error = error};
}

int64_t scan_place(const struct scanner *scanner)
{
    return scanner->file->binary ? scanner->last - scanner->begin : scanner->line;
}

bool scan_at_end(const struct scanner *scanner)
{
    return scanner->at == scanner->end;
}

bool scan_at_line_end(struct scanner *scanner)
{
    const char *at = scanner->at;
    while (is_blank(*at))
        at++;
    scanner->at = scanner->last = at;
    return ends_line(scanner, at);
}

void scan_skip_space(struct scanner *scanner)
{
    while (scan_at_line_end(scanner) && !scan_at_end(scanner))
        scan_skip_line(scanner);
}

void scan_skip_line(struct scanner *scanner)
{
    const char *at = scanner->at;
    while (at < scanner->end && !is_last_in_line(at))
        at++;
    scanner->line += at < scanner->end;
    scanner->at = at + (at < scanner->end);
}

yoke_status scan_finish_line(struct scanner *scanner)
{
    if (!scan_at_line_end(scanner))
        return scan_expected(scanner, "the end of the line");
    scan_skip_line(scanner);
    return YOKE_OK;
}

bool scan_skip_to(struct scanner *scanner, char wanted)
{
    const char *found = memchr(scanner->at, wanted, scanner->end - scanner->at);
    const char *stop = found ? found : scanner->end;
    int64_t lines = 0;
    for (const char *at = scanner->at; !scanner->file->binary && at < stop; at++)
        lines += is_last_in_line(at);
    scanner->line += lines;
    scanner->at = scanner->last = stop;
    return found;
}

bool scan_accept(struct scanner *scanner, char wanted)
{
    const bool found = !scan_at_line_end(scanner) && *scanner->at == wanted;
    scanner->at += found;
    return found;
}

struct word scan_name(struct scanner *scanner)
{
    scan_at_line_end(scanner);
    while (is_in_name(*scanner->at))
        scanner->at++;
    return word_between(scanner->last, scanner->at);
}

struct word scan_rest_of_line(struct scanner *scanner)
{
    const char *begin = NULL;
    const char *end = scanner->at;
    /* A comment's mark inside a word belongs to the word. */
    while (!scan_at_line_end(scanner)) {
        begin = begin ? begin : scanner->at;
        while (!scan_at_end(scanner) && !is_blank(*scanner->at) && !is_newline(*scanner->at))
            scanner->at++;
        end = scanner->at;
    }
    return word_between(begin ? begin : end, end);
}

static yoke_status cut_off(const struct scanner *scanner, const char *what)
{
    return SCAN_FAIL(scanner, "the file is cut off where %s should be", what);
}

yoke_status scan_expected(struct scanner *scanner, const char *what)
{
    const bool nothing = scan_at_line_end(scanner);
    int length = 0;
    while (length < LONGEST_QUOTE && is_visible(scanner->at[length]))
        length++;
    if (scanner->at + length == scanner->end)
        return cut_off(scanner, what);
    if (nothing || length == 0)
        return SCAN_FAIL(scanner, "expected %s, but found %s", what,
                         nothing ? "the end of the line" : "bytes that are not text");
    return SCAN_FAIL(scanner, "expected %s, but found '%.*s'", what, length, scanner->at);
}

yoke_status scan_integer(struct scanner *scanner, const char *what, int64_t *value)
{
    scan_at_line_end(scanner);
    const bool negative = *scanner->at == '-';
    const char *digits = scanner->at + (negative || *scanner->at == '+');
    const char *at = digits;
    int64_t size = 0;
    for (*value = 0; is_digit(*at); at++)
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *at - '0', &size))
            return SCAN_FAIL(scanner, "%s is too large for 64 bits", what);
    if (at == digits || !ends_number(scanner, at))
        return scan_expected(scanner, what);
    scanner->at = at;
    *value = negative ? -size : size;
    return YOKE_OK;
}

yoke_status scan_real(struct scanner *scanner, const char *what, double *value)
{
    *value = 0;
    if (scan_at_line_end(scanner) || !is_visible(*scanner->at))
        return scan_expected(scanner, what);
    char *end;
    *value = number_parse(scanner->at, &end);
    if (!ends_number(scanner, end))
        return scan_expected(scanner, what);
    scanner->at = end;
    return YOKE_OK;
}

yoke_status scan_bytes(struct scanner *scanner, const char *what, int size, void *value)
{
    scanner->last = scanner->at;
    if (scanner->end - scanner->at < size)
        return cut_off(scanner, what);
    memcpy(value, scanner->at, size);
    for (int i = 0; scanner->swapped && i < size; i++)
        ((char *)value)[i] = scanner->at[size - 1 - i];
    scanner->at += size;
    return YOKE_OK;
}

yoke_status scan_check_count(const struct scanner *scanner, int64_t count, int values,
                             const char *items)
{
    if (count < 0 || count > INT32_MAX)
        return SCAN_FAIL(scanner, "a count of %" PRId64 " %s is outside the limits of 0 and %d",
                         count, items, INT32_MAX);
    /* No number is shorter than a digit and a blank. */
    if (count * values * 2 > scanner->end - scanner->at)
        return SCAN_FAIL(scanner,
                         "the rest of the file cannot hold %" PRId64
                         " %s: it is cut off, or the count is wrong",
                         count, items);
    return YOKE_OK;
}
