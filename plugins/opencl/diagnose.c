#include "diagnose.h"

#include "dialect.h"

#define ERROR_MARK "error: "

/* By what the compiler says, and in the order of trying. */
static const struct limit {
    const char *sign, *cure;
} limits[] = {
    {LACKING, NULL},
    {"cannot be declared static",
     "OpenCL C 1.2 has no static variables in functions. Move it out of the function, or leave out "
     "`static`."},
    {"must reside in", "A variable outside functions must be a constant, whose declaration has its "
                       "value and does not "
                       "come from a macro."},
    {"must be initialized",
     "A variable outside functions must be a constant, whose declaration has its value."},
    {"address space",
     "On this device tables and constants lie in a memory that a plain pointer can't point into. "
     "Index the table where it is needed, or copy it to a local array and pass that."},
    {"variable length array", "Size the array by a constant."},
    {"address of function",
     "OpenCL C has no pointers to functions. Call the function by its name."},
    {"pointers to functions",
     "OpenCL C has no pointers to functions. Call the function by its name."},
    {"constant data", "The tables exceed the device's constant memory. Make a large one a global."},
    {"OpenCL", NULL},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool line_has(const char *line, const char *part)
{
    const char *found = strstr(line, part);
    return found && found < line + strcspn(line, "\n");
}

/* PoCL writes "error: " before the place, not after it, and adds a macro's own place. */
static void append_line(yoke_error *error, const char *line)
{
    const char *at = line + (starts_with(line, ERROR_MARK) ? strlen(ERROR_MARK) : 0);
    for (int left = 1000; *at && *at != '\n' && left > 0; left--) {
        if (starts_with(at, " <Spelling=") && line_has(at, ">: "))
            at = strstr(at, ">: ") + 1;
        at += starts_with(at, NAME_PREFIX) ? strlen(NAME_PREFIX) : 0;
        yoke_error_append(error, "%c", *at);
        at += *at != '\0';
    }
    yoke_error_append(error, "\n");
}

void diagnose_take_errors(const char *log, yoke_error *error)
{
    const bool has_marks = strstr(log, ERROR_MARK);
    error->message[0] = '\0';
    for (const char *line = log; *line && strlen(error->message) < sizeof error->message / 4;
         line += *line == '\n') {
        /* After the errors of linking, PoCL has remarks of its optimiser. */
        if (has_marks ? line_has(line, ERROR_MARK)
                      : *line != '\n' && !starts_with(line, "<unknown>"))
            append_line(error, line);
        line += strcspn(line, "\n");
    }
    if (*error->message)
        error->message[strlen(error->message) - 1] = '\0';
}

/* What the first error says, without its place. */
static const char *first_complaint(const char *errors)
{
    const char *text = errors;
    for (const char *at = errors; *at && *at != '\n' && text == errors; at++)
        if (at > errors && at[0] == ':' && at[1] == ' ' && at[-1] >= '0' && at[-1] <= '9')
            text = at + 2;
    return text;
}

static yoke_status explain_misfit(const yoke_signature *loop, const char *errors, const char *found,
                                  yoke_error *error)
{
    const char *line = found;
    while (line > errors && line[-1] != '\n')
        line--;
    yoke_error_set(error, "%.*sthe signature of '%s' does not fit",
                   (int)(first_complaint(line) - line), line, loop->kernel);
    return yoke_kit_explain_misfit(loop, error);
}

static yoke_status explain_limit(const struct limit *limit, const char *errors, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_DECLINED, "OpenCL can't express the kernels' source:\n%.*s%s%s",
                     (int)strcspn(errors, "\n"), errors, limit->cure ? "\n" : "",
                     limit->cure ? limit->cure : "");
}

yoke_status diagnose(const yoke_device *device, const yoke_unit *unit, yoke_error *error)
{
    const yoke_error log = *error;
    const char *errors = log.message;
    if (!unit->loop)
        return YOKE_FAIL(error, *device->flags ? YOKE_INVALID : YOKE_FAILED,
                         "OpenCL does not compile the plugin's own kernel%s:\n%s",
                         *device->flags ? " with the device's 'flags'" : "", errors);
    const yoke_signature *loop = unit->loop;
    const char *misfit =
        strstr(errors, yoke_kit_text("conflicting types for '%s'", loop->kernel).text);
    if (misfit)
        return explain_misfit(loop, errors, misfit, error);
    if (strstr(errors, yoke_kit_text("'%s' has internal linkage but", loop->kernel).text))
        return yoke_kit_explain_missing(unit->code, loop->kernel, error);
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (line_has(first_complaint(errors), limits[i].sign))
            return explain_limit(&limits[i], errors, error);
    const char *hint = line_has(errors, "read-only variable")
                           ? "\nHere a variable that is static, or outside functions, is a "
                             "constant too. Keep what changes in a global or a field."
                           : "";
    return YOKE_FAIL(error, YOKE_INVALID, "OpenCL does not compile the kernel:\n%s%s", errors,
                     hint);
}
