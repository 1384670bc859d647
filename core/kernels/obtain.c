/* Not named after its header, or gdb would stop here on a user's `break kernels.c:12`. */
#include "core/kernels/kernels.h"

#include "core/base/capture.h"
#include "core/base/clock.h"
#include "core/kernels/jobs.h"

struct loaded {
    struct cache_key key;
    const struct device *device;
    yoke_kernel *kernel;
};

struct batch {
    struct kernels *kernels;
    struct device *device;
    struct job *jobs;
    int64_t count;
    bool loads;
};

static bool has_cache(const struct device *device)
{
    return device->table->identify && device->table->compile;
}

static bool same_key(struct cache_key a, struct cache_key b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static yoke_kernel *find_loaded(const struct batch *batch, struct cache_key key)
{
    const struct kernels *kernels = batch->kernels;
    for (int64_t i = 0; i < kernels->count; i++)
        if (kernels->loaded[i].device == batch->device && same_key(kernels->loaded[i].key, key))
            return kernels->loaded[i].kernel;
    return NULL;
}

static const yoke_code *code_of(const struct batch *batch)
{
    const struct kernel_order *order = batch->jobs->order;
    return order->users_code ? order->users_code : order->unit.code;
}

/* The key of all that the batch's kernels depend on besides their sources. */
static yoke_status identify(const struct batch *batch, struct cache_key *key)
{
    const struct device *device = batch->device;
    const yoke_code *code = code_of(batch);
    yoke_error *error = batch->kernels->error;
    struct contents identity = {0};
    FILE *out = capture_begin(&identity, error);
    if (!out)
        return YOKE_NO_MEMORY;
    fprintf(out, "yoke %s %s %u\n", YOKE_VERSION, device->table->name, code->numerics);
    yoke_status status =
        device->table->identify
            ? CALL_SLOT(error, device->table->identify(device->handle, code, out, error))
            : YOKE_OK;
    status = capture_end(out, status, error);
    *key = cache_key_extend((struct cache_key){{0}}, identity.bytes, identity.size);
    free(identity.bytes);
    if (status == YOKE_FAILED)
        yoke_error_prefix(error, "%s '%s'", order_kind(batch->jobs->order),
                          batch->jobs->order->name);
    return status;
}

/* Whether it names no header but the standard ones that the manual allows, which nobody edits. */
static bool stands_alone(const char *text)
{
    static const char *const headers[] = {"include <math.h>", "include <float.h>",
                                          "include <stdint.h>"};
    for (; (text = strstr(text, "include")); text++) {
        bool is_standard = false;
        for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
            is_standard |= strncmp(text, headers[i], strlen(headers[i])) == 0;
        if (!is_standard)
            return false;
    }
    return true;
}

/* Identifying may start a compiler, so a device's last answer is used again while the code is the
 * same. An engine's code only ever grows. */
static yoke_status recall_identity(const struct batch *batch, struct cache_key *key)
{
    const yoke_code *code = code_of(batch);
    struct identity *last = &batch->kernels->identities[batch->device->number];
    bool is_known = batch->loads && last->sources == code->sources && code->source_count > 0 &&
                    last->count == code->alias_count + code->constant_count + code->source_count;
    for (int i = 0; i < code->source_count && is_known; i++)
        is_known = stands_alone(code->sources[i]->text);
    if (is_known) {
        *key = last->key;
        return YOKE_OK;
    }
    YOKE_TRY(identify(batch, key));
    if (batch->loads)
        *last = (struct identity){
            code->sources, code->alias_count + code->constant_count + code->source_count, *key};
    return YOKE_OK;
}

yoke_status kernels_identify(struct kernels *kernels, struct device *device,
                             struct kernel_order order)
{
    struct job job = {.order = &order};
    return recall_identity(&(struct batch){kernels, device, &job, 1, true}, &job.key);
}

bool kernels_are_edited(const struct kernels *kernels, const struct device *device,
                        const struct identity *then)
{
    const struct identity *now = &kernels->identities[device->number];
    return then->count == now->count && !same_key(then->key, now->key);
}

static yoke_status emit(const struct batch *batch, struct job *job)
{
    const struct device *device = batch->device;
    yoke_error *error = batch->kernels->error;
    FILE *out = capture_begin(&job->source, error);
    if (!out)
        return YOKE_NO_MEMORY;
    yoke_status status = device_accept(device, &job->order->unit, error);
    if (status == YOKE_OK)
        status =
            CALL_SLOT(error, device->table->emit(device->handle, &job->order->unit, out, error));
    return job_check(job, capture_end(out, status, error), error);
}

static struct cache_key extend_by_array(struct cache_key key, const yoke_array *array)
{
    const int facts[] = {array ? (int)array->type : -1, array ? array->dim : 0};
    return cache_key_extend(key, facts, sizeof facts);
}

/* Two signatures may have one source, as `sum` and `inc` can, and still differ once loaded. */
static struct cache_key extend_by_signature(struct cache_key key, const yoke_signature *loop)
{
    key = cache_key_extend(key, loop->step, sizeof loop->step);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        const int facts[] = {arg->access, arg->mode,    arg->first_slot, arg->slots,
                             arg->radius, arg->is_star, arg->same_data,  arg->same_map};
        key = cache_key_extend(key, facts, sizeof facts);
        key = extend_by_array(extend_by_array(key, arg->data), arg->map);
    }
    return key;
}

/* The first with its key, which does the work for all. */
static const struct job *leader_of(const struct batch *batch, const struct job *job)
{
    const struct job *leader = batch->jobs;
    while (!same_key(leader->key, job->key))
        leader++;
    return leader;
}

static int64_t count_jobs(const struct batch *batch, enum job_state state)
{
    int64_t count = 0;
    for (int64_t i = 0; i < batch->count; i++)
        count += batch->jobs[i].state == state;
    return count;
}

/* A compiler takes as long to decline as to succeed, so its reason is cached too. */
static struct cache_key refusal_key(const struct job *job)
{
    return cache_key_extend_text(job->key, "refusal");
}

static enum job_state ask_cache(const struct batch *batch, struct job *job)
{
    const struct cache *cache = &batch->kernels->cache;
    struct contents reason;
    if (!has_cache(batch->device))
        return JOB_MISSING;
    if (cache_read(cache, job->key, &job->binary))
        return JOB_FOUND;
    if (!cache_read(cache, refusal_key(job), &reason))
        return JOB_MISSING;
    job->refusal = strndup(reason.bytes, reason.size);
    free(reason.bytes);
    return job->refusal ? JOB_DECLINED : JOB_MISSING;
}

static yoke_status tell_cache(const struct cache *cache, const struct job *job, yoke_error *error)
{
    if (job->state == JOB_REFUSED)
        return cache_write(cache, refusal_key(job),
                           &(struct contents){job->refusal, strlen(job->refusal)}, error);
    return job->state == JOB_COMPILED ? cache_write(cache, job->key, &job->binary, error) : YOKE_OK;
}

static yoke_status look_up(const struct batch *batch, struct cache_key identity)
{
    for (struct job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        YOKE_TRY(emit(batch, job));
        if (job->state == JOB_DECLINED)
            continue;
        job->key = cache_key_extend(identity, job->source.bytes, job->source.size);
        if (job->order->unit.loop)
            job->key = extend_by_signature(job->key, job->order->unit.loop);
        if (!find_loaded(batch, job->key) && leader_of(batch, job) == job)
            job->state = ask_cache(batch, job);
    }
    return YOKE_OK;
}

static yoke_status write_all(const struct batch *batch)
{
    struct kernels *kernels = batch->kernels;
    for (const struct job *job = batch->jobs; job < batch->jobs + batch->count; job++)
        YOKE_TRY_IN(tell_cache(&kernels->cache, job, kernels->error), kernels->error,
                    "kernels cannot be cached (YOKE_CACHE_DIR moves the cache)");
    cache_trim(&kernels->cache);
    return YOKE_OK;
}

static yoke_status cache_compiled(const struct batch *batch, struct cache_key identity)
{
    struct kernels *kernels = batch->kernels;
    struct cache_key now;
    YOKE_TRY(identify(batch, &now));
    /* A header that changed meanwhile may or may not be in the binaries. */
    if (!same_key(now, identity))
        return YOKE_OK;
    const yoke_status status = write_all(batch);
    if (status == YOKE_OK || !batch->loads)
        return status;
    if (!kernels->has_warned)
        warn_user(kernels->warnings, "%s", kernels->error->message);
    kernels->has_warned = true;
    return YOKE_OK;
}

static yoke_status keep_compiled(const struct batch *batch, struct cache_key identity)
{
    const int64_t compiled = count_jobs(batch, JOB_COMPILED);
    batch->kernels->report.kernels_compiled += compiled;
    if (compiled + count_jobs(batch, JOB_REFUSED) > 0 && has_cache(batch->device))
        YOKE_TRY(cache_compiled(batch, identity));
    for (struct job *job = batch->jobs; job < batch->jobs + batch->count; job++)
        if (job->state == JOB_COMPILED || job->state == JOB_REFUSED)
            job->state = JOB_DONE;
    return YOKE_OK;
}

/* Compiles what no other process of the node does, and then waits for theirs, holding no claim.
 * Code that is at fault, here or there, is just left missing, so that all ranks then meet the same
 * first failure. A compiler that has hung is not waited for again. */
static yoke_status share_compiling(const struct batch *batch, struct cache_key identity)
{
    struct claims claims = claims_open(&batch->kernels->cache);
    yoke_status status =
        jobs_compile(batch->jobs, batch->count, batch->device, claims, batch->kernels->error);
    if (status != YOKE_FAILED)
        status = keep_compiled(batch, identity);
    claims_close(claims);
    YOKE_TRY(status);
    claims = claims_open(&batch->kernels->cache);
    const double since = clock_seconds();
    for (struct job *job = batch->jobs; job < batch->jobs + batch->count; job++)
        if (job->state == JOB_MISSING) {
            claim_await(claims, job->key, since);
            job->state = ask_cache(batch, job);
        }
    claims_close(claims);
    return YOKE_OK;
}

static yoke_status load(const struct batch *batch, struct job *job)
{
    struct kernels *kernels = batch->kernels;
    const struct device *device = batch->device;
    struct kernel_order *order = job->order;
    yoke_kernel *kernel = NULL;
    order->kernel = find_loaded(batch, job->key);
    if (order->kernel)
        return YOKE_OK;
    YOKE_TRY(RESERVE(kernels->loaded, kernels->capacity, kernels->count + 1, kernels->error));
    const yoke_status status = CALL_SLOT(
        kernels->error, device->table->load(device->handle, &order->unit, job->binary.bytes,
                                            job->binary.size, &kernel, kernels->error));
    if (status != YOKE_OK)
        return job_check(job, status, kernels->error);
    kernels->loaded[kernels->count++] = (struct loaded){job->key, device, kernel};
    order->kernel = kernel;
    return YOKE_OK;
}

/* Gives the order its kernel, or the reason why it has none. */
static yoke_status deliver(const struct batch *batch, struct job *job)
{
    struct kernels *kernels = batch->kernels;
    struct kernel_order *order = job->order;
    const struct job *leader = job->refusal ? job : leader_of(batch, job);
    if (batch->loads && !leader->refusal)
        YOKE_TRY(load(batch, job));
    if (!leader->refusal)
        return YOKE_OK;
    if (order->may_be_declined)
        return arena_copy(&kernels->refusals, leader->refusal, &order->refusal, kernels->error);
    return YOKE_FAIL(kernels->error, YOKE_INVALID, "%s '%s': device '%s' declines it: %s",
                     order_kind(order), order->name, batch->device->name, leader->refusal);
}

static yoke_status serve(const struct batch *batch)
{
    struct cache_key identity;
    YOKE_TRY(recall_identity(batch, &identity));
    YOKE_TRY(look_up(batch, identity));
    if (batch->kernels->shares_node && has_cache(batch->device) &&
        count_jobs(batch, JOB_MISSING) > 0)
        YOKE_TRY(share_compiling(batch, identity));
    YOKE_TRY(
        jobs_compile(batch->jobs, batch->count, batch->device, NO_CLAIMS, batch->kernels->error));
    YOKE_TRY(keep_compiled(batch, identity));
    batch->kernels->report.kernels_cached += count_jobs(batch, JOB_FOUND);
    for (int64_t i = 0; i < batch->count; i++)
        YOKE_TRY(deliver(batch, &batch->jobs[i]));
    return YOKE_OK;
}

static yoke_status serve_orders(struct batch batch, struct kernel_order *orders)
{
    if (batch.count == 0)
        return YOKE_OK;
    YOKE_TRY(ALLOCATE(batch.jobs, batch.count, batch.kernels->error));
    for (int64_t i = 0; i < batch.count; i++)
        batch.jobs[i].order = &orders[i];
    const double start = clock_seconds();
    const yoke_status status = serve(&batch);
    batch.kernels->report.compile_seconds += clock_seconds() - start;
    for (int64_t i = 0; i < batch.count; i++) {
        free(batch.jobs[i].source.bytes);
        free(batch.jobs[i].binary.bytes);
        free(batch.jobs[i].refusal);
    }
    free(batch.jobs);
    return status;
}

yoke_status kernels_obtain(struct kernels *kernels, struct device *device,
                           struct kernel_order *orders, int64_t count)
{
    return serve_orders((struct batch){kernels, device, NULL, count, true}, orders);
}

/* The report counts only the user's kernels. */
static yoke_status serve_own(struct kernels *kernels, struct device *device, bool loads)
{
    if (device->info->notice)
        warn_user(kernels->warnings, "device '%s': %s", device->name, device->info->notice);
    const yoke_report before = kernels->report;
    struct kernel_order order = {.name = device->table->name, .unit.code = &(yoke_code){0}};
    const yoke_status status = serve_orders(
        (struct batch){kernels, device, NULL, device->info->has_own_kernels, loads}, &order);
    kernels->report.kernels_compiled = before.kernels_compiled;
    kernels->report.kernels_cached = before.kernels_cached;
    return status;
}

yoke_status kernels_load_own(struct kernels *kernels, struct device *device)
{
    return serve_own(kernels, device, true);
}

yoke_status kernels_precompile(struct kernels *kernels, struct device *device,
                               struct kernel_order *orders, int64_t count)
{
    if (!has_cache(device))
        return YOKE_FAIL(kernels->error, YOKE_INVALID,
                         "the plugin '%s' leaves out '%s', so its kernels cannot be cached",
                         device->table->name, device->table->compile ? "identify" : "compile");
    YOKE_TRY(serve_own(kernels, device, false));
    return serve_orders((struct batch){kernels, device, NULL, count, false}, orders);
}

void kernels_free(struct kernels *kernels)
{
    for (int64_t i = 0; i < kernels->count; i++) {
        const struct device *device = kernels->loaded[i].device;
        device->table->unload(device->handle, kernels->loaded[i].kernel);
    }
    free(kernels->loaded);
    arena_free(&kernels->refusals);
    kernels->loaded = NULL;
    kernels->count = kernels->capacity = 0;
    memset(kernels->identities, 0, sizeof kernels->identities);
}
