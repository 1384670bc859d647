#include "cli/case/reader.h"

#include <stdlib.h>

yoke_status blame(struct reader *reader, const yoke_setting *setting, yoke_status status)
{
    if (status != YOKE_OK) {
        yoke_error_set(reader->error, "%s", yoke_message(reader->engine));
        yoke_setting_blame(setting, reader->error);
    }
    return status;
}

const yoke_setting *newest_part(const yoke_setting *group)
{
    const yoke_setting *newest = group;
    for (const yoke_setting *member = group->first; member; member = member->next)
        newest = member->layer > newest->layer ? member : newest;
    return newest;
}

void warn_at(struct reader *reader, const yoke_setting *setting, const char *format, ...)
{
    yoke_error warning;
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    yoke_setting_blame(setting, &warning);
    yoke_warn(reader->engine, warning.message);
}

void *reader_scratch(struct reader *reader, int64_t count, size_t size)
{
    void **list = realloc(reader->scratch, (reader->scratch_count + 1) * sizeof *list);
    void *memory = list ? calloc(count + 1, size) : NULL;
    reader->scratch = list ? list : reader->scratch;
    if (memory)
        list[reader->scratch_count++] = memory;
    else
        yoke_error_set(reader->error, "out of memory while the case is read");
    return memory;
}

void reader_end(struct reader *reader)
{
    for (int64_t i = 0; i < reader->scratch_count; i++)
        free(reader->scratch[i]);
    free(reader->scratch);
}

yoke_status require_member(struct reader *reader, const yoke_setting *group, const char *key,
                           const yoke_setting **member)
{
    *member = yoke_setting_member(group, key);
    return *member ? YOKE_OK : REFUSE(reader, group, "the key '%s' is missing", key);
}

yoke_status pick_member(struct reader *reader, const yoke_setting *group, const char *const *keys,
                        const yoke_setting **member)
{
    const yoke_setting *rival = NULL;
    for (*member = NULL; *keys; keys++) {
        const yoke_setting *candidate = yoke_setting_member(group, *keys);
        if (candidate && (!*member || candidate->layer >= (*member)->layer)) {
            rival = *member && candidate->layer == (*member)->layer ? *member : NULL;
            *member = candidate;
        }
    }
    if (rival)
        return REFUSE(reader, *member, "give '%s' or '%s', not both", rival->name, (*member)->name);
    return YOKE_OK;
}

yoke_status optional_text(struct reader *reader, const yoke_setting *group, const char *key,
                          const char **text)
{
    const yoke_setting *member = yoke_setting_member(group, key);
    *text = member ? member->text : NULL;
    return member ? yoke_setting_check_kind(member, YOKE_SETTING_TEXT, reader->error) : YOKE_OK;
}

yoke_status required_text(struct reader *reader, const yoke_setting *group, const char *key,
                          const char **text)
{
    const yoke_setting *member;
    YOKE_TRY(require_member(reader, group, key, &member));
    return optional_text(reader, group, key, text);
}

yoke_status read_path(struct reader *reader, const yoke_setting *setting, const char **path)
{
    YOKE_TRY(yoke_setting_check_kind(setting, YOKE_SETTING_TEXT, reader->error));
    return blame(reader, setting, yoke_setting_path(reader->engine, setting, path));
}

yoke_status read_type(struct reader *reader, const yoke_setting *setting, yoke_type *type)
{
    if (!setting)
        return YOKE_OK;
    YOKE_TRY(yoke_setting_check_kind(setting, YOKE_SETTING_TEXT, reader->error));
    return blame(reader, setting, yoke_find_type(reader->engine, setting->text, type));
}

const yoke_setting *first_item(const yoke_setting *setting)
{
    return setting && setting->kind == YOKE_SETTING_LIST ? setting->first : setting;
}

const yoke_setting *next_item(const yoke_setting *setting, const yoke_setting *item)
{
    return item == setting ? NULL : item->next;
}

yoke_status read_texts(struct reader *reader, const yoke_setting *setting, const char **joined)
{
    int64_t length = 0;
    for (const yoke_setting *item = first_item(setting); item; item = next_item(setting, item)) {
        YOKE_TRY(yoke_setting_check_kind(item, YOKE_SETTING_TEXT, reader->error));
        length += (int64_t)strlen(item->text) + 1;
    }
    char *text = reader_scratch(reader, length, 1);
    if (!text)
        return YOKE_NO_MEMORY;
    *joined = text;
    for (const yoke_setting *item = first_item(setting); item; item = next_item(setting, item))
        text += sprintf(text, "%s%s", item->text, next_item(setting, item) ? "," : "");
    return YOKE_OK;
}
