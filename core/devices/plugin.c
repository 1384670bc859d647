#include "core/devices/plugin.h"

#include <dirent.h>
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/trust.h"

#define SUFFIX ".so"

enum {
    MOST_ALIGNMENT = 512
};

static bool has_suffix(const char *name)
{
    return strlen(name) > strlen(SUFFIX) &&
           strcmp(name + strlen(name) - strlen(SUFFIX), SUFFIX) == 0;
}

bool plugin_is_path(const char *name)
{
    return strchr(name, '/') || has_suffix(name);
}

static yoke_status add(struct plugins *plugins, struct registry *registry, const char *name,
                       const char *path, yoke_error *error)
{
    struct plugin *plugin;
    if (registry_lookup(registry, name))
        return YOKE_OK;
    YOKE_TRY(ARENA_ALLOCATE(&plugins->arena, plugin, 1, error));
    *plugin = (struct plugin){.name = name, .path = path};
    return registry_add(registry, plugin, error);
}

static yoke_status add_file(struct plugins *plugins, const char *folder, const char *file,
                            yoke_error *error)
{
    const char *name, *path;
    YOKE_TRY(arena_format(&plugins->arena, &name, error, "%.*s",
                          (int)(strlen(file) - strlen(SUFFIX)), file));
    YOKE_TRY(arena_format(&plugins->arena, &path, error, "%s/%s", folder, file));
    return add(plugins, &plugins->found, name, path, error);
}

static yoke_status look_in(struct plugins *plugins, const char *folder, yoke_error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0 && errno == ENOMEM)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory while %s is searched", folder);
    yoke_status status = YOKE_OK;
    for (int i = 0; i < count; i++) {
        if (status == YOKE_OK && has_suffix(entries[i]->d_name))
            status = add_file(plugins, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

yoke_status plugins_look(struct plugins *plugins, yoke_error *error)
{
    if (plugins->has_looked)
        return YOKE_OK;
    plugins->found.kind = "plugin";
    const char *folder;
    for (const char *list = getenv("YOKE_PLUGIN_PATH"); list && *list; list += *list == ':') {
        const size_t length = strcspn(list, ":");
        YOKE_TRY(arena_format(&plugins->arena, &folder, error, "%.*s", (int)length, list));
        YOKE_TRY(look_in(plugins, folder, error));
        list += length;
    }
    Dl_info library = {0};
    dladdr(SUFFIX, &library);
    YOKE_TRY(path_beside(&plugins->arena, library.dli_fname, "yoke", &folder, error));
    YOKE_TRY(look_in(plugins, folder, error));
    plugins->has_looked = true;
    return YOKE_OK;
}

static const char *missing_slot(const yoke_plugin *table)
{
#define REQUIRE(slot) \
    if (!table->slot) \
    return #slot
    REQUIRE(info_size);
    REQUIRE(name);
    REQUIRE(allocate);
    REQUIRE(release);
    REQUIRE(pack);
    REQUIRE(unpack);
    REQUIRE(emit);
    REQUIRE(load);
    REQUIRE(unload);
    REQUIRE(launch);
    if (table->discover)
        REQUIRE(probe);
    if (table->open || table->close) {
        REQUIRE(open);
        REQUIRE(close);
    }
    if (table->plan || table->forget) {
        REQUIRE(plan);
        REQUIRE(forget);
    }
#undef REQUIRE
    return NULL;
}

static yoke_status check_head(const yoke_plugin *table, const char *path, yoke_error *error)
{
    if (!table)
        return YOKE_FAIL(error, YOKE_INVALID, "the plugin %s gives no table", path);
    if (table->abi == 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the table of the plugin %s does not start with YOKE_PLUGIN_HEAD", path);
    if (table->abi != YOKE_PLUGIN_ABI)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the plugin %s is for ABI version %d, and this engine has version %d; "
                         "rebuild it against this engine's headers",
                         path, table->abi, YOKE_PLUGIN_ABI);
    if (table->revision > YOKE_PLUGIN_REVISION)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the plugin %s was built for a later release than Yoke " YOKE_VERSION
                         "; rebuild it against this engine's headers",
                         path);
    return YOKE_OK;
}

static yoke_status read_table(struct plugin *plugin, const yoke_plugin *(*entry)(void),
                              yoke_error *error)
{
    const yoke_plugin *table = entry();
    YOKE_TRY(check_head(table, plugin->path, error));
    memcpy(&plugin->table, table, table->size < sizeof *table ? table->size : sizeof *table);
    const char *slot = missing_slot(&plugin->table);
    if (slot)
        return YOKE_FAIL(error, YOKE_INVALID, "the plugin %s lacks the required slot '%s'",
                         plugin->path, slot);
    const unsigned alignment = plugin->table.row_alignment;
    if (alignment > MOST_ALIGNMENT || alignment & (alignment - 1))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the plugin %s has a row_alignment of %d, not a power of two up to %d",
                         plugin->path, plugin->table.row_alignment, MOST_ALIGNMENT);
    return YOKE_OK;
}

/* Or NULL. The loader would wait for ever on a pipe. It maps a file that is cut short without
 * complaint, and dies on touching it. */
static const char *why_unloadable(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return NULL;
    if (!S_ISREG(facts.st_mode))
        return S_ISDIR(facts.st_mode) ? "it is a folder; name the .so file in it"
                                      : "it is not a regular file";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    ElfW(Ehdr) header = {0};
    const bool has_header = fread(&header, 1, sizeof header, file) == sizeof header;
    fclose(file);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return "it is not a shared object; name the .so file that the compiler makes";
    const uint64_t end = header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    return has_header && (uint64_t)facts.st_size >= end ? NULL : "the file is cut short";
}

/* The loader would put other text in the place of $ORIGIN, $LIB or $PLATFORM. Such a file goes by
 * a descriptor, which stays open for as long as the library is mapped: for good. */
static void shield_from_expansion(char path[PATH_MAX])
{
    if (strstr(path, "$ORIGIN") || strstr(path, "$LIB") || strstr(path, "$PLATFORM") ||
        strstr(path, "${"))
        snprintf(path, PATH_MAX, "/proc/self/fd/%d", open(path, O_RDONLY | O_CLOEXEC));
}

yoke_status library_open(const char *path, const char *kind, void **library, void **entry,
                         yoke_error *error)
{
    char symbol[32], real[PATH_MAX];
    const char *flaw = why_unloadable(path);
    if (flaw)
        return YOKE_FAIL(error, YOKE_INVALID, "cannot load %s as a %s: %s", path, kind, flaw);
    if (trust_path(path, real, error) != YOKE_OK) {
        yoke_error_prefix(error, "cannot load %s as a %s", path, kind);
        return YOKE_INVALID;
    }
    shield_from_expansion(real);
    /* Never unmapped, since a runtime's threads may outlive the engine. */
    void *opened = dlopen(real, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!opened)
        return YOKE_FAIL(error, YOKE_INVALID, "cannot load %s as a %s: %s", path, kind, dlerror());
    snprintf(symbol, sizeof symbol, "yoke_%s_entry", kind);
    *entry = dlsym(opened, symbol);
    if (!*entry) {
        dlclose(opened);
        return YOKE_FAIL(error, YOKE_INVALID, "%s is not a Yoke %s: it lacks the symbol %s", path,
                         kind, symbol);
    }
    *library = opened;
    return YOKE_OK;
}

yoke_status plugin_load(struct plugin *plugin, yoke_error *error)
{
    void *library, *entry;
    if (plugin->library)
        return YOKE_OK;
    YOKE_TRY(library_open(plugin->path, "plugin", &library, &entry, error));
    const yoke_status status = read_table(plugin, (const yoke_plugin *(*)(void))entry, error);
    if (status == YOKE_OK)
        plugin->library = library;
    else
        dlclose(library);
    return status;
}

yoke_status plugins_find(struct plugins *plugins, const char *name, struct plugin **plugin,
                         yoke_error *error)
{
    if (plugin_is_path(name)) {
        YOKE_TRY(arena_copy(&plugins->arena, name, &name, error));
        YOKE_TRY(add(plugins, &plugins->given, name, name, error));
        *plugin = registry_lookup(&plugins->given, name);
        return YOKE_OK;
    }
    YOKE_TRY(plugins_look(plugins, error));
    if (FIND(&plugins->found, name, *plugin, error) == YOKE_OK)
        return YOKE_OK;
    yoke_error_append(error, "; for another, give the path of its .so file, or put its folder in "
                             "YOKE_PLUGIN_PATH");
    return YOKE_INVALID;
}

yoke_status plugins_get(struct plugins *plugins, const char *name, struct plugin **plugin,
                        yoke_error *error)
{
    YOKE_TRY(plugins_find(plugins, name, plugin, error));
    return plugin_load(*plugin, error);
}

static void close_all(struct registry *registry)
{
    for (int64_t i = 0; i < registry->count; i++) {
        const struct plugin *plugin = registry->items[i];
        if (plugin->library)
            dlclose(plugin->library);
    }
    free(registry->items);
}

void plugins_free(struct plugins *plugins)
{
    close_all(&plugins->found);
    close_all(&plugins->given);
    arena_free(&plugins->arena);
}
