/* The table of what a step can do. */
#ifndef CLI_PLAY_SCENARIO_VERBS_H
#define CLI_PLAY_SCENARIO_VERBS_H

#include "play/scenario.h"

/* Applies one step now, whatever its tick. */
void scenario_apply_step(cli_scenario *scenario, const scenario_step *step,
                         const cli_population *population, cli_log *log);
/* Applies the steps of the stage's next tick. What they meet goes to the log. */
void scenario_apply(cli_scenario *scenario, const cli_population *population, cli_log *log);

/* Starts a target on tick 0, if the step needs that. False if it is gone. */
bool scenario_ready_target(const scenario_step *step, stance_stage *stage, stance_target target);

/* NULL when there is none. The second call then words the last error. */
const scenario_verb *scenario_find_verb(const char *name);
void scenario_refuse_verb(const char *name);

#endif
