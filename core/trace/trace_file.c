#include "core/trace/trace_file.h"

#include <errno.h>
#include <inttypes.h>

#include "core/base/draft.h"
#include "core/ranks/trade.h"

struct writer {
    struct ranks *ranks;
    struct trace_json own;
    const char *path;
    FILE *file; /* NULL but on rank 0 */
    bool has_records;
};

static yoke_status cannot_write(const struct writer *writer)
{
    return YOKE_FAIL(writer->ranks->error, YOKE_FAILED, "cannot write %s: %s", writer->path,
                     strerror(errno));
}

static yoke_status append(const struct writer *writer, const char *text, size_t size)
{
    return !writer->file || fwrite(text, 1, size, writer->file) == size ? YOKE_OK
                                                                        : cannot_write(writer);
}

static int to_first_rank(const void *record, const void *context)
{
    (void)record;
    (void)context;
    return 0;
}

/* One rank has a text, and the others' size is 0 until they learn of it. */
static yoke_status pass_on(struct writer *writer, const char *text, int64_t *size)
{
    const int64_t count = *size > 0;
    YOKE_TRY(ranks_max(writer->ranks, size));
    if (*size == 0)
        return YOKE_OK;
    struct parcels in;
    yoke_status status =
        trade(writer->ranks, (struct mail){text, count, *size, to_first_rank, NULL}, &in);
    const int comma = !writer->has_records; /* the first record needs none before it */
    if (status == YOKE_OK && in.count > 0)
        status = append(writer, (const char *)in.records + comma, *size - comma);
    writer->has_records = true;
    parcels_free(&in);
    return status;
}

static yoke_status take_rank(struct writer *writer, int rank)
{
    yoke_status status = YOKE_OK;
    for (int64_t size = 1; size > 0 && status == YOKE_OK;) {
        char *text = NULL;
        size_t own_size = 0;
        if (rank == writer->ranks->rank)
            status = trace_json_next(&writer->own, &text, &own_size);
        size = (int64_t)own_size;
        if (status == YOKE_OK)
            status = pass_on(writer, text, &size);
        free(text);
    }
    return status;
}

static yoke_status take_all(struct writer *writer)
{
    static const char head[] = "{\"traceEvents\":[", tail[] = "\n]}\n";
    YOKE_TRY(append(writer, head, strlen(head)));
    for (int rank = 0; rank < writer->ranks->size; rank++)
        YOKE_TRY(take_rank(writer, rank));
    return append(writer, tail, strlen(tail));
}

static yoke_status write_draft(struct writer *writer)
{
    struct draft draft;
    YOKE_TRY(draft_begin(&draft, writer->path, writer->ranks->error));
    writer->file = fopen(draft.temporary, "wbe");
    yoke_status status = writer->file ? take_all(writer) : cannot_write(writer);
    if (writer->file && fclose(writer->file) != 0 && status == YOKE_OK)
        status = cannot_write(writer);
    return draft_end(&draft, status, writer->ranks->error);
}

yoke_status trace_file_write(const struct trace *trace, const struct machine *machine,
                             struct ranks *ranks, const char *path)
{
    int64_t dropped = trace->dropped;
    YOKE_TRY(ranks_sum(ranks, &dropped));
    struct writer writer = {.ranks = ranks, .path = path};
    yoke_status status = trace_json_begin(&writer.own, trace, machine, ranks);
    if (status == YOKE_OK)
        status = ranks->rank == 0 ? write_draft(&writer) : take_all(&writer);
    trace_json_free(&writer.own);
    /* A file that can't be written leaves the ranks as they were, and free to go on. */
    YOKE_TRY(ranks_agree(ranks, status));
    if (dropped > 0 && ranks->rank == 0)
        warn_user(ranks->warnings,
                  "%s lacks %" PRId64 " later event%s: a rank keeps at most %d, if it has the "
                  "memory; trace fewer steps",
                  path, dropped, dropped > 1 ? "s" : "", EVENT_LIMIT);
    return YOKE_OK;
}
