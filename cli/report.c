#include "cli/report.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_loops(const yoke_engine *engine, double seconds, FILE *to)
{
    const yoke_loop_report *loop;
    int name = (int)strlen("loop"), device = (int)strlen("device");
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        if (loop->calls > 0) {
            name = (int)strlen(loop->name) > name ? (int)strlen(loop->name) : name;
            device = (int)strlen(loop->device) > device ? (int)strlen(loop->device) : device;
        }
    for (int64_t i = 0, rows = 0; (loop = yoke_get_loop_report(engine, i)); i++) {
        if (loop->calls == 0)
            continue;
        if (rows++ == 0)
            fprintf(to, "\n%-*s  %-*s %10s %10s %6s %8s\n", name, "loop", device, "device", "calls",
                    "seconds", "share", "GB/s");
        fprintf(to, "%-*s  %-*s %10" PRId64 " %10.4f %5.1f%% %8.1f\n", name, loop->name, device,
                loop->device, loop->calls, loop->seconds, 100 * loop->seconds / seconds,
                loop->seconds > 0 ? loop->bytes / loop->seconds / 1e9 : 0);
    }
}

void report_print(const yoke_engine *engine, struct timing timing, FILE *to)
{
    const yoke_report *report = yoke_get_report(engine);
    print_loops(engine, timing.program, to);
    fprintf(to, "setup %.2f s, kernels %.2f s (%" PRId64 " compiled, %" PRId64 " cached)",
            timing.setup, report->compile_seconds, report->kernels_compiled,
            report->kernels_cached);
    if (timing.program > 0)
        fprintf(to, ", program %.2f s", timing.program);
    fputc('\n', to);
}

static json_t *list_loops(const yoke_engine *engine)
{
    json_t *loops = json_array();
    const yoke_loop_report *loop;
    for (int64_t i = 0; loops && (loop = yoke_get_loop_report(engine, i)); i++)
        if (loop->calls > 0 &&
            json_array_append_new(loops,
                                  json_pack("{ss ss sI sf sf}", "name", loop->name, "device",
                                            loop->device, "calls", (json_int_t)loop->calls,
                                            "seconds", loop->seconds, "bytes", loop->bytes)) != 0) {
            json_decref(loops);
            return NULL;
        }
    return loops;
}

static json_t *build(const yoke_engine *engine, struct timing timing)
{
    const yoke_report *report = yoke_get_report(engine);
    return json_pack("{si s{sf sf sf sn} s{sI sI} so s[]}", "ranks", 1, "seconds", "setup",
                     timing.setup, "compile", report->compile_seconds, "program", timing.program,
                     "simulated", "kernels", "compiled", (json_int_t)report->kernels_compiled,
                     "cached", (json_int_t)report->kernels_cached, "loops", list_loops(engine),
                     "transfers");
}

/* A file is written under another name first. A device or a pipe can only be written as it is. */
static bool name_draft(const char *path, char draft[PATH_MAX + 32])
{
    struct stat facts;
    const bool is_file = lstat(path, &facts) != 0 || S_ISREG(facts.st_mode);
    snprintf(draft, PATH_MAX + 32, "%s.%d.part", path, (int)getpid());
    return is_file;
}

static yoke_status cannot_write(const char *path, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_FAILED, "cannot write the report %s: %s", path, strerror(errno));
}

yoke_status report_check_path(const char *path, yoke_error *error)
{
    char draft[PATH_MAX + 32];
    struct stat facts;
    const char *extension = strrchr(path, '.');
    if (!*path || strncmp(path, "--", 2) == 0 || (extension && strcmp(extension, ".cfg") == 0) ||
        (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "--report takes the name of a JSON file to write, not '%s'", path);
    if (!name_draft(path, draft))
        return YOKE_OK;
    FILE *file = fopen(draft, "we");
    if (!file)
        return cannot_write(path, error);
    fclose(file);
    unlink(draft);
    return YOKE_OK;
}

static bool dump(const json_t *report, const char *path)
{
    FILE *file = report ? fopen(path, "we") : NULL;
    if (!file)
        return false;
    const bool is_written =
        json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 &&
        fputc('\n', file) != EOF;
    return fclose(file) == 0 && is_written;
}

yoke_status report_write(const yoke_engine *engine, struct timing timing, const char *path,
                         yoke_error *error)
{
    char draft[PATH_MAX + 32];
    json_t *report = build(engine, timing);
    const bool is_written = name_draft(path, draft)
                                ? dump(report, draft) && rename(draft, path) == 0
                                : dump(report, path);
    const yoke_status status = is_written ? YOKE_OK : cannot_write(path, error);
    unlink(draft);
    json_decref(report);
    return status;
}
