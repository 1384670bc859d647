/* One rank's trace as records in Chrome's trace-event format, a part at a time. */
#ifndef CORE_TRACE_TRACE_JSON_H
#define CORE_TRACE_TRACE_JSON_H

#include "core/devices/machine.h"
#include "core/devices/trace.h"
#include "core/ranks/ranks.h"

struct trace_json {
    const struct machine *machine;
    const struct ranks *ranks;
    struct trace_row *rows; /* track by track, each in the order of time */
    int64_t count, written;
};

/* The trace must not change until trace_json_free, which follows whatever happens. */
yoke_status trace_json_begin(struct trace_json *json, const struct trace *trace,
                             const struct machine *machine, const struct ranks *ranks);
void trace_json_free(struct trace_json *json);

/* The next part, in which a comma comes before each record. Its size is 0 after the last. The
 * caller frees the text, whatever happens. */
yoke_status trace_json_next(struct trace_json *json, char **text, size_t *size);

#endif
