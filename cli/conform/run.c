#include "cli/conform/run.h"

#include <inttypes.h>

#include "cli/conform/exact.h"
#include "cli/conform/writer.h"

static void tell_scene(struct trial *trial, const struct run *run)
{
    static const char *const reaches[] = {"", "; neighbours share targets",
                                          "; all share a few targets", "; all share one target"};
    const struct scene *scene = &run->scene;
    const struct form *form = &run->form;
    const char *oddity = scene->oddity == 0 ? ""
                                            : say(trial, "; element %" PRId64 " gives %g",
                                                  scene->odd_element, scene->oddity);
    memcpy(trial->board->loop, form->name, sizeof form->name);
    if (form->loop.runs_once)
        trial_scene(trial, "the loop '%s', which runs once", form->name);
    else
        trial_scene(trial, "the loop '%s' over %s, with %s%s%s", form->name,
                    space_words(trial, &form->over), tasks_words(trial, &run->schedule),
                    reaches[scene->reach], oddity);
}

static void forget(struct trial *trial, void *item)
{
    const struct run *run = item;
    WATCHED(trial, forget, trial->table.forget(trial->device->handle, run->plan));
}

static void plan(struct trial *trial, struct run *run)
{
    run->work.options = tested_options(trial, run->form.name);
    const yoke_status status = ATTEMPT(trial, plan, trial->device->handle, &run->work, &run->plan);
    if (status == YOKE_INVALID && *trial->subject->assignments)
        trial_refuse(trial, status, trial->error.message);
    call_expect(trial, YOKE_OK, status);
    run->work.options = NULL;
    if (run->plan)
        trial_defer(trial, forget, run);
}

static double bytes_touched(const struct run *run)
{
    double bytes = 0;
    for (int i = 0; i < run->form.count; i++)
        if (run->data[i])
            bytes += (double)(run->data[i]->space.span * run->data[i]->dim) *
                     (double)yoke_type_size(run->data[i]->type);
    return bytes;
}

struct run *run_prepare_with(struct trial *trial, const struct loop *loop, struct scene scene,
                             yoke_kernel *kernel)
{
    struct run *run = trial_allocate(trial, sizeof *run);
    form_make(trial, &run->form, loop, scene.size + (scene.cover == COVER_PART ? MARGIN : 0));
    run->scene = scene;
    run->schedule = tasks_draw(trial, &run->form, scene.cover);
    tell_scene(trial, run);
    data_draw(trial, run);
    run->work = (yoke_work){.kernel = kernel,
                            .schedule = &run->schedule,
                            .name = run->form.name,
                            .bytes = bytes_touched(run),
                            .seconds = &run->seconds};
    if (trial->table.plan)
        plan(trial, run);
    return run;
}

struct run *run_prepare(struct trial *trial, const struct loop *loop, struct scene scene)
{
    const struct kernel *kernel = kernel_for(trial, loop);
    return kernel ? run_prepare_with(trial, loop, scene, kernel->handle) : NULL;
}

static yoke_buffer *buffer_of(const struct mirror *mirror)
{
    return mirror ? mirror->buffer : NULL;
}

yoke_launch run_bind(struct trial *trial, struct run *run)
{
    yoke_binding *bindings = trial_lend(trial, NULL, run->form.count * sizeof *bindings);
    for (int i = 0; i < run->form.count; i++) {
        const struct part *part = &run->form.parts[i];
        bindings[i] = (yoke_binding){
            buffer_of(run->data[i]), part->probe ? buffer_of(run->maps[part->probe->map]) : NULL,
            part->arg.access == YOKE_WEIGHTED ? buffer_of(run->weights) : NULL};
    }
    return (yoke_launch){&run->work, run->plan, bindings};
}

void run_launch(struct trial *trial, struct run *run)
{
    const yoke_launch launch = run_bind(trial, run);
    const yoke_launch *lent = trial_lend(trial, &launch, sizeof launch);
    DEMAND(trial, launch, trial->device->handle, lent);
    trial_recall(trial);
    if (!run->form.loop.text)
        answers_follow(run);
}

static enum topic topic_of(const struct probe *probe)
{
    static const enum topic by_mode[] = {ABOUT_READS, ABOUT_WRITES,   ABOUT_UPDATES, ABOUT_INCS,
                                         ABOUT_SUMS,  ABOUT_EXTREMES, ABOUT_EXTREMES};
    if (probe->is_twin || (probe[1].is_twin && probe->mode != YOKE_READ))
        return ABOUT_TWINS;
    if (probe->access == YOKE_INDEX)
        return probe->has_corner ? ABOUT_CORNER : ABOUT_INDEX;
    if (probe->access == YOKE_STENCIL)
        return ABOUT_STENCILS;
    if (probe->access == YOKE_GLOBAL && probe->mode == YOKE_READ)
        return ABOUT_GLOBAL_READS;
    return probe->slot && probe->defers == YOKE_READ ? ABOUT_ONE_SLOT : by_mode[probe->mode];
}

/* An echo is named for what it echoes. */
static void check_probe(struct trial *trial, const struct run *run, int i)
{
    struct spot spots[MOST_VALUES];
    const struct part *part = &run->form.parts[i];
    const bool is_echoed = part->arg.mode == YOKE_READ;
    struct mirror *mirror = run->data[is_echoed ? part->partner : i];
    mirror->name = part_words(trial, &run->form, part);
    if (is_echoed) {
        const int count = part_spots(&run->form, part, spots);
        mirror->labels = trial_allocate(trial, count * sizeof *mirror->labels);
        for (int k = 0; k < count; k++)
            mirror->labels[k] = write_value(trial, &run->form, part, &spots[k]);
        mirror->name = say(trial, "%s, as written to p%d", mirror->name, part->partner);
    }
    if (part->arg.is_exact)
        exact_check(trial, mirror);
    else
        mirror_check(trial, mirror);
}

static void check_inputs(struct trial *trial, const struct run *run)
{
    for (int i = 0; i < run->form.count; i++)
        if (run->data[i] && run->form.args[i]->mode == YOKE_READ) {
            run->data[i]->name = part_words(trial, &run->form, &run->form.parts[i]);
            mirror_check(trial, run->data[i]);
        }
    for (enum map map = SINGLES; map < MAPS; map++)
        if (run->maps[map])
            mirror_check(trial, run->maps[map]);
}

void run_check(struct trial *trial, struct run *run, unsigned topics)
{
    for (int i = 0; i < run->form.count; i++) {
        const struct probe *probe = run->form.parts[i].probe;
        if (probe && topics & topic_of(probe) && !(topics & BUT_DOUBLES << probe->type))
            check_probe(trial, run, i);
    }
    if (topics & ABOUT_INPUTS)
        check_inputs(trial, run);
}

bool run_once(struct trial *trial, const struct loop *loop, struct scene scene, unsigned topics)
{
    struct run *run = run_prepare(trial, loop, scene);
    if (!run)
        return false;
    run_launch(trial, run);
    run_check(trial, run, topics);
    tested_tidy(trial);
    return true;
}
