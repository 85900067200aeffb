/* A sorted list of the pairs of targets that touch. */
#ifndef STN_STAGE_WORLD_CONTACT_LIST_H
#define STN_STAGE_WORLD_CONTACT_LIST_H

#include "base/copier.h"
#include "base/map.h"

#include <stance/stage.h>

typedef struct {
    stance_target low, high;
    uint16_t low_tag, high_tag;
} stn_contact;

static inline uint64_t stn_contact_key(stn_contact pair) {
    return (uint64_t)(uint32_t)pair.low << 32 | (uint32_t)pair.high;
}

static inline stn_contact stn_contact_of_key(uint64_t key) {
    return (stn_contact){.low = (stance_target)(key >> 32),
                         .high = (stance_target)(key & INT32_MAX)};
}

/* In rising order of `low` and then `high`. */
typedef struct {
    stn_contact *items;
    uint32_t count, capacity;
} stn_contacts;

static inline stn_contact stn_contact_between(stance_target a, stance_target b) {
    return a < b ? (stn_contact){.low = a, .high = b} : (stn_contact){.low = b, .high = a};
}

/* NULL when it is not there. */
const stn_contact *stn_contacts_find(const stn_contacts *contacts, stn_contact pair);

/* Contacts that change one at a time, in any order. The changes wait beside the list until someone
 * needs it whole. Starts as all zero. */
typedef struct {
    stn_contacts list;
    stn_map changes;
    uint64_t *keys; /* of the changes, and then as many spare */
    uint32_t key_capacity;
    int32_t gained;
} stn_touches;

static inline uint32_t stn_touches_count(const stn_touches *touches) {
    return touches->list.count + (uint32_t)touches->gained;
}

/* Fills in the pair's tags if it is there. */
bool stn_touches_find(const stn_touches *touches, stn_contact *pair);
/* Makes room for one change. */
bool stn_touches_reserve(stn_touches *touches, const stance_allocator *allocator);
/* Adds a pair that is not there, or takes away one that is. */
void stn_touches_change(stn_touches *touches, stn_contact pair, bool touching);
/* Works the changes in, which alters nothing that can be seen. */
stn_contacts *stn_touches_list(const stn_touches *touches);
void stn_touches_copy(stn_copier *copier, stn_touches *touches);

#endif
