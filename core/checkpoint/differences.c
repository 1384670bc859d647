#include "core/checkpoint/differences.h"

#include "core/base/numbers.h"
#include "core/checkpoint/programs.h"

enum {
    MOST_WARNINGS = 8 /* for one section */
};

static void append_value(const json_t *value, yoke_error *text)
{
    char shown[400] = "";
    const double real = json_real_value(value);
    if (!value) {
        yoke_error_append(text, "none");
    } else if (json_is_string(value)) {
        yoke_error_append(text, "%s", json_string_value(value));
    } else if (json_is_real(value)) {
        yoke_error_append(text, "%s", number_format(YOKE_DOUBLE, &real, shown));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            yoke_error_append(text, "%s", i ? ", " : "[");
            append_value(json_array_get(value, i), text);
        }
        yoke_error_append(text, "%s", json_array_size(value) ? "]" : "[]");
    } else {
        json_dumpb(value, shown, sizeof shown - 1, JSON_ENCODE_ANY);
        yoke_error_append(text, "%s", shown);
    }
}

static bool is_digest(const json_t *value)
{
    return json_is_string(value) &&
           strncmp(json_string_value(value), DIGEST_PREFIX, strlen(DIGEST_PREFIX)) == 0;
}

/* The first key of `one` whose value `other` lacks, or NULL. */
static const char *find_unmatched(const json_t *one, const json_t *other)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)one, key, value)
    {
        if (!json_equal(value, json_object_get(other, key)))
            return key;
    }
    return NULL;
}

/* Goes on from the name of something whose two descriptions differ. */
static void append_difference(const json_t *theirs, const json_t *ours, yoke_error *text)
{
    if (json_object_size(theirs) == 0 || json_object_size(ours) == 0) {
        yoke_error_append(text, " is only in %s",
                          json_object_size(ours) ? "this case" : "the checkpoint");
        return;
    }
    const char *key = find_unmatched(theirs, ours);
    key = key ? key : find_unmatched(ours, theirs);
    const json_t *before = json_object_get(theirs, key), *now = json_object_get(ours, key);
    if (is_digest(before) || is_digest(now)) {
        yoke_error_append(text, " differs in its %s", key);
        return;
    }
    if (strcmp(key, "value") == 0)
        yoke_error_append(text, " is ");
    else
        yoke_error_append(text, " has %s = ", key);
    append_value(before, text);
    yoke_error_append(text, " in the checkpoint, and ");
    append_value(now, text);
    yoke_error_append(text, " here");
}

static void describe_member(const char *kind, const char *name, const json_t *theirs,
                            const json_t *ours, yoke_error *text)
{
    yoke_error_set(text, "the %s '%s'", kind, name);
    append_difference(json_object_get(theirs, name), json_object_get(ours, name), text);
}

static yoke_status refuse_members(const char *kind, const json_t *theirs, const json_t *ours,
                                  yoke_error *error)
{
    const char *name = find_unmatched(theirs, ours);
    name = name ? name : find_unmatched(ours, theirs);
    if (!name)
        return YOKE_OK;
    describe_member(kind, name, theirs, ours, error);
    return YOKE_INVALID;
}

static yoke_status refuse_mesh(const json_t *theirs, const json_t *ours, yoke_error *error)
{
    if (json_equal(theirs, ours))
        return YOKE_OK;
    yoke_error_set(error, "the mesh");
    append_difference(theirs, ours, error);
    return YOKE_INVALID;
}

#define BOTH(key) json_object_get(theirs, key), json_object_get(ours, key)

yoke_status differences_refuse(json_t *theirs, const json_t *ours, yoke_error *error)
{
    YOKE_TRY(refuse_members("set", BOTH("sets"), error));
    YOKE_TRY(refuse_mesh(BOTH("mesh"), error));
    YOKE_TRY(refuse_members("map", BOTH("maps"), error));
    YOKE_TRY(refuse_members("field or global", BOTH("fields"), error));
    YOKE_TRY(programs_reconcile(theirs, ours, error));
    return refuse_members("loop", BOTH("loops"), error);
}

/* One that has come or gone shows in the kernels' text, if it matters. */
static void tell_members(const char *kind, const json_t *theirs, const json_t *ours,
                         const char *path, const struct warnings *warnings)
{
    const char *name;
    json_t *value;
    int count = 0;
    json_object_foreach((json_t *)ours, name, value)
    {
        const json_t *before = json_object_get(theirs, name);
        yoke_error text;
        if (!before || json_equal(before, value) || ++count > MOST_WARNINGS)
            continue;
        describe_member(kind, name, theirs, ours, &text);
        warn_user(warnings, "%s: %s; the run goes on with this case's", path, text.message);
    }
    if (count > MOST_WARNINGS)
        warn_user(warnings, "%s: %d more %ss differ", path, count - MOST_WARNINGS, kind);
}

void differences_tell(const json_t *theirs, const json_t *ours, const char *path,
                      const struct warnings *warnings)
{
    tell_members("constant", BOTH("constants"), path, warnings);
    tell_members("type", BOTH("types"), path, warnings);
    if (!json_equal(BOTH("source")))
        warn_user(warnings,
                  "%s: the kernels' source has changed since the checkpoint; the run goes on with "
                  "this case's",
                  path);
    if (json_object_get(theirs, "reproducible") && !json_object_get(ours, "reproducible"))
        warn_user(warnings,
                  "%s: a reproducible run wrote it, and this one is not; set reproducible = true "
                  "to keep the bits",
                  path);
}
