#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "yoke_toolchain.h"

static bool is_private(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* By its descriptor it stays the same folder, even where others could rename it. Nor does TMPDIR's
 * own text reach the compiler, which would misread a % or a leading dash. A process that has
 * changed its user hides its descriptors, so there the name must do. */
static void choose_paths(yoke_workshop *workshop)
{
    char process[32] = "";
    if (prctl(PR_GET_DUMPABLE) == 1 && readlink("/proc/self", process, sizeof process - 1) > 0)
        snprintf(workshop->folder, sizeof workshop->folder, "/proc/%s/fd/%d", process,
                 workshop->file);
    else
        memcpy(workshop->folder, workshop->name, sizeof workshop->folder);
    snprintf(workshop->output, sizeof workshop->output, "%s/kernel.so", workshop->folder);
}

yoke_status yoke_kit_open_workshop(yoke_workshop *workshop, yoke_error *error)
{
    const char *chosen = getenv("TMPDIR"), *root = chosen && *chosen ? chosen : "/tmp";
    snprintf(workshop->name, sizeof workshop->name, "%s/yoke-XXXXXX", root);
    const bool is_made = mkdtemp(workshop->name);
    workshop->file =
        is_made ? open(workshop->name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (workshop->file >= 0 && is_private(workshop->file)) {
        choose_paths(workshop);
        return YOKE_OK;
    }
    yoke_error_set(error, "cannot make a folder in %s to compile in (TMPDIR moves it): %s", root,
                   workshop->file < 0 ? strerror(errno) : "others could write to it");
    if (workshop->file >= 0)
        close(workshop->file);
    if (is_made)
        rmdir(workshop->name);
    return YOKE_FAILED;
}

yoke_status yoke_kit_take_output(const yoke_workshop *workshop, FILE *binary, yoke_error *error)
{
    char buffer[1 << 14];
    const int file = open(workshop->output, O_RDONLY | O_CLOEXEC);
    ssize_t got = 0, size = 0;
    for (; file >= 0 && (got = read(file, buffer, sizeof buffer)) > 0; size += got)
        fwrite(buffer, 1, got, binary);
    if (got < 0)
        yoke_error_set(error, "cannot read what the compiler wrote: %s", strerror(errno));
    else if (size == 0)
        yoke_error_set(error, "the compiler wrote nothing");
    if (file >= 0)
        close(file);
    return got == 0 && size > 0 ? YOKE_OK : YOKE_FAILED;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

void yoke_kit_close_workshop(const yoke_workshop *workshop)
{
    char inside[sizeof workshop->folder + 2];
    unlink(workshop->output);
    /* A compiler may have left other files, above all one that was ended. */
    if (rmdir(workshop->name) != 0) {
        snprintf(inside, sizeof inside, "%s/.", workshop->folder);
        nftw(inside, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
        rmdir(workshop->name);
    }
    close(workshop->file);
}
