/* The plan goes by fields' names and the run by buffers, so this holds one against the other. */
#include "tests/support/command.h"
#include "tests/support/machine.h"

enum {
    LONGEST = 5,
    PASSES = 6
};

static const char source[] = "void add(const double *a, double *b) { *b += *a; }\n"
                             "void left(const double *a, double *b) { *b += a[AT(-1)]; }\n"
                             "void count(const long *pass, double *a) { *a = *pass; }\n"
                             "void halve(double *a) { *a /= 2; }\n";

/* A program is a word of their letters. */
static const struct letter {
    const char *name, *kernel, *over, *args;
} letters[] = {{"a", "add", "ring", "read u, update v"},
               {"b", "add", "ring", "read v, update w"},
               {"c", "add", "ring", "read w, update u"},
               {"e", "add", "ring[1:]", "read u, update v"},
               {"l", "left", "ring", "read u[star 1], update w"},
               {"m", "left", "ring", "read v[star 1], update w"},
               {"t", "add", "ring", "read v, sum total"},
               {"r", "add", "ring", "read total, update u"},
               {"n", "count", "ring", "read pass, write w"},
               {"o", "halve", NULL, "update total"},
               {"s", .args = "u, v"},
               {"y", .over = "w", .args = "u"}};

static yoke_step *step_of(yoke_engine *engine, char name)
{
    const struct letter *letter = letters;
    yoke_step *step;
    while (*letter->name != name)
        letter++;
    if (!letter->kernel)
        OK(letter->over ? yoke_add_copy(engine, letter->over, letter->args, &step)
                        : yoke_add_swap(engine, letter->args, &step));
    else if (yoke_find_loop(engine, letter->name, &step) != YOKE_OK)
        OK(yoke_add_loop(engine, letter->name, letter->over, letter->kernel, letter->args, &step));
    return step;
}

static yoke_engine *open_engine(const char *optimise)
{
    yoke_engine *engine = engine_without_cpu(source);
    OK(yoke_configure(engine, "devices.cpu.threads=1"));
    OK(yoke_configure(engine, text("optimise={ %s }", optimise)));
    OK(yoke_add_grid(engine, "ring", 1, &(int64_t){64}, &(bool){true}, NULL, NULL));
    add_field(engine, "u", "ring", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "v", "ring", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "w", "ring", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    return engine;
}

static const yoke_loop_report *report_of(const yoke_engine *engine, const char *name)
{
    int row = 0;
    while (strcmp(yoke_get_loop_report(engine, row)->name, name) != 0)
        row++;
    return yoke_get_loop_report(engine, row);
}

static void check_verdict(const char *program, const char *loop, const char *verdict, int64_t calls)
{
    if ((strncmp(verdict, "yes", 3) == 0) != (calls > 0))
        fail_msg("in %s, the plan of %s is \"%s\", and it was so in %d calls", program, loop,
                 verdict, (int)calls);
}

static void check_program(const char *program, const char *optimise)
{
    yoke_engine *engine = open_engine(optimise);
    yoke_step *repeat;
    const yoke_plan_report *plan;
    OK(yoke_add_repeat(engine, PASSES, "pass", NULL, &repeat));
    for (const char *name = program; *name; name++)
        OK(yoke_append(repeat, step_of(engine, *name), 1));
    OK(yoke_explain_plan(repeat));
    OK(yoke_run(repeat));
    OK(yoke_wait(engine));
    for (int row = 0; (plan = yoke_get_plan_report(engine, row)); row++) {
        check_verdict(program, plan->name, plan->fused, report_of(engine, plan->name)->fused_calls);
        check_verdict(program, plan->name, plan->tiled, report_of(engine, plan->name)->tiled_calls);
    }
    yoke_close(engine);
}

/* Random ones follow if YOKE_TEST_SEEDS is large, since each may need kernels of its own. */
static void check_programs(const char *const *given, const char *optimise)
{
    for (; *given; given++)
        check_program(*given, optimise);
    for (int number = 0; number < seed_count() / 10; number++) {
        uint64_t seed = number + 1;
        char program[LONGEST + 1] = "";
        for (int64_t i = random_below(&seed, LONGEST); i >= 0; i--)
            program[i] = *letters[random_below(&seed, LENGTH(letters))].name;
        check_program(program, optimise);
    }
}

static void the_plan_foresees_fusion(void **state)
{
    (void)state;
    check_programs(WORDS("al", "als"), "fusion = \"always\"; tiling = false;");
}

static void the_plan_foresees_tiles(void **state)
{
    (void)state;
    check_programs(WORDS("al", "sl", "lsls", "ly", "ty"), "fusion = false; tiling = \"always\";");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_plan_foresees_fusion),
                                       cmocka_unit_test(the_plan_foresees_tiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
