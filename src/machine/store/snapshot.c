/* Snapshots: the rows, columns and pools of a store, copied as they are. */
#include "machine/crowd/wake.h"
#include "machine/frame.h"
#include "machine/observe.h"

#include <string.h>

typedef struct {
    uint64_t fingerprint, ticks, seed, size;
    double step;
    uint32_t count, live, free_row;
    uint32_t has_clocks, watch_count, watch_revision;
} snapshot_header;

static uint64_t store_fingerprint(const stn_store *store) {
    return stn_hash_mix(store->chart->fingerprint, store->host ? 1 : 2);
}

static size_t bytes_per_row(const stn_store *store, const snapshot_header *header) {
    size_t columns = store->chart->variable_count;
    if (store->host)
        columns += 1 + (size_t)header->watch_count;
    return store->row_size + columns * sizeof(uint32_t) +
           (header->has_clocks ? store->width * sizeof(stn_clock) : 0);
}

static snapshot_header header_of(const stn_store *store) {
    snapshot_header header = {.fingerprint = store_fingerprint(store),
                              .ticks = store->ticks,
                              .seed = store->seed,
                              .step = store->step,
                              .count = store->count,
                              .live = store->live,
                              .free_row = store->free_row,
                              .has_clocks = store->clocks != NULL,
                              .watch_count = store->wake.count,
                              .watch_revision = store->wake.revision};
    header.size = sizeof header + store->count * bytes_per_row(store, &header) +
                  stn_pool_snapshot_size(&store->entries) +
                  stn_pool_snapshot_size(&store->payloads);
    return header;
}

size_t stn_store_snapshot_size(const stn_store *store) {
    return (size_t)header_of(store).size;
}

static uint8_t *copy_out(uint8_t *to, const void *from, size_t size) {
    if (size > 0)
        memcpy(to, from, size);
    return to + size;
}

static const uint8_t *copy_in(void *to, const uint8_t *from, size_t size) {
    if (size > 0)
        memcpy(to, from, size);
    return from + size;
}

void stn_store_snapshot(const stn_store *store, uint8_t *to) {
    snapshot_header header = header_of(store);
    size_t count = store->count;
    size_t column = count * sizeof(uint32_t);
    to = copy_out(to, &header, sizeof header);
    to = copy_out(to, store->rows, count * store->row_size);
    if (store->clocks)
        to = copy_out(to, store->clocks, count * store->width * sizeof(stn_clock));
    for (uint32_t variable = 1; count > 0 && variable <= store->chart->variable_count; variable++)
        to = copy_out(to, stn_store_column(store, variable), column);
    if (store->host)
        to = copy_out(to, store->wake.wake, column);
    for (uint32_t i = 0; count > 0 && i < store->wake.count; i++)
        to = copy_out(to, stn_wake_bounds(store, i), column);
    stn_pool_snapshot(&store->payloads, stn_pool_snapshot(&store->entries, to));
}

stance_result stn_store_prepare(stn_store *store, const uint8_t *from, size_t available,
                                size_t *size) {
    snapshot_header header;
    if (available < sizeof header)
        return stn_refuse(STANCE_BAD_FILE, "the snapshot is cut short");
    memcpy(&header, from, sizeof header);
    if (header.fingerprint != store_fingerprint(store))
        return stn_refuse(STANCE_MISMATCH,
                          "the snapshot is of another chart, or of this one before it changed");
    if (header.size > available || header.size < sizeof header ||
        header.count > (header.size - sizeof header) / bytes_per_row(store, &header))
        return stn_refuse(STANCE_BAD_FILE, "the snapshot is cut short");
    if (!stn_store_reserve(store, header.count) ||
        (header.has_clocks && !stn_store_need_clocks(store)))
        return stn_out_of_memory();
    const uint8_t *end = from + header.size;
    const uint8_t *at = from + sizeof header + header.count * bytes_per_row(store, &header);
    at = stn_pool_prepare(&store->entries, &store->allocator, at, end);
    if (!at || !stn_pool_prepare(&store->payloads, &store->allocator, at, end))
        return stn_out_of_memory();
    *size = (size_t)header.size;
    return stn_ok();
}

void stn_store_restore(stn_store *store, const uint8_t *from) {
    snapshot_header header;
    from = copy_in(&header, from, sizeof header);
    stn_wake_conditions *wake = &store->wake;
    bool watches_hold = header.watch_count == wake->count &&
                        header.watch_revision == wake->revision && header.step == store->step;
    size_t count = header.count;
    size_t column = count * sizeof(uint32_t);
    store->ticks = header.ticks;
    store->seed = header.seed;
    store->step = header.step;
    store->count = header.count;
    store->live = header.live;
    store->free_row = header.free_row;
    store->batches_hold = false;
    store->armed = 0;
    from = copy_in(store->rows, from, count * store->row_size);
    if (header.has_clocks)
        from = copy_in(store->clocks, from, count * store->width * sizeof(stn_clock));
    for (uint32_t variable = 1; count > 0 && variable <= store->chart->variable_count; variable++)
        from = copy_in(stn_store_column(store, variable), from, column);
    if (store->host)
        from = copy_in(wake->wake, from, column);
    for (uint32_t i = 0; count > 0 && store->host && i < header.watch_count; i++)
        from = watches_hold ? copy_in(stn_wake_bounds(store, i), from, column) : from + column;
    stn_pool_restore(&store->payloads, stn_pool_restore(&store->entries, from));
    if (store->host && !watches_hold)
        stn_wake_all(store);
    else if (store->observer_count > 0)
        stn_store_wake_explained(store);
}

void stn_store_visit_payloads(const stn_store *store,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data) {
    /* A payload that is free has no payload. */
    for (uint32_t index = 1; index <= store->payloads.used; index++) {
        const stn_payload *payload_id = stn_payload_at(store, index);
        if (payload_id->payload_size > 0)
            visit(payload_id + 1, payload_id->payload_size, data);
    }
}

stance_result stn_store_check_payloads(const stn_store *store) {
    for (uint32_t index = 1; store->chart->payload_is_local && index <= store->payloads.used;
         index++) {
        const stn_payload *payload_id = stn_payload_at(store, index);
        if (payload_id->payload_size > 0 &&
            store->chart->payload_is_local(payload_id + 1, payload_id->payload_size))
            return stn_refuse(STANCE_UNSUPPORTED,
                              "a waiting payload is a script's own value; only numbers, booleans "
                              "and short strings can be kept");
    }
    return stn_ok();
}

static stance_result check_snapshot_call(const stance_machine *machine, const void *buffer) {
    if (!machine)
        return stn_null_machine();
    const stn_store *store = stn_machine_store(machine);
    if (store->host)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a target's machine is part of its stage's snapshot");
    if (store->frames)
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a snapshot cannot be taken or restored from a callback");
    if (!buffer)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the buffer is null");
    return stn_ok();
}

size_t stance_machine_snapshot_size(const stance_machine *machine) {
    if (!machine) {
        stn_null_machine();
        return 0;
    }
    /* For all the room that the pools have, so that one buffer serves from frame to frame. */
    const stn_store *store = stn_machine_store(machine);
    return stn_store_snapshot_size(store) + stn_pool_spare_bytes(&store->entries) +
           stn_pool_spare_bytes(&store->payloads);
}

stance_result stance_machine_snapshot(const stance_machine *machine, void *buffer,
                                      size_t capacity) {
    STN_TRY(check_snapshot_call(machine, buffer));
    const stn_store *store = stn_machine_store(machine);
    STN_TRY(stn_store_check_payloads(store));
    size_t size = stn_store_snapshot_size(store);
    if (size > capacity)
        return stn_refuse(STANCE_TOO_LARGE, "the snapshot needs %zu bytes, and the buffer has %zu",
                          size, capacity);
    stn_store_snapshot(store, buffer);
    return stn_ok();
}

stance_result stance_machine_restore(stance_machine *machine, const void *buffer, size_t size) {
    STN_TRY(check_snapshot_call(machine, buffer));
    stn_store *store = stn_machine_store(machine);
    STN_TRY(stn_store_prepare(store, buffer, size, &size));
    stn_store_restore(store, buffer);
    stn_store_pulse(store, STN_PULSE_RESTORED);
    return stn_ok();
}
