#include "tests/faults/outputs.h"

#include <ftw.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"

#define MARK "(from an earlier run)"

enum {
    OUTPUT_LIMIT = 64
};

static struct output {
    char path[PATH_MAX];
    struct contents good;
} outputs[OUTPUT_LIMIT];
static int count;
static yoke_error complaint;

static struct contents read_whole(const char *path)
{
    struct contents contents = {0};
    file_read(path, 1 << 30, &contents, &complaint);
    return contents;
}

static int keep(const char *path, const struct stat *facts, int kind)
{
    (void)facts;
    if (kind != FTW_F)
        return 0;
    if (count == OUTPUT_LIMIT)
        abort();
    snprintf(outputs[count].path, PATH_MAX, "%s", path);
    outputs[count++].good = read_whole(path);
    return 0;
}

void outputs_keep(void)
{
    ftw(".", keep, 8);
}

void outputs_age(void)
{
    for (const struct output *output = outputs; output < outputs + count; output++) {
        unlink(output->path);
        FILE *file = fopen(output->path, "we");
        if (!file)
            abort();
        fwrite(output->good.bytes, 1, output->good.size, file);
        fputs(MARK, file);
        fclose(file);
    }
}

static int count_lines(const char *text)
{
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static bool begins_alike(struct contents now, struct contents good)
{
    return now.size >= good.size && memcmp(now.bytes, good.bytes, good.size) == 0;
}

static bool is_old(struct contents now, struct contents good)
{
    return begins_alike(now, good) && strcmp(now.bytes + good.size, MARK) == 0;
}

/* Those that hold times differ from run to run. */
static bool is_new(const struct output *output, struct contents now)
{
    const char *extension = strrchr(output->path, '.');
    if (strcmp(extension, ".json") == 0) {
        json_t *tree = json_loadb(now.bytes, now.size, 0, NULL);
        const bool is_valid = tree;
        json_decref(tree);
        return is_valid;
    }
    if (strcmp(extension, ".csv") == 0)
        return count_lines(now.bytes) == count_lines(output->good.bytes);
    if (strcmp(extension, ".html") == 0)
        return strstr(now.bytes, "</html>");
    return now.size == output->good.size && begins_alike(now, output->good);
}

static const char *judge(const struct output *output, struct contents now, bool must_be_new)
{
    if (!now.bytes)
        return "is gone";
    if (is_old(now, output->good))
        return must_be_new ? "was not written" : NULL;
    return is_new(output, now) ? NULL : "is damaged";
}

static int remove_stray(const char *path, const struct stat *facts, int kind)
{
    (void)facts;
    for (int i = 0; i < count; i++)
        if (strcmp(outputs[i].path, path) == 0)
            return 0;
    if (kind != FTW_F)
        return 0;
    yoke_error_set(&complaint, "%s was left behind", path);
    unlink(path);
    return 1;
}

const char *outputs_judge(bool must_be_new)
{
    for (const struct output *output = outputs; output < outputs + count; output++) {
        const struct contents now = read_whole(output->path);
        const char *verdict = judge(output, now, must_be_new);
        free(now.bytes);
        if (verdict) {
            yoke_error_set(&complaint, "%s %s", output->path, verdict);
            return complaint.message;
        }
    }
    return ftw(".", remove_stray, 8) ? complaint.message : NULL;
}
