#include "plugins/cpu/remarks.h"

#include <stdlib.h>

#include "plugins/cpu/emit.h"

#define GENERATED_START "#line 1 \"" YOKE_GENERATED_PLACE "\"\n"

/* The prelude's macro that stands before each loop over lanes. */
#define LANES_MARK "YOKE_LANE_BY_LANE"

enum {
    MOST_LANE_LOOPS = 16,
    IN_PRELUDE = -1, /* these two stand for lines outside the generated code */
    IN_KERNEL = -2
};

struct reading {
    struct remarks remarks;
    int count;
    struct lane_loop {
        long line;
        enum fate fate;
    } loops[MOST_LANE_LOOPS];
};

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* The user's text comes first, and may say anything. So only the last such directive counts. */
static const char *generated_part(const char *source)
{
    for (const char *next; (next = strstr(source, GENERATED_START));)
        source = next + strlen(GENERATED_START);
    return source;
}

static void find_lane_loops(struct reading *reading, const char *source)
{
    const char *text = generated_part(source);
    for (long line = 1; *text && reading->count < MOST_LANE_LOOPS; line++) {
        const size_t length = strcspn(text, "\n");
        if (memmem(text, length, LANES_MARK, strlen(LANES_MARK)))
            reading->loops[reading->count++].line = line;
        text += length + (text[length] == '\n');
    }
}

/* NULL if the line starts no loop over lanes. */
static enum fate *lanes_at(struct reading *reading, long line)
{
    for (int i = 0; i < reading->count; i++)
        if (reading->loops[i].line == line)
            return &reading->loops[i].fate;
    return NULL;
}

static void note(struct reading *reading, long line, enum fate fate)
{
    enum fate *known = line == IN_KERNEL ? &reading->remarks.users_loop : lanes_at(reading, line);
    if (known && fate > *known)
        *known = fate;
}

/* As in "<generated>:30:39: missed: couldn't vectorize loop". */
static void read_gcc(struct reading *reading, char *text)
{
    for (const char *remark; (remark = strsep(&text, "\n"));) {
        const char *number = after(remark, YOKE_GENERATED_PLACE ":");
        const long line = number                             ? strtol(number, NULL, 10)
                          : after(remark, PRELUDE_PLACE ":") ? IN_PRELUDE
                                                             : IN_KERNEL;
        if (strstr(remark, ": loop vectorized"))
            note(reading, line, VECTORISED);
        else if (strstr(remark, ": couldn't vectorize loop"))
            note(reading, line, MISSED);
        else if (strstr(remark, "control flow in loop") && lanes_at(reading, line))
            reading->remarks.blames_branches = true;
    }
}

static long clang_line(const char *place)
{
    const char *number = after(place, "{ File: '" YOKE_GENERATED_PLACE "', Line: ");
    return number                                          ? strtol(number, NULL, 10)
           : after(place, "{ File: '" PRELUDE_PLACE "', ") ? IN_PRELUDE
                                                           : IN_KERNEL;
}

/* Records of YAML, whose `Function` follows their other keys. The source's other kernels are there
 * too, as functions of their own. */
static void read_clang(struct reading *reading, char *text)
{
    enum fate fate = UNMENTIONED;
    long line = IN_PRELUDE;
    bool is_of_branches = false;
    for (const char *key; (key = strsep(&text, "\n"));) {
        const char *value = key + strcspn(key, " ");
        value += strspn(value, " ");
        if (after(key, "--- ")) {
            fate = after(value, "!Passed")   ? VECTORISED
                   : after(value, "!Missed") ? MISSED
                                             : UNMENTIONED;
            line = IN_PRELUDE;
        } else if (after(key, "Name:")) {
            is_of_branches = strstr(value, "Switch") || strstr(value, "CFG");
        } else if (after(key, "DebugLoc:")) {
            line = clang_line(value);
        } else if (after(key, "Function:") && after(value, "yoke_body")) {
            note(reading, line, fate);
            reading->remarks.blames_branches |= is_of_branches && line != IN_PRELUDE;
        }
    }
}

struct remarks remarks_read(char *text, const char *source, bool is_gcc)
{
    struct reading reading = {0};
    struct remarks *remarks = &reading.remarks;
    find_lane_loops(&reading, source);
    (is_gcc ? read_gcc : read_clang)(&reading, text);
    for (int i = 0; i < reading.count; i++)
        if (reading.loops[i].fate != UNMENTIONED && remarks->lanes != MISSED)
            remarks->lanes = reading.loops[i].fate;
    /* Clang passes over a loop that holds another without a word. */
    if (!is_gcc && remarks->lanes == UNMENTIONED && remarks->users_loop == MISSED)
        remarks->lanes = MISSED;
    return *remarks;
}
