/* What the explorer has found, each with the inputs that lead to it. */
#ifndef STANCE_CLI_FINDINGS_H
#define STANCE_CLI_FINDINGS_H

#include "prove/probe.h"
#include "prove/situation.h"

enum { MOST_FINDINGS = 20 };

typedef struct {
    uint64_t id;           /* a fault's, or the key of the states that a target is stuck in */
    probe_verdict verdict; /* PROBE_MOVES for a fault */
    stance_target target;
    trail inputs;
    uint32_t end; /* the ticks that it takes */
} finding;

/* Starts as all zero. */
typedef struct {
    finding items[MOST_FINDINGS];
    uint32_t count;
} finding_list;

bool findings_have(const finding_list *findings, uint64_t id);
/* These note what the explorer's trail has just led to, unless a shorter way there is known. */
void findings_note_fault(finding_list *findings, explorer *self);
void findings_note_stuck(finding_list *findings, explorer *self, const target_view *view,
                         probe_verdict verdict);
void findings_release(finding_list *findings);

/* Takes out the inputs and the waits that it can do without, as far as the explorer's budget goes.
 */
void finding_shorten(finding *found, explorer *self);

#endif
