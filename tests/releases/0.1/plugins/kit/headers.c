/* Finds the user's headers without a preprocessor. It takes every #include at its word, even in a
 * comment or behind an #if, so it may find too many but not too few. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "yoke_kit.h"

struct seen {
    char *path; /* resolved */
    struct seen *next;
};

struct search {
    FILE *out;
    const yoke_code *code;
    struct seen *seen;
    yoke_error *error;
};

static yoke_status scan(struct search *search, const char *folder, const char *text);

char *yoke_kit_read_file(const char *path)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    char *text = file ? calloc(facts.st_size + 1, 1) : NULL;
    if (text && fread(text, 1, facts.st_size, file) != (size_t)facts.st_size) {
        free(text);
        text = NULL;
    }
    if (file)
        fclose(file);
    return text;
}

static bool has_seen(const struct search *search, const char *path)
{
    const struct seen *seen = search->seen;
    while (seen && strcmp(seen->path, path) != 0)
        seen = seen->next;
    return seen;
}

static yoke_status scan_file(struct search *search, char *path)
{
    char *text = yoke_kit_read_file(path);
    fprintf(search->out, "%s\n%s\n", path, text ? text : "");
    *strrchr(path, '/') = '\0';
    const yoke_status status = text ? scan(search, path, text) : YOKE_OK;
    free(text);
    return status;
}

static yoke_status try_folder(struct search *search, const char *folder, const char *name,
                              int length)
{
    char path[PATH_MAX], resolved[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s", *name == '/' ? "" : folder, length, name);
    if (!realpath(path, resolved) || has_seen(search, resolved))
        return YOKE_OK;
    struct seen *seen = malloc(sizeof *seen);
    if (!seen)
        return YOKE_OUT_OF_MEMORY(search->error);
    *seen = (struct seen){strdup(resolved), search->seen};
    search->seen = seen;
    return seen->path ? scan_file(search, path) : YOKE_OUT_OF_MEMORY(search->error);
}

static yoke_status follow(struct search *search, const char *folder, const char *after)
{
    after += strspn(after, " \t");
    /* A macro could name any file. The time makes an identity that no cache holds. */
    if (*after != '"' && *after != '<') {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        fprintf(search->out, "%ld.%ld\n", (long)now.tv_sec, now.tv_nsec);
        return YOKE_OK;
    }
    const int length = (int)strcspn(after + 1, *after == '"' ? "\"\n" : ">\n");
    YOKE_TRY(try_folder(search, folder, after + 1, length));
    for (int i = 0; i < search->code->source_count; i++)
        YOKE_TRY(try_folder(search, search->code->sources[i]->folder, after + 1, length));
    return try_folder(search, ".", after + 1, length);
}

static yoke_status scan(struct search *search, const char *folder, const char *text)
{
    while ((text = strchr(text, '#'))) {
        text += 1 + strspn(text + 1, " \t");
        if (strncmp(text, "include", strlen("include")) == 0)
            YOKE_TRY(follow(search, folder, text + strlen("include")));
    }
    return YOKE_OK;
}

yoke_status yoke_kit_headers(FILE *out, const yoke_code *code, yoke_error *error)
{
    struct search search = {out, code, NULL, error};
    yoke_status status = YOKE_OK;
    for (int i = 0; i < code->source_count && status == YOKE_OK; i++)
        status = scan(&search, code->sources[i]->folder, code->sources[i]->text);
    for (struct seen *next; search.seen; search.seen = next) {
        next = search.seen->next;
        free(search.seen->path);
        free(search.seen);
    }
    return status;
}
