/* Reads a scenario's file into steps. */
#ifndef CLI_PLAY_SCENARIO_READ_H
#define CLI_PLAY_SCENARIO_READ_H

#include "play/scenario.h"

/* Reads the file, and its settings alone. Their texts last as long as the scenario. */
bool scenario_open(cli_scenario *scenario, const char *path, scenario_settings *settings);

/* Reads the steps of the `source`, and checks each against the targets. Like scenario_open, it is
 * false after printing the errors to stderr. */
bool scenario_read(cli_scenario *scenario, const cli_population *population);
/* How many ticks to run, unless the user says. */
uint64_t scenario_ticks(const cli_scenario *scenario, const stance_stage *stage);
void scenario_release(cli_scenario *scenario);

#endif
