/* The payloads that wait anywhere on a stage, for a script binding whose values they refer to. */
#ifndef STN_PERSIST_PAYLOADS_H
#define STN_PERSIST_PAYLOADS_H

#include "stage/world/stage.h"

/* Visits every payload that waits in a machine or for the next tick. */
void stn_stage_visit_payloads(const stance_stage *stage,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data);
/* Refuses when one of them is not fit for a snapshot or a save. */
stance_result stn_stage_check_payloads(const stance_stage *stage);

#endif
