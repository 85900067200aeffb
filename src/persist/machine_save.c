/* A lone machine's save: its magic, version and size, its seed and clock, its store of one row, and
 * a checksum of all that. */
#include "machine/observe.h"
#include "machine/persist/format.h"
#include "machine/persist/read.h"
#include "machine/persist/write.h"
#include "persist/format.h"

#include <math.h>

static stance_result check_lone_and_idle(const stance_machine *machine) {
    if (!machine)
        return stn_null_machine();
    const stn_store *store = stn_machine_store(machine);
    if (store->host)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a target's machine is part of its stage's save");
    if (store->frames)
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a machine cannot be saved or loaded from a callback");
    return stn_ok();
}

stance_result stance_machine_save(const stance_machine *machine, stance_sink sink) {
    STN_TRY(check_lone_and_idle(machine));
    if (!sink.write)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the sink's function is null");
    const stn_store *store = stn_machine_store(machine);
    STN_TRY(stn_store_check_payloads(store));
    stance_allocator allocator = store->allocator;
    stn_writer writer = {.allocator = &allocator};
    stn_write_preamble(&writer, STN_MACHINE_MAGIC);
    size_t size_at = writer.size;
    stn_write_u32(&writer, 0);
    stn_write_u64(&writer, store->seed);
    stn_write_u64(&writer, store->ticks);
    stn_write_double(&writer, store->step);
    stn_store_write(store, &writer);
    stn_write_seal(&writer, 0, size_at);
    return stn_deliver_save(&writer, writer.failed ? stn_out_of_memory() : stn_ok(), sink);
}

static stance_result read_lone_store(stn_store *store, stn_reader *body) {
    store->seed = stn_read_u64(body);
    store->ticks = stn_read_u64(body);
    store->step = stn_read_double(body);
    STN_TRY(stn_store_read(store, body, NULL, NULL));
    bool is_one_machine = store->count == 1 && store->live == 1;
    unsigned flags = is_one_machine ? stn_store_row(store, 0)->flags & STN_SAVED_ROW_FLAGS : 0;
    if (!(flags & STN_ROW_OWN_CLOCK) || flags >= STN_ROW_CUED || body->at != body->size ||
        !isfinite(store->step) || store->step < 0)
        return stn_refuse(STANCE_BAD_FILE, "it does not hold one lone machine");
    return stn_ok();
}

/* By way of a snapshot, so that the machine keeps its address, observers and mailbox. */
static stance_result copy_lone_store(stance_machine *machine, const stn_store *loaded) {
    const stance_machine *source = stn_store_machine(loaded, 0);
    size_t size = stance_machine_snapshot_size(source);
    void *snapshot = stn_allocate(&loaded->allocator, size, 1);
    if (!snapshot)
        return stn_out_of_memory();
    stance_result result = stance_machine_snapshot(source, snapshot, size);
    if (result.ok)
        result = stance_machine_restore(machine, snapshot, size);
    stn_release(&loaded->allocator, snapshot);
    return result;
}

/* A private chart refuses a second store, but this one is gone before the chart can change. */
static stn_store *create_spare_store(const stn_store *store) {
    void *owner = store->chart->owner;
    if (owner)
        store->chart->owner = NULL;
    stn_store *spare = stn_store_create(
        store->chart, &(stn_store_desc){.allocator = store->allocator, .faults = store->faults});
    if (owner)
        store->chart->owner = owner;
    return spare;
}

stance_result stance_machine_load(stance_machine *machine, const void *bytes, size_t size) {
    STN_TRY(check_lone_and_idle(machine));
    if (!bytes && size > 0)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the save is null");
    stn_reader reader = {.bytes = bytes, .size = size}, body;
    uint32_t version;
    STN_TRY(stn_read_preamble(&reader, STN_MACHINE_MAGIC, "save of a lone machine", &version));
    STN_TRY(stn_read_sealed(&reader, &body));
    stn_store *loaded = create_spare_store(stn_machine_store(machine));
    if (!loaded)
        return stn_out_of_memory();
    stance_result result = read_lone_store(loaded, &body);
    if (result.ok)
        result = copy_lone_store(machine, loaded);
    if (!result.ok && result.status != STANCE_OUT_OF_MEMORY)
        stn_set_error("the save cannot be loaded: %s", stance_last_error());
    stn_store_destroy(loaded);
    return result;
}
