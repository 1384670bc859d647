#include "core/kernels/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/base/alloc.h"
#include "core/base/draft.h"
#include "core/base/trust.h"

enum {
    DEFAULT_LIMIT = 512 << 20,
    ENTRY_SIZE_LIMIT = 1 << 30,
    KEY_DIGITS = 2 * sizeof(struct cache_key),
    NAME_SIZE = KEY_DIGITS + 16,
    PATH_SIZE = PATH_MAX + NAME_SIZE,
    ABANDONED_AFTER = 3600 /* seconds; a draft this old belongs to a process that was killed */
};

void cache_init(struct cache *cache, const char *kind)
{
    static const char *const places[][2] = {
        {"YOKE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "yoke/"}, {"HOME", ".cache/yoke/"}};
    *cache = (struct cache){.kind = kind, .limit = DEFAULT_LIMIT};
    for (size_t i = 0; i < sizeof places / sizeof *places && !*cache->folder; i++) {
        const char *root = getenv(places[i][0]);
        if (root && *root)
            snprintf(cache->folder, sizeof cache->folder, "%s/%s%ss", root, places[i][1], kind);
    }
}

static struct cache_key hash(const void *bytes, size_t size)
{
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes, size));
    struct cache_key key;
    memcpy(key.bytes, digest.digest, sizeof key.bytes);
    return key;
}

struct cache_key cache_key_extend(struct cache_key base, const void *bytes, size_t size)
{
    const struct cache_key parts[] = {base, hash(bytes, size)};
    return hash(parts, sizeof parts);
}

struct cache_key cache_key_extend_text(struct cache_key base, const char *text)
{
    return cache_key_extend(base, text, text ? strlen(text) : 0);
}

static void entry_path(const struct cache *cache, struct cache_key key, char path[PATH_SIZE])
{
    path += sprintf(path, "%s/", cache->folder);
    for (size_t i = 0; i < sizeof key.bytes; i++)
        path += sprintf(path, "%02x", key.bytes[i]);
    sprintf(path, ".%s", cache->kind);
}

/* An entry is the binary, then a checksum that also ties it to its key. */
static bool is_whole(struct cache_key key, const struct contents *entry)
{
    if (entry->size < sizeof key)
        return false;
    const size_t size = entry->size - sizeof key;
    const struct cache_key checksum = cache_key_extend(key, entry->bytes, size);
    return memcmp(&checksum, entry->bytes + size, sizeof checksum) == 0;
}

static yoke_status open_trusted(int folder, const char *name, const char *path, int flags,
                                int *file, yoke_error *error)
{
    *file = openat(folder, name, flags | O_CLOEXEC);
    if (*file < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot open %s: %s", path, strerror(errno));
    const yoke_status status = trust_opened(*file, path, error);
    if (status != YOKE_OK)
        close(*file);
    return status;
}

/* Each step down is opened and then checked, so the folders above the cache do not matter. */
static yoke_status open_folder(const struct cache *cache, bool makes, int *folder,
                               yoke_error *error)
{
    if (!*cache->folder)
        return YOKE_FAIL(error, YOKE_FAILED, "HOME is not set");
    char path[PATH_MAX];
    int root;
    const char *name = basename(cache->folder);
    snprintf(path, sizeof path, "%.*s", (int)(name - 1 - cache->folder), cache->folder);
    if (makes)
        YOKE_TRY(file_make_folders(path, 0700, error));
    YOKE_TRY(open_trusted(AT_FDCWD, path, path, O_PATH | O_DIRECTORY, &root, error));
    yoke_status status = makes ? file_make_folders(cache->folder, 0700, error) : YOKE_OK;
    if (status == YOKE_OK)
        status = open_trusted(root, name, cache->folder, O_RDONLY | O_DIRECTORY, folder, error);
    close(root);
    return status;
}

static yoke_status read_entry(const struct cache *cache, struct cache_key key,
                              struct contents *entry, yoke_error *error)
{
    char path[PATH_SIZE];
    int folder, file;
    entry_path(cache, key, path);
    YOKE_TRY(open_folder(cache, false, &folder, error));
    yoke_status status =
        open_trusted(folder, basename(path), path, O_RDONLY | O_NONBLOCK, &file, error);
    close(folder);
    YOKE_TRY(status);
    status = file_read_opened(file, path, ENTRY_SIZE_LIMIT, entry, error);
    /* Marks it as used. In a read-only cache this fails, and nothing is trimmed either. */
    futimens(file, NULL);
    close(file);
    return status;
}

bool cache_read(const struct cache *cache, struct cache_key key, struct contents *binary)
{
    yoke_error ignored;
    struct contents entry;
    if (read_entry(cache, key, &entry, &ignored) != YOKE_OK)
        return false;
    if (!is_whole(key, &entry)) {
        free(entry.bytes);
        return false;
    }
    *binary = (struct contents){entry.bytes, entry.size - sizeof key};
    return true;
}

yoke_status cache_write(const struct cache *cache, struct cache_key key,
                        const struct contents *binary, yoke_error *error)
{
    int folder;
    YOKE_TRY(open_folder(cache, true, &folder, error));
    close(folder);
    const struct cache_key checksum = cache_key_extend(key, binary->bytes, binary->size);
    char path[PATH_SIZE], *entry;
    YOKE_TRY(ALLOCATE(entry, (int64_t)(binary->size + sizeof checksum), error));
    memcpy(entry, binary->bytes, binary->size);
    memcpy(entry + binary->size, &checksum, sizeof checksum);
    entry_path(cache, key, path);
    const yoke_status status =
        file_replace_private(path, entry, binary->size + sizeof checksum, error);
    free(entry);
    return status;
}

struct entry {
    char name[NAME_SIZE];
    double used;
    int64_t size;
};

struct listing {
    struct entry *entries;
    int64_t count, capacity, bytes;
};

/* Only files with the cache's own kind of name are ever removed. */
static void consider(struct listing *listing, int folder, const char *name, const char *kind)
{
    struct stat facts;
    yoke_error ignored;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS || name[KEY_DIGITS] != '.' ||
        strncmp(name + KEY_DIGITS + 1, kind, strlen(kind)) != 0 ||
        fstatat(folder, name, &facts, 0) != 0)
        return;
    if (name[KEY_DIGITS + 1 + strlen(kind)]) {
        if (time(NULL) - facts.st_mtime > ABANDONED_AFTER)
            unlinkat(folder, name, 0);
        return;
    }
    if (RESERVE(listing->entries, listing->capacity, listing->count + 1, &ignored) != YOKE_OK)
        return;
    struct entry entry = {.used =
                              (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec,
                          .size = facts.st_size};
    memcpy(entry.name, name, KEY_DIGITS + 1 + strlen(kind));
    listing->entries[listing->count++] = entry;
    listing->bytes += entry.size;
}

static int by_use(const void *a, const void *b)
{
    const double first = ((const struct entry *)a)->used, second = ((const struct entry *)b)->used;
    return (first > second) - (first < second);
}

void cache_trim(const struct cache *cache)
{
    int opened;
    if (open_folder(cache, false, &opened, &(yoke_error){""}) != YOKE_OK)
        return;
    DIR *folder = fdopendir(opened);
    if (!folder) {
        close(opened);
        return;
    }
    struct listing listing = {0};
    for (const struct dirent *file; (file = readdir(folder));)
        consider(&listing, dirfd(folder), file->d_name, cache->kind);
    if (listing.count > 0)
        qsort(listing.entries, listing.count, sizeof *listing.entries, by_use);
    for (int64_t i = 0; i < listing.count && listing.bytes > cache->limit; i++) {
        unlinkat(dirfd(folder), listing.entries[i].name, 0);
        listing.bytes -= listing.entries[i].size;
    }
    free(listing.entries);
    closedir(folder);
}
