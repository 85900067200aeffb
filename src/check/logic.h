/* Reasoning about conditions: what is known so far, and whether more can be true as well. A "no" is
 * certain. A "yes" only means that no contradiction was found. */
#ifndef STN_CHECK_LOGIC_H
#define STN_CHECK_LOGIC_H

#include "chart/chart.h"

enum { STN_MAX_FACTS = 32 }; /* past this it learns no more, which keeps the time linear */

/* A value stands in `relation` to `bound`, or a state is active or not. */
typedef struct {
    uint64_t subject;
    double bound;
    unsigned relation;
    const stn_state *state;
} stn_fact;

typedef struct {
    const stance_chart *chart;
    bool ignore_constants; /* as switches that someone may turn */
    uint32_t count;
    stn_fact facts[STN_MAX_FACTS];
} stn_knowledge;

/* What holds whenever `rule` is tried for `source` and its trigger has come. */
void stn_know_trigger(stn_knowledge *knowledge, const stn_rule *rule, const stn_state *source);
/* Takes in that `node` has this truth. False on a contradiction. */
bool stn_know(stn_knowledge *knowledge, const stn_node *node, bool truth);

#endif
