#include "cli/new.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/shell.h"

#define USUAL_EXAMPLE "heat"

/* An example is a folder with one of these, whose first line says what it shows. */
#define CASE_FILE "case.cfg"
#define MAKE_FILE "Makefile"

struct folder {
    const char *path;
    int descriptor;
    struct dirent **entries;
    int count;
};

/* Where this command is: PREFIX/bin/yoke. A build folder is laid out as a prefix is. */
struct place {
    char command[PATH_MAX], prefix[PATH_MAX];
};

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The picture is the manual's. A run draws its own. */
static int is_copied(const struct dirent *entry)
{
    return is_visible(entry) && strcmp(entry->d_name, "picture.png") != 0;
}

static bool folder_open(struct folder *folder, int within, const char *path,
                        int (*is_listed)(const struct dirent *))
{
    *folder = (struct folder){
        .path = path, .descriptor = openat(within, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (folder->descriptor >= 0)
        folder->count = scandirat(folder->descriptor, ".", &folder->entries, is_listed, alphasort);
    return folder->descriptor >= 0 && folder->count >= 0;
}

/* Also after a failure to open it. */
static void folder_close(struct folder *folder)
{
    for (int i = 0; i < folder->count; i++)
        free(folder->entries[i]);
    free(folder->entries);
    if (folder->descriptor >= 0)
        close(folder->descriptor);
}

static int open_main_file(const struct folder *examples, const char *name)
{
    char path[NAME_MAX + 16];
    snprintf(path, sizeof path, "%s/" CASE_FILE, name);
    const int file = openat(examples->descriptor, path, O_RDONLY | O_CLOEXEC);
    snprintf(path, sizeof path, "%s/" MAKE_FILE, name);
    return file >= 0 ? file : openat(examples->descriptor, path, O_RDONLY | O_CLOEXEC);
}

/* What the example shows, within `line`, or NULL if the folder is no example. */
static const char *summary_of(const struct folder *examples, const char *name, char line[256])
{
    const int file = open_main_file(examples, name);
    if (file < 0)
        return NULL;
    const ssize_t length = read(file, line, 255);
    close(file);
    line[length < 0 ? 0 : length] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return line + strspn(line, "/# ");
}

static void list_examples(const struct folder *examples, FILE *out)
{
    for (int i = 0; i < examples->count; i++) {
        char line[256];
        const char *name = examples->entries[i]->d_name;
        const char *summary = summary_of(examples, name, line);
        if (summary)
            fprintf(out, "%-8s %s\n", name, summary);
    }
}

static yoke_status check_name(const struct folder *examples, const char *wanted, yoke_error *error)
{
    const char *separator = "; there are ";
    yoke_error refusal;
    yoke_error_set(&refusal, "there is no example '%.200s'", wanted);
    for (int i = 0; i < examples->count; i++) {
        char line[256];
        const char *name = examples->entries[i]->d_name;
        if (!summary_of(examples, name, line))
            continue;
        if (strcmp(name, wanted) == 0)
            return YOKE_OK;
        yoke_error_append(&refusal, "%s%s", separator, name);
        separator = ", ";
    }
    *error = refusal;
    return YOKE_INVALID;
}

static bool pour(int from, int to)
{
    char bytes[1 << 14];
    ssize_t count;
    while ((count = read(from, bytes, sizeof bytes)) > 0)
        for (ssize_t done = 0, written; done < count; done += written)
            if ((written = write(to, bytes + done, count - done)) < 0)
                return false;
    return count == 0;
}

static yoke_status copy_file(const struct folder *from, const struct folder *to, const char *name,
                             yoke_error *error)
{
    const int original = openat(from->descriptor, name, O_RDONLY | O_CLOEXEC);
    if (original < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot read %s of the example %s: %s", name,
                         from->path, strerror(errno));
    const int copy = openat(to->descriptor, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool is_poured = copy >= 0 && pour(original, copy);
    const bool is_whole = copy >= 0 && close(copy) == 0 && is_poured;
    if (!is_whole)
        yoke_error_set(error, "cannot write %s/%s: %s", to->path, name, strerror(errno));
    if (!is_whole && copy >= 0)
        unlinkat(to->descriptor, name, 0);
    close(original);
    return is_whole ? YOKE_OK : YOKE_FAILED;
}

static yoke_status copy_files(const struct folder *from, const struct folder *to, yoke_error *error)
{
    for (int i = 0; i < from->count; i++)
        if (copy_file(from, to, from->entries[i]->d_name, error) != YOKE_OK) {
            while (i-- > 0)
                unlinkat(to->descriptor, from->entries[i]->d_name, 0);
            return YOKE_FAILED;
        }
    return YOKE_OK;
}

/* Hidden files, such as a new repository's, do not count. */
static yoke_status fill(const struct folder *example, const char *path, yoke_error *error)
{
    struct folder folder;
    yoke_status status;
    if (!folder_open(&folder, AT_FDCWD, path, is_visible))
        status = YOKE_FAIL(error, YOKE_FAILED, "cannot open %s: %s", path, strerror(errno));
    else if (folder.count > 0)
        status = YOKE_FAIL(error, YOKE_INVALID,
                           "%s exists and is not empty: it holds %s; name a new folder", path,
                           folder.entries[0]->d_name);
    else
        status = copy_files(example, &folder, error);
    folder_close(&folder);
    return status;
}

static yoke_status make_folder(const char *path, bool *is_new, yoke_error *error)
{
    struct stat facts;
    *is_new = mkdir(path, 0777) == 0;
    const int cause = errno;
    if (*is_new || (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return YOKE_OK;
    if (cause == EEXIST)
        return YOKE_FAIL(error, YOKE_INVALID, "%s exists and is no folder; name a new one", path);
    return YOKE_FAIL(error, YOKE_FAILED, "cannot make the folder %s: %s", path, strerror(cause));
}

static yoke_status make_and_fill(const struct folder *example, const char *path, yoke_error *error)
{
    char part[PATH_MAX];
    bool is_new[PATH_MAX] = {false}; /* by the length of a leading part of the path */
    const int length = snprintf(part, sizeof part, "%s", path);
    if (length == 0 || length >= PATH_MAX)
        return YOKE_FAIL(error, YOKE_INVALID, "a folder's name has 1 to %d bytes", PATH_MAX - 1);
    yoke_status status = YOKE_OK;
    for (int end = 1; end <= length && status == YOKE_OK; end++)
        if (end == length || path[end] == '/') {
            part[end] = '\0';
            status = make_folder(part, &is_new[end], error);
            part[end] = path[end];
        }
    if (status == YOKE_OK)
        status = fill(example, path, error);
    for (int end = length; end > 0 && status != YOKE_OK; end--) {
        part[end] = '\0';
        if (is_new[end])
            rmdir(part);
    }
    return status;
}

/* pkg-config looks under the system's own prefixes unasked. */
static void print_make(FILE *out, const struct place *own)
{
    if (strcmp(own->prefix, "/usr") != 0 && strcmp(own->prefix, "/usr/local") != 0) {
        fputs("PKG_CONFIG_PATH=", out);
        shell_put_word(out, own->prefix);
        fputs("/lib/pkgconfig ", out);
    }
    fputs("make\n", out);
}

static void print_run(FILE *out, const struct place *own)
{
    shell_put_word(out,
                   strchr(program_invocation_name, '/') ? own->command : program_invocation_name);
    fputs(" run " CASE_FILE " --show\n", out);
}

static void print_next_step(FILE *out, const struct folder *example, const char *path,
                            const struct place *own)
{
    fprintf(out, "Started %s from the %s example. Next:\n  cd %s", path, example->path,
            *path == '-' ? "./" : "");
    shell_put_word(out, path);
    fputs(" && ", out);
    (faccessat(example->descriptor, CASE_FILE, F_OK, 0) == 0 ? print_run : print_make)(out, own);
}

static yoke_status start(const struct session *session, const struct folder *examples,
                         const struct place *own)
{
    const struct options *options = session->options;
    const char *name = options->example ? options->example : USUAL_EXAMPLE;
    YOKE_TRY(check_name(examples, name, session->error));
    struct folder example;
    const yoke_status status = folder_open(&example, examples->descriptor, name, is_copied)
                                   ? make_and_fill(&example, options->files[0], session->error)
                                   : YOKE_FAIL(session->error, YOKE_FAILED, "cannot read %s/%s: %s",
                                               examples->path, name, strerror(errno));
    if (status == YOKE_OK)
        print_next_step(session->terminal->out, &example, options->files[0], own);
    folder_close(&example);
    return status;
}

static yoke_status find_place(struct place *own, yoke_error *error)
{
    if (!realpath("/proc/self/exe", own->command))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot find the examples: /proc/self/exe: %s",
                         strerror(errno));
    memcpy(own->prefix, own->command, strlen(own->command) + 1);
    for (int level = 0; level < 2 && *own->prefix; level++)
        *strrchr(own->prefix, '/') = '\0';
    return YOKE_OK;
}

yoke_status start_from_example(const struct session *session)
{
    struct place own;
    YOKE_TRY(find_place(&own, session->error));
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/share/yoke/examples", own.prefix);
    struct folder examples;
    yoke_status status = YOKE_OK;
    if (!folder_open(&examples, AT_FDCWD, path, is_visible))
        status = YOKE_FAIL(session->error, YOKE_FAILED,
                           "cannot read the examples in %s: %s; install Yoke again", path,
                           strerror(errno));
    else if (session->options->only_lists)
        list_examples(&examples, session->terminal->out);
    else
        status = start(session, &examples, &own);
    folder_close(&examples);
    return status;
}
