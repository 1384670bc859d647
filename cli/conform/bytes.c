#include "cli/conform/bytes.h"

#include <errno.h>
#include <sys/stat.h>

#include "yoke_stream.h"

enum {
    SHOWN = 120 /* characters of a line */
};

FILE *bytes_open(struct trial *trial, struct bytes *bytes)
{
    FILE *out = yoke_stream_open(&bytes->bytes, &bytes->size);
    if (!out)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
    return out;
}

void bytes_close(struct trial *trial, FILE *out)
{
    if (fclose(out) != 0)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
}

bool bytes_are_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static const char *line_around(struct trial *trial, struct bytes text, size_t at)
{
    const char *line = text.bytes + at;
    while (line > text.bytes && line[-1] != '\n' && text.bytes + at - line < SHOWN / 2)
        line--;
    const size_t length = strcspn(line, "\n");
    return say(trial, "\"%.*s\"", length < SHOWN ? (int)length : SHOWN, line);
}

void bytes_check_equal(struct trial *trial, struct bytes expected, struct bytes came)
{
    size_t at = 0;
    if (bytes_are_equal(expected, came))
        return;
    while (at < expected.size && at < came.size && expected.bytes[at] == came.bytes[at])
        at++;
    trial_fail(trial, say(trial, "%s again, around byte %zu", line_around(trial, expected, at), at),
               line_around(trial, came, at));
}

static const char *path_of(struct trial *trial, const char *name)
{
    return say(trial, "%s/%s", trial->subject->folder, name);
}

static _Noreturn void give_up(struct trial *trial, const char *path)
{
    trial_refuse(trial, YOKE_FAILED, say(trial, "%s: %s", path, strerror(errno)));
}

void bytes_save(struct trial *trial, const char *name, struct bytes content)
{
    const char *path = path_of(trial, name);
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(content.bytes, 1, content.size, file) != content.size || fclose(file) != 0)
        give_up(trial, path);
}

void bytes_save_text(struct trial *trial, const char *name, const char *text)
{
    bytes_save(trial, name, (struct bytes){(char *)text, strlen(text)});
}

struct bytes bytes_restore(struct trial *trial, const char *name)
{
    const char *path = path_of(trial, name);
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (struct bytes){0};
    const struct bytes content = {trial_keep(trial, facts.st_size + 1), facts.st_size};
    FILE *file = fopen(path, "rbe");
    if (!file || fread(content.bytes, 1, content.size, file) != content.size)
        give_up(trial, path);
    fclose(file);
    return content;
}
