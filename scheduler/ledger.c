#include "scheduler/ledger.h"

enum {
    FORMAT = 1, /* part of the file's key, so another format is just another file */
    RECORD_LIMIT = 1024
};

/* A file is these, the most recently changed first. */
struct record {
    struct cache_key key;
    struct samples samples[COST_SIZES];
};

/* The description has the model and the threads. Texts, such as a compiler's flags, make other
 * code. */
struct cache_key ledger_device_key(const struct device *device)
{
    struct cache_key key = cache_key_extend_text((struct cache_key){{FORMAT}}, device->table->name);
    for (const yoke_key *own = device->table->keys; own && own->name; own++) {
        const yoke_setting *setting = yoke_setting_member(device->settings, own->name);
        if (own->kind == YOKE_KEY_TEXT)
            key = cache_key_extend_text(key, setting ? setting->text : NULL);
    }
    return cache_key_extend_text(key, device->info->description);
}

static const struct record *find(const struct contents *file, struct cache_key key)
{
    const struct record *records = (const struct record *)file->bytes;
    for (size_t i = 0; i < file->size / sizeof *records; i++)
        if (memcmp(&records[i].key, &key, sizeof key) == 0)
            return &records[i];
    return NULL;
}

static void add(struct ledger *ledger, struct cache_key key, struct cost *cost)
{
    const struct record *record = find(&ledger->stored, key);
    if (record)
        cost_recall(cost, record->samples);
    cost->key = key;
    cost->next = ledger->costs;
    ledger->costs = cost;
}

void ledger_open(struct ledger *ledger, const struct device *device, const struct cache *cache)
{
    const struct cost transfer = cost_of_transfer(device->info);
    *ledger = (struct ledger){.device = device, .upload = transfer, .download = transfer};
    if (cache && !device->info->is_simulated)
        cache_read(cache, ledger_device_key(device), &ledger->stored);
    add(ledger, cache_key_extend_text((struct cache_key){{0}}, "upload"), &ledger->upload);
    add(ledger, cache_key_extend_text((struct cache_key){{0}}, "download"), &ledger->download);
}

void ledger_add_loop(struct ledger *ledger, struct cache_key key, struct cost *cost)
{
    *cost = cost_of_launch(ledger->device->info);
    add(ledger, key, cost);
}

static void append(struct contents *file, const struct record *record)
{
    if (file->size < RECORD_LIMIT * sizeof *record && !find(file, record->key)) {
        memcpy(file->bytes + file->size, record, sizeof *record);
        file->size += sizeof *record;
    }
}

/* It reads the file again, since other runs may have added to it meanwhile. */
static void append_others(struct contents *file, const struct cache *cache, struct cache_key key)
{
    struct contents old = {0};
    cache_read(cache, key, &old);
    for (size_t i = 0; i < old.size / sizeof(struct record); i++)
        append(file, (const struct record *)old.bytes + i);
    free(old.bytes);
}

yoke_status ledger_save(const struct ledger *ledger, const struct cache *cache, yoke_error *error)
{
    const struct cache_key key = ledger_device_key(ledger->device);
    struct contents file = {0};
    yoke_status status = YOKE_OK;
    if (ledger->device->info->is_simulated)
        return YOKE_OK;
    YOKE_TRY(ALLOCATE(file.bytes, RECORD_LIMIT * sizeof(struct record), error));
    for (const struct cost *cost = ledger->costs; cost; cost = cost->next) {
        struct record record = {.key = cost->key};
        memcpy(record.samples, cost->samples, sizeof record.samples);
        if (cost->has_changed)
            append(&file, &record);
    }
    if (file.size > 0) {
        append_others(&file, cache, key);
        status = cache_write(cache, key, &file, error);
    }
    free(file.bytes);
    return status;
}

void ledger_close(struct ledger *ledger)
{
    free(ledger->stored.bytes);
}
