/* Reads the short texts that refer to data: arguments, slices, lists of names and conditions.
 * White space before a word or a mark is skipped. */
#ifndef CORE_DATA_CURSOR_H
#define CORE_DATA_CURSOR_H

#include "core/data/model.h"

struct cursor {
    const char *at;
    struct model *model;
};

/* The next character, which is not taken. */
char cursor_peek(struct cursor *cursor);

/* Takes the mark if it is next. */
bool cursor_accept(struct cursor *cursor, char mark);

/* Sets the message "expected WHAT at ...". */
void cursor_complain(struct cursor *cursor, const char *what);

#define CURSOR_FAIL(cursor, what) (cursor_complain(cursor, what), YOKE_INVALID)

yoke_status cursor_expect(struct cursor *cursor, char mark);
yoke_status cursor_end(struct cursor *cursor);
yoke_status cursor_name(struct cursor *cursor, char name[NAME_LIMIT + 1]);
yoke_status cursor_field(struct cursor *cursor, yoke_field **field);

/* Digits or an integer constant's name, with an optional sign. */
yoke_status cursor_integer(struct cursor *cursor, int64_t *value);

/* At least one field or global, with commas between, in an array that the model owns. */
yoke_status parse_fields(struct model *model, const char *text, yoke_field ***fields, int *count);

/* How many entries a list can have at most. */
int list_capacity(const char *text);

#endif
