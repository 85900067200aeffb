#include "base/names.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

/* Without case, so that both kinds of search walk the same run of entries. */
static uint32_t scoped_name_hash(uint32_t scope, const char *name, size_t size) {
    uint32_t hash = (stn_text_hash_folded(name, size) + scope) * 0x9e3779b1U;
    return hash ^ hash >> 16;
}

static void place_name(stn_names *names, stn_name_entry entry) {
    uint32_t at = entry.hash & (names->capacity - 1);
    while (names->entries[at].name)
        at = (at + 1) & (names->capacity - 1);
    names->entries[at] = entry;
    names->count++;
}

bool stn_names_reserve(stn_names *names, const stance_allocator *allocator, uint32_t more) {
    stn_names grown = {.capacity = names->capacity ? names->capacity : 8};
    while (grown.capacity / 2 < names->count + more)
        grown.capacity *= 2;
    if (grown.capacity == names->capacity)
        return true;
    grown.entries = stn_allocate(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < names->capacity; i++)
        if (names->entries[i].name)
            place_name(&grown, names->entries[i]);
    stn_release(allocator, names->entries);
    *names = grown;
    return true;
}

bool stn_names_add(stn_names *names, const stance_allocator *allocator, uint32_t scope,
                   const char *name, uint32_t value) {
    if (!stn_names_reserve(names, allocator, 1))
        return false;
    uint32_t hash = scoped_name_hash(scope, name, strlen(name));
    place_name(names, (stn_name_entry){name, hash, scope, value});
    return true;
}

static uint32_t search_names(const stn_names *names, uint32_t scope, const char *name, size_t size,
                             bool folded) {
    if (names->count == 0)
        return 0;
    uint32_t hash = scoped_name_hash(scope, name, size);
    uint32_t mask = names->capacity - 1;
    uint32_t near_matches = 0;
    uint32_t near_value = 0;
    for (uint32_t at = hash & mask; names->entries[at].name; at = (at + 1) & mask) {
        const stn_name_entry *entry = &names->entries[at];
        if (entry->hash != hash || entry->scope != scope)
            continue;
        size_t length = strlen(entry->name);
        if (length == size && memcmp(entry->name, name, size) == 0)
            return entry->value;
        if (folded && stn_text_equal_folded(entry->name, length, name, size)) {
            near_matches++;
            near_value = entry->value;
        }
    }
    return near_matches == 1 ? near_value : 0;
}

uint32_t stn_names_find(const stn_names *names, uint32_t scope, const char *name, size_t size) {
    return search_names(names, scope, name, size, false);
}

uint32_t stn_names_find_folded(const stn_names *names, uint32_t scope, const char *name,
                               size_t size) {
    return search_names(names, scope, name, size, true);
}

void stn_names_release(stn_names *names, const stance_allocator *allocator) {
    stn_release(allocator, names->entries);
    *names = (stn_names){0};
}
