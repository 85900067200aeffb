#include "machine/persist/write.h"

#include "machine/persist/format.h"

#include "chart/texts.h"

/* A hash takes the path, so that it does not depend on the order of the chart. */
static void write_state(const stn_store *store, stn_writer *writer, stance_state_id state) {
    stn_write_uint(writer, writer->hash_only ? store->chart->states[state]->path_hash : state);
}

static void write_rule(const stn_store *store, stn_writer *writer, const stn_entry *entry) {
    const stn_rule *rule = store->chart->rules[entry->key - 1];
    uint32_t namesakes = 0;
    for (const stn_link *link = stn_rules_for(store->chart->states[entry->source], !rule->any);
         link && link->rule != rule; link = link->next)
        namesakes += link->rule->key == rule->key;
    stn_write_u32(writer, rule->key);
    stn_write_uint(writer, namesakes);
}

/* NULL if it has been removed from the chart. */
static const stn_guard *disabled_guard(const stn_store *store, const stn_entry *entry,
                                       unsigned *gate) {
    for (*gate = STANCE_GATE_EXIT; *gate <= STANCE_GATE_ENTER; ++*gate)
        for (const stn_guard *guard = store->chart->states[entry->state]->guards[*gate]; guard;
             guard = guard->next)
            if (guard->id == entry->key)
                return guard;
    return NULL;
}

/* Hashes of version 1 have neither these flags nor the name and sender of a queued rule's event.
 * What those lead to is hashed when it happens. */
static unsigned written_flags(const stn_entry *entry, const stn_payload *payload, bool hashed) {
    bool valued =
        payload && (stn_has_values(payload->event_values) || stn_has_values(payload->state_values));
    unsigned left_out = hashed ? STN_ENTRY_FROM_STAGE | STN_ENTRY_ON_EVENT : 0;
    return (entry->flags & ~left_out) | (valued ? STN_ENTRY_VALUED : 0U);
}

static void write_cargo(stn_writer *writer, const stn_payload *payload, unsigned flags) {
    stn_write_block(writer, payload ? stn_payload_bytes(payload) : NULL,
                    payload ? payload->payload_size : 0);
    if (payload && (flags & STN_ENTRY_ON_EVENT))
        stn_write_int(writer, payload->other);
    for (int i = 0; payload && (flags & STN_ENTRY_VALUED) && i < STANCE_MAX_VALUES; i++) {
        stn_write_double(writer, payload->event_values[i]);
        stn_write_double(writer, payload->state_values[i]);
    }
}

static void write_entry(const stn_store *store, stn_writer *writer, const stn_entry *entry) {
    unsigned gate = 0;
    const stn_guard *guard =
        entry->kind == STN_ENTRY_GUARD_OFF ? disabled_guard(store, entry, &gate) : NULL;
    if (entry->kind == STN_ENTRY_GUARD_OFF && !guard)
        return;
    const stn_payload *payload =
        entry->payload_id ? stn_payload_at(store, entry->payload_id) : NULL;
    unsigned flags = written_flags(entry, payload, writer->hash_only);
    stn_write_uint(writer, entry->kind + 1U);
    stn_write_uint(writer, flags);
    write_state(store, writer, entry->state);
    write_state(store, writer, entry->source);
    stn_write_uint(writer, guard ? gate : entry->count);
    stn_write_double(writer, entry->time);
    if (entry->kind == STN_ENTRY_LOCK)
        stn_write_text(writer, entry->key ? store->chart->releases[entry->key - 1] : "");
    else if (guard)
        stn_write_text(writer, guard->name);
    else if (entry->kind != STN_ENTRY_QUEUE && entry->kind != STN_ENTRY_INTERVAL)
        stn_write_uint(writer, entry->key);
    else if (entry->source)
        write_rule(store, writer, entry);
    bool unnamed = writer->hash_only && entry->kind == STN_ENTRY_QUEUE;
    stn_write_text(writer, unnamed ? "" : stn_entry_name(store, entry));
    write_cargo(writer, payload, flags);
}

static void write_timeless_row(const stn_store *store, uint32_t row, stn_writer *writer) {
    const stn_row *record = stn_store_row(store, row);
    stn_write_uint(writer, record->flags & STN_SAVED_ROW_FLAGS);
    stn_write_int(writer, record->id);
    for (uint32_t slot = 0; slot < store->width; slot++)
        stn_write_uint(writer, record->slots[slot].state);
    for (const stn_entry *entry = stn_entry_at(store, record->entries); entry;
         entry = stn_entry_at(store, entry->next)) {
        bool has_deadline = entry->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED);
        if (entry->kind == STN_ENTRY_RECENT || entry->kind == STN_ENTRY_REPORTED ||
            (entry->kind == STN_ENTRY_INTERVAL && !has_deadline))
            continue;
        write_entry(store, writer, entry);
        /* A lock's deadline is a time in its state. */
        if (entry->kind == STN_ENTRY_LOCK && has_deadline)
            stn_write_uint(writer,
                           stn_store_updates(store, row, store->chart->states[entry->state]->slot));
    }
}

void stn_store_write_row(const stn_store *store, uint32_t row, stn_writer *writer) {
    if (writer->timeless) {
        write_timeless_row(store, row, writer);
        return;
    }
    const stn_row *record = stn_store_row(store, row);
    stn_write_uint(writer, record->flags & STN_SAVED_ROW_FLAGS);
    stn_write_int(writer, record->id);
    for (uint32_t slot = 0; slot < store->width; slot++) {
        if (!record->slots[slot].state)
            continue;
        write_state(store, writer, record->slots[slot].state);
        /* The hash takes the tick of entry, so that it stays the same while a row only waits. */
        bool by_entry = writer->hash_only && !(record->flags & STN_ROW_OWN_CLOCK);
        stn_write_uint(writer, by_entry ? record->slots[slot].entered
                                        : stn_store_updates(store, row, slot));
        if (record->flags & STN_ROW_OWN_CLOCK) {
            stn_write_double(writer, stn_store_clocks(store, row)[slot].seconds);
            stn_write_double(writer, stn_store_clocks(store, row)[slot].drift);
        }
    }
    stn_write_uint(writer, 0);
    for (uint32_t variable = 1; variable <= store->chart->variable_count; variable++) {
        stn_value value = stn_store_column(store, variable)[row];
        if (store->chart->variables[variable - 1].integer)
            stn_write_int(writer, value.integer);
        else
            stn_write_float(writer, value.real);
    }
    for (const stn_entry *entry = stn_entry_at(store, record->entries); entry;
         entry = stn_entry_at(store, entry->next))
        write_entry(store, writer, entry);
    stn_write_uint(writer, 0);
}

void stn_store_write(const stn_store *store, stn_writer *writer) {
    const stance_chart *chart = store->chart;
    if (!writer->hash_only) {
        stn_write_uint(writer, chart->state_count);
        for (uint32_t state = 1; state <= chart->state_count; state++)
            stn_write_text(writer, chart->states[state]->path);
        stn_write_uint(writer, chart->variable_count);
        bool has_text = false;
        for (uint32_t i = 0; i < chart->variable_count; i++) {
            stn_write_text(writer, chart->variables[i].name);
            stn_write_uint(writer,
                           (unsigned)chart->variables[i].integer + chart->variables[i].textual);
            has_text |= chart->variables[i].textual;
        }
        if (has_text)
            stn_chart_write_texts(chart, writer);
    }
    stn_write_uint(writer, store->count);
    for (uint32_t next = store->free_row; next; next = stn_store_row(store, next - 1)->entries)
        stn_write_uint(writer, next);
    stn_write_uint(writer, 0);
    for (uint32_t row = 0; row < store->count; row++)
        if (!(stn_store_row(store, row)->flags & STN_ROW_FREE))
            stn_store_write_row(store, row, writer);
}
