/* The calls of <stance/binding.h> for a language that has a data model of its own. */
#include "machine/events.h"
#include "machine/observe.h"

#include <stance/binding.h>
#include <string.h>

stance_result stance_chart_add_code(stance_chart *chart, const char *name, const char *source,
                                    stance_function_fn *function, void *data) {
    if (!chart || !source)
        return stn_null_argument(chart, "the code's source");
    const char *copy = stn_chart_copy_text(chart, source);
    if (!copy)
        return stn_out_of_memory();
    uint32_t index = chart->symbol_count;
    STN_TRY(stance_chart_add_function(chart, name, function, data));
    if (index < chart->symbol_count)
        chart->symbols[index].source = copy;
    return stn_ok();
}

stance_result stance_chart_set_event_hook(stance_chart *chart, stance_event_hook_fn *hook,
                                          void *data) {
    if (!chart || !hook)
        return stn_null_argument(chart, "the hook");
    if (chart->users > 0)
        return stn_refuse(STANCE_IN_USE,
                          "the event hook comes too late; set it before any machine");
    stn_event_hook *kept = stn_chart_allocate(chart, 1, sizeof *kept);
    if (!kept)
        return stn_out_of_memory();
    *kept = (stn_event_hook){hook, data};
    chart->event_hook = kept;
    chart->revision++;
    return stn_ok();
}

size_t stance_machine_read_memory(const stance_machine *machine, void *buffer, size_t capacity) {
    if (!machine) {
        (void)stn_null_machine();
        return 0;
    }
    const stn_store *store = stn_machine_store(machine);
    size_t size = 0;
    STN_EACH_ENTRY(entry, store, stn_machine_row(machine), STN_ENTRY_MEMORY) {
        const stn_payload *piece =
            entry->payload_id ? stn_payload_at(store, entry->payload_id) : NULL;
        size_t count = piece ? piece->payload_size : 0;
        if (count > 0 && buffer && size < capacity)
            memcpy((char *)buffer + size, piece + 1,
                   count < capacity - size ? count : capacity - size);
        size += count;
    }
    return size;
}

/* The frame of the machine's own call. NULL, after a fault, if there is none or it may not act. */
static stn_frame *acting_frame(stance_machine *machine, const void *bytes, size_t size) {
    if (!machine) {
        (void)stn_null_machine();
        return NULL;
    }
    stn_frame *frame = stn_frame_find(stn_machine_store(machine), stn_machine_row(machine));
    if (frame && !frame->is.asking && (bytes || size == 0))
        return frame;
    (void)stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                            "this call needs its bytes, and is for a machine's own statements");
    return NULL;
}

static stn_entry *add_memory_piece(stn_frame *frame) {
    stn_entry piece = {.kind = STN_ENTRY_MEMORY,
                       .payload_id = stn_payload_make(frame->store, "", NULL, 0)};
    return piece.payload_id ? stn_entry_add(frame->store, frame->row, &piece) : NULL;
}

/* New pieces are empty, so a failure here leaves the memory as it was. */
static bool reserve_memory(stn_frame *frame, size_t size) {
    size_t room = 0;
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_MEMORY)
        room += entry->payload_id ? frame->store->chart->payload_size : 0;
    for (; room < size; room += frame->store->chart->payload_size)
        if (!add_memory_piece(frame))
            return false;
    return true;
}

stance_result stance_machine_write_memory(stance_machine *machine, const void *bytes, size_t size) {
    stn_frame *frame = acting_frame(machine, bytes, size);
    if (!frame)
        return stn_failure(STANCE_BAD_ARGUMENT);
    if (size > STANCE_MAX_MEMORY)
        return stn_refuse(STANCE_TOO_LARGE,
                          "a machine keeps at most %d bytes of data, and this is %zu",
                          STANCE_MAX_MEMORY, size);
    if (!reserve_memory(frame, size))
        return stn_out_of_memory();
    stn_store *store = frame->store;
    size_t done = 0, most = store->chart->payload_size;
    for (stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_MEMORY); entry;) {
        if (done == size || !entry->payload_id) {
            entry = stn_entry_remove(store, frame->row, entry);
            continue;
        }
        stn_payload *piece = stn_payload_at(store, entry->payload_id);
        piece->payload_size = (uint32_t)(size - done < most ? size - done : most);
        memcpy(piece + 1, (const char *)bytes + done, piece->payload_size);
        done += piece->payload_size;
        entry = stn_entry_next(store, entry);
    }
    return stn_ok();
}

stance_result stance_machine_raise(stance_machine *machine, const char *event, const void *payload,
                                   size_t size) {
    if (!machine)
        return stn_null_machine();
    stn_store *store = stn_machine_store(machine);
    STN_TRY(stn_check_short_name(&store->faults, "event", event));
    STN_TRY(stn_check_payload(store->chart->payload_size, &store->faults, payload, size));
    stn_frame *frame = stn_frame_find(store, stn_machine_row(machine));
    if (!frame || frame->is.explaining)
        return stn_refuse(STANCE_EMPTY, "nothing is running that could raise \"%s\"", event);
    return stn_keep_event(
        frame, &(stn_call){
                   .kind = STN_CALL_SEND, .name = event, .payload = payload, .payload_size = size});
}

stance_result stance_machine_withdraw(stance_machine *machine, const void *payload, size_t size) {
    stn_frame *frame = acting_frame(machine, payload, size);
    if (!frame)
        return stn_failure(STANCE_BAD_ARGUMENT);
    stn_store *store = frame->store;
    for (stn_entry *event = stn_entry_first(store, frame->row, STN_ENTRY_EVENT); event;) {
        const stn_payload *kept =
            event->payload_id ? stn_payload_at(store, event->payload_id) : NULL;
        bool same =
            kept && size > 0 && kept->payload_size == size && !memcmp(kept + 1, payload, size);
        event = same ? stn_entry_remove(store, frame->row, event) : stn_entry_next(store, event);
    }
    return stn_ok();
}
