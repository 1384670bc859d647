#include "core/ranks/join.h"

#include <stdlib.h>

#include "core/ranks/process.h"
#include "core/ranks/relay.h"
#include "core/ranks/world.h"

enum {
    PIECE_LIMIT = 1 << 30
};

/* MPI fixes the parameters' types. NOLINTNEXTLINE(readability-non-const-parameter) */
static void combine_terms(void *others, void *terms, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        term_combine((struct term *)terms + i, ((const struct term *)others)[i]);
}

static void release(struct world *world)
{
    if (world->combine != MPI_OP_NULL)
        MPI_Op_free(&world->combine);
    if (world->term != MPI_DATATYPE_NULL)
        MPI_Type_free(&world->term);
    if (world->node != MPI_COMM_NULL)
        MPI_Comm_free(&world->node);
    if (world->comm != MPI_COMM_NULL)
        MPI_Comm_free(&world->comm);
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while all of MPI still works. */
static int on_deletion(MPI_Comm self, int key, void *attribute, void *context)
{
    (void)self, (void)key, (void)context;
    struct ranks *ranks = attribute;
    struct world *world = ranks->world;
    agreement_leave(ranks);
    release(world);
    MPI_Comm_free_keyval(&world->finalizer);
    world->verdict = (struct verdict){
        YOKE_INVALID, {"MPI has been finalized, so this engine can only be closed"}};
    return MPI_SUCCESS;
}

static yoke_status find_node(struct ranks *ranks)
{
    struct world *world = ranks->world;
    MPI_TRY(ranks->error, MPI_Comm_split_type, world->comm, MPI_COMM_TYPE_SHARED, ranks->rank,
            MPI_INFO_NULL, &world->node);
    MPI_TRY(ranks->error, MPI_Comm_rank, world->node, &ranks->node_rank);
    MPI_TRY(ranks->error, MPI_Comm_size, world->node, &ranks->node_size);
    return YOKE_OK;
}

static yoke_status make_objects(struct ranks *ranks, MPI_Comm given)
{
    struct world *world = ranks->world;
    yoke_error *error = ranks->error;
    MPI_TRY(error, MPI_Comm_dup, given, &world->comm);
    MPI_TRY(error, MPI_Comm_set_errhandler, world->comm, MPI_ERRORS_RETURN);
    MPI_TRY(error, MPI_Comm_rank, world->comm, &ranks->rank);
    MPI_TRY(error, MPI_Comm_size, world->comm, &ranks->size);
    YOKE_TRY(find_node(ranks));
    MPI_TRY(error, MPI_Type_contiguous, sizeof(struct term), MPI_BYTE, &world->term);
    MPI_TRY(error, MPI_Type_commit, &world->term);
    MPI_TRY(error, MPI_Op_create, combine_terms, true, &world->combine);
    MPI_TRY(error, MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, on_deletion, &world->finalizer,
            NULL);
    YOKE_TRY(alarm_arm(ranks));
    MPI_TRY(error, MPI_Comm_set_attr, MPI_COMM_SELF, world->finalizer, ranks);
    relay_open(ranks);
    return YOKE_OK;
}

static yoke_status count_ranks(MPI_Comm given, int *size, yoke_error *error)
{
    int is_between_groups;
    if (given == MPI_COMM_NULL)
        return YOKE_FAIL(error, YOKE_INVALID, "the communicator is MPI_COMM_NULL");
    MPI_TRY(error, MPI_Comm_test_inter, given, &is_between_groups);
    if (is_between_groups)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "an engine cannot run on an intercommunicator; merge its groups first");
    MPI_TRY(error, MPI_Comm_size, given, size);
    return YOKE_OK;
}

/* A rank that stayed away for lack of memory would leave the others waiting. */
static yoke_status allocate_world(struct ranks *ranks, MPI_Comm given, int size)
{
    struct world *world = malloc(sizeof *world + size * sizeof(MPI_Request));
    int any_lacks = !world;
    const int code = MPI_Allreduce(MPI_IN_PLACE, &any_lacks, 1, MPI_INT, MPI_LOR, given);
    if (code == MPI_SUCCESS && !any_lacks) {
        ranks->world = world;
        return YOKE_OK;
    }
    free(world);
    YOKE_TRY(mpi_check(code, "MPI_Allreduce", ranks->error));
    return YOKE_FAIL(ranks->error, YOKE_NO_MEMORY, "a rank has no memory to join the others");
}

yoke_status ranks_join(struct ranks *ranks, const void *communicator)
{
    MPI_Comm given = communicator ? *(const MPI_Comm *)communicator : MPI_COMM_WORLD;
    const struct ranks alone = *ranks;
    int size, job_size;
    YOKE_TRY(count_ranks(given, &size, ranks->error));
    MPI_TRY(ranks->error, MPI_Comm_size, MPI_COMM_WORLD, &job_size);
    ranks->is_whole_job = size == job_size && mpi_is_under_launcher();
    if (size == 1)
        return YOKE_OK;
    YOKE_TRY(allocate_world(ranks, given, size));
    *ranks->world = (struct world){.comm = MPI_COMM_NULL,
                                   .node = MPI_COMM_NULL,
                                   .term = MPI_DATATYPE_NULL,
                                   .combine = MPI_OP_NULL,
                                   .alarm = MPI_REQUEST_NULL,
                                   .piece_limit = PIECE_LIMIT};
    const yoke_status status = make_objects(ranks, given);
    if (status != YOKE_OK) {
        release(ranks->world);
        free(ranks->world);
        *ranks = alone;
    }
    return status;
}

void ranks_leave(struct ranks *ranks)
{
    if (ranks->world && ranks->world->comm != MPI_COMM_NULL)
        MPI_Comm_delete_attr(MPI_COMM_SELF, ranks->world->finalizer);
}

void ranks_free(struct ranks *ranks)
{
    if (ranks->world)
        relay_close(ranks);
    free(ranks->world);
    ranks->world = NULL;
}
