#include "core/checkpoint/source.h"

#include <sys/stat.h>

#include "core/base/file.h"
#include "core/checkpoint/checksum.h"

enum {
    MOST_HEADERS = 256,
    HEADER_SIZE_LIMIT = 16 << 20
};

struct summing {
    int64_t checksum;
    int count;
    struct {
        dev_t device;
        ino_t node;
    } seen[MOST_HEADERS];
    yoke_error *error;
};

static yoke_status add_text(struct summing *summing, const char *folder, const char *text);

static bool is_new_header(struct summing *summing, const char *path)
{
    struct stat facts;
    if (summing->count == MOST_HEADERS || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    for (int i = 0; i < summing->count; i++)
        if (summing->seen[i].device == facts.st_dev && summing->seen[i].node == facts.st_ino)
            return false;
    summing->seen[summing->count].device = facts.st_dev;
    summing->seen[summing->count++].node = facts.st_ino;
    return true;
}

/* One that can't be read is the compiler's to complain of. */
static yoke_status add_header(struct summing *summing, const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct contents header;
    if (snprintf(path, sizeof path, "%s/%.*s", *name == '/' ? "" : folder,
                 (int)strcspn(name, "\"\n"), name) >= (int)sizeof path ||
        !is_new_header(summing, path))
        return YOKE_OK;
    yoke_status status = file_read_text(path, HEADER_SIZE_LIMIT, &header, summing->error);
    if (status != YOKE_OK)
        return status == YOKE_NO_MEMORY ? status : YOKE_OK;
    *strrchr(path, '/') = '\0';
    status = add_text(summing, path, header.bytes);
    free(header.bytes);
    return status;
}

/* What follows the word and the blanks before it, or NULL. */
static const char *after(const char *text, const char *word)
{
    text = text ? text + strspn(text, " \t") : NULL;
    return text && strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

static yoke_status add_text(struct summing *summing, const char *folder, const char *text)
{
    summing->checksum = checksum_bytes(summing->checksum, text, strlen(text));
    for (const char *line = text; line; line = after(strchr(line, '\n'), "\n")) {
        const char *name = after(after(after(line, "#"), "include"), "\"");
        if (name)
            YOKE_TRY(add_header(summing, folder, name));
    }
    return YOKE_OK;
}

yoke_status source_checksum(const struct model *model, int64_t *checksum)
{
    struct summing summing = {.error = model->error};
    for (int64_t i = 0; i < model->sources.count; i++) {
        const yoke_source *source = model->sources.items[i];
        YOKE_TRY(add_text(&summing, source->folder, source->text));
    }
    *checksum = summing.checksum;
    return YOKE_OK;
}
