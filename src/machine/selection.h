/* The rules chosen in one step: one for each region, and none that conflict. */
#ifndef STN_SELECTION_H
#define STN_SELECTION_H

#include "machine/change.h"
#include "machine/frame.h"

typedef struct {
    uint32_t count;
    bool closed;                     /* every region is spoken for */
    bool claimed[STANCE_MAX_ACTIVE]; /* by slot, and only in a chart with regions */
    stn_choice choices[STANCE_MAX_ACTIVE];
} stn_selection;

void stn_selection_start(stn_selection *selection, const stn_frame *frame);
/* Whether some innermost state inside `source` is not yet spoken for. */
bool stn_selection_is_open(const stn_selection *selection, const stn_frame *frame,
                           const stn_state *source);
/* With a null rule, only claims those states. */
void stn_selection_choose(stn_selection *selection, const stn_frame *frame, const stn_rule *rule,
                          const stn_state *source);
/* Drops the losers of conflicts, and fires the rest as one change. */
void stn_selection_fire(stn_selection *selection, stn_frame *frame);

#endif
