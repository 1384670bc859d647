#include "core/kernels/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/clock.h"

#define PATIENCE 60 /* seconds */

struct claims claims_open(const struct cache *cache)
{
    char path[64];
    struct stat facts;
    snprintf(path, sizeof path, "/dev/shm/yoke-%u.claims", geteuid());
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file >= 0 && fstat(file, &facts) == 0 && facts.st_uid == geteuid())
        return (struct claims){file, cache};
    claims_close((struct claims){.file = file});
    return NO_CLAIMS;
}

void claims_close(struct claims claims)
{
    if (claims.file >= 0)
        close(claims.file);
}

static struct flock lock_for(struct claims claims, struct cache_key key)
{
    uint64_t place;
    key = cache_key_extend(key, claims.cache->folder, strlen(claims.cache->folder));
    memcpy(&place, key.bytes, sizeof place);
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)(place >> 2), .l_len = 1};
}

bool claim_take(struct claims claims, struct cache_key key)
{
    if (claims.file < 0)
        return true;
    struct flock lock = lock_for(claims, key);
    return fcntl(claims.file, F_OFD_SETLK, &lock) == 0 || errno != EAGAIN;
}

static bool is_taken(struct claims claims, struct cache_key key)
{
    struct flock lock = lock_for(claims, key);
    return fcntl(claims.file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void claim_await(struct claims claims, struct cache_key key, double since)
{
    while (claims.file >= 0 && is_taken(claims, key) && clock_seconds() - since < PATIENCE)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}
