#include "cli/options.h"

#include <getopt.h>
#include <stdlib.h>

const char usage[] =
    "Yoke runs the loops of a simulation from case files.\n"
    "\n"
    "  yoke run FILE... [--report OUT.json] [--show]\n"
    "      Runs the program. --report writes the timings as JSON, and --show draws\n"
    "      the last plot in the terminal.\n"
    "  yoke emit FILE... --plugin NAME [--loop NAME]\n"
    "      Prints the generated source.\n"
    "  yoke compile FILE... --plugin NAME [--arch ARCH] [--ranks N]\n"
    "      Fills the kernel cache, for a run on N ranks. It needs no device.\n"
    "  yoke convert MESH OUT.h5\n"
    "      Writes an SU2 or Gmsh mesh as HDF5, which MPI ranks read in parallel.\n"
    "  yoke devices\n"
    "      Lists plugins and devices, and why any is unusable.\n"
    "\n"
    "Later files override earlier ones, and --set KEY=VALUE overrides them all:\n"
    "  yoke run case.cfg --set constants.steps=100 --set devices.cpu.threads=4\n"
    "\n"
    "Exit status: 0 done, 1 the run failed, 2 the input was wrong.\n"
    "YOKE_CACHE_DIR moves the kernel cache. YOKE_PLUGIN_PATH adds plugin folders.\n";

enum {
    A_FILE = 1, /* as getopt calls what is no option */
    SET = 256,
    REPORT,
    SHOW,
    PLUGIN,
    LOOP,
    ARCH,
    RANKS,
    UNSUPPORTED
};

enum {
    MOST_RANKS = 1 << 24
};

static const struct option known[] = {
    {"set", required_argument, NULL, SET},     {"report", required_argument, NULL, REPORT},
    {"show", no_argument, NULL, SHOW},         {"plugin", required_argument, NULL, PLUGIN},
    {"loop", required_argument, NULL, LOOP},   {"arch", required_argument, NULL, ARCH},
    {"ranks", required_argument, NULL, RANKS}, {"trace", required_argument, NULL, UNSUPPORTED},
    {"check", no_argument, NULL, UNSUPPORTED}, {"restart", required_argument, NULL, UNSUPPORTED},
    {"help", no_argument, NULL, 'h'},          {0},
};

static yoke_status find_command(const char *word, enum command *command, yoke_error *error)
{
    static const struct {
        const char *word;
        enum command command;
    } commands[] = {
        {"run", COMMAND_RUN},         {"emit", COMMAND_EMIT},       {"compile", COMMAND_COMPILE},
        {"convert", COMMAND_CONVERT}, {"devices", COMMAND_DEVICES}, {"help", COMMAND_HELP},
        {"--help", COMMAND_HELP},     {"-h", COMMAND_HELP},         {"--version", COMMAND_VERSION}};
    for (size_t i = 0; word && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(word, commands[i].word) == 0) {
            *command = commands[i].command;
            return YOKE_OK;
        }
    yoke_error_set(error, "give a command: run, emit, compile, convert, devices or help");
    if (word)
        yoke_error_prefix(error, "Yoke %s has no command '%s'", yoke_version(), word);
    return YOKE_INVALID;
}

static bool goes_with(int option, enum command command)
{
    switch (option) {
    case A_FILE:
        return command <= COMMAND_CONVERT;
    case REPORT:
        return command == COMMAND_RUN || command == COMMAND_COMPILE;
    case SHOW:
        return command == COMMAND_RUN;
    case PLUGIN:
    case LOOP:
        return command == COMMAND_EMIT || command == COMMAND_COMPILE;
    case ARCH:
    case RANKS:
        return command == COMMAND_COMPILE;
    default:
        return command <= COMMAND_COMPILE;
    }
}

static void append(const char **list, const char *item)
{
    while (*list)
        list++;
    *list = item;
}

static void take(struct options *options, int option, const char *value)
{
    switch (option) {
    case A_FILE:
        append(options->files, value);
        break;
    case SET:
        append(options->assignments, value);
        break;
    case SHOW:
        options->shows_picture = true;
        break;
    case REPORT:
        options->report = value;
        break;
    case PLUGIN:
        options->plugin = value;
        break;
    case LOOP:
        options->loop = value;
        break;
    case ARCH:
        options->arch = value;
        break;
    default:
        break;
    }
}

static yoke_status read_ranks(const char *text, int *ranks, yoke_error *error)
{
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MOST_RANKS)
        return YOKE_FAIL(error, YOKE_INVALID, "--ranks takes a number from 1 to %d, not '%s'",
                         MOST_RANKS, text);
    *ranks = (int)count;
    return YOKE_OK;
}

/* argv[0] is the command. */
static yoke_status read_options(int argc, char **argv, struct options *options, yoke_error *error)
{
    opterr = 0;
    for (int option, index = 0; (option = getopt_long(argc, argv, "-:h", known, &index)) != -1;) {
        if (option == 'h') {
            options->command = COMMAND_HELP;
            return YOKE_OK;
        }
        if (option == '?' && optopt > 0 && optopt < SET)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "unknown option '-%c'; long options begin with two dashes", optopt);
        if (option == '?' || option == ':')
            return YOKE_FAIL(error, YOKE_INVALID, "%s '%s'; see `yoke help`",
                             option == '?' ? "unknown option" : "a value must follow",
                             argv[optind - 1]);
        if (option == UNSUPPORTED)
            return YOKE_FAIL(error, YOKE_INVALID, "--%s is not supported by Yoke %s",
                             known[index].name, yoke_version());
        if (!goes_with(option, options->command))
            return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` takes no %s%s; see `yoke help`",
                             argv[0], option == A_FILE ? "file" : "--",
                             option == A_FILE ? "" : known[index].name);
        if (option == RANKS)
            YOKE_TRY(read_ranks(optarg, &options->ranks, error));
        take(options, option, optarg);
    }
    while (optind < argc)
        take(options, A_FILE, argv[optind++]);
    return YOKE_OK;
}

yoke_status options_parse(int argc, char **argv, struct options *options, yoke_error *error)
{
    *options = (struct options){.files = calloc(argc + 1, sizeof(char *)),
                                .assignments = calloc(argc + 1, sizeof(char *))};
    if (!options->files || !options->assignments)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    YOKE_TRY(find_command(argv[1], &options->command, error));
    if (options->command != COMMAND_HELP)
        YOKE_TRY(read_options(argc - 1, argv + 1, options, error));
    if (options->command <= COMMAND_COMPILE && !options->files[0])
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` needs a case file", argv[1]);
    if (options->command == COMMAND_CONVERT && (!options->files[1] || options->files[2]))
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke convert` takes two files: MESH OUT.h5");
    if (goes_with(PLUGIN, options->command) && !options->plugin)
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` needs --plugin NAME, such as cpu",
                         argv[1]);
    return YOKE_OK;
}

void options_free(struct options *options)
{
    free(options->files);
    free(options->assignments);
}
