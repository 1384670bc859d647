/* A small simulation through yoke.h, in which the core supplies what the plugin leaves out. */
#include <stdlib.h>

#include "cli/conform/catalogue.h"
#include "cli/conform/kernel.h"
#include "cli/conform/rules.h"

enum {
    ROWS = 12,
    COLUMNS = 17,
    PASSES = 3
};

static const char text[] = "void blur(const int *u, int *next, long *total)\n"
                           "{\n"
                           "    *next = u[AT(-1, 0)] + 2 * u[AT(0, 1)] - u[AT(1, -1)];\n"
                           "    *total = *next;\n"
                           "}\n";

struct state {
    int32_t u[ROWS][COLUMNS];
    int64_t total;
};

/* The rows are periodic, and the columns are not. */
static int32_t value_at(const struct state *state, int row, int column)
{
    return column < 0 || column >= COLUMNS ? 0 : state->u[(row + ROWS) % ROWS][column];
}

static struct state advance(const struct state *old)
{
    struct state next = {.total = 0};
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            next.total += next.u[i][j] =
                value_at(old, i - 1, j) + 2 * value_at(old, i, j + 1) - value_at(old, i + 1, j - 1);
    for (int i = 0; i < ROWS; i++)
        next.u[i][0] = old->u[ROWS - 1 - i][3];
    return next;
}

static yoke_status configure(struct trial *trial, yoke_engine *engine)
{
    for (char **each = trial->subject->assignments; *each; each++)
        YOKE_TRY(yoke_configure(engine, *each));
    return yoke_configure(engine, say(trial, "devices." TESTED ".plugin=%s%s",
                                      *trial->board->path == '/' ? "" : "./", trial->board->path));
}

static yoke_status declare(yoke_engine *engine, yoke_field **u, yoke_field **total,
                           yoke_step **program)
{
    yoke_step *steps[3];
    YOKE_TRY(yoke_add_source_text(engine, "kernels.c", text));
    YOKE_TRY(yoke_add_grid(engine, "box", 2, (const int64_t[]){ROWS, COLUMNS},
                           (const bool[]){true, false}, NULL, NULL));
    YOKE_TRY(yoke_add_field(engine, "u", "box", YOKE_INT, 1, u));
    YOKE_TRY(yoke_add_field(engine, "next", "box", YOKE_INT, 1, NULL));
    YOKE_TRY(yoke_add_global(engine, "total", YOKE_LONG, 1, total));
    YOKE_TRY(
        yoke_add_loop(engine, "blur", "box", NULL, "read u[box 1], write next, sum total", steps));
    YOKE_TRY(yoke_add_copy(engine, "u[::-1, 3]", "next[:, 0]", &steps[1]));
    YOKE_TRY(yoke_add_swap(engine, "u, next", &steps[2]));
    YOKE_TRY(yoke_add_repeat(engine, PASSES, NULL, NULL, program));
    for (int i = 0; i < COUNT(steps); i++)
        YOKE_TRY(yoke_append(*program, steps[i], 1));
    return YOKE_OK;
}

static yoke_status simulate(struct trial *trial, yoke_engine *engine, struct state *state)
{
    yoke_field *u, *total;
    yoke_step *program;
    YOKE_TRY(configure(trial, engine));
    YOKE_TRY(declare(engine, &u, &total, &program));
    YOKE_TRY(yoke_write(u, YOKE_INT, ROWS * COLUMNS, state->u));
    YOKE_TRY(yoke_run(program));
    YOKE_TRY(yoke_read(u, YOKE_INT, ROWS * COLUMNS, state->u));
    return yoke_read(total, YOKE_LONG, 1, &state->total);
}

static yoke_status run_engine(struct trial *trial, struct state *state)
{
    yoke_engine *engine;
    setenv("YOKE_CACHE_DIR", say(trial, "%s/cache", trial->subject->folder), 1);
    yoke_status status = yoke_open(&engine);
    if (status == YOKE_OK)
        status = simulate(trial, engine, state);
    if (status != YOKE_OK)
        yoke_error_set(&trial->error, "%s", yoke_message(engine));
    yoke_close(engine);
    return status;
}

static void running(struct trial *trial)
{
    struct state state = {.total = 0};
    if (!kernel_for(trial, &plane_loop) || !kernel_for(trial, &slice_loop))
        return;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        state.u[i / COLUMNS][i % COLUMNS] = (int32_t)trial_random(trial, 1000);
    struct state expected = state;
    for (int pass = 0; pass < PASSES; pass++)
        expected = advance(&expected);
    trial_scene(trial, "%d passes of a periodic stencil with a sum, a reversed copy and a swap",
                PASSES);
    call_enter(trial, "yoke_run");
    call_expect(trial, YOKE_OK, call_leave(trial, run_engine(trial, &state)));
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int row = i / COLUMNS, column = i % COLUMNS;
        if (state.u[row][column] != expected.u[row][column])
            trial_fail(trial,
                       say(trial, "%d at node (%d, %d)", expected.u[row][column], row, column),
                       say(trial, "%d", state.u[row][column]));
    }
    if (state.total != expected.total)
        trial_fail(trial, say(trial, "a sum of %lld", (long long)expected.total),
                   say(trial, "%lld", (long long)state.total));
}

const struct rule engine_rules[] = {
    {"engine.run", running, "stencil.periodic",
     "The engine runs a simulation on the device, and supplies what the plugin leaves out."},
    {0}};
