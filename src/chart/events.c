#include "chart/events.h"

#include "base/bytes.h"
#include "base/text.h"

#include <string.h>

/* Names are looked up on every send, so they have a table of their own with the cheapest hash. */
static uint32_t event_hash_step(uint32_t hash, char byte) {
    return hash * 33 + (unsigned char)byte;
}

static uint32_t event_hash(const char *name, size_t size) {
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = event_hash_step(hash, name[i]);
    return hash;
}

STN_INLINE bool is_event_named(const stn_event_name *event, const char *name, size_t size,
                               uint32_t hash) {
    if (event->hash != hash || event->size != size)
        return false;
    for (size_t i = 0; i < size; i++)
        if (event->name[i] != name[i])
            return false;
    return true;
}

STN_INLINE stance_event_id search_events(const stn_event_table *table, const char *name,
                                         size_t size, uint32_t hash) {
    if (table->count == 0)
        return 0;
    for (uint32_t slot = stn_first_probe(hash, table->slot_count);; slot++) {
        stance_event_id event = table->slots[slot & (table->slot_count - 1)];
        if (!event || is_event_named(&table->names[event - 1], name, size, hash))
            return event;
    }
}

stance_event_id stn_chart_event_number(const stance_chart *chart, const char *name) {
    uint32_t hash = 0;
    size_t size = 0;
    for (; name[size] != '\0'; size++)
        hash = event_hash_step(hash, name[size]);
    return search_events(&chart->events, name, size, hash);
}

/* The size of the family's name, which is 0 when there is none. */
static size_t family_size(const char *name, size_t size) {
    while (size > 0 && name[--size] != '.')
        continue;
    return size;
}

stn_event_key stn_chart_event_key(const stance_chart *chart, const char *name) {
    stance_event_id event = stn_chart_event_number(chart, name);
    stn_event_key key = {event, event};
    for (size_t size = event ? 0 : strlen(name);
         !key.nearest && (size = family_size(name, size)) > 0;)
        key.nearest = search_events(&chart->events, name, size, event_hash(name, size));
    return key;
}

static void index_event(stn_event_table *table, stance_event_id event) {
    uint32_t slot = stn_first_probe(table->names[event - 1].hash, table->slot_count);
    while (table->slots[slot])
        slot = (slot + 1) & (table->slot_count - 1);
    table->slots[slot] = event;
}

static bool make_room_for_event(stn_event_table *table, const stance_allocator *allocator) {
    if (!stn_reserve(allocator, &table->names, &table->capacity, (size_t)table->count + 1,
                     sizeof *table->names))
        return false;
    if (table->count < table->slot_count / 4)
        return true;
    uint32_t slot_count = table->slot_count > 0 ? table->slot_count * 2 : 16;
    if (!stn_resize(allocator, &table->slots, 0, slot_count, sizeof *table->slots))
        return false;
    table->slot_count = slot_count;
    for (stance_event_id event = 1; event <= table->count; event++)
        index_event(table, event);
    return true;
}

static stance_result number_name(stance_chart *chart, stn_event_table *table, const char *name,
                                 size_t size, stance_event_id *event) {
    STN_ASSERT(size <= STANCE_MAX_NAME);
    stn_event_name added = {.size = (uint32_t)size, .hash = event_hash(name, size)};
    *event = search_events(table, name, size, added.hash);
    if (*event || size == 0)
        return stn_ok();
    STN_TRY(number_name(chart, table, name, family_size(name, size), &added.family));
    added.name = stn_arena_copy(&chart->arena, &chart->allocator, name, size);
    if (!added.name || !make_room_for_event(table, &chart->allocator))
        return stn_out_of_memory();
    added.fingerprint = stn_hash_bytes(stn_numbering_fingerprint(table, table->count), name, size);
    table->names[table->count++] = added;
    index_event(table, table->count);
    *event = table->count;
    return stn_ok();
}

stance_result stn_chart_number_event(stance_chart *chart, const char *name, size_t size,
                                     stance_event_id *event) {
    return number_name(chart, &chart->events, name, size, event);
}

stance_result stn_chart_number_lock(stance_chart *chart, const char *name, uint32_t *lock) {
    return number_name(chart, &chart->locks, name, strlen(name), lock);
}

stance_result stn_chart_number_pattern(stance_chart *chart, const char *pattern,
                                       stance_event_id *event) {
    size_t size = strlen(pattern);
    size_t family = family_size(pattern, size);
    const char *last_part = pattern + family;
    bool is_wildcard =
        strcmp(last_part, "*") == 0 || strcmp(last_part, ".") == 0 || strcmp(last_part, ".*") == 0;
    chart->features |= is_wildcard && family == 0 ? STN_HAS_WILDCARDS : 0U;
    return stn_chart_number_event(chart, pattern, is_wildcard ? family : size, event);
}

uint64_t stn_numbering_fingerprint(const stn_event_table *table, uint32_t count) {
    STN_ASSERT(count <= table->count);
    return count > 0 ? table->names[count - 1].fingerprint : 0;
}

bool stn_event_matches(const char *pattern, const char *event) {
    size_t at = 0;
    while (pattern[at] != '\0' && pattern[at] == event[at])
        at++;
    const char *rest = pattern + at;
    bool at_word_end = event[at] == '\0' || event[at] == '.';
    bool at_word_start = at == 0 || pattern[at - 1] == '.';
    /* "hit", "hit." and "hit.*" all mean the same, as in SCXML. */
    if (rest[0] == '\0')
        return at_word_end || at_word_start;
    if (rest[0] == '*')
        return rest[1] == '\0' && at_word_start;
    return at_word_end && rest[0] == '.' && (rest[1] == '\0' || strcmp(rest + 1, "*") == 0);
}

stance_result stance_chart_add_event(stance_chart *chart, const char *name) {
    if (!chart)
        return stn_null_argument(chart, "");
    stance_event_id event;
    STN_TRY(stn_check_short_name(&chart->faults, "event", name));
    return stn_chart_number_event(chart, name, strlen(name), &event);
}

uint32_t stance_chart_event_count(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->events.count : 0;
}

stance_event_id stance_chart_find_event(const stance_chart *chart, const char *name) {
    if (!chart || !name) {
        (void)stn_null_argument(chart, "the event's name");
        return 0;
    }
    stance_event_id event = stn_chart_event_number(chart, name);
    if (event)
        return event;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < chart->events.count; i++)
        stn_speller_offer(&speller, chart->events.names[i].name);
    stn_set_error("the chart has no event named \"%.200s\"", name);
    stn_speller_suggest(&speller);
    return 0;
}

const char *stance_chart_event_name(const stance_chart *chart, stance_event_id event) {
    return stn_chart_given(chart) && stn_chart_has_event(chart, event)
               ? stn_chart_event(chart, event)->name
               : "";
}
