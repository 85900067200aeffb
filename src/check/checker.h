/* What the passes of the checker share. */
#ifndef STN_CHECK_CHECKER_H
#define STN_CHECK_CHECKER_H

#include "chart/statements.h"
#include "chart/states.h"
#include "chart/visit.h"

#include <stance/check.h>

/* Where a state's ways out lead: 0 for nowhere, the one state that they all do, or this. */
#define STN_MANY_WAYS UINT32_MAX

typedef struct {
    bool reached;
    bool guarded_within; /* it or a state inside it has an enter guard */
    bool gated_within;   /* it or a state inside it has an exit guard, or takes a lock */
    uint32_t ways[2];    /* out of it, by its own rules or outer ones: all, and the forced */
} stn_state_survey;

typedef struct {
    const stance_chart *chart;
    stance_check_desc desc;
    stance_check_summary summary;
    stn_arena arena;
    stn_state_survey *states; /* by number */
    bool has_hidden_code;     /* anywhere, reached or not */
    bool has_guard_callbacks; /* on an exit */
    bool game_driven;         /* said to be, or built in code with nothing that changes state */
    bool out_of_memory;
} stn_checker;

/* Zeroed memory that lasts until the finish. NULL is remembered as a failure. */
void *stn_check_allocate(stn_checker *checker, size_t count, size_t size);
/* The message is the last error. */
void stn_check_report(stn_checker *checker, stance_finding finding);
/* Starts the last error with words for the rule, such as: the rule "hit" to "Hurt" in "Idle". */
void stn_check_name_rule(stn_checker *checker, const stn_rule *rule);
void stn_check_append_rule(stn_checker *checker, const stn_rule *rule);

/* Whether it runs the game's code, which may do anything. */
bool stn_check_state_hides_code(const stn_checker *checker, const stn_state *state);
bool stn_check_rule_hides_code(const stn_checker *checker, const stn_rule *rule);
bool stn_check_statement_hides_code(const stn_checker *checker, const stn_statement *statement);

/* Whether the two can never be active together. */
static inline bool stn_states_exclude(const stn_state *a, const stn_state *b) {
    const stn_state *common = stn_common_state(a, b);
    return !common->parallel && common != a && common != b;
}

#endif
