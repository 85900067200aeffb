#include "machine/removal.h"

#include "machine/change.h"
#include "machine/observe.h"
#include "machine/store/mailbox.h"

void stn_store_unbind(stn_store *store, uint32_t row) {
    stn_store_set_user(store, row, NULL);
    stn_store_drop_observers(store, row);
    stn_store_drop_mailbox(store, row);
}

stance_result stn_store_remove(stn_store *store, uint32_t row) {
    stance_machine *machine = stn_store_machine(store, row);
    if (stn_store_is_busy(store, row))
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a machine cannot be destroyed from one of its own callbacks");
    stn_frame frame;
    stn_frame_open(&frame, store, row, machine);
    if (stn_frame_is_running(&frame))
        stn_stop(&frame, STN_PHASE_DESTROYING);
    stn_frame_close(&frame, stn_ok());
    stn_store_pulse(store, STN_PULSE_DESTROYED);
    stn_row *record = stn_store_row(store, row);
    while (record->entries)
        stn_entry_remove(store, row, stn_entry_at(store, record->entries));
    stn_store_unbind(store, row);
    *record = (stn_row){.flags = STN_ROW_FREE, .entries = store->free_row};
    store->free_row = row + 1;
    stn_store_wake(store, row);
    store->live--;
    return stn_ok();
}
