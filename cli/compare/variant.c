#include "cli/compare/variant.h"

#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "yoke_policy.h"
#include "yoke_settings.h"
#include "yoke_stream.h"

/* What stands between the signs of "pcie.cfg+greedy". */
struct part {
    enum {
        SETTINGS,
        POLICY,
        POLICY_FILE,
        DEVICE
    } kind;
    char text[PATH_MAX];
    const char *rest; /* of the name, or NULL after the last part */
};

static void set_part(struct part *part, const char *start, const char *end)
{
    snprintf(part->text, sizeof part->text, "%.*s", (int)(end - start), start);
    part->rest = *end ? end + 1 : NULL;
    const char *dot = strrchr(part->text, '.'), *extension = dot ? dot : "";
    part->kind = strcmp(extension, ".cfg") == 0  ? SETTINGS
                 : strcmp(extension, ".so") == 0 ? POLICY_FILE
                                                 : DEVICE;
    for (int64_t i = 0; yoke_policy_name(i); i++)
        if (strcasecmp(part->text, yoke_policy_name(i)) == 0)
            part->kind = POLICY;
}

/* A sign belongs to the part if that makes it the path of a file that is there. */
static bool next_part(struct part *part)
{
    const char *start = part->rest;
    if (!start)
        return false;
    for (const char *end = strchrnul(start, '+'); *end;) {
        end = strchrnul(end + 1, '+');
        set_part(part, start, end);
        if (part->kind != DEVICE && access(part->text, F_OK) == 0)
            return true;
    }
    set_part(part, start, strchrnul(start, '+'));
    return true;
}

yoke_status variant_check_name(const char *name, yoke_error *error)
{
    int placements = 0;
    for (struct part part = {.rest = name}; next_part(&part);) {
        if (!*part.text)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "a name is missing; write a list such as auto,pcie.cfg+greedy");
        placements += part.kind != SETTINGS;
    }
    if (placements > 1)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "only one of its parts can be a policy or a device, and the rest are .cfg "
                         "files; to share loops between devices, give a file with rules");
    return YOKE_OK;
}

__attribute__((format(printf, 2, 3))) static yoke_status assign(const struct session *session,
                                                                const char *format, ...)
{
    char assignment[PATH_MAX + 64];
    va_list values;
    va_start(values, format);
    vsnprintf(assignment, sizeof assignment, format, values);
    va_end(values);
    return checked(session, yoke_configure(session->engine, assignment));
}

static const yoke_setting *of_schedule(const struct session *session, const char *key)
{
    return yoke_setting_member(yoke_setting_member(yoke_settings(session->engine), "schedule"),
                               key);
}

/* A file of rules is meant to be obeyed, whatever policy was named before it. */
static yoke_status merge_file(const struct session *session, const char *path)
{
    const yoke_setting *rules = of_schedule(session, "rules");
    const yoke_setting *policy = of_schedule(session, "policy");
    YOKE_TRY(checked(session, yoke_configure_file(session->engine, path)));
    if (of_schedule(session, "rules") != rules && of_schedule(session, "policy") == policy)
        return assign(session, "schedule.policy=rules");
    return YOKE_OK;
}

static yoke_status apply_part(const struct part *part, const struct session *session, bool places)
{
    switch (part->kind) {
    case SETTINGS:
        return merge_file(session, part->text);
    case POLICY:
        return assign(session, "schedule.policy=%s", part->text);
    case POLICY_FILE:
        return assign(session, "schedule.policy=%s%s", *part->text == '/' ? "" : "./", part->text);
    default:
        if (!places)
            return assign(session, "schedule.policy=auto");
        YOKE_TRY(assign(session, "schedule.rules=({ loops = \"*\"; on = \"%s\"; })", part->text));
        return assign(session, "schedule.policy=rules");
    }
}

/* Files come first, so that "greedy+pcie.cfg" runs greedy even if the file names a policy. */
static yoke_status apply(const char *name, const struct session *session, bool places)
{
    for (struct part part = {.rest = name}; next_part(&part);)
        if (part.kind == SETTINGS)
            YOKE_TRY(apply_part(&part, session, places));
    for (struct part part = {.rest = name}; next_part(&part);)
        if (part.kind != SETTINGS)
            YOKE_TRY(apply_part(&part, session, places));
    YOKE_TRY(assign(session, "cache.save_costs=false"));
    return checked(session, case_claim_keys(session->engine));
}

yoke_status variant_apply(const char *name, const struct session *session)
{
    return apply(name, session, true);
}

yoke_status variant_apply_to_machine(const char *name, const struct session *session)
{
    return apply(name, session, false);
}

static yoke_status find_device(const char *name, const struct session *session)
{
    yoke_error *error = session->error;
    const yoke_device_report *device;
    for (int64_t i = 0; (device = yoke_get_device_report(session->engine, i)); i++)
        if (strcmp(device->name, name) == 0)
            return YOKE_OK;
    yoke_error_set(error, "'%s' is no .cfg or .so file, no policy (", name);
    for (int64_t i = 0; yoke_policy_name(i); i++)
        yoke_error_append(error, "%s%s", i ? ", " : "", yoke_policy_name(i));
    yoke_error_append(error, ") and no device (");
    for (int64_t i = 0; (device = yoke_get_device_report(session->engine, i)); i++)
        yoke_error_append(error, "%s%s", i ? ", " : "", device->name);
    yoke_error_append(error, ")");
    return YOKE_INVALID;
}

yoke_status variant_check_machine(const char *name, const struct session *session)
{
    for (struct part part = {.rest = name}; next_part(&part);) {
        if (part.kind == DEVICE)
            YOKE_TRY(find_device(part.text, session));
        if (strcasecmp(part.text, "rules") == 0 && !of_schedule(session, "rules"))
            return YOKE_FAIL(session->error, YOKE_INVALID,
                             "no file gives schedule.rules; name one that does as the variant");
    }
    return YOKE_OK;
}

static void put_setting(const yoke_setting *setting, FILE *to)
{
    fprintf(to, "%s=%" PRId64 " %a \"%s\"{", setting->name ? setting->name : "", setting->integer,
            setting->real, setting->text ? setting->text : "");
    for (const yoke_setting *member = setting->first; member; member = member->next)
        put_setting(member, to);
    fputc('}', to);
}

char *variant_problem(const yoke_engine *engine)
{
    char *text = NULL;
    size_t size;
    FILE *to = yoke_stream_open(&text, &size);
    if (!to)
        return NULL;
    for (const yoke_setting *key = yoke_settings(engine)->first; key; key = key->next)
        if (strcmp(key->name, "schedule") != 0 && strcmp(key->name, "cache") != 0)
            put_setting(key, to);
    if (fclose(to) == 0)
        return text;
    free(text);
    return NULL;
}
