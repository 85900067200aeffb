#include "machine/persist/snapshot.h"

#include "base/assert.h"
#include "chart/events.h"
#include "machine/frame.h"
#include "machine/observe.h"
#include "machine/persist/sparse.h"

/* What has to be known of a store before any of it is restored. It has no padding. */
typedef struct {
    uint64_t fingerprint;
    uint64_t numbering; /* of the events and locks that had numbers, which entries keep */
    uint32_t event_count, lock_count;
    double step;
    uint32_t count, live;
    uint64_t wake_revision;
    uint16_t has_sparse_rows, has_sparse_entries;
    uint32_t has_clocks;
} store_outline;

static uint64_t store_fingerprint(const stn_store *store) {
    return stn_hash_mix(store->chart->fingerprint, store->host ? 1 : 2);
}

static uint64_t numbering_of(const stance_chart *chart, uint32_t events, uint32_t locks) {
    return stn_hash_mix(stn_numbering_fingerprint(&chart->events, events),
                        stn_numbering_fingerprint(&chart->locks, locks));
}

static bool numbers_still_hold(const stance_chart *chart, const store_outline *outline) {
    return outline->event_count <= chart->events.count &&
           outline->lock_count <= chart->locks.count &&
           outline->numbering == numbering_of(chart, outline->event_count, outline->lock_count);
}

static store_outline outline_store(const stn_store *store) {
    const stance_chart *chart = store->chart;
    return (store_outline){.fingerprint = store_fingerprint(store),
                           .numbering =
                               numbering_of(chart, chart->events.count, chart->locks.count),
                           .event_count = chart->events.count,
                           .lock_count = chart->locks.count,
                           .step = store->step,
                           .count = store->count,
                           .live = store->live,
                           .wake_revision = store->wake.revision,
                           .has_sparse_rows = stn_store_has_sparse_rows(store),
                           .has_sparse_entries = stn_store_has_sparse_entries(store),
                           .has_clocks = store->clocks != NULL};
}

static stance_result prepare_store(stn_store *store, const store_outline *outline) {
    if (outline->fingerprint != store_fingerprint(store) ||
        !numbers_still_hold(store->chart, outline))
        return stn_refuse(STANCE_MISMATCH,
                          "the snapshot is of another chart, or of this one before it changed");
    if (!stn_store_reserve(store, outline->count) ||
        (outline->has_clocks && !stn_store_need_clocks(store)))
        return stn_out_of_memory();
    return stn_ok();
}

static void copy_store_rows(stn_copier *copier, stn_store *store, const store_outline *outline) {
    if (outline->has_sparse_rows)
        stn_copy_sparse_rows(copier, store, outline->live);
    else
        copier->rows = (stn_kept_rows){.count = outline->count};
    if (copier->pass == STN_COPY_IN) {
        store->count = outline->count;
        store->live = outline->live;
    }
    STN_COPY_FIELD(copier, store->free_row);
    stn_copy_rows(copier, store->rows, store->row_size);
    if (outline->has_clocks)
        stn_copy_rows(copier, store->clocks, store->width * sizeof(stn_clock));
    for (uint32_t variable = 1; outline->count > 0 && variable <= store->chart->variable_count;
         variable++)
        stn_copy_rows(copier, stn_store_column(store, variable), sizeof(stn_value));
}

static void copy_store_entries(stn_copier *copier, stn_store *store, const store_outline *outline) {
    if (outline->has_sparse_entries) {
        stn_copy_sparse_entries(copier, store);
    } else {
        stn_pool_copy(copier, &store->entries);
        stn_pool_copy(copier, &store->payloads);
    }
}

/* They only save work, so those of other rules or another step are dropped, and every row wakes. */
static void copy_wake_conditions(stn_copier *copier, stn_store *store,
                                 const store_outline *outline) {
    stn_wake_conditions *wake = &store->wake;
    bool still_hold = outline->wake_revision == wake->revision && outline->step == store->step;
    stn_copy_rows(copier, wake->wake, sizeof *wake->wake);
    if (copier->pass == STN_COPY_IN && !still_hold)
        stn_store_wake_all(store);
}

static void finish_store_restore(stn_store *store, const store_outline *outline) {
    store->step = outline->step;
    store->wake.listed = false;
    if (store->observer_count > 0)
        stn_store_wake_explained(store);
}

void stn_store_copy(stn_copier *copier, stn_store *store) {
    STN_ASSERT(copier->pass != STN_COPY_RELEASE);
    store_outline outline = outline_store(store);
    if (!STN_COPY_LOCAL(copier, outline))
        return;
    if (copier->pass == STN_COPY_PREPARE &&
        !stn_copier_check(copier, prepare_store(store, &outline)))
        return;
    STN_COPY_FIELD(copier, store->ticks);
    STN_COPY_FIELD(copier, store->seed);
    copy_store_rows(copier, store, &outline);
    copy_store_entries(copier, store, &outline);
    if (store->host)
        copy_wake_conditions(copier, store, &outline);
    if (copier->pass == STN_COPY_IN)
        finish_store_restore(store, &outline);
}

void stn_store_visit_payloads(const stn_store *store,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data) {
    /* One that is free has a size of zero. */
    for (uint32_t index = 1; index <= store->payloads.used; index++) {
        const stn_payload *payload = stn_payload_at(store, index);
        if (payload->payload_size > 0)
            visit(payload + 1, payload->payload_size, data);
    }
}

stance_result stn_store_check_payloads(const stn_store *store) {
    for (uint32_t index = 1; store->chart->payload_is_local && index <= store->payloads.used;
         index++) {
        const stn_payload *payload = stn_payload_at(store, index);
        if (payload->payload_size > 0 &&
            store->chart->payload_is_local(payload + 1, payload->payload_size))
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

static stn_copier copy_lone_machine(const stance_machine *machine, stn_copier copier) {
    stn_store *store = stn_machine_store(machine);
    copier.allocator = &store->allocator;
    stn_store_copy(&copier, store);
    return copier;
}

static size_t measure_lone_machine(const stance_machine *machine) {
    return copy_lone_machine(machine, (stn_copier){.pass = STN_COPY_MEASURE}).at;
}

size_t stance_machine_snapshot_size(const stance_machine *machine) {
    if (!machine) {
        stn_null_machine();
        return 0;
    }
    /* For all the room that the pools have or may soon get, so that one buffer serves from frame to
     * frame. */
    enum { USUAL_ENTRIES = 8, USUAL_PAYLOADS = 4 };
    const stn_store *store = stn_machine_store(machine);
    return measure_lone_machine(machine) + stn_pool_spare_bytes(&store->entries, USUAL_ENTRIES) +
           stn_pool_spare_bytes(&store->payloads, USUAL_PAYLOADS);
}

stance_result stance_machine_snapshot(const stance_machine *machine, void *buffer,
                                      size_t capacity) {
    STN_TRY(check_snapshot_call(machine, buffer));
    const stn_store *store = stn_machine_store(machine);
    STN_TRY(stn_store_check_payloads(store));
    size_t size = measure_lone_machine(machine);
    if (size > capacity)
        return stn_refuse(STANCE_TOO_LARGE, "the snapshot needs %zu bytes, and the buffer has %zu",
                          size, capacity);
    copy_lone_machine(machine, (stn_copier){.pass = STN_COPY_OUT, .to = buffer});
    return stn_ok();
}

stance_result stance_machine_restore(stance_machine *machine, const void *buffer, size_t size) {
    STN_TRY(check_snapshot_call(machine, buffer));
    stn_copier prepared = copy_lone_machine(
        machine, (stn_copier){.pass = STN_COPY_PREPARE, .from = buffer, .size = size});
    STN_TRY(stn_copier_result(&prepared));
    copy_lone_machine(machine, (stn_copier){.pass = STN_COPY_IN, .from = buffer, .size = size});
    stn_store_pulse(stn_machine_store(machine), STN_PULSE_RESTORED);
    return stn_ok();
}
