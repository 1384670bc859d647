/* The table's shape, and what the file exports. */
#include <elf.h>
#include <link.h>

#include "cli/conform/rules.h"
#include "cli/conform/tested.h"

enum {
    MOST_ALIGNMENT = 512
};

static void head(struct trial *trial)
{
    const yoke_plugin *table = trial->given;
    const size_t least = offsetof(yoke_plugin, launch) + sizeof table->launch;
    if (table->abi != YOKE_PLUGIN_ABI)
        trial_fail(trial, say(trial, "abi %d", YOKE_PLUGIN_ABI), say(trial, "abi %d", table->abi));
    if (table->revision > YOKE_PLUGIN_REVISION)
        trial_fail(trial, say(trial, "revision %d, or an older one", YOKE_PLUGIN_REVISION),
                   say(trial, "revision %d", table->revision));
    if (table->size < least || table->size % _Alignof(yoke_plugin) != 0)
        trial_fail(trial, say(trial, "size %zu, or an older table's", sizeof *table),
                   say(trial, "size %zu", table->size));
    if (table->info_size == 0 || table->info_size % _Alignof(yoke_device_info) != 0)
        trial_fail(trial, say(trial, "info_size %zu", sizeof(yoke_device_info)),
                   say(trial, "info_size %zu", table->info_size));
    if (!table->name || !*table->name)
        trial_fail(trial, "a name", "none");
}

static void require(struct trial *trial, bool is_there, const char *slot, const char *why)
{
    if (!is_there)
        trial_fail(trial, say(trial, "the slot `%s`%s", slot, why), "NULL");
}

#define REQUIRE(slot) require(trial, table->slot, #slot, "")
#define GOES_WITH(slot, other) \
    require(trial, table->slot || !table->other, #slot, ", since there is `" #other "`")

static void slots(struct trial *trial)
{
    const yoke_plugin *table = &trial->table;
    const int alignment = table->row_alignment;
    REQUIRE(allocate);
    REQUIRE(release);
    REQUIRE(pack);
    REQUIRE(unpack);
    REQUIRE(emit);
    REQUIRE(load);
    REQUIRE(unload);
    REQUIRE(launch);
    GOES_WITH(open, close);
    GOES_WITH(close, open);
    GOES_WITH(plan, forget);
    GOES_WITH(forget, plan);
    GOES_WITH(probe, discover);
    if (alignment < 0 || alignment > MOST_ALIGNMENT || alignment & (alignment - 1))
        trial_fail(trial, "a row_alignment of 0, or a power of two up to 512",
                   say(trial, "%d", alignment));
}

static void keys(struct trial *trial)
{
    static const char *const cores[] = {"plugin", "optional", "index", "memory"};
    if (!OFFERS(trial, keys))
        return;
    for (const yoke_key *key = trial->table.keys; key->name; key++) {
        for (int i = 0; i < COUNT(cores); i++)
            if (strcmp(key->name, cores[i]) == 0)
                trial_fail(trial, "no key of the core's", say(trial, "the key '%s'", key->name));
        for (const yoke_key *earlier = trial->table.keys; earlier < key; earlier++)
            if (strcmp(key->name, earlier->name) == 0)
                trial_fail(trial, "each name once", say(trial, "'%s' twice", key->name));
        if ((unsigned)key->kind > YOKE_KEY_RATE)
            trial_fail(trial, "a yoke_key_kind",
                       say(trial, "kind %d for '%s'", (int)key->kind, key->name));
        require(trial, trial->table.plan || !key->is_per_loop, "plan",
                say(trial, ", which alone gets the key '%s'", key->name));
    }
}

static void *read_part(struct trial *trial, FILE *file, size_t offset, size_t size)
{
    void *part = trial_allocate(trial, size + 1);
    if (fseek(file, (long)offset, SEEK_SET) != 0 || fread(part, 1, size, file) != size)
        trial_refuse(trial, YOKE_FAILED, say(trial, "cannot read %s", trial->board->path));
    return part;
}

/* Names that begin with an underscore are the toolchain's, and weak ones are C++'s inline code. */
static bool is_stray(const ElfW(Sym) * symbol, const char *name)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL && *name != '_' &&
           strcmp(name, "yoke_plugin_entry") != 0;
}

static void exports(struct trial *trial)
{
    FILE *file = fopen(trial->board->path, "rbe");
    if (!file)
        trial_refuse(trial, YOKE_FAILED, say(trial, "cannot read %s", trial->board->path));
    const ElfW(Ehdr) *header = read_part(trial, file, 0, sizeof *header);
    const ElfW(Shdr) *sections =
        read_part(trial, file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (const ElfW(Shdr) *each = sections; each < sections + header->e_shnum; each++) {
        if (each->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Shdr) *texts = &sections[each->sh_link];
        const ElfW(Sym) *symbols = read_part(trial, file, each->sh_offset, each->sh_size);
        const char *names = read_part(trial, file, texts->sh_offset, texts->sh_size);
        for (size_t i = 0; i < each->sh_size / sizeof *symbols; i++)
            if (is_stray(&symbols[i], names + symbols[i].st_name))
                trial_fail(trial, "no other symbol; -fvisibility=hidden sees to that",
                           say(trial, "the symbol %s", names + symbols[i].st_name));
    }
    fclose(file);
}

const struct rule table_rules[] = {
    {"table.head", head, NULL,
     "yoke_plugin_entry gives a table that starts with YOKE_PLUGIN_HEAD and has a name."},
    {"table.slots", slots, "table.head",
     "The required slots are there, and so is each that another needs."},
    {"table.keys", keys, "table.slots",
     "Keys have known kinds, and names that are neither repeated nor the core's."},
    {"table.exports", exports, "table.head",
     "A plugin exports yoke_plugin_entry and nothing else."},
    {0}};
