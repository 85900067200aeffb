/* Which states a change leaves and enters, worked out before any callback runs. The sets are those
 * of the SCXML recommendation's algorithm. */
#ifndef STN_PLAN_H
#define STN_PLAN_H

#include "machine/frame.h"

enum {
    STN_PLAN_LEAVES = 1,  /* the state in `before` */
    STN_PLAN_ENTERS = 2,  /* the state in `after` */
    STN_PLAN_DEFAULT = 4, /* and then runs its default rule's statements */
    STN_PLAN_RECORDED = 8
};

/* The change that is not one of a step's rules: a direct one, or a redirect. */
enum { STN_PLAN_OWN_REQUEST = 255 };

/* All by slot. */
typedef struct stn_plan {
    const stn_store *store;
    uint32_t row;
    stance_state_id before[STANCE_MAX_ACTIVE], after[STANCE_MAX_ACTIVE];
    stance_state_id empty_history[STANCE_MAX_ACTIVE]; /* whose default chose this state's inside */
    uint8_t flags[STANCE_MAX_ACTIVE];
    uint8_t reason[STANCE_MAX_ACTIVE]; /* the choice that changes it */
} stn_plan;

/* A plan that changes nothing yet, from the row or from the end of another plan. */
void stn_plan_start(stn_plan *plan, const stn_store *store, uint32_t row, const stn_plan *earlier);
void stn_plan_copy(stn_plan *plan, const stn_plan *from);

/* The innermost state that the request neither leaves nor enters. */
const stn_state *stn_plan_domain(const stn_plan *plan, const stn_request *request);
/* Replaces whatever the plan did inside the request's domain, and returns that domain. */
const stn_state *stn_plan_add(stn_plan *plan, const stn_request *request, uint8_t reason);

/* For reading a save: marks a state with its ancestors, unless one of their slots is taken, and
 * then fills what is still open with defaults. */
bool stn_plan_mark(stn_plan *plan, const stn_state *state);
void stn_plan_fill(stn_plan *plan, const stn_state *domain);

#endif
