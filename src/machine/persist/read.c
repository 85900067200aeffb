#include "machine/persist/read.h"

#include "chart/gates.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "chart/texts.h"
#include "machine/persist/format.h"
#include "machine/plan.h"

#include <math.h>
#include <string.h>

enum { SAVED_FLOAT, SAVED_INTEGER, SAVED_TEXT };

/* A state or variable as it was saved, and its number today: 0 if it is gone. */
typedef struct {
    const char *name;
    uint32_t id;
    bool integer;
} saved_name;

typedef struct {
    stn_store *store;
    stn_reader *reader;
    stn_lost_fn *on_lost;
    void *data;
    saved_name *states, *variables; /* states count from 1 */
    uint32_t state_count, variable_count;
    stn_plan plan;
} store_loader;

static stance_result damaged_machines(const char *what) {
    return stn_refuse(STANCE_BAD_FILE, "the saved machines are damaged: %s", what);
}

/* A state that has moved to another parent is still found, if its name is unique. */
static stance_state_id state_today(const stance_chart *chart, const char *path) {
    const char *slash = strrchr(path, '/');
    const stn_state *state = stn_chart_at_path(chart, path);
    if (!state)
        state = stn_chart_lookup(chart, slash ? slash + 1 : path);
    return state ? state->id : 0;
}

static stance_result read_name_tables(store_loader *loader) {
    stn_reader *reader = loader->reader;
    const stance_chart *chart = loader->store->chart;
    loader->state_count = stn_read_count(reader);
    if (loader->state_count > STANCE_MAX_STATES)
        return damaged_machines("too many states");
    loader->states = stn_allocate(&loader->store->allocator, (size_t)loader->state_count + 1,
                                  sizeof(saved_name));
    for (uint32_t i = 1; loader->states && i <= loader->state_count; i++) {
        loader->states[i].name = stn_read_text(reader);
        loader->states[i].id = state_today(chart, loader->states[i].name);
    }
    loader->variable_count = stn_read_up_to(reader, STANCE_MAX_VARIABLES);
    loader->variables =
        stn_allocate(&loader->store->allocator, loader->variable_count, sizeof(saved_name));
    if (!loader->states || !loader->variables)
        return stn_out_of_memory();
    bool has_text = false;
    for (uint32_t i = 0; i < loader->variable_count; i++) {
        const char *name = stn_read_text(reader);
        const stn_symbol *symbol = stn_chart_find_symbol(chart, name, strlen(name));
        uint32_t type = stn_read_up_to(reader, SAVED_TEXT);
        has_text |= type == SAVED_TEXT;
        /* One that has changed between text and number starts afresh. */
        bool fits = symbol && symbol->id &&
                    chart->variables[symbol->id - 1].textual == (type == SAVED_TEXT);
        loader->variables[i] = (saved_name){name, fits ? symbol->id : 0, type != SAVED_FLOAT};
    }
    return has_text ? stn_chart_read_texts(loader->store->chart, reader) : stn_ok();
}

static stance_result make_saved_rows(store_loader *loader) {
    stn_store *store = loader->store;
    uint32_t count = stn_read_count(loader->reader);
    uint32_t row = 0;
    if (!stn_store_reserve(store, count))
        return stn_out_of_memory();
    while (store->count < count)
        STN_TRY(stn_store_add(store, 0, NULL, &row));
    uint32_t *link = &store->free_row;
    for (uint32_t next; (next = stn_read_up_to(loader->reader, count)) != 0;) {
        stn_row *record = stn_store_row(store, next - 1);
        if (record->flags & STN_ROW_FREE)
            return damaged_machines("a row is free twice");
        record->flags = STN_ROW_FREE;
        *link = next;
        link = &record->entries;
        store->live--;
    }
    return stn_ok();
}

static const saved_name *read_saved_state(store_loader *loader) {
    return &loader->states[stn_read_up_to(loader->reader, loader->state_count)];
}

static stn_clock read_clock(store_loader *loader, bool own) {
    stn_clock clock = {.updates = stn_read_up_to(loader->reader, UINT32_MAX)};
    if (own) {
        clock.seconds = stn_read_double(loader->reader);
        clock.drift = stn_read_double(loader->reader);
    }
    if (!isfinite(clock.seconds + clock.drift) || clock.seconds < 0)
        loader->reader->failed = true;
    return clock;
}

static void set_clock(stn_store *store, uint32_t row, uint32_t slot, stn_clock clock) {
    stn_row *record = stn_store_row(store, row);
    record->slots[slot].entered = stn_store_now(store, row) - clock.updates;
    if (record->flags & STN_ROW_OWN_CLOCK)
        stn_store_clocks(store, row)[slot] = clock;
}

static stance_result read_active_states(store_loader *loader, uint32_t row) {
    stn_store *store = loader->store;
    stn_row *record = stn_store_row(store, row);
    stn_plan *plan = &loader->plan;
    const char *lost = NULL;
    stn_plan_start(plan, store, row, NULL);
    for (uint32_t slot = 0; slot < store->width; slot++)
        set_clock(store, row, slot, (stn_clock){0});
    for (const saved_name *saved; (saved = read_saved_state(loader)) != loader->states;) {
        stn_clock clock = read_clock(loader, record->flags & STN_ROW_OWN_CLOCK);
        const stn_state *state = store->chart->states[saved->id];
        if (state->id && !state->history && stn_plan_mark(plan, state))
            set_clock(store, row, state->slot, clock);
        else
            lost = saved->name;
    }
    if (loader->reader->failed)
        return damaged_machines("a list of active states cannot be read");
    if (lost && !loader->on_lost && !store->host)
        return stn_refuse(STANCE_MISMATCH,
                          "it was in the state \"%s\", which the chart no longer has", lost);
    if (lost && !loader->on_lost)
        return stn_refuse(STANCE_MISMATCH,
                          "target %d was saved in the state \"%s\", which the chart no longer has",
                          (int)record->id, lost);
    if (lost)
        loader->on_lost(row, lost, loader->data);
    if (lost || !plan->after[0])
        return stn_ok();
    stn_plan_fill(plan, stn_chart_root(store->chart));
    for (uint32_t slot = 0; slot < store->width; slot++)
        record->slots[slot].state = plan->after[slot];
    return stn_ok();
}

static void read_saved_values(store_loader *loader, uint32_t row) {
    for (uint32_t i = 0; i < loader->variable_count; i++) {
        const saved_name *saved = &loader->variables[i];
        double number = saved->integer ? (double)stn_read_int(loader->reader)
                                       : (double)stn_read_float(loader->reader);
        if (!saved->id)
            continue;
        bool integer = loader->store->chart->variables[saved->id - 1].integer;
        stn_store_column(loader->store, saved->id)[row] =
            stn_value_from_number(integer, integer && isnan(number) ? 0 : number);
    }
}

static stance_rule_id read_rule(store_loader *loader, stance_state_id source) {
    uint32_t key = stn_read_u32(loader->reader);
    uint32_t namesakes = stn_read_up_to(loader->reader, UINT32_MAX);
    for (int own = 0; source && own <= 1; own++)
        for (const stn_link *link = stn_rules_for(loader->store->chart->states[source], own); link;
             link = link->next)
            if (link->rule->key == key && namesakes-- == 0)
                return link->rule->id;
    return 0;
}

static void read_entry_key(store_loader *loader, stn_entry *entry, bool has_rule) {
    const stance_chart *chart = loader->store->chart;
    if (entry->kind == STN_ENTRY_LOCK) {
        const char *release = stn_read_text(loader->reader);
        entry->key = stn_names_find(&chart->names, STN_SCOPE_RELEASES, release, strlen(release));
    } else if (entry->kind == STN_ENTRY_GUARD_OFF) {
        const stn_guard *guard = stn_state_find_guard(
            chart->states[entry->state], entry->count != 0, stn_read_text(loader->reader));
        entry->key = guard ? guard->id : 0;
        entry->count = 0;
    } else if (entry->kind != STN_ENTRY_QUEUE && entry->kind != STN_ENTRY_INTERVAL) {
        entry->key = stn_read_up_to(loader->reader, UINT32_MAX);
    } else if (has_rule) {
        entry->key = read_rule(loader, entry->source);
    }
}

/* Whether what the entry speaks of is still there. It mends what can be mended. */
static bool entry_survives(const stn_store *store, uint32_t row, stn_entry *entry, bool had_state) {
    const stn_row *record = stn_store_row(store, row);
    const stn_state *state = store->chart->states[entry->state];
    const stn_state *source = store->chart->states[entry->source];
    bool real = state->id && !state->history;
    bool active = real && stn_row_is_active(record, state);
    switch (entry->kind) {
    case STN_ENTRY_LOCK:
        return entry->flags & STN_ENTRY_SCOPED ? active : state->id != 0;
    case STN_ENTRY_QUEUE:
        if (entry->key && !stn_rule_changes_state(store->chart->rules[entry->key - 1]))
            entry->key = 0;
        if (!entry->key)
            entry->source = 0;
        return state->id && !stn_row_has(record, STN_ENTRY_QUEUE);
    case STN_ENTRY_EVENT:
        return !had_state || active;
    case STN_ENTRY_RAISED: /* a pause can hold a done.state event after its state was left */
        return !had_state || real;
    case STN_ENTRY_HISTORY:
        return real && source->records && stn_state_is_within(state->parent, source);
    case STN_ENTRY_INTERVAL:
        return entry->key && stn_row_is_active(record, source);
    case STN_ENTRY_GUARD_OFF:
        return entry->key != 0;
    case STN_ENTRY_STACK:
        return real && record->slots[0].state;
    case STN_ENTRY_VALUE:
        return real && entry->key < state->values.count;
    case STN_ENTRY_COOLDOWN:
    case STN_ENTRY_RECENT:
        return real;
    case STN_ENTRY_FREEZE:
        entry->flags |= STN_ENTRY_TIMED | STN_ENTRY_COUNTED;
        return !stn_row_has(record, STN_ENTRY_FREEZE);
    case STN_ENTRY_AGE:
        return record->slots[0].state && (store->chart->features & STN_HAS_AGE);
    case STN_ENTRY_SCALE:
        return record->flags & STN_ROW_OWN_CLOCK;
    case STN_ENTRY_DRAWS:
        return entry->time < 0x1p62;
    default:
        return true;
    }
}

/* The sender and the values, which follow the game's bytes. */
static void read_cargo_numbers(stn_reader *reader, unsigned flags, stn_payload *cargo) {
    if (flags & STN_ENTRY_ON_EVENT)
        cargo->other = (int32_t)stn_read_int(reader);
    for (int i = 0; (flags & STN_ENTRY_VALUED) && i < STANCE_MAX_VALUES; i++) {
        cargo->event_values[i] = stn_read_double(reader);
        cargo->state_values[i] = stn_read_double(reader);
        reader->failed |= !isfinite(cargo->event_values[i]) || !isfinite(cargo->state_values[i]);
    }
}

static bool has_sound_time(const stn_entry *entry) {
    if (entry->kind == STN_ENTRY_VALUE)
        return isfinite(entry->time);
    return entry->time >= 0 && (isfinite(entry->time) || entry->kind == STN_ENTRY_INTERVAL);
}

static bool must_be_named(const stn_entry *entry) {
    return entry->kind == STN_ENTRY_LOCK || entry->kind == STN_ENTRY_EVENT ||
           entry->kind == STN_ENTRY_RAISED || (entry->flags & STN_ENTRY_ON_EVENT);
}

/* `room` is how many more the row may have, besides the stage's own events. */
static stance_result read_entry(store_loader *loader, uint32_t row, stn_entry entry,
                                uint32_t *room) {
    stn_store *store = loader->store;
    stn_reader *reader = loader->reader;
    entry.flags = (uint16_t)stn_read_up_to(reader, UINT16_MAX);
    const saved_name *state = read_saved_state(loader);
    const saved_name *source = read_saved_state(loader);
    entry.state = state->id;
    entry.source = source->id;
    entry.count = stn_read_up_to(reader, UINT32_MAX);
    entry.time = stn_read_double(reader);
    read_entry_key(loader, &entry, source != loader->states);
    const char *name = stn_read_text(reader);
    size_t size = 0;
    const void *payload = stn_read_block(reader, &size);
    stn_payload cargo = {.payload_size = (uint32_t)size};
    read_cargo_numbers(reader, entry.flags, &cargo);
    bool named = must_be_named(&entry);
    bool carries = named || size > 0 || (entry.flags & STN_ENTRY_VALUED);
    bool from_stage = entry.kind == STN_ENTRY_EVENT && (entry.flags & STN_ENTRY_FROM_STAGE);
    entry.flags &= (uint16_t)~STN_ENTRY_VALUED;
    if (!from_stage && (*room)-- == 0)
        return damaged_machines("a machine has too many locks, events and histories");
    if (reader->failed || !has_sound_time(&entry) || strlen(name) > STANCE_MAX_NAME ||
        named != (name[0] != '\0'))
        return damaged_machines("a lock, event or request cannot be read");
    if (size > store->chart->payload_size)
        return stn_refuse(STANCE_MISMATCH,
                          "a saved payload of %zu bytes is more than the chart's payload_size",
                          size);
    if (!entry_survives(store, row, &entry, state != loader->states))
        return stn_ok();
    if (carries) {
        entry.payload_id = stn_payload_make(store, name, payload, size);
        if (!entry.payload_id)
            return stn_out_of_memory();
        memcpy(stn_payload_at(store, entry.payload_id), &cargo, offsetof(stn_payload, name));
    }
    return stn_entry_add(store, row, &entry) ? stn_ok() : stn_out_of_memory();
}

static stance_result read_saved_row(store_loader *loader, uint32_t row) {
    stn_store *store = loader->store;
    stn_row *record = stn_store_row(store, row);
    record->flags = stn_read_up_to(loader->reader, UINT32_MAX) & STN_SAVED_ROW_FLAGS;
    record->id = (int32_t)stn_read_int(loader->reader);
    bool clocked = record->flags & STN_ROW_OWN_CLOCK;
    if (stn_row_queue_phase(record) > STANCE_QUEUE_MANUAL ||
        ((record->flags & STN_ROW_PAUSED) && !clocked))
        return damaged_machines("a machine's flags contradict each other");
    if (clocked && !stn_store_need_clocks(store))
        return stn_out_of_memory();
    STN_TRY(read_active_states(loader, row));
    read_saved_values(loader, row);
    /* No game makes more, and a list without end would slow every later update. */
    uint32_t room = store->chart->event_capacity < 1U << 20
                        ? store->chart->event_capacity + (1U << 14)
                        : 1U << 20;
    for (uint32_t kind; (kind = stn_read_up_to(loader->reader, STN_ENTRY_KINDS)) != 0;) {
        STN_TRY(read_entry(loader, row, (stn_entry){.kind = (uint16_t)(kind - 1)}, &room));
    }
    return stn_ok();
}

static stance_result read_saved_store(store_loader *loader) {
    STN_TRY(read_name_tables(loader));
    STN_TRY(make_saved_rows(loader));
    for (uint32_t row = 0; row < loader->store->count && !loader->reader->failed; row++)
        if (!(stn_store_row(loader->store, row)->flags & STN_ROW_FREE))
            STN_TRY(read_saved_row(loader, row));
    return loader->reader->failed ? damaged_machines("they are cut short") : stn_ok();
}

stance_result stn_store_read(stn_store *store, stn_reader *reader, stn_lost_fn *on_lost,
                             void *data) {
    store_loader loader = {.store = store, .reader = reader, .on_lost = on_lost, .data = data};
    stance_result result = read_saved_store(&loader);
    stn_release(&store->allocator, loader.states);
    stn_release(&store->allocator, loader.variables);
    return result;
}
