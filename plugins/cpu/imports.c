#include "plugins/cpu/imports.h"

#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_LISTED = 3,
    NAME_SIZE = 64
};

struct names {
    int count;
    char names[MOST_LISTED][NAME_SIZE];
};

static bool read_at(int file, uint64_t offset, void *to, size_t size)
{
    return pread(file, to, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section(int file, const Elf64_Ehdr *head, unsigned number, Elf64_Shdr *section)
{
    return number < head->e_shnum &&
           read_at(file, head->e_shoff + number * sizeof *section, section, sizeof *section);
}

static bool find_symbols(int file, Elf64_Shdr *symbols, Elf64_Shdr *strings)
{
    Elf64_Ehdr head;
    if (!read_at(file, 0, &head, sizeof head) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (unsigned i = 0; read_section(file, &head, i, symbols); i++)
        if (symbols->sh_type == SHT_DYNSYM)
            return read_section(file, &head, symbols->sh_link, strings);
    return false;
}

static void add_name(struct names *list, const char *name)
{
    if (list->count < MOST_LISTED)
        snprintf(list->names[list->count++], NAME_SIZE, "%s", name);
}

/* Compilers add calls of their own, and make one of a sine and a cosine. */
static void add_import(void *list, const char *name)
{
    if (strncmp(name, "sincos", strlen("sincos")) == 0) {
        add_name(list, "sin");
        add_name(list, "cos");
    } else if (*name && *name != '_' && strncmp(name, "mem", strlen("mem")) != 0) {
        add_name(list, name);
    }
}

/* False if the file is no shared object. */
static bool visit_imports(int file, void (*visit)(void *context, const char *name), void *context)
{
    Elf64_Shdr symbols, strings;
    Elf64_Sym symbol;
    if (!find_symbols(file, &symbols, &strings))
        return false;
    for (uint64_t at = 0;
         at < symbols.sh_size && read_at(file, symbols.sh_offset + at, &symbol, sizeof symbol);
         at += sizeof symbol) {
        char name[NAME_SIZE] = "";
        if (symbol.st_shndx == SHN_UNDEF &&
            read_at(file, strings.sh_offset + symbol.st_name, name, sizeof name - 1))
            visit(context, name);
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

yoke_text imports_list(int file)
{
    struct names list = {0};
    yoke_text text = {""};
    visit_imports(file, add_import, &list);
    qsort(list.names, list.count, NAME_SIZE, compare_names);
    for (int i = 0; i < list.count; i++) {
        const char *joint = i + 1 < list.count ? ", " : " and ";
        text = yoke_kit_text("%s%s%s", text.text, i ? joint : "", list.names[i]);
    }
    return text;
}

static void note_rounding(void *is_correctly_rounded, const char *name)
{
    static const char exact[] = " sqrt sqrtf fabs fabsf floor floorf ceil ceilf trunc truncf round "
                                "roundf copysign copysignf memcpy memmove memset ";
    if (*name && *name != '_' && !strstr(exact, yoke_kit_text(" %s ", name).text))
        *(bool *)is_correctly_rounded = false;
}

bool imports_round_correctly(int file)
{
    bool is_correctly_rounded = true;
    return visit_imports(file, note_rounding, &is_correctly_rounded) && is_correctly_rounded;
}
