/* The steps that ask a target something: `expect` and `print`. */
#ifndef CLI_PLAY_SCENARIO_ASK_H
#define CLI_PLAY_SCENARIO_ASK_H

#include "play/scenario.h"

/* They act on all of a step's targets together. */
bool scenario_check_expression(const cli_population *population, population_group group,
                               const scenario_step *step);
void scenario_ask(cli_scenario *scenario, const scenario_step *step,
                  const cli_population *population, cli_log *log);

#endif
