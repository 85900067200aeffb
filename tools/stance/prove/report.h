/* Tells what the explorer found, and writes a scenario for each finding. */
#ifndef STANCE_CLI_PROVE_REPORT_H
#define STANCE_CLI_PROVE_REPORT_H

#include "prove/wander.h"

typedef struct {
    const char *folder; /* for the scenarios; NULL to print them only */
    uint64_t copies;
} report_options;

/* False after printing why the scenario could not be written. */
bool report_finding(explorer *self, const finding *found, uint32_t number,
                    const report_options *options);
void report_doubts(const wanderer *walk, const finding_list *findings);
void report_unreached(const explorer *self);
/* `proved_moves` is how many on one tick the proof covers, or 0 with no proof. */
void report_assumptions(const explorer *self, uint32_t proved_moves);

#endif
