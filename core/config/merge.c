#include <libconfig.h>
#include <math.h>

#include "core/base/names.h"
#include "core/config/settings.h"
#include "core/config/text.h"

enum {
    LONGEST_QUOTE = 200 /* of an assignment, so that a message has room for the cause */
};

struct parse {
    struct settings *settings;
    struct config_text text;
    yoke_error *error;
};

/* The tree is const only to its readers. */
static yoke_setting *writable(const yoke_setting *setting)
{
    return (yoke_setting *)setting;
}

static yoke_status convert(struct parse *parse, const config_setting_t *from, yoke_setting *to);

static yoke_status convert_members(struct parse *parse, const config_setting_t *from,
                                   yoke_setting *to)
{
    yoke_setting *members;
    to->kind = config_setting_is_group(from) ? YOKE_SETTING_GROUP : YOKE_SETTING_LIST;
    to->count = config_setting_length(from);
    YOKE_TRY(ARENA_ALLOCATE(&parse->settings->arena, members, to->count, parse->error));
    to->first = to->count ? members : NULL;
    for (int64_t i = 0; i < to->count; i++) {
        members[i].parent = to;
        members[i].next = i + 1 < to->count ? &members[i + 1] : NULL;
        YOKE_TRY(convert(parse, config_setting_get_elem(from, i), &members[i]));
    }
    return YOKE_OK;
}

static yoke_status convert(struct parse *parse, const config_setting_t *from, yoke_setting *to)
{
    struct arena *arena = &parse->settings->arena;
    to->line = (int)config_setting_source_line(from);
    if (config_setting_type(from) == CONFIG_TYPE_STRING)
        to->line = config_text_string_line(&parse->text, to->line);
    to->file = config_text_locate(&parse->text, &to->line);
    to->layer = parse->settings->layers;
    if (config_setting_name(from) && !to->name)
        YOKE_TRY(arena_copy(arena, config_setting_name(from), &to->name, parse->error));
    switch (config_setting_type(from)) {
    case CONFIG_TYPE_INT:
    case CONFIG_TYPE_INT64:
        to->kind = YOKE_SETTING_INTEGER;
        to->integer = config_setting_get_int64(from);
        return YOKE_OK;
    case CONFIG_TYPE_FLOAT:
        to->kind = YOKE_SETTING_REAL;
        to->real = config_setting_get_float(from);
        return isfinite(to->real)
                   ? YOKE_OK
                   : SETTING_FAIL(to, parse->error, "the number is too large for a double");
    case CONFIG_TYPE_BOOL:
        to->kind = YOKE_SETTING_BOOL;
        to->integer = config_setting_get_bool(from);
        return YOKE_OK;
    case CONFIG_TYPE_STRING:
        to->kind = YOKE_SETTING_TEXT;
        return arena_copy(arena, config_setting_get_string(from), &to->text, parse->error);
    default:
        return convert_members(parse, from, to);
    }
}

static yoke_status syntax_error(const struct parse *parse, const config_t *config)
{
    int line = config_error_line(config);
    const char *cause = config_error_text(config);
    const char *hint = strstr(cause, "syntax") ? config_text_hint(&parse->text, line) : "";
    if (strstr(cause, "mismatched"))
        hint = "; use ( ) to mix kinds, or write [1.0, 2.5] for [1, 2.5]";
    if (strstr(cause, "duplicate"))
        hint = "; a file gives a key once, and only a later file or --set overrides it";
    const char *file = config_text_locate(&parse->text, &line);
    yoke_error_set(parse->error, "%s%s", cause, hint);
    if (file)
        yoke_error_prefix(parse->error, "%s:%d", file, line);
    return YOKE_INVALID;
}

/* Converts the whole text or, with `lone`, the value of its only setting. */
static yoke_status parse_text(struct parse *parse, bool lone, yoke_setting *to)
{
    config_t config;
    config_init(&config);
    yoke_status status =
        config_read_string(&config, parse->text.text) ? YOKE_OK : syntax_error(parse, &config);
    const config_setting_t *root = config_root_setting(&config);
    if (status == YOKE_OK && lone && config_setting_length(root) != 1)
        status = YOKE_FAIL(parse->error, YOKE_INVALID, "give one value");
    if (status == YOKE_OK)
        status = convert(parse, lone ? config_setting_get_elem(root, 0) : root, to);
    config_destroy(&config);
    return status;
}

static void merge_groups(yoke_setting *into, const yoke_setting *from);

static void merge_member(yoke_setting *into, yoke_setting *member)
{
    const yoke_setting **link = &into->first;
    while (*link && strcmp((*link)->name, member->name) != 0)
        link = &writable(*link)->next;
    const yoke_setting *old = *link;
    if (old && old->kind == YOKE_SETTING_GROUP && member->kind == YOKE_SETTING_GROUP) {
        merge_groups(writable(old), member);
        return;
    }
    member->parent = into;
    member->replaced = old;
    member->next = old ? old->next : NULL;
    into->count += !old;
    *link = member;
}

static void merge_groups(yoke_setting *into, const yoke_setting *from)
{
    for (const yoke_setting *member = from->first, *next; member; member = next) {
        next = member->next;
        merge_member(into, writable(member));
    }
}

static struct parse begin_layer(struct settings *settings, yoke_error *error)
{
    settings->layers++;
    return (struct parse){settings, {.arena = &settings->arena, .error = error}, error};
}

yoke_status settings_merge_file(struct settings *settings, const char *path, yoke_error *error)
{
    struct parse parse = begin_layer(settings, error);
    yoke_setting root = {0};
    yoke_status status = config_text_from_file(&parse.text, path);
    if (status == YOKE_OK)
        status = parse_text(&parse, false, &root);
    if (status == YOKE_OK)
        merge_groups(&settings->root, &root);
    config_text_free(&parse.text);
    return status;
}

/* Hangs a chain of groups under `*leaf`, one for each part of a dotted key. */
static yoke_status build_key(struct parse *parse, const char *key, yoke_setting **leaf)
{
    struct arena *arena = &parse->settings->arena;
    for (int depth = 0;; key++, depth++) {
        key += strspn(key, " \t");
        const size_t length = name_length(key);
        const char *after = key + length + strspn(key + length, " \t");
        if (depth > BRACKET_LIMIT)
            return YOKE_FAIL(parse->error, YOKE_INVALID, "keys are nested more than %d deep",
                             BRACKET_LIMIT);
        if (!length || (*after != '.' && *after != '='))
            return YOKE_FAIL(parse->error, YOKE_INVALID,
                             "write KEY=VALUE with a dotted key, as in constants.steps=10");
        yoke_setting *member;
        YOKE_TRY(ARENA_ALLOCATE(arena, member, 1, parse->error));
        YOKE_TRY(arena_format(arena, &member->name, parse->error, "%.*s", (int)length, key));
        member->layer = parse->settings->layers;
        member->parent = *leaf;
        (*leaf)->first = member;
        (*leaf)->count = 1;
        *leaf = member;
        if (*after == '=')
            return YOKE_OK;
        key = after;
    }
}

/* What can only be meant as a libconfig value, so that a fault in it is not taken for text. */
static bool is_structured(const char *value)
{
    value += strspn(value, " \t");
    return *value && strchr("\"[({", *value);
}

static bool is_plain_value(const char *value)
{
    value += strspn(value, " \t");
    return strpbrk(value, "0123456789") ? !value[strspn(value, "0123456789+-.xXLabcdefABCDEF \t;")]
                                        : !strcasecmp(value, "true") || !strcasecmp(value, "false");
}

static yoke_status parse_value(struct parse *parse, const char *value, yoke_setting *leaf)
{
    const char *line;
    yoke_status status = YOKE_INVALID;
    if (is_structured(value) || is_plain_value(value)) {
        YOKE_TRY(arena_format(&parse->settings->arena, &line, parse->error, "v = %s", value));
        status = config_text_from_string(&parse->text, line);
        if (status == YOKE_OK)
            status = parse_text(parse, true, leaf);
    }
    if (status != YOKE_INVALID || is_structured(value) || leaf->kind == YOKE_SETTING_REAL ||
        config_text_is_integer(value + strspn(value, " \t")))
        return status;
    leaf->kind = YOKE_SETTING_TEXT;
    return arena_copy(&parse->settings->arena, value + strspn(value, " \t"), &leaf->text,
                      parse->error);
}

yoke_status settings_assign(struct settings *settings, const char *assignment, yoke_error *error)
{
    struct parse parse = begin_layer(settings, error);
    yoke_setting root = {0}, *leaf = &root;
    yoke_status status = build_key(&parse, assignment, &leaf);
    if (status == YOKE_OK)
        status = parse_value(&parse, strchr(assignment, '=') + 1, leaf);
    config_text_free(&parse.text);
    YOKE_TRY_IN(status, error, "'%.*s%s'", LONGEST_QUOTE, assignment,
                strlen(assignment) > LONGEST_QUOTE ? "..." : "");
    merge_groups(&settings->root, &root);
    return YOKE_OK;
}
