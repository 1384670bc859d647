/* An engine's merged settings, for programs that keep keys of their own in its files. */
#ifndef YOKE_SETTINGS_H
#define YOKE_SETTINGS_H

#include "yoke.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum yoke_setting_kind {
    YOKE_SETTING_GROUP = 0,
    YOKE_SETTING_LIST = 1, /* ( ) or [ ] */
    YOKE_SETTING_INTEGER = 2,
    YOKE_SETTING_REAL = 3,
    YOKE_SETTING_BOOL = 4,
    YOKE_SETTING_TEXT = 5
} yoke_setting_kind;

/* Owned by the engine, and read only. Later versions append members. */
typedef struct yoke_setting yoke_setting;
struct yoke_setting {
    yoke_setting_kind kind;
    const char *name; /* NULL in a list */
    const yoke_setting *parent;
    const yoke_setting *first, *next; /* a group's or a list's members, chained in order */
    int64_t count;
    int64_t integer; /* also a bool's value */
    double real;
    const char *text;
    const char *file; /* NULL if it came from yoke_configure */
    int line;
    int layer;                    /* rises with each file or assignment */
    const yoke_setting *replaced; /* what it overrode, or NULL */
};

YOKE_API const yoke_setting *yoke_settings(const yoke_engine *engine);

/* NULL if there is no such member, or no group. */
YOKE_API const yoke_setting *yoke_setting_member(const yoke_setting *group, const char *name);

/* Checks the top level, where `keys` are the caller's and the engine knows its own. */
YOKE_API yoke_status yoke_claim_settings(yoke_engine *engine, const char *const *keys);

/* Checks that the setting is a group, and has no key but these. The last key is NULL. */
YOKE_API yoke_status yoke_setting_check_keys(const yoke_setting *group, const char *const *keys,
                                             yoke_error *error);
YOKE_API yoke_status yoke_setting_check_kind(const yoke_setting *setting, yoke_setting_kind kind,
                                             yoke_error *error);

/* Puts the setting's place, as in "case.cfg:12: fields.q.dim", before the message. */
YOKE_API void yoke_setting_blame(const yoke_setting *setting, yoke_error *error);

/* A text setting as a path: relative to the file that holds it. */
YOKE_API yoke_status yoke_setting_path(yoke_engine *engine, const yoke_setting *setting,
                                       const char **path);

#ifdef __cplusplus
}
#endif

#endif
