/* What the parts of the case loader share. */
#ifndef CLI_CASE_READER_H
#define CLI_CASE_READER_H

#include "cli/case/case.h"
#include "yoke_settings.h"

struct reader {
    yoke_engine *engine;
    struct case_outputs *outputs;
    yoke_error *error;
    void **scratch; /* freed when the case is loaded */
    int64_t scratch_count;
};

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fails with a message that begins with the setting's place. */
#define REFUSE(reader, setting, ...)                                                             \
    (yoke_error_set((reader)->error, __VA_ARGS__), yoke_setting_blame(setting, (reader)->error), \
     YOKE_INVALID)

/* Passes on the status of a call to the engine, and gives its message the setting's place. */
yoke_status blame(struct reader *reader, const yoke_setting *setting, yoke_status status);

/* Of a group that several files build up, the part that was set last is the best place to name. */
const yoke_setting *newest_part(const yoke_setting *group);

/* Gives a warning that begins with the setting's place. */
__attribute__((format(printf, 3, 4))) void
warn_at(struct reader *reader, const yoke_setting *setting, const char *format, ...);

/* Zeroed memory that lasts until reader_end, or NULL and a message. */
void *reader_scratch(struct reader *reader, int64_t count, size_t size);
void reader_end(struct reader *reader);

yoke_status require_member(struct reader *reader, const yoke_setting *group, const char *key,
                           const yoke_setting **member);

/* Of keys that stand for one another, the one set last, or NULL. Two in one file are refused. */
yoke_status pick_member(struct reader *reader, const yoke_setting *group, const char *const *keys,
                        const yoke_setting **member);

/* NULL if the key is not there. */
yoke_status optional_text(struct reader *reader, const yoke_setting *group, const char *key,
                          const char **text);
yoke_status required_text(struct reader *reader, const yoke_setting *group, const char *key,
                          const char **text);

/* A text, or a list of them, as one with commas. */
yoke_status read_texts(struct reader *reader, const yoke_setting *setting, const char **joined);

yoke_status read_path(struct reader *reader, const yoke_setting *setting, const char **path);

/* `type` stays as it is if there is no setting. */
yoke_status read_type(struct reader *reader, const yoke_setting *setting, yoke_type *type);

/* A lone setting stands for a list of one. */
const yoke_setting *first_item(const yoke_setting *setting);
const yoke_setting *next_item(const yoke_setting *setting, const yoke_setting *item);

yoke_status declare_constants(struct reader *reader, const yoke_setting *constants);
yoke_status declare_global(struct reader *reader, const yoke_setting *setting);
yoke_status declare_sets(struct reader *reader, const yoke_setting *sets);
yoke_status declare_map(struct reader *reader, const yoke_setting *map);
yoke_status declare_field(struct reader *reader, const yoke_setting *setting);

/* Gives a field or a global its start. `is_keyed` says that the setting is a `value`, `values` or
 * `load`, and not a bare value. Rows of `row` numbers are allowed besides rows of an element. */
yoke_status start_field(struct reader *reader, const yoke_setting *start, bool is_keyed,
                        int64_t row, yoke_field *field);

/* Loops may read a counter, so counters are declared before the program is. */
yoke_status declare_counters(struct reader *reader, const yoke_setting *steps);
yoke_status declare_program(struct reader *reader, const yoke_setting *steps, yoke_step **program);

#endif
