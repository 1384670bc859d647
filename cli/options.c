#include "cli/options.h"

#include <math.h>
#include <stdlib.h>

#include "cli/duration.h"

const char usage[] =
    "Yoke runs the loops of a simulation from case files.\n"
    "\n"
    "  yoke new FOLDER [--example NAME]\n"
    "  yoke new --list\n"
    "      Starts a working case from an example: heat, unless another is named.\n"
    "      The demo is euler. --list says what each one shows.\n"
    "  yoke run FILE... [--report OUT.json] [--trace OUT.json] [--show]\n"
    "                   [--check] [--debug] [--restart FILE] [--time-limit TIME]\n"
    "      Runs the program. --report writes the timings as JSON, --trace a timeline\n"
    "      that Perfetto opens, and --show draws the last plot in the terminal.\n"
    "      --check finds kernels that do other than their loops declare, and the first\n"
    "      NaN. --debug compiles kernels so that gdb can stop in them.\n"
    "      --restart goes on from a checkpoint. Ctrl-C, SIGTERM, SIGUSR1 or a time limit\n"
    "      (90, 30s, 10m, 2h, 1:30:00) stops the run, with a checkpoint if it has one.\n"
    "  yoke plan FILE...\n"
    "      Prints where each loop would run, its predicted time, and why.\n"
    "  yoke compare FILE... --variants A,B,... [--rounds N] [--tolerance T]\n"
    "                       [--csv OUT.csv] [--html OUT.html] [--with-files]\n"
    "      Runs the case under each variant, checks that they print the same, and\n"
    "      writes compare.csv and compare.html. A variant is a policy, a policy's .so,\n"
    "      a .cfg file, a device for every loop, or several joined by +:\n"
    "        yoke compare case.cfg pcie.cfg --variants auto,gpu,coupled.cfg+greedy\n"
    "      Saves, plots and checkpoints are left out, unless --with-files is given.\n"
    "  yoke emit FILE... --plugin NAME [--loop NAME]\n"
    "      Prints the generated source.\n"
    "  yoke compile FILE... --plugin NAME [--arch ARCH] [--ranks N]\n"
    "      Fills the kernel cache, for a run on N ranks. Only opencl needs a device for it.\n"
    "  yoke convert MESH OUT.h5\n"
    "      Writes an SU2 or Gmsh mesh as HDF5, which MPI ranks read in parallel.\n"
    "  yoke devices\n"
    "      Lists plugins and devices, and why any is unusable.\n"
    "  yoke conform PLUGIN [--rules PATTERN,...] [--time-limit TIME]\n"
    "  yoke conform --list [--rules PATTERN,...]\n"
    "      Tests a plugin, given by name or path, against the rules of yoke_plugin.h.\n"
    "      --set gives a key of its device, such as index=1. --list prints the rules.\n"
    "  yoke help\n"
    "  yoke --version\n"
    "\n"
    "Later files override earlier ones, and --set KEY=VALUE overrides them all:\n"
    "  yoke run case.cfg --set constants.steps=100 --set devices.cpu.threads=4\n"
    "\n"
    "Exit status: 0 done, 1 the run failed, 2 the input was wrong, 3 stopped early.\n"
    "YOKE_CACHE_DIR moves the kernel cache. YOKE_PLUGIN_PATH adds plugin folders.\n";

enum {
    A_FILE = 1, /* as getopt calls what is no option */
    SET = 256,
    REPORT,
    TRACE,
    SHOW,
    PLUGIN,
    LOOP,
    ARCH,
    RANKS,
    VARIANTS,
    ROUNDS,
    TOLERANCE,
    CSV,
    HTML,
    WITH_FILES,
    CHECK,
    DEBUG,
    RESTART,
    TIME_LIMIT,
    RULES,
    EXAMPLE,
    LIST,
    OPTIONS_END
};

enum {
    MOST_RANKS = 1 << 24,
    USUAL_ROUNDS = 3
};

const struct option long_options[] = {
    {"set", required_argument, NULL, SET},
    {"report", required_argument, NULL, REPORT},
    {"show", no_argument, NULL, SHOW},
    {"plugin", required_argument, NULL, PLUGIN},
    {"loop", required_argument, NULL, LOOP},
    {"arch", required_argument, NULL, ARCH},
    {"ranks", required_argument, NULL, RANKS},
    {"trace", required_argument, NULL, TRACE},
    {"variants", required_argument, NULL, VARIANTS},
    {"rounds", required_argument, NULL, ROUNDS},
    {"tolerance", required_argument, NULL, TOLERANCE},
    {"csv", required_argument, NULL, CSV},
    {"html", required_argument, NULL, HTML},
    {"with-files", no_argument, NULL, WITH_FILES},
    {"check", no_argument, NULL, CHECK},
    {"debug", no_argument, NULL, DEBUG},
    {"restart", required_argument, NULL, RESTART},
    {"time-limit", required_argument, NULL, TIME_LIMIT},
    {"rules", required_argument, NULL, RULES},
    {"example", required_argument, NULL, EXAMPLE},
    {"list", no_argument, NULL, LIST},
    {"help", no_argument, NULL, 'h'},
    {0},
};

const char *const command_words[] = {
    [COMMAND_RUN] = "run",         [COMMAND_PLAN] = "plan",         [COMMAND_COMPARE] = "compare",
    [COMMAND_EMIT] = "emit",       [COMMAND_COMPILE] = "compile",   [COMMAND_CONVERT] = "convert",
    [COMMAND_CONFORM] = "conform", [COMMAND_NEW] = "new",           [COMMAND_DEVICES] = "devices",
    [COMMAND_HELP] = "help",       [COMMAND_VERSION] = "--version", NULL};

static yoke_status find_command(const char *word, enum command *command, yoke_error *error)
{
    if (word && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0))
        word = command_words[COMMAND_HELP];
    for (int i = 0; word && command_words[i]; i++)
        if (strcmp(word, command_words[i]) == 0) {
            *command = (enum command)i;
            return YOKE_OK;
        }
    const char *extension = word ? strrchr(word, '.') : NULL;
    if (extension && strcmp(extension, ".cfg") == 0)
        return YOKE_FAIL(error, YOKE_INVALID, "a command comes first; did you mean `yoke run %s`?",
                         word);
    yoke_error_set(error, "give a command:");
    for (int i = 0; i < COMMAND_HELP; i++)
        yoke_error_append(error, "%s %s", i ? "," : "", command_words[i]);
    yoke_error_append(error, " or help");
    if (word)
        yoke_error_prefix(error, "Yoke %s has no command '%s'", yoke_version(), word);
    return YOKE_INVALID;
}

bool option_goes_with(int option, enum command command)
{
    switch (option) {
    case A_FILE:
        return command <= COMMAND_NEW;
    case 'h':
        return true;
    case SET:
        return command <= COMMAND_COMPILE || command == COMMAND_CONFORM;
    case REPORT:
        return command == COMMAND_RUN || command == COMMAND_COMPILE;
    case SHOW:
    case TRACE:
    case RESTART:
        return command == COMMAND_RUN;
    case TIME_LIMIT:
        return command == COMMAND_RUN || command == COMMAND_CONFORM;
    case RULES:
        return command == COMMAND_CONFORM;
    case EXAMPLE:
        return command == COMMAND_NEW;
    case LIST:
        return command == COMMAND_NEW || command == COMMAND_CONFORM;
    case VARIANTS:
    case ROUNDS:
    case TOLERANCE:
    case CSV:
    case HTML:
    case WITH_FILES:
        return command == COMMAND_COMPARE;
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

static yoke_status read_count(const char *option, const char *text, int most, int *count,
                              yoke_error *error)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > most)
        return YOKE_FAIL(error, YOKE_INVALID, "%s takes a number from 1 to %d, not '%s'", option,
                         most, text);
    *count = (int)number;
    return YOKE_OK;
}

static yoke_status read_tolerance(const char *text, double *tolerance, yoke_error *error)
{
    char *end;
    *tolerance = strtod(text, &end);
    if (*end || end == text || !(*tolerance >= 0 && *tolerance < 1))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "--tolerance takes a number from 0 to below 1, such as 1e-6, not '%s'",
                         text);
    return YOKE_OK;
}

static yoke_status read_time_limit(const char *text, double *seconds, yoke_error *error)
{
    if (!duration_parse(text, seconds))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "--time-limit takes a time such as 90, 30s, 10m, 2h or 1:30:00, not '%s'",
                         text);
    return YOKE_OK;
}

static yoke_status take(struct options *options, int option, const char *value, yoke_error *error)
{
    const char **const texts[OPTIONS_END] = {
        [REPORT] = &options->report.path, [TRACE] = &options->trace.path,
        [CSV] = &options->csv.path,       [HTML] = &options->html.path,
        [PLUGIN] = &options->plugin,      [LOOP] = &options->loop,
        [ARCH] = &options->arch,          [RESTART] = &options->restart,
        [EXAMPLE] = &options->example};
    switch (option) {
    case A_FILE:
        append(options->files, value);
        break;
    case SET:
        append(options->assignments, value);
        break;
    case CHECK:
        append(options->assignments, "check=true");
        break;
    case DEBUG:
        append(options->assignments, "debug=true");
        break;
    case VARIANTS:
        append(options->variant_lists, value);
        break;
    case RULES:
        append(options->rule_lists, value);
        break;
    case LIST:
        options->only_lists = true;
        break;
    case SHOW:
        options->shows_picture = true;
        break;
    case WITH_FILES:
        options->writes_case_files = true;
        break;
    case RANKS:
        return read_count("--ranks", value, MOST_RANKS, &options->ranks, error);
    case ROUNDS:
        return read_count("--rounds", value, MOST_ROUNDS, &options->rounds, error);
    case TIME_LIMIT:
        return read_time_limit(value, &options->time_limit, error);
    case TOLERANCE:
        return read_tolerance(value, &options->tolerance, error);
    default:
        *texts[option] = value;
    }
    return YOKE_OK;
}

/* argv[0] is the command. */
static yoke_status read_options(int argc, char **argv, struct options *options, yoke_error *error)
{
    opterr = 0;
    for (int option, index = 0;
         (option = getopt_long(argc, argv, "-:h", long_options, &index)) != -1;) {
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
        if (!option_goes_with(option, options->command))
            return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` takes no %s%s; see `yoke help`",
                             argv[0], option == A_FILE ? "file" : "--",
                             option == A_FILE ? "" : long_options[index].name);
        YOKE_TRY(take(options, option, optarg, error));
    }
    while (optind < argc)
        append(options->files, argv[optind++]);
    return YOKE_OK;
}

static yoke_status check_whole(const struct options *options, yoke_error *error)
{
    const char *word = command_words[options->command];
    const bool has_one_or_lists =
        options->only_lists ? !options->files[0] : options->files[0] && !options->files[1];
    if (options->command <= COMMAND_COMPILE && !options->files[0])
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` needs a case file", word);
    if (options->command == COMMAND_CONVERT && (!options->files[1] || options->files[2]))
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke convert` takes two files: MESH OUT.h5");
    if (options->command == COMMAND_CONFORM && !has_one_or_lists)
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke conform` takes one plugin, or --list");
    if (options->command == COMMAND_NEW && !has_one_or_lists)
        return YOKE_FAIL(
            error, YOKE_INVALID,
            "`yoke new` takes one folder, as in `yoke new mine --example euler`, or --list");
    if (options->command == COMMAND_COMPARE && !options->variant_lists[0])
        return YOKE_FAIL(error, YOKE_INVALID,
                         "`yoke compare` needs --variants A,B,..., such as auto,greedy");
    if (option_goes_with(PLUGIN, options->command) && !options->plugin)
        return YOKE_FAIL(error, YOKE_INVALID, "`yoke %s` needs --plugin NAME, such as cpu", word);
    return YOKE_OK;
}

yoke_status options_parse(int argc, char **argv, struct options *options, yoke_error *error)
{
    *options = (struct options){.files = calloc(argc + 1, sizeof(char *)),
                                .assignments = calloc(argc + 1, sizeof(char *)),
                                .variant_lists = calloc(argc + 1, sizeof(char *)),
                                .rule_lists = calloc(argc + 1, sizeof(char *)),
                                .report = {NULL, "--report", "a JSON", "the report"},
                                .trace = {NULL, "--trace", "a JSON", "the trace"},
                                .csv = {"compare.csv", "--csv", "a CSV", "the table"},
                                .html = {"compare.html", "--html", "an HTML", "the page"},
                                .rounds = USUAL_ROUNDS,
                                .tolerance = -1,
                                .time_limit = INFINITY};
    if (!options->files || !options->assignments || !options->variant_lists || !options->rule_lists)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    YOKE_TRY(find_command(argv[1], &options->command, error));
    if (options->command != COMMAND_HELP)
        YOKE_TRY(read_options(argc - 1, argv + 1, options, error));
    return check_whole(options, error);
}

void options_free(struct options *options)
{
    free(options->files);
    free(options->assignments);
    free(options->variant_lists);
    free(options->rule_lists);
}
