/* A sorted list of the pairs of targets that touch. */
#ifndef STN_STAGE_WORLD_CONTACT_LIST_H
#define STN_STAGE_WORLD_CONTACT_LIST_H

#include <stance/stage.h>

typedef struct {
    stance_target low, high;
    uint16_t low_tag, high_tag;
} stn_contact;

static inline uint64_t stn_contact_key(stn_contact pair) {
    return (uint64_t)(uint32_t)pair.low << 32 | (uint32_t)pair.high;
}

/* In rising order of `low` and then `high`. */
typedef struct {
    stn_contact *items;
    uint32_t count, capacity;
} stn_contacts;

static inline stn_contact stn_contact_between(stance_target a, stance_target b) {
    return a < b ? (stn_contact){.low = a, .high = b} : (stn_contact){.low = b, .high = a};
}

/* Where the pair is, or would go. */
uint32_t stn_contacts_place(const stn_contacts *contacts, stn_contact pair);
/* NULL when it is not there. */
const stn_contact *stn_contacts_find(const stn_contacts *contacts, stn_contact pair);

#endif
