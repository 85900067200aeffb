/* Tells apart the targets that one handle has meant in different timelines. A target's birth is a
 * hash of when and how it was spawned, so a spawn that a rollback repeats is the same target. */
#ifndef STN_STAGE_WORLD_IDENTITY_H
#define STN_STAGE_WORLD_IDENTITY_H

#include "stage/world/group.h"

enum {
    STN_BIRTH_PLAIN,  /* before the first tick, with no place, tag or bytes of its own */
    STN_BIRTH_UNKNOWN /* it came from a save that holds no births, and matches any */
};

/* All zero for a free row. */
typedef struct {
    stance_target target;
    uint32_t birth;
    uint64_t name; /* a hash, or 0 for none */
} stn_identity;

typedef enum {
    STN_MATCH_BY_BIRTH,
    STN_MATCH_BY_NAME /* where there is one, since a game need not start the same way each time */
} stn_identity_match;

/* For a spawn that is taking effect now. */
uint32_t stn_birth_of(const stn_group *group, const stance_spawn *spawn);
stn_identity stn_identity_of(stn_target_ref ref);
bool stn_identities_match(stn_identity a, stn_identity b, stn_identity_match match);
/* Adds the target to its group's `membership`. */
void stn_group_note_member(stn_target_ref ref);

#endif
