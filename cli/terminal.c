#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void terminal_clear_bar(struct terminal *terminal)
{
    if (terminal->has_bar)
        fputs("\r\033[K", stderr);
    terminal->has_bar = false;
}

void terminal_draw_bar(struct terminal *terminal, double done)
{
    static const char full[] = "########################################";
    if (!terminal->wants_bar)
        return;
    const double now = seconds_now();
    if (terminal->started == 0) {
        terminal->started = terminal->drawn = now;
        terminal->done_at_start = done;
    }
    if (now - terminal->drawn < REDRAW_SECONDS)
        return;
    const int room = terminal_columns() - 36, most = (int)sizeof full - 1;
    const int width = room < 0 ? 0 : room < most ? room : most;
    const double spent = now - terminal->started, gained = done - terminal->done_at_start;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %.0f s, up to %.0f s more\033[K", width,
            (int)(done * width), full, 100 * done, spent,
            gained > 0 ? spent * (1 - done) / gained : 0);
    terminal->drawn = now;
    terminal->has_bar = true;
}

static void draw_bar(double done, void *terminal)
{
    terminal_draw_bar(terminal, done);
}

static ssize_t write_out(void *terminal, const char *bytes, size_t size)
{
    terminal_clear_bar(terminal);
    return fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0 ? (ssize_t)size : 0;
}

void terminal_warn(struct terminal *terminal, const char *text)
{
    terminal_clear_bar(terminal);
    fprintf(stderr, "yoke: warning: %s\n", text);
}

static void show_warning(const char *text, void *terminal)
{
    terminal_warn(terminal, text);
}

static void note_file(const char *path, void *context)
{
    struct terminal *terminal = context;
    const int kept = sizeof terminal->last_files / sizeof *terminal->last_files;
    const char *extension = strrchr(path, '.');
    if (terminal->files_written == 0 ||
        strcmp(terminal->last_files[(terminal->files_written - 1) % kept], path) != 0)
        snprintf(terminal->last_files[terminal->files_written++ % kept], PATH_MAX, "%s", path);
    if (extension && strcasecmp(extension, ".png") == 0)
        snprintf(terminal->last_picture, PATH_MAX, "%s", path);
}

void terminal_list_files(const struct terminal *terminal)
{
    const int kept = sizeof terminal->last_files / sizeof *terminal->last_files;
    const int64_t count = terminal->files_written, first = count > kept ? count - kept : 0;
    if (first > 0)
        fprintf(stderr, "wrote %" PRId64 " files, last ", count);
    for (int64_t i = first; i < count; i++)
        fprintf(stderr, "%s%s%s", i ? "" : "wrote ", terminal->last_files[i % kept],
                i + 1 < count ? ", " : "\n");
}

void terminal_listen(struct terminal *terminal, yoke_engine *engine)
{
    yoke_on_warning(engine, show_warning, terminal);
    yoke_on_output(engine, note_file, terminal);
}

yoke_status terminal_open(struct terminal *terminal, yoke_engine *engine, int rank,
                          yoke_error *error)
{
    const char *kind = getenv("TERM");
    if (rank > 0) {
        terminal->out = fopen("/dev/null", "we");
    } else if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0)) {
        terminal->out = stdout;
    } else {
        terminal->out = fopencookie(terminal, "w", (cookie_io_functions_t){.write = write_out});
        terminal->wants_bar = true;
        yoke_on_progress(engine, draw_bar, terminal);
    }
    if (!terminal->out)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot open an output stream: %s", strerror(errno));
    return YOKE_OK;
}

void terminal_close(struct terminal *terminal)
{
    terminal_clear_bar(terminal);
    if (terminal->out && terminal->out != stdout)
        fclose(terminal->out);
}
