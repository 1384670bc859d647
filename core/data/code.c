#include "core/data/code.h"

#include <errno.h>
#include <libgen.h>
#include <strings.h>

#include "core/base/file.h"

enum {
    SOURCE_SIZE_LIMIT = 16 << 20,
    CONSTANT_LENGTH_LIMIT = 1 << 20
};

static bool is_reserved(const char *name)
{
    static const char words[] =
        " auto break case char const continue default do double else enum extern float for goto if"
        " inline int long register restrict return short signed sizeof static struct switch typedef"
        " union unsigned void volatile while AT COMP ";
    char word[NAME_LIMIT + 3];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(words, word) || strncasecmp(name, "yoke_", 5) == 0;
}

yoke_status check_c_name(const char *name, const char *kind, yoke_error *error)
{
    if (!is_identifier(name) || strlen(name) > NAME_LIMIT)
        return YOKE_FAIL(error, YOKE_INVALID, "the %s '%s' needs a name that is an identifier in C",
                         kind, name);
    if (is_reserved(name))
        return YOKE_FAIL(error, YOKE_INVALID, "'%s' is reserved in kernels, so it cannot name a %s",
                         name, kind);
    return YOKE_OK;
}

/* Constants and aliases share C's one name space. */
static yoke_status admit(const struct model *model, const char *name, const char *kind)
{
    YOKE_TRY(check_c_name(name, kind, model->error));
    YOKE_TRY(registry_admit(&model->constants, name, model->error));
    return registry_admit(&model->aliases, name, model->error);
}

yoke_status code_add_alias(struct model *model, const char *name, yoke_type type)
{
    YOKE_TRY(admit(model, name, "type"));
    YOKE_TRY(check_type(type, model->error));
    yoke_alias *alias;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, alias, 1, model->error));
    YOKE_TRY(arena_copy(&model->arena, name, &alias->name, model->error));
    alias->type = type;
    return registry_add(&model->aliases, alias, model->error);
}

yoke_status code_find_type(const struct model *model, const char *name, yoke_type *type)
{
    const yoke_alias *alias = registry_lookup(&model->aliases, name);
    if (alias) {
        *type = alias->type;
        return YOKE_OK;
    }
    struct suggestion suggestion = {.wanted = name};
    for (*type = YOKE_DOUBLE; *type <= YOKE_LONG; ++*type) {
        if (strcasecmp(name, yoke_type_name(*type)) == 0)
            return YOKE_OK;
        suggestion_consider(&suggestion, yoke_type_name(*type));
    }
    for (int64_t i = 0; i < model->aliases.count; i++)
        suggestion_consider(&suggestion, ((const yoke_alias *)model->aliases.items[i])->name);
    suggestion_report(&suggestion, "type", model->error);
    return YOKE_INVALID;
}

yoke_status code_add_constant(struct model *model, yoke_constant given)
{
    YOKE_TRY(admit(model, given.name, "constant"));
    YOKE_TRY(check_type(given.type, model->error));
    if (given.length < 0 || given.length > CONSTANT_LENGTH_LIMIT)
        return YOKE_FAIL(model->error, YOKE_INVALID, "a constant array has at most %d values",
                         CONSTANT_LENGTH_LIMIT);
    const int64_t size = (given.length ? given.length : 1) * (int64_t)yoke_type_size(given.type);
    yoke_constant *constant;
    char *values;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, constant, 1, model->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, values, size, model->error));
    *constant = given;
    constant->values = memcpy(values, given.values, size);
    YOKE_TRY(arena_copy(&model->arena, given.name, &constant->name, model->error));
    return registry_add(&model->constants, constant, model->error);
}

/* A file goes by its whole path, so that its kernels are found in the cache from any folder. */
static yoke_status add_source(struct model *model, const char *path, const char *text, bool is_file)
{
    char copy[PATH_MAX], folder[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!realpath(dirname(copy), folder))
        return YOKE_FAIL(model->error, YOKE_INVALID, "cannot find the folder of %s: %s", path,
                         strerror(errno));
    yoke_source *source;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, source, 1, model->error));
    const char *slash = strrchr(path, '/');
    YOKE_TRY(is_file ? arena_format(&model->arena, &source->path, model->error, "%s/%s", folder,
                                    slash ? slash + 1 : path)
                     : arena_copy(&model->arena, path, &source->path, model->error));
    YOKE_TRY(arena_copy(&model->arena, folder, &source->folder, model->error));
    YOKE_TRY(arena_copy(&model->arena, text, &source->text, model->error));
    return registry_add(&model->sources, source, model->error);
}

yoke_status code_add_source(struct model *model, const char *path, const char *text)
{
    return add_source(model, path, text, false);
}

yoke_status code_read_source(struct model *model, const char *path)
{
    struct contents contents;
    YOKE_TRY(file_read_text(path, SOURCE_SIZE_LIMIT, &contents, model->error));
    const yoke_status status = add_source(model, path, contents.bytes, true);
    free(contents.bytes);
    return status;
}

yoke_status code_of_own(struct model *model, const char *path, const char *text,
                        const yoke_code **code)
{
    struct {
        yoke_code code;
        yoke_source source;
        const yoke_source *sources;
    } * own;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, own, 1, model->error));
    own->source = (yoke_source){path, "/", text};
    own->sources = &own->source;
    own->code =
        (yoke_code){.source_count = 1, .sources = &own->sources, .numerics = model->numerics};
    *code = &own->code;
    return YOKE_OK;
}

yoke_code code_view(const struct model *model)
{
    return (yoke_code){.alias_count = (int)model->aliases.count,
                       .constant_count = (int)model->constants.count,
                       .source_count = (int)model->sources.count,
                       .aliases = (const yoke_alias *const *)model->aliases.items,
                       .constants = (const yoke_constant *const *)model->constants.items,
                       .sources = (const yoke_source *const *)model->sources.items,
                       .numerics = model->numerics};
}
