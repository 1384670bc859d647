#include "vendors.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>

#include "yoke_kit.h"

static const struct vendor {
    const char *library; /* how its name starts */
    const char *name;
    const char *plugin; /* that serves its devices too */
    bool shares_llvm;
} vendors[] = {
    {"libpocl", "PoCL", "cpu", true},
    {"libintelocl", "Intel's CPU runtime", "cpu", false},
    {"libnvidia-opencl", "NVIDIA's OpenCL", "cuda", false},
    {"libamdocl", "AMD's OpenCL", "hip", false},
    {"libMesaOpenCL", "Mesa's Clover", NULL, true},
    {"libRusticlOpenCL", "Mesa's Rusticl", NULL, true},
    {"", "any other", NULL, false},
};

enum {
    VENDORS = sizeof vendors / sizeof *vendors
};

/* Each function gives a set of those vendors, as bits. */
static unsigned of_library(const char *path, size_t length)
{
    const char *name = path + length;
    while (name > path && name[-1] != '/')
        name--;
    int i = 0;
    while (strncmp(name, vendors[i].library, strlen(vendors[i].library)) != 0)
        i++;
    return 1U << i;
}

static bool is_icd(const char *name)
{
    return strlen(name) > 4 && strcmp(name + strlen(name) - 4, ".icd") == 0;
}

static unsigned of_file(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : folder, name);
    char *library = yoke_kit_read_file(path);
    const unsigned found = library ? of_library(library, strcspn(library, "\n")) : 0;
    free(library);
    return found;
}

/* A name that is no folder is that of a driver's file, or of its library. */
static unsigned of_place(const char *place, const char *usual)
{
    DIR *folder = opendir(place);
    if (!folder && is_icd(place))
        return of_file(usual, place) | of_file(".", place);
    if (!folder)
        return place == usual ? 0 : of_library(place, strlen(place));
    unsigned found = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        found |= is_icd(entry->d_name) ? of_file(place, entry->d_name) : 0;
    closedir(folder);
    return found;
}

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* Where ocl-icd and Khronos's loader look. */
static unsigned installed(void)
{
    const char *usual = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    unsigned found = of_place(variable("OCL_ICD_VENDORS", usual), usual);
    for (const char *list = variable("OCL_ICD_FILENAMES", ""); *list; list += *list == ':') {
        const size_t length = strcspn(list, ":");
        found |= of_library(list, length);
        list += length;
    }
    return found;
}

bool is_served_by(const char *const *served, const char *plugin)
{
    while (plugin && *served && strcmp(*served, plugin) != 0)
        served++;
    return plugin && *served;
}

bool vendors_are_all_served(const char *const *served)
{
    const unsigned found = installed();
    for (int i = 0; i < VENDORS; i++)
        if (found >> i & 1 && !is_served_by(served, vendors[i].plugin))
            return false;
    return found;
}

const char *vendors_sharing_llvm(void)
{
    const unsigned found = installed();
    for (int i = 0; i < VENDORS; i++)
        if (found >> i & 1 && vendors[i].shares_llvm)
            return vendors[i].name;
    return NULL;
}
