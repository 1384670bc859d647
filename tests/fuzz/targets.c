#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int64_t fuzz_accepted;

void fuzz_abort(const char *broken, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, broken);
    abort();
}

bool fuzz_is_taken(yoke_status status, const char *message)
{
    PROMISE(status == YOKE_OK || (status == YOKE_INVALID && *message));
    fuzz_accepted += status == YOKE_OK;
    return status == YOKE_OK;
}

char *fuzz_text(const uint8_t *bytes, size_t size)
{
    char *text = strndup(size ? (const char *)bytes : "", size);
    PROMISE(text);
    return text;
}

/* Some file systems send a file to the disk at once if it was emptied on opening. */
void fuzz_write(const char *path, const void *bytes, size_t size)
{
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    PROMISE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    PROMISE(ftruncate(file, (off_t)size) == 0 && close(file) == 0);
}
