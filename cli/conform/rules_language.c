/* The C in which kernels are written, and its arithmetic. */
#include <math.h>

#include "cli/conform/bytes.h"
#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

enum {
    INPUTS = 6,
    ELEMENTS = 19 /* so that both vector code and its remainder run */
};

struct formula {
    const char *rule, *expression;
    double value;
};

/* A kernel that works out formulas from the same values as doubles, `d`, and as floats, `f`. */
struct sheet {
    struct loop loop;
    const char *locals; /* statements before the formulas, or NULL */
    double inputs[INPUTS];
    const struct formula *formulas; /* the last has no rule */
};

static const char *sheet_text(struct trial *trial, const struct sheet *sheet, int *count)
{
    const char *text =
        say(trial,
            "#include <math.h>\n"
            "void %s(const double *restrict d, const float f[%d], double *restrict out)\n"
            "{\n%s",
            sheet->loop.name, INPUTS, sheet->locals ? sheet->locals : "");
    for (*count = 0; sheet->formulas[*count].rule; ++*count)
        text =
            say(trial, "%s    out[%d] = %s;\n", text, *count, sheet->formulas[*count].expression);
    return say(trial, "%s}\n", text);
}

static void give_inputs(struct trial *trial, struct mirror *mirror, const double *inputs)
{
    for (int i = 0; i < ELEMENTS * INPUTS; i++)
        mirror->values[i] = number_round(mirror->type, inputs[i % INPUTS]);
    mirror_upload(trial, mirror);
}

static void check_formula(struct trial *trial, const struct formula *formula, double came,
                          double tolerance)
{
    if (strcmp(formula->rule, trial->rule) == 0 && came != formula->value &&
        !(fabs(came - formula->value) < tolerance * fabs(formula->value)))
        trial_fail(trial, say(trial, "%.17g from %s", formula->value, formula->expression),
                   say(trial, "%.17g", came));
}

/* Checks the formulas that belong to the rule at hand. */
static void try_sheet(struct trial *trial, const struct sheet *sheet, double tolerance,
                      int rounding)
{
    struct probe probes[] = {
        DIRECT(READ, DOUBLE, INPUTS), DIRECT(READ, FLOAT, INPUTS), DIRECT(WRITE, DOUBLE, 1), {0}};
    struct loop loop = sheet->loop;
    const double *in = sheet->inputs;
    loop.probes = probes;
    loop.text = sheet_text(trial, sheet, &probes[2].dim);
    struct run *run = run_prepare(trial, &loop, (struct scene){.size = ELEMENTS});
    if (!run)
        return;
    trial_scene(trial, "d and f are {%g, %g, %g, %g, %g, %g}, as doubles and as floats", in[0],
                in[1], in[2], in[3], in[4], in[5]);
    give_inputs(trial, run->data[0], in);
    give_inputs(trial, run->data[1], in);
    fesetround(rounding);
    run_launch(trial, run);
    fesetround(FE_TONEAREST);
    const double *came = (const void *)mirror_fetch(trial, run->data[2])->values;
    for (int i = 0; i < ELEMENTS * probes[2].dim; i++)
        check_formula(trial, &sheet->formulas[i % probes[2].dim], came[i], tolerance);
}

static const char tools[] =
    "#include <float.h>\n"
    "#include <math.h>\n"
    "#include <stdint.h>\n"
    "#include \"tools.h\"\n"
    "typedef struct pair { double class, new; } pair;\n"
    "static const double table[2][3] = {{0.5, 0.25, 0.125}, {2, 4, 8}};\n"
    "static const int order[count] = {2, 0, 1};\n"
    "static double norm(const double *v) { return sqrt(v[0] * v[0] + v[1] * v[1]); }\n"
    "static inline double y1(double this) { return this + 1; }\n"
    "double gamma(double template, double half) { return template * half; }\n"
    "static double dot(pair p) { return p.class * p.new; }\n"
    "static void step(double *restrict local, int index) { local[index] = 7; }\n";

static const struct formula dialect_formulas[] = {
    {"kernel.dialect", "norm(d)", 5},
    {"kernel.dialect", "y1(d[0]) + gamma(d[1], 0.5)", 6},
    {"kernel.dialect", "dot(new)", 12},
    {"kernel.dialect", "table[1][order[(int)d[2]]] + table[0][(int)d[2]]", 2.25},
    {"kernel.dialect", "twice(d[0])", 6},
    {"kernel.dialect", "private[(int)d[2]]", 7},
    {"kernel.dialect", "(double)((int64_t)d[0] << 40) + (uint32_t)d[1]", 0x3p40 + 4},
    {"kernel.dialect", "sizeof(long) + sizeof(int) + sizeof(int64_t)", 20},
    {"kernel.constants", "third", 1.0 / 3},
    {"kernel.constants", "tenth", 0.1F},
    {"kernel.constants", "d[0] - minus", 5},
    {"kernel.constants", "1 / minus", -0.5},
    {"kernel.constants", "count / 2", 1},
    {"kernel.constants", "huge - 9007199254740992L", 1},
    {"kernel.constants", "weights[(int)d[2]] + sizeof weights", 12.25},
    {"kernel.constants", "endless", -INFINITY},
    {"kernel.constants", "(real)third + (double)sizeof(real)", (float)(1.0 / 3) + 4.0},
    {"kernel.math", "sqrt(d[1]) + sqrt((int)d[1]) + sqrtf(f[1])", 6},
    {"kernel.math", "fabs(d[3]) + fmax(f[0], d[1]) + fmin(d[3], 2)", 4},
    {"kernel.math", "floor(d[3]) + ceil(d[3]) + fmod(d[1], d[0])", -4},
    {"kernel.math", "exp(d[2])", M_E},
    {"kernel.math", "log(d[1]) + pow(d[0], 2)", 2 * M_LN2 + 9},
    {"kernel.math", "sin(M_PI / (2 * d[0])) + cos(M_PI / d[0]) + atan2(d[2], d[2])", 1 + M_PI / 4},
    {"kernel.math", "!!isnan(d[4]) + !!isinf(d[5]) + !!isfinite(d[0]) + !!isnan(NAN)", 4},
    {"kernel.math", "(d[5] == INFINITY) + (d[5] > DBL_MAX) + (d[2] < INT32_MAX)", 3},
    {"kernel.math", "FLT_EPSILON + DBL_EPSILON * d[0]", 0x1p-23 + 0x3p-52},
    {0}};

static void try_dialect(struct trial *trial, double tolerance)
{
    static const double third = 1.0 / 3, minus = -2, endless = -INFINITY;
    static const float tenth = 0.1F, weights[] = {0.5F, 0.25F, 0.125F};
    static const int32_t count = 3;
    static const int64_t huge = (INT64_C(1) << 53) + 1;
    static const yoke_constant constants[] = {{"third", YOKE_DOUBLE, YOKE_SCALAR, &third},
                                              {"minus", YOKE_DOUBLE, YOKE_SCALAR, &minus},
                                              {"endless", YOKE_DOUBLE, YOKE_SCALAR, &endless},
                                              {"tenth", YOKE_FLOAT, YOKE_SCALAR, &tenth},
                                              {"weights", YOKE_FLOAT, COUNT(weights), weights},
                                              {"count", YOKE_INT, YOKE_SCALAR, &count},
                                              {"huge", YOKE_LONG, YOKE_SCALAR, &huge},
                                              {0}};
    const struct sheet sheet = {
        {"dialect", .preamble = say(trial, "%s%s", tools, bystanders), .constants = constants},
        "    const pair new = {d[0], d[1]};\n    double private[count] = {0};\n    step(private, "
        "1);\n",
        {3, 4, 1, -2.5, NAN, INFINITY},
        dialect_formulas};
    bytes_save_text(trial, "tools.h", "static double twice(double x) { return 2 * x; }\n");
    try_sheet(trial, &sheet, tolerance, FE_TONEAREST);
}

static void dialect(struct trial *trial)
{
    try_dialect(trial, 0);
}

static void mathematics(struct trial *trial)
{
    try_dialect(trial, 1e-14);
}

static void pointers(struct trial *trial)
{
    static const struct formula formulas[] = {{"kernel.pointers", "last(table) + last(d)", 11},
                                              {0}};
    static const struct sheet sheet = {
        {"pointers", .preamble = "static const double table[] = {2, 4, 8};\n"
                                 "static double last(const double *v) { return v[2]; }\n"},
        NULL,
        {1, 2, 3},
        formulas};
    try_sheet(trial, &sheet, 0, FE_TONEAREST);
}

/* Denormals are made and used in the kernel, since a conversion could flush them too. */
static void try_loose(struct trial *trial, int rounding)
{
    static const struct formula formulas[] = {
        {"numerics.denormals", "(double)(f[0] * f[1]) * 1073741824", 0x1p-100},
        {"numerics.denormals", "(double)(f[2] + f[2]) * 1073741824", 0x1p-109},
        {"numerics.denormals", "d[3] * d[1]", 0x1p-1030},
        {"numerics.finite", "!!isnan(d[4]) + !!isnan(f[4]) + (d[4] != d[4])", 3},
        {"numerics.finite", "!!isinf(d[5]) + !isfinite(f[5]) + (d[5] > 1e308)", 3},
        {"numerics.finite", "fmin(d[4], 2.0)", 2},
        {"numerics.nearest", "d[0] + d[1]", 0x1p-10},
        {"numerics.nearest", "f[0] + f[1]", 0x1p-10},
        {0}};
    static const struct sheet sheet = {
        {"loose", .numerics = YOKE_KEEP_DENORMALS | YOKE_REASSOCIATE},
        NULL,
        {0x1p-120, 0x1p-10, 0x1p-140, 0x1p-1020, NAN, INFINITY},
        formulas};
    try_sheet(trial, &sheet, 0, rounding);
}

static void loose_numerics(struct trial *trial)
{
    try_loose(trial, FE_TONEAREST);
}

static void nearest(struct trial *trial)
{
    trial->setting = "the caller rounds upwards";
    try_loose(trial, FE_UPWARD);
}

/* The product of the first two is 1 - 2^-60, and of the next two 1 - 2^-26, unless it is rounded.
 */
static void reproducible(struct trial *trial)
{
    static const struct formula formulas[] = {
        {"numerics.rounding", "d[0] * d[1] - 1", 0},
        {"numerics.rounding", "f[2] * f[3] - 1", 0},
        {"numerics.rounding", "(d[4] + 1e17) - 1e17", 0},
        {"numerics.rounding", "d[5] / 3", 5.0 / 3},
        {"numerics.rounding", "f[5] / f[4]", 5.0F / 3},
        {"numerics.rounding", "sqrt(d[4])", 0x1.bb67ae8584caap+0},
        {"numerics.rounding", "sqrtf(f[5])", 0x1.1e377ap+1},
        {0}};
    static const struct sheet sheet = {
        {"rounding", .numerics = YOKE_REPRODUCIBLE | YOKE_KEEP_DENORMALS},
        NULL,
        {1 + 0x1p-30, 1 - 0x1p-30, 1 + 0x1p-13, 1 - 0x1p-13, 3, 5},
        formulas};
    if (OFFERS(trial, is_reproducible))
        try_sheet(trial, &sheet, 0, FE_TONEAREST);
}

static void exact_sums(struct trial *trial)
{
    static const struct scene scenes[] = {{1, .gifts = GIFTS_FULL},
                                          {2049, .gifts = GIFTS_WIDE},
                                          {1025, COVER_PHASES, GIFTS_WIDE, .oddity = NAN},
                                          {257, COVER_PIECES, GIFTS_FULL, .oddity = INFINITY},
                                          {33, .oddity = -INFINITY},
                                          {5, .cover = COVER_NONE}};
    for (int i = 0; i < COUNT(scenes) && OFFERS(trial, is_reproducible); i++)
        run_once(trial, &exact_loop, scenes[i], ABOUT_SUMS | ABOUT_INCS);
}

static void deferred(struct trial *trial)
{
    if (OFFERS(trial, is_reproducible))
        run_once(trial, &exact_loop, (struct scene){257, .cover = COVER_PART}, ABOUT_WRITES);
}

/* The values are exact, so the rounding changes none. */
static void callers_state(struct trial *trial)
{
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE});
    trial_scene(trial, "a launch while the caller rounds upwards");
    fesetround(FE_UPWARD);
    run_launch(trial, run);
    tested_wait(trial);
    fesetround(FE_TONEAREST);
    run_check(trial, run, ABOUT_UPDATES);
}

const struct rule language_rules[] = {
    {"kernel.dialect", dialect, "direct.read",
     "Kernels may use helpers, tables, headers, restrict, and any name that ISO C leaves free."},
    {"kernel.constants", dialect, "kernel.dialect",
     "Constants and aliases reach the kernel with their types and their exact values."},
    {"kernel.math", mathematics, "kernel.dialect",
     "Kernels may use math.h, float.h and stdint.h as in C."},
    {"kernel.pointers", pointers, "direct.read",
     "One helper may be given pointers to both a table and an argument."},
    {"numerics.denormals", loose_numerics, "direct.read",
     "With YOKE_KEEP_DENORMALS none is flushed to zero."},
    {"numerics.finite", loose_numerics, "direct.read",
     "With YOKE_REASSOCIATE, NaNs and infinities still count."},
    {"numerics.caller", callers_state, "launch.plain",
     "No slot changes the caller's floating-point state."},
    {"numerics.nearest", nearest, "direct.read",
     "Kernels round to nearest, whatever the caller does."},
    {"numerics.rounding", reproducible, "direct.read",
     "With YOKE_REPRODUCIBLE each +, -, *, / and sqrt is rounded by itself, as IEEE 754 says."},
    {"numerics.exact", exact_sums, "total.sum",
     "An exact total's words hold the sum of its terms with no rounding, and count those that are "
     "not finite."},
    {"numerics.deferred", deferred, "map.write",
     "A deferred `write` starts its private values at the identity of the mode that it defers."},
    {0}};
