#include "core/ranks/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "core/config/settings.h"
#include "core/ranks/world.h"

static const struct {
    const char *name;
    int value;
} levels[] = {{"single", MPI_THREAD_SINGLE},
              {"funneled", MPI_THREAD_FUNNELED},
              {"serialized", MPI_THREAD_SERIALIZED},
              {"multiple", MPI_THREAD_MULTIPLE}};

enum {
    FUNNELED = 1,
    LEVELS = sizeof levels / sizeof *levels
};

static yoke_status read_initialize(const yoke_setting *setting, struct mpi_settings *settings,
                                   yoke_error *error)
{
    if (!setting || (setting->kind == YOKE_SETTING_TEXT && strcasecmp(setting->text, "auto") == 0))
        return YOKE_OK;
    if (setting->kind == YOKE_SETTING_TEXT)
        return SETTING_FAIL(setting, error, "expected true, false or \"auto\", not \"%s\"",
                            setting->text);
    if (setting->kind != YOKE_SETTING_BOOL)
        return SETTING_FAIL(setting, error, "expected true, false or \"auto\"");
    settings->initialize = setting->integer ? INITIALIZE_ALWAYS : INITIALIZE_NEVER;
    return YOKE_OK;
}

static yoke_status read_level(const yoke_setting *group, struct mpi_settings *settings,
                              yoke_error *error)
{
    const yoke_setting *setting;
    YOKE_TRY(setting_optional(group, "thread_level", YOKE_SETTING_TEXT, &setting, error));
    if (!setting)
        return YOKE_OK;
    for (int level = 0; level < LEVELS; level++)
        if (strcasecmp(setting->text, levels[level].name) == 0) {
            settings->thread_level = level;
            settings->demands = setting;
            return YOKE_OK;
        }
    return SETTING_FAIL(setting, error,
                        "expected \"single\", \"funneled\", \"serialized\" or \"multiple\", not "
                        "\"%s\"",
                        setting->text);
}

static yoke_status read_weight(const yoke_setting *setting, double *weight, yoke_error *error)
{
    if (!setting)
        return YOKE_OK;
    YOKE_TRY(setting_real(setting, weight, error));
    return *weight > 0 ? YOKE_OK
                       : SETTING_FAIL(setting, error, "a weight is above 0, not %g", *weight);
}

yoke_status mpi_settings_read(const yoke_setting *group, struct mpi_settings *settings,
                              yoke_error *error)
{
    *settings = (struct mpi_settings){.thread_level = FUNNELED, .finalizes = true};
    if (!group)
        return YOKE_OK;
    YOKE_TRY(setting_check_own_keys(group, error));
    YOKE_TRY(read_initialize(yoke_setting_member(group, "initialize"), settings, error));
    YOKE_TRY(read_level(group, settings, error));
    YOKE_TRY(setting_switch(group, "finalize", &settings->finalizes, error));
    return read_weight(yoke_setting_member(group, "weight"), &settings->weight, error);
}

/* Open MPI's mpirun, any launcher that speaks PMIx, and those that speak PMI, such as MPICH's. */
bool mpi_is_under_launcher(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static atomic_bool is_abandoned;
static pid_t starter; /* a forked child inherits the exit handler, but is no rank */

void mpi_abandon(void)
{
    is_abandoned = true;
}

static void finalize_at_exit(void)
{
    int has_ended;
    if (getpid() == starter && !is_abandoned && MPI_Finalized(&has_ended) == MPI_SUCCESS &&
        !has_ended)
        MPI_Finalize();
}

/* Slurm's srun is a launcher only with one of its MPI plugins, and many sites have none by default.
 */
static void check_slurm(const struct warnings *warnings)
{
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    if (tasks && strtol(tasks, NULL, 10) > 1 && !mpi_is_under_launcher())
        warn_user(warnings,
                  "srun started %s tasks without MPI, so each runs the whole case alone; give srun "
                  "--mpi=pmix or --mpi=pmi2, or set mpi.initialize = false if that is meant",
                  tasks);
}

/* Under another MPI's launcher, each process takes itself for the only one. */
static void check_launcher(const struct warnings *warnings)
{
    const char *started = getenv(getenv("PMI_SIZE") ? "PMI_SIZE" : "OMPI_COMM_WORLD_SIZE");
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 1 && started && strtol(started, NULL, 10) > 1)
        warn_user(warnings,
                  "the launcher started %s processes, but each runs the whole case alone; use "
                  "the launcher of the MPI that Yoke was built with",
                  started);
}

/* MPI can't start twice, so it outlives the engine that started it. */
static yoke_status initialize(const struct mpi_settings *settings, const struct warnings *warnings,
                              yoke_error *error)
{
    int granted;
    /* Or MPI's hwloc loads OpenCL's drivers, and PoCL's LLVM makes hipRTC's abort. */
    setenv("HWLOC_COMPONENTS", "-opencl", false);
    MPI_TRY(error, MPI_Init_thread, NULL, NULL, levels[settings->thread_level].value, &granted);
    starter = getpid();
    if (settings->finalizes && atexit(finalize_at_exit) != 0)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "cannot arrange for MPI to be finalized");
    check_launcher(warnings);
    return YOKE_OK;
}

static yoke_status start(const struct mpi_settings *settings, const struct warnings *warnings,
                         bool *is_running, yoke_error *error)
{
    int has_begun, has_ended;
    MPI_TRY(error, MPI_Initialized, &has_begun);
    MPI_TRY(error, MPI_Finalized, &has_ended);
    const bool is_wanted = settings->initialize == INITIALIZE_ALWAYS ||
                           (settings->initialize == INITIALIZE_AUTO && mpi_is_under_launcher());
    if (has_ended && is_wanted)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "MPI has been finalized, and cannot start again; with mpi.initialize = "
                         "false an engine runs alone");
    *is_running = !has_ended && (has_begun || is_wanted);
    if (!has_begun && !is_wanted && mpi_is_under_launcher())
        warn_user(warnings, "mpi.initialize is false and MPI is not running, so each process "
                            "that the launcher started runs the whole case alone");
    if (!has_begun && settings->initialize == INITIALIZE_AUTO)
        check_slurm(warnings);
    return is_wanted && !has_begun ? initialize(settings, warnings, error) : YOKE_OK;
}

/* Engines on several threads may come at once. */
yoke_status mpi_start(const struct mpi_settings *settings, const struct warnings *warnings,
                      bool *is_running, yoke_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const yoke_status status = start(settings, warnings, is_running, error);
    pthread_mutex_unlock(&lock);
    return status;
}

yoke_status mpi_check_threads(const struct mpi_settings *settings, yoke_error *error)
{
    int granted, level = 0;
    MPI_TRY(error, MPI_Query_thread, &granted);
    while (level + 1 < LEVELS && levels[level].value != granted)
        level++;
    if (!settings->demands || level >= settings->thread_level)
        return YOKE_OK;
    return SETTING_FAIL(settings->demands, error, "\"%s\" is asked for, but MPI grants only \"%s\"",
                        levels[settings->thread_level].name, levels[level].name);
}
