#include "piece.h"

EMBED_COMPANION(piece_text);

enum {
    STENCIL_ROW = 32, /* a stencil gains from several rows in a group, which share a cache */
    GRAIN = 4096,     /* elements that are worth a processor's thread */
    GROUPS_PER_CORE = 8,
    GROUPS_PER_UNIT = 16,     /* of a GPU, in a loop with totals */
    SCRATCH_TOTALS = 1 << 19, /* over all groups, unless one group has more */
    /* PoCL compiles a kernel again for a launch with more work-items along an axis. */
    SMALL_GRID = 65534,
    LONGEST_AXIS = 1 << 21 /* in groups, along the first axis of a launch */
};

void piece_emit(FILE *out, const struct form *form)
{
    fprintf(out, "#define YOKE_BLOCK %d\n%s", form->block, piece_text);
}

static int64_t groups_along(const struct yoke_piece *piece, int axis)
{
    return greatest(1, (piece->count[axis] + piece->share[axis] - 1) / piece->share[axis]);
}

int64_t piece_groups(const struct yoke_piece *piece)
{
    return groups_along(piece, 0) * groups_along(piece, 1) * groups_along(piece, 2);
}

/* A GPU gets a work-item for each element, unless each group leaves totals. */
static int64_t most_groups(const struct facts *facts, const struct form *form, int64_t elements)
{
    const int64_t units = facts->units,
                  room = form->totals ? SCRATCH_TOTALS / form->totals : INT64_MAX;
    if (is_processor(facts))
        return least(least(units * GROUPS_PER_CORE, elements / GRAIN),
                     least(room, SMALL_GRID / form->block));
    return form->totals + form->words > 0 ? least(units * GROUPS_PER_UNIT, room) : INT64_MAX;
}

struct yoke_piece piece_over(const yoke_device *device, const struct form *form,
                             const yoke_box *box)
{
    struct yoke_piece piece = {.place = -1, .left = -1};
    memcpy(piece.start, box->start, sizeof piece.start);
    memcpy(piece.count, box->count, sizeof piece.count);
    const int64_t widest =
        form->has_stencil && box->count[1] > 1 ? least(STENCIL_ROW, form->block) : form->block;
    while (1 << piece.bits < least(widest, box->count[2]))
        piece.bits++;
    piece.share[0] = 1;
    piece.share[1] = form->block >> piece.bits;
    piece.share[2] = 1 << piece.bits;
    /* Shares grow along the contiguous axis first. */
    const int64_t most = most_groups(&device->facts, form, yoke_volume(box->count));
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t groups = groups_along(&piece, axis), others = piece_groups(&piece) / groups;
        const int64_t allowed =
            least(greatest(1, most / others), axis == 2 ? LONGEST_AXIS : SMALL_GRID);
        piece.share[axis] *= (groups + allowed - 1) / allowed;
    }
    return piece;
}

yoke_status piece_launch(const yoke_device *device, cl_command_queue queue,
                         const yoke_kernel *kernel, const struct yoke_piece *piece, cl_event *event,
                         yoke_error *error)
{
    const size_t local[] = {kernel->form.block, 1, 1};
    const size_t global[] = {groups_along(piece, 2) * local[0], groups_along(piece, 1),
                             groups_along(piece, 0)};
    DRIVER_TRY(clSetKernelArg, kernel->function, PIECE_PARAMETER, sizeof *piece, piece);
    return DRIVER_CALL(clEnqueueNDRangeKernel, queue, kernel->function, 3, NULL, global, local, 0,
                       NULL, event);
}
