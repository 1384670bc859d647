#include "core/trace/trace_json.h"

#include <jansson.h>
#include <math.h>

#include "core/base/alloc.h"
#include "yoke_stream.h"

enum {
    PART_EVENTS = 4096,
    DEVICE_TRACKS = YOKE_TRACK_RANK, /* its work, and each direction of its link */
    RANK_TRACKS = 1 + DEVICE_LIMIT * DEVICE_TRACKS,
    LONGEST_CHARACTER = 4, /* bytes of UTF-8 */
    TITLE_SIZE = 1024
};

struct trace_row {
    const yoke_event *event;
    int track; /* 0 is the rank's own, and the devices' follow */
};

static int track_of(const struct machine *machine, const yoke_event *event)
{
    for (int number = 0; event->device && number < machine->devices.count; number++)
        if (strcmp(machine_device(machine, number)->name, event->device) == 0)
            return 1 + number * DEVICE_TRACKS + (int)event->track;
    return 0;
}

/* Of two that start together, the one that holds the other comes first on the rank's track. */
static int compare_rows(const void *first, const void *second)
{
    const struct trace_row *a = first, *b = second;
    if (a->event->is_simulated != b->event->is_simulated)
        return a->event->is_simulated ? 1 : -1;
    if (a->track != b->track)
        return a->track - b->track;
    if (a->event->start != b->event->start)
        return a->event->start < b->event->start ? -1 : 1;
    const int order = (a->event > b->event) - (a->event < b->event);
    return a->track == 0 ? -order : order;
}

yoke_status trace_json_begin(struct trace_json *json, const struct trace *trace,
                             const struct machine *machine, const struct ranks *ranks)
{
    *json = (struct trace_json){machine, ranks, .count = trace->count};
    YOKE_TRY(ALLOCATE(json->rows, trace->count, ranks->error));
    for (int64_t i = 0; i < trace->count; i++)
        json->rows[i] = (struct trace_row){&trace->events[i], track_of(machine, &trace->events[i])};
    qsort(json->rows, json->count, sizeof *json->rows, compare_rows);
    return YOKE_OK;
}

void trace_json_free(struct trace_json *json)
{
    free(json->rows);
}

/* 0 if no character of UTF-8 starts here. */
static size_t character_length(const char *text)
{
    for (size_t length = 1; length <= strnlen(text, LONGEST_CHARACTER); length++) {
        json_t *string = json_stringn(text, length);
        const bool is_valid = string;
        json_decref(string);
        if (is_valid)
            return length;
    }
    return 0;
}

/* JSON is UTF-8, so any other byte is spelt out, as in \xE9. */
static json_t *string_of(const char *text)
{
    json_t *string = json_string(text);
    char *spelt = string ? NULL : malloc(4 * strlen(text) + 1), *end = spelt;
    if (!spelt)
        return string;
    while (*text) {
        const size_t length = character_length(text);
        end += length ? sprintf(end, "%.*s", (int)length, text)
                      : sprintf(end, "\\x%02X", (unsigned char)*text);
        text += length ? length : 1;
    }
    string = json_stringn(spelt, end - spelt);
    free(spelt);
    return string;
}

/* Takes the record, which is NULL if there was no memory for it. */
static bool put(FILE *out, json_t *record)
{
    const bool is_put =
        record && fputs(",\n", out) >= 0 && json_dumpf(record, out, JSON_COMPACT) == 0;
    json_decref(record);
    return is_put;
}

/* Perfetto takes these numbers for those of one Linux system, so none is 0 and no two are equal. */
static json_int_t process_of(const struct ranks *ranks, const struct trace_row *row)
{
    return 1 + ranks->rank + (row->event->is_simulated ? ranks->size : 0);
}

static json_int_t thread_of(const struct ranks *ranks, const struct trace_row *row)
{
    return 1 + 2 * (json_int_t)ranks->size + (json_int_t)ranks->rank * RANK_TRACKS + row->track;
}

static bool put_title(const struct ranks *ranks, const struct trace_row *row, const char *kind,
                      const char *title, FILE *out)
{
    return put(out, json_pack("{ss ss sI sI s{so}}", "ph", "M", "name", kind, "pid",
                              process_of(ranks, row), "tid", thread_of(ranks, row), "args", "name",
                              string_of(title)));
}

static bool name_process(const struct ranks *ranks, const struct trace_row *row, FILE *out)
{
    char title[TITLE_SIZE];
    snprintf(title, sizeof title, "rank %d (%s time)", ranks->rank,
             row->event->is_simulated ? "simulated" : "wall");
    return put_title(ranks, row, "process_name", title, out);
}

static bool name_track(const struct trace_json *json, const struct trace_row *row, FILE *out)
{
    char title[TITLE_SIZE];
    if (row->track == 0) {
        snprintf(title, sizeof title, "rank %d", json->ranks->rank);
    } else {
        const struct device *device =
            machine_device(json->machine, (row->track - 1) / DEVICE_TRACKS);
        const yoke_device_info *info = device->info;
        snprintf(title, sizeof title, "%s%s%s (%s)",
                 row->event->track == YOKE_TRACK_UPLOAD ? "host to " : "", device->name,
                 row->event->track == YOKE_TRACK_DOWNLOAD ? " to host" : "",
                 info->is_simulated ? "simulated" : info->description);
    }
    return put_title(json->ranks, row, "thread_name", title, out);
}

/* In eighths, which are exact both as doubles and as whole nanoseconds. So slices that touch still
 * do when a reader has added and scaled their times. */
static double microseconds(double seconds)
{
    return round(8e6 * fmin(fmax(seconds, 0), 1e9)) / 8;
}

/* A device's clock is tied to the host's only roughly, and Perfetto drops a slice that reaches into
 * the next. The rank's own slices may lie within each other. */
static bool put_slice(const struct trace_json *json, const struct trace_row *row, FILE *out)
{
    const yoke_event *event = row->event;
    const struct trace_row *next = row + 1;
    const bool is_bounded =
        row->track != 0 && next < json->rows + json->count && next->track == row->track;
    const double start = microseconds(event->start);
    const double end = microseconds(
        fmin(event->start + fmax(event->seconds, 0), is_bounded ? next->event->start : INFINITY));
    json_t *args = event->device ? json_pack("{sI}", "bytes", (json_int_t)llround(event->bytes))
                                 : json_object();
    return put(out,
               json_pack("{ss so sI sI sf sf so}", "ph", "X", "name", string_of(event->name), "pid",
                         process_of(json->ranks, row), "tid", thread_of(json->ranks, row), "ts",
                         start, "dur", end - start, "args", args));
}

static bool put_row(const struct trace_json *json, const struct trace_row *row, FILE *out)
{
    const bool opens_process =
        row == json->rows || row[-1].event->is_simulated != row->event->is_simulated;
    if (opens_process && !name_process(json->ranks, row, out))
        return false;
    if ((opens_process || row[-1].track != row->track) && !name_track(json, row, out))
        return false;
    return put_slice(json, row, out);
}

yoke_status trace_json_next(struct trace_json *json, char **text, size_t *size)
{
    *text = NULL;
    FILE *out = yoke_stream_open(text, size);
    bool is_whole = out;
    for (int i = 0; is_whole && i < PART_EVENTS && json->written < json->count; i++)
        is_whole = put_row(json, &json->rows[json->written++], out);
    const bool is_closed = out && fclose(out) == 0;
    if (!is_whole || !is_closed || !*text)
        return YOKE_FAIL(json->ranks->error, YOKE_NO_MEMORY, "out of memory for the trace's text");
    return YOKE_OK;
}
