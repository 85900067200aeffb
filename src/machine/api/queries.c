/* The public calls that only read a machine. They leave the last error as it is, unless they fault
 * or the header says otherwise. */
#include "chart/lookup.h"
#include "machine/deciding.h"
#include "machine/frame.h"
#include "machine/history.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/values.h"

#include <string.h>

/* `store` is NULL for a null machine, which has then been reported. */
typedef struct {
    stn_store *store;
    uint32_t row;
} machine_view;

static machine_view view_of(const stance_machine *machine) {
    if (machine)
        return (machine_view){stn_machine_store(machine), stn_machine_row(machine)};
    stn_null_machine();
    return (machine_view){0};
}

static const stn_row *row_in_view(machine_view view) {
    return stn_store_row(view.store, view.row);
}

static const stn_state *state_in_view(machine_view view, const char *name) {
    if (view.store && !name)
        (void)stn_fault(&view.store->faults, STANCE_BAD_ARGUMENT, "the state's name is null");
    return view.store && name ? stn_chart_lookup(view.store->chart, name) : NULL;
}

static const stn_state *innermost_in_view(machine_view view) {
    static const stn_state nowhere = {.name = "", .path = ""};
    if (!view.store)
        return &nowhere;
    const stance_chart *chart = view.store->chart;
    const stn_row *row = row_in_view(view);
    return stn_row_innermost(chart, row, stn_chart_root(chart));
}

stance_chart *stance_machine_chart(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? view.store->chart : NULL;
}

void *stance_machine_user(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store && view.row < view.store->user_capacity ? view.store->users[view.row] : NULL;
}

const char *stance_machine_current(const stance_machine *machine) {
    return innermost_in_view(view_of(machine))->name;
}

stance_state_id stance_machine_current_id(const stance_machine *machine) {
    return innermost_in_view(view_of(machine))->id;
}

const char *stance_machine_current_path(const stance_machine *machine) {
    return innermost_in_view(view_of(machine))->path;
}

bool stance_machine_is_active(const stance_machine *machine, const char *state) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    return found && stn_row_is_active(row_in_view(view), found);
}

bool stance_machine_is_active_id(const stance_machine *machine, stance_state_id state) {
    machine_view view = view_of(machine);
    return view.store && stn_chart_has_state(view.store->chart, state) &&
           stn_row_is_active(row_in_view(view), view.store->chart->states[state]);
}

size_t stance_machine_active_states(const stance_machine *machine, stance_state_id *states,
                                    size_t capacity) {
    machine_view view = view_of(machine);
    size_t count = 0;
    for (uint32_t slot = 0; view.store && slot < view.store->width; slot++) {
        stance_state_id state = row_in_view(view)->slots[slot].state;
        if (state && states && count < capacity)
            states[count] = state;
        count += state != 0;
    }
    return count;
}

double stance_machine_state_time(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? stn_store_seconds(view.store, view.row, innermost_in_view(view)->slot) : 0;
}

uint32_t stance_machine_state_updates(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? stn_store_updates(view.store, view.row, innermost_in_view(view)->slot) : 0;
}

double stance_machine_time_in(const stance_machine *machine, const char *state) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    return found && stn_row_is_active(row_in_view(view), found)
               ? stn_store_seconds(view.store, view.row, found->slot)
               : 0;
}

double stance_machine_time_scale(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? stn_store_scale(view.store, view.row) : 1;
}

bool stance_machine_is_paused(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store && stn_store_is_paused(view.store, view.row);
}

bool stance_machine_is_frozen(const stance_machine *machine) {
    machine_view view = view_of(machine);
    const stn_entry *freeze =
        view.store ? stn_entry_first(view.store, view.row, STN_ENTRY_FREEZE) : NULL;
    return freeze && (freeze->time > STN_TIME_SLACK || freeze->count > 0);
}

double stance_machine_cooldown(const stance_machine *machine, const char *state) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    const stn_entry *left = found ? stn_find_cooldown(view.store, view.row, found->id) : NULL;
    if (!left)
        return 0;
    return left->flags & STN_ENTRY_TIMED ? left->time : left->count * view.store->step;
}

double stance_machine_state_value(const stance_machine *machine, const char *state,
                                  const char *name) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    for (uint32_t i = 0; found && name && i < found->values.count; i++)
        if (strcmp(found->values.names[i].name, name) == 0)
            return stn_store_state_value(view.store, view.row, found->id, i);
    if (view.store && state)
        stn_set_error("there is no state \"%s\" with a value named \"%s\"", state,
                      name ? name : "");
    return 0;
}

const stance_transition *stance_machine_transition(const stance_machine *machine) {
    machine_view view = view_of(machine);
    stn_frame *frame = view.store ? stn_frame_find(view.store, view.row) : NULL;
    return frame ? stn_frame_transition(frame) : NULL;
}

const stance_event *stance_machine_event(const stance_machine *machine) {
    machine_view view = view_of(machine);
    const stn_frame *frame = view.store ? stn_frame_find(view.store, view.row) : NULL;
    return frame ? frame->event : NULL;
}

uint32_t stance_machine_stack_depth(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? stn_stack_depth(view.store, view.row) : 0;
}

const char *stance_machine_previous(const stance_machine *machine, uint32_t steps) {
    machine_view view = view_of(machine);
    const stn_entry *entry = view.store ? stn_recent_state(view.store, view.row, steps) : NULL;
    return entry ? view.store->chart->states[entry->state]->name : NULL;
}

bool stance_machine_was_in(const stance_machine *machine, const char *state) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    if (!found)
        return false;
    STN_EACH_ENTRY(entry, view.store, view.row, STN_ENTRY_RECENT)
        if (stn_state_is_within(view.store->chart->states[entry->state], found))
            return true;
    return false;
}

double stance_machine_get_id(const stance_machine *machine, stance_variable_id variable) {
    machine_view view = view_of(machine);
    if (view.store && variable - 1 < view.store->chart->variable_count)
        return stn_store_get(view.store, view.row, variable);
    if (view.store)
        stn_set_error("there is no variable number %u", (unsigned)variable);
    return 0;
}

double stance_machine_get(const stance_machine *machine, const char *variable) {
    machine_view view = view_of(machine);
    stance_variable_id id =
        view.store ? stance_chart_find_variable(view.store->chart, variable) : 0;
    return id ? stn_store_get(view.store, view.row, id) : 0;
}

bool stance_machine_has_lock(const stance_machine *machine, const char *state, const char *lock) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    return found && stn_find_lock(view.store, view.row, found->id, lock ? lock : STN_DEFAULT_LOCK);
}

bool stance_machine_is_locked(const stance_machine *machine, const char *state) {
    machine_view view = view_of(machine);
    const stn_state *found = state_in_view(view, state);
    return found && stn_find_lock(view.store, view.row, found->id, NULL);
}

/* Counts the locks, and gives the name of the one at `index`. */
static uint32_t list_locks(const stance_machine *machine, const char *state, uint32_t index,
                           const char **name) {
    machine_view view = view_of(machine);
    const stn_state *found = state ? state_in_view(view, state) : NULL;
    uint32_t count = 0;
    *name = NULL;
    if (!view.store || (state && !found))
        return 0;
    STN_EACH_ENTRY(lock, view.store, view.row, STN_ENTRY_LOCK)
        if ((!found || lock->state == found->id) && count++ == index)
            *name = stn_entry_name(view.store, lock);
    return count;
}

uint32_t stance_machine_lock_count(const stance_machine *machine, const char *state) {
    const char *name;
    return list_locks(machine, state, 0, &name);
}

const char *stance_machine_lock_name(const stance_machine *machine, const char *state,
                                     uint32_t index) {
    const char *name;
    list_locks(machine, state, index, &name);
    return name;
}

static const stn_entry *queued_in_view(machine_view view) {
    return view.store ? stn_entry_first(view.store, view.row, STN_ENTRY_QUEUE) : NULL;
}

const char *stance_machine_queued(const stance_machine *machine) {
    machine_view view = view_of(machine);
    const stn_entry *entry = queued_in_view(view);
    return entry ? view.store->chart->states[entry->state]->name : NULL;
}

bool stance_machine_queued_request(const stance_machine *machine, stance_request *request) {
    machine_view view = view_of(machine);
    const stn_entry *entry = queued_in_view(view);
    if (!entry || !request)
        return entry != NULL;
    const stn_payload *payload =
        entry->payload_id ? stn_payload_at(view.store, entry->payload_id) : NULL;
    *request = (stance_request){.force = entry->flags & STN_ENTRY_FORCE,
                                .reenter = entry->flags & STN_ENTRY_REENTER,
                                .payload = payload ? stn_payload_bytes(payload) : NULL,
                                .payload_size = payload ? payload->payload_size : 0,
                                .lifetime = entry->time,
                                .lifetime_updates = entry->count};
    stn_copy_values(request->values, payload ? payload->state_values : NULL);
    return true;
}

stance_queue_phase stance_machine_queue_phase(const stance_machine *machine) {
    machine_view view = view_of(machine);
    return view.store ? stn_row_queue_phase(row_in_view(view)) : STANCE_QUEUE_BEFORE_UPDATE;
}
