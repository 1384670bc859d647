#include "core/fusion/fused.h"

#include "core/fusion/wrapper.h"

/* Members share the values of their own element, and whatever they read alike. */
static bool can_share(const struct arg *kept, const struct arg *arg)
{
    const yoke_arg *a = &kept->form, *b = &arg->form;
    if (kept->field != arg->field || a->access != b->access)
        return false;
    return a->access == YOKE_DIRECT ||
           (a->mode == YOKE_READ && b->mode == YOKE_READ && kept->map == arg->map &&
            a->first_slot == b->first_slot && a->slots == b->slots && a->radius == b->radius &&
            a->is_star == b->is_star);
}

/* Values that were set at first need no loading, whatever follows. */
static yoke_mode joint_mode(yoke_mode first, yoke_mode then)
{
    return first == YOKE_WRITE || (first == YOKE_READ && then == YOKE_READ) ? first : YOKE_UPDATE;
}

/* Returns the number of the fused loop's argument that serves it. */
static int merge(struct fused_loop *fused, const struct loop *member, struct origin origin)
{
    struct loop *loop = &fused->loop;
    const struct arg *arg = &member->args[origin.arg];
    for (int i = 0; i < loop->arg_count && !loop_reduces_through_map(member, arg->data); i++)
        if (can_share(&loop->args[i], arg)) {
            loop->args[i].form.mode = joint_mode(loop->args[i].form.mode, arg->form.mode);
            return i;
        }
    fused->origins[loop->arg_count] = origin;
    loop->args[loop->arg_count] = *arg;
    return loop->arg_count++;
}

static yoke_status name(const struct group *group, struct arena *arena, struct loop *loop,
                        yoke_error *error)
{
    loop->name = group->loops[0]->name;
    for (int i = 1; i < group->count; i++)
        YOKE_TRY(
            arena_format(arena, &loop->name, error, "%s+%s", loop->name, group->loops[i]->name));
    return arena_format(arena, &loop->signature.kernel, error, "yoke_from_%.40s_to_%.40s",
                        group->loops[0]->signature.kernel,
                        group->loops[group->count - 1]->signature.kernel);
}

static yoke_status add_source(const yoke_code *code, const char *text, struct arena *arena,
                              yoke_code *extended, yoke_error *error)
{
    const yoke_source **sources;
    yoke_source *wrapper;
    YOKE_TRY(ARENA_ALLOCATE(arena, sources, code->source_count + 1, error));
    YOKE_TRY(ARENA_ALLOCATE(arena, wrapper, 1, error));
    *wrapper =
        (yoke_source){"<fused loops>", code->source_count ? code->sources[0]->folder : "/", text};
    for (int i = 0; i < code->source_count; i++)
        sources[i] = code->sources[i];
    sources[code->source_count] = wrapper;
    *extended = *code;
    extended->sources = sources;
    extended->source_count++;
    return YOKE_OK;
}

yoke_status fused_make(const struct group *group, const yoke_code *code, struct arena *arena,
                       struct fused_loop *fused, yoke_error *error)
{
    const struct loop *first = group->loops[0];
    int count = 0, *served_by;
    const char *text;
    for (int i = 0; i < group->count; i++)
        count += group->loops[i]->arg_count;
    *fused = (struct fused_loop){.loop = {.over = first->over, .signature = first->signature}};
    YOKE_TRY(ARENA_ALLOCATE(arena, fused->loop.args, count, error));
    YOKE_TRY(ARENA_ALLOCATE(arena, fused->origins, count, error));
    YOKE_TRY(ARENA_ALLOCATE(arena, served_by, count, error));
    for (int member = 0, n = 0; member < group->count; member++)
        for (int i = 0; i < group->loops[member]->arg_count; i++)
            served_by[n++] = merge(fused, group->loops[member], (struct origin){member, i});
    YOKE_TRY(name(group, arena, &fused->loop, error));
    YOKE_TRY(loop_sign(&fused->loop, arena, error));
    YOKE_TRY(wrapper_write(group, &fused->loop, served_by, arena, &text, error));
    return add_source(code, text, arena, &fused->code, error);
}
