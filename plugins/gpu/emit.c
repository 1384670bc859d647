/* A unit's source: the preludes, the user's code, then the loop's kernel.
 *
 * The compilers take C++. So the user's C stands in a namespace, where its names hide the vendor's,
 * inside another that gives <math.h> its meaning in C. */
#include "plugins/gpu/emit.h"

#include "plugins/gpu/source.h"
#include "yoke_dialect.h"

YOKE_EMBED(threads_text, "plugins/gpu/device/threads.cuh");
YOKE_EMBED(merge_text, "plugins/gpu/device/merge.cuh");
YOKE_EMBED(runs_text, "plugins/gpu/device/runs.cuh");
YOKE_EMBED(sums_text, "plugins/gpu/device/exact.cuh");
YOKE_EMBED(c_text, "plugins/gpu/device/c.cuh");
YOKE_EMBED(view_text, "plugins/gpu/view.h");
YOKE_EMBED(move_text, "plugins/gpu/device/move.cuh");

/* Free in C, but keywords in C++. Each has a space on both sides. */
static const char keywords[] =
    " and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return "
    "co_yield compl concept const_cast consteval constinit decltype delete dynamic_cast explicit "
    "export false friend mutable namespace new noexcept not not_eq nullptr operator or or_eq "
    "private protected public reinterpret_cast requires static_cast template this thread_local "
    "throw true try typeid typename using virtual wchar_t xor xor_eq ";

yoke_text name_in_cpp(const char *name)
{
    return yoke_kit_text(strstr(keywords, yoke_kit_text(" %s ", name).text) ? "%s_in_c" : "%s",
                         name);
}

static void emit_renames(FILE *out, bool begins)
{
    for (const char *name = keywords + 1; *name; name = strchr(name, ' ') + 1) {
        const int length = (int)strcspn(name, " ");
        if (begins)
            fprintf(out, "#define %.*s %.*s_in_c\n", length, name, length, name);
        else
            fprintf(out, "#undef %.*s\n", length, name);
    }
}

static void emit_exact_sums(FILE *out)
{
    fputs("#define YOKE_BITS_OF(x) __builtin_bit_cast(unsigned long, x)\n"
          "#define YOKE_ADD_TO_WORD(word, digit) yoke_merge_shared<yoke_add>(*(word), digit)\n",
          out);
    yoke_kit_exact(out);
    fputs(sums_text, out);
}

yoke_status emit_users_code(FILE *out, const yoke_unit *unit, yoke_error *error)
{
    yoke_kit_line(out, "<prelude>");
    fprintf(out, "#define YOKE_KEEPS_DENORMALS %d\n",
            !!(unit->code->numerics & YOKE_KEEP_DENORMALS));
    fputs(threads_text, out);
    fputs(merge_text, out);
    fputs(runs_text, out);
    if (yoke_kit_has_exact(unit))
        emit_exact_sums(out);
    fputs(c_text, out);
    yoke_kit_limits(out);
    yoke_kit_stencil_macros(out, unit, yoke_layout_pitch);
    fputs("namespace yoke_c {\nnamespace {\n", out);
    /* This is what the kernel's name finds if the user's code lacks it. */
    fprintf(out, "void %s(yoke_nothing);\n", name_in_cpp(unit->loop->kernel).text);
    fputs("namespace yoke_user {\n", out);
    emit_renames(out, true);
    fputs("#undef __cplusplus\n", out);
    YOKE_TRY(source_write(out, unit->code, error));
    yoke_kit_line(out, "<generated>");
    return YOKE_OK;
}

static void emit_checks(FILE *out, const yoke_signature *loop)
{
    yoke_signature type = *loop;
    type.kernel = "";
    fprintf(out, "static_assert(!yoke_is<void(yoke_nothing)>(%s), \"" ABSENT "\");\n",
            loop->kernel);
    fputs("static_assert(yoke_is<", out);
    yoke_kit_prototype(out, &type);
    fprintf(out, ">(%s), \"" MISFIT "\");\n", loop->kernel);
}

yoke_status gpu_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    if (!unit->loop) {
        fprintf(out, "%s%s%s", threads_text, view_text, move_text);
        return YOKE_OK;
    }
    YOKE_TRY(emit_users_code(out, unit, error));
    emit_checks(out, unit->loop);
    emit_renames(out, false);
    /* The vendors' own macros and pragmas spell these out. */
    fputs("#undef unroll\n#undef global\n#undef device\n}\n}\n", out);
    fprintf(out, "#define YOKE_GROUPS_ATOMICS %d\n", device->groups_atomics);
    emit_loop(out, unit->loop);
    fputs("}\n", out);
    return YOKE_OK;
}
