/* All ranks' traces as one file that Perfetto opens. */
#ifndef CORE_TRACE_TRACE_FILE_H
#define CORE_TRACE_TRACE_FILE_H

#include "core/trace/trace_json.h"

/* Collective. Rank 0 writes, and holds only a small part of another's at a time. */
yoke_status trace_file_write(const struct trace *trace, const struct machine *machine,
                             struct ranks *ranks, const char *path);

#endif
